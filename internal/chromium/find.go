// Package chromium finds the browser that tests run in.
package chromium

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Find returns the absolute path of named, if that is not empty; otherwise of a browser on PATH, in
// Playwright's cache or in the macOS applications folder. In each place it prefers the headless
// shell, which Playwright itself uses and which starts about twice as fast.
func Find(named string) (string, error) {
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("CHROME_BIN names %s, which is not a program; set it to the path of Chromium or Chrome", named)
		}
		return filepath.Abs(path)
	}
	places := []string{"chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"}
	cache := os.Getenv("PLAYWRIGHT_BROWSERS_PATH")
	if dir, err := os.UserCacheDir(); cache == "" && err == nil {
		cache = filepath.Join(dir, "ms-playwright")
	}
	for _, pattern := range []string{
		"chromium_headless_shell-*/*/chrome-headless-shell", "chromium_headless_shell-*/*/headless_shell",
		"chromium-*/chrome-linux*/chrome", "chromium-*/chrome-mac*/*.app/Contents/MacOS/*",
	} {
		if found, _ := filepath.Glob(filepath.Join(cache, pattern)); len(found) > 0 {
			places = append(places, found[len(found)-1])
		}
	}
	for _, place := range append(places, "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome") {
		if path, err := exec.LookPath(place); err == nil {
			return filepath.Abs(path)
		}
	}
	return "",
		errors.New("no browser found; install Chromium (npx playwright install chromium), or set CHROME_BIN to its path")
}
