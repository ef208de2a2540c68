// Package testenv finds what darn's own tests need on the machine. A missing
// tool fails the test with the remedy; nothing is ever skipped.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// start is the test binary's first working directory, so that Root still
// works in a test that has changed it.
var start, errStart = os.Getwd()

// Root returns the absolute path of the repository.
func Root(t testing.TB) string {
	t.Helper()
	if errStart != nil {
		t.Fatalf("find the repository: %v", errStart)
	}
	for dir := start; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			t.Fatalf("no go.mod above %s: run the tests with `go test` inside the repository", start)
		}
	}
}

// NodeModules returns the absolute path of the repository's node_modules. It
// holds @playwright/test, playwright-oldest (the oldest @playwright/test that
// darn supports) and @octokit/openapi.
func NodeModules(t testing.TB) string {
	t.Helper()
	if _, err := exec.LookPath("node"); err != nil {
		t.Fatal("node is not on PATH: install Node.js 20.19 or later")
	}
	root := Root(t)
	dir := filepath.Join(root, "node_modules")
	for _, name := range []string{"@playwright/test", "playwright-oldest", "@octokit/openapi"} {
		if _, err := os.Stat(filepath.Join(dir, name, "package.json")); err != nil {
			t.Fatalf("%s is not installed: run `npm ci` in %s", name, root)
		}
	}
	return dir
}

// Chrome returns the absolute path of a Chromium: CHROME_BIN, else the first
// on PATH, else the one most recently put in Playwright's cache.
func Chrome(t testing.TB) string {
	t.Helper()
	if name := os.Getenv("CHROME_BIN"); name != "" {
		path, err := program(name)
		if err != nil {
			t.Fatalf("CHROME_BIN: %v: point it at a Chromium, or unset it", err)
		}
		return path
	}
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable"} {
		if path, err := program(name); err == nil {
			return path
		}
	}
	if path := cachedChrome(); path != "" {
		return path
	}
	t.Fatal("no Chromium found: set CHROME_BIN, or run `make setup` to install one")
	return ""
}

func program(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

func cachedChrome() string {
	cache := os.Getenv("PLAYWRIGHT_BROWSERS_PATH")
	if cache == "" {
		dir, err := os.UserCacheDir()
		if err != nil {
			return ""
		}
		cache = filepath.Join(dir, "ms-playwright")
	}
	pattern := "chromium-*/chrome-linux*/chrome"
	if runtime.GOOS == "darwin" {
		pattern = "chromium-*/chrome-mac*/*.app/Contents/MacOS/*"
	}
	paths, _ := filepath.Glob(filepath.Join(cache, pattern)) // A bad pattern finds nothing.
	var newest string
	var newestInfo os.FileInfo
	for _, path := range paths {
		info, err := os.Stat(path)
		if err == nil && (newestInfo == nil || info.ModTime().After(newestInfo.ModTime())) {
			newest, newestInfo = path, info
		}
	}
	return newest
}
