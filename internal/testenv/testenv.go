// Package testenv finds what darn's own tests need on the machine. A missing
// tool fails the test with the remedy. Only -short skips, and it skips every test that asks for a slow tool.
package testenv

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn-ci/darn/internal/chromium"
)

// start is the test binary's first working directory, so that Root still
// works in a test that has changed it.
var start, errStart = os.Getwd()

// Slow skips a test under -short. A test calls it if it needs a browser, a test framework, PostgreSQL or
// bubblewrap, or takes seconds. Chrome, Python and Appium call it themselves.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("a slow test: it runs without -short")
	}
}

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

// Tools returns the PATH variable for one of the folders that `make test` installs: gradle, or the virtual
// environments frameworks and frameworks-oldest.
func Tools(t testing.TB, name string) string {
	t.Helper()
	Slow(t)
	dir := filepath.Join(Root(t), ".tools", name)
	if _, err := os.Stat(filepath.Join(dir, "installed")); err != nil {
		t.Fatalf("%s is not installed: run `make frameworks`", dir)
	}
	return "PATH=" + filepath.Join(dir, "bin") + string(filepath.ListSeparator) + os.Getenv("PATH")
}

// Cypress returns the packages of the Cypress that `make` has installed under a name, and the variable that finds its app.
func Cypress(t testing.TB, name string) (nodeModules, cache string) {
	t.Helper()
	Tools(t, name)
	dir := filepath.Join(Root(t), ".tools", name)
	return filepath.Join(dir, "node_modules"), "CYPRESS_CACHE_FOLDER=" + filepath.Join(dir, "cache")
}

// Appium starts the Appium server with the replay driver for the time of a test, and returns its address.
func Appium(t testing.TB) string {
	t.Helper()
	Slow(t)
	if _, err := os.Stat(filepath.Join(NodeModules(t), "appium")); err != nil {
		t.Fatal("appium is not installed: run `npm ci`")
	}
	server := exec.CommandContext(t.Context(), "node", filepath.Join(Root(t), "examples/phone/serve.mjs"), "0")
	server.Env, server.Stderr = append(os.Environ(), "TMPDIR="+t.TempDir()), os.Stderr
	output, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	line, err := bufio.NewReader(output).ReadString('\n')
	if _, address, found := strings.Cut(line, "http://"); found {
		return "http://" + strings.TrimSpace(address)
	}
	t.Fatalf("Appium does not start: %q, %v", line, err)
	return ""
}

// Chrome returns the absolute path of the browser that darn would use.
func Chrome(t testing.TB) string {
	t.Helper()
	Slow(t)
	path, err := chromium.Find(os.Getenv("CHROME_BIN"))
	if err != nil {
		t.Fatalf("%v; `make setup` installs one", err)
	}
	return path
}
