// Package repairtest has the suites, sites, screens and scripted model that the tests of several packages share.
package repairtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/darn-ci/darn/internal/testenv"
)

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Suite writes the files into a new folder, with the named package of this repository as its Playwright.
func Suite(t *testing.T, playwright string, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "a project")
	for name, content := range files {
		Must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		Must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	if playwright != "" {
		Must(t, os.MkdirAll(filepath.Join(dir, "node_modules/@playwright"), 0o755))
		Must(t,
			os.Symlink(filepath.Join(testenv.NodeModules(t), playwright), filepath.Join(dir, "node_modules/@playwright/test")))
	}
	return dir
}

// Site serves pages by path. A page may start with <!-- status N --> or <!-- redirect PATH -->.
// Anything under /api/ but /api/refused succeeds, and /api/slow-once takes three seconds the first time. /elsewhere
// redirects to another origin.
type Site struct {
	URL       string
	Elsewhere string

	mu    sync.Mutex
	calls []string
}

// Serve starts a site for as long as the test runs.
func Serve(t *testing.T, pages map[string]string) *Site {
	t.Helper()
	s := new(Site)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		page, found := pages[r.URL.Path]
		status, target := http.StatusOK, ""
		_, _ = fmt.Sscanf(page, "<!-- status %d", &status)
		_, _ = fmt.Sscanf(page, "<!-- redirect %s", &target)
		switch {
		case strings.HasPrefix(r.URL.Path, "/api/"):
			if first := s.called(r.URL.Path); first && r.URL.Path == "/api/slow-once" {
				time.Sleep(3 * time.Second)
			}
			if r.URL.Path == "/api/refused" {
				w.WriteHeader(http.StatusInternalServerError)
			}
		case r.URL.Path == "/elsewhere":
			http.Redirect(w, r, s.Elsewhere+"/api/outside", http.StatusFound)
		case !found:
			http.NotFound(w, r)
		case target != "":
			http.Redirect(w, r, target, http.StatusFound)
		default:
			w.WriteHeader(status)
			_, _ = fmt.Fprint(w, "<!doctype html>", page)
		}
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

func (s *Site) called(path string) (first bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	first = !slices.Contains(s.calls, path)
	s.calls = append(s.calls, path)
	return first
}

// Calls returns the paths under /api/ that have been asked for, in order.
func (s *Site) Calls() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

// Saw reports whether a path under /api/ has been asked for.
func (s *Site) Saw(path string) bool { return slices.Contains(s.Calls(), path) }

// ChangedLines returns the lines that a patch removes and adds in the files under a folder.
func ChangedLines(patch, folder string) string {
	var lines []string
	inside := false
	for line := range strings.Lines(patch) {
		switch {
		case strings.HasPrefix(line, "--- "):
		case strings.HasPrefix(line, "+++ "):
			inside = strings.HasPrefix(line, "+++ b/"+folder)
		case inside && (line[0] == '-' || line[0] == '+'):
			lines = append(lines, line[:1]+strings.TrimSpace(line[1:])+"\n")
		}
	}
	return strings.Join(lines, "")
}

// Dump returns a value as indented JSON, with quotes unescaped.
func Dump(v any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	_ = encoder.Encode(v)
	return strings.ReplaceAll(b.String(), `\"`, `"`)
}

// Archive returns the files of a txtar archive by their names.
func Archive(t *testing.T, path string) map[string]string {
	t.Helper()
	parsed, err := txtar.ParseFile(path)
	Must(t, err)
	files := map[string]string{}
	for _, f := range parsed.Files {
		files[f.Name] = string(f.Data)
	}
	return files
}

// Holds fails the test unless a text has all the parts.
func Holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// Lacks fails the test if a text has one of the parts.
func Lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}
