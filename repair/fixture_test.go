package repair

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

	"github.com/darn-ci/darn/internal/testenv"
)

const config = `import { defineConfig } from '@playwright/test';
export default defineConfig({
  testDir: 'tests', workers: 2, fullyParallel: true, expect: { timeout: 4000 },
  use: { baseURL: 'http://127.0.0.1:1', actionTimeout: 6000 },
  webServer: { command: 'exit 1', port: 1 },
});
`

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// suiteOf writes the files into a new folder, with the named package of this repository as its Playwright.
func suiteOf(t *testing.T, playwright string, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "a project")
	for name, content := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	if playwright != "" {
		must(t, os.MkdirAll(filepath.Join(dir, "node_modules/@playwright"), 0o755))
		must(t, os.Symlink(filepath.Join(testenv.NodeModules(t), playwright), filepath.Join(dir, "node_modules/@playwright/test")))
	}
	return dir
}

// site serves pages by path. A page may start with <!-- status N --> or <!-- redirect PATH -->.
// Anything under /api/ but /api/refused succeeds, and /api/slow-once takes three seconds the first time. /elsewhere redirects
// to another origin.
type site struct {
	URL       string
	elsewhere string

	mu    sync.Mutex
	calls []string
}

func serve(t *testing.T, pages map[string]string) *site {
	t.Helper()
	s := new(site)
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
			http.Redirect(w, r, s.elsewhere+"/api/outside", http.StatusFound)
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

func (s *site) called(path string) (first bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	first = !slices.Contains(s.calls, path)
	s.calls = append(s.calls, path)
	return first
}

func (s *site) saw(path string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.calls, path)
}

type reported struct {
	file, title string
	passed      bool
}

// junit writes a report as CI would leave it, which spares a test the wait for a red run.
func junit(t *testing.T, tests ...reported) []string {
	t.Helper()
	text := "<testsuites><testsuite>"
	for _, test := range tests {
		text += fmt.Sprintf(`<testcase name="%s" classname="%s">`, test.title, test.file)
		if !test.passed {
			text += `<failure message="Timeout exceeded."/>`
		}
		text += "</testcase>"
	}
	path := filepath.Join(t.TempDir(), "junit.xml")
	must(t, os.WriteFile(path, []byte(text+"</testsuite></testsuites>"), 0o644))
	return []string{path}
}

func heal(t *testing.T, o Options) *Result {
	t.Helper()
	o.Browser, o.Env = testenv.Chrome(t), append(os.Environ(), o.Env...)
	result, err := Heal(t.Context(), o)
	must(t, err)
	return result
}

// changedLines returns the lines that a patch removes and adds in the files under a folder.
func changedLines(patch, folder string) string {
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

func dump(v any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	_ = encoder.Encode(v)
	return strings.ReplaceAll(b.String(), `\"`, `"`)
}

// wantTest checks a test's verdict and proof, and that what is said of it holds a text.
func wantTest(t *testing.T, r *Result, title, verdict, says string) {
	t.Helper()
	i := slices.IndexFunc(r.Tests, func(test Test) bool { return test.Title == title })
	if i < 0 {
		t.Errorf("%q has no verdict, want %s:\n%s", title, verdict, dump(r.Tests))
		return
	}
	test := r.Tests[i]
	said := dump(test)
	for _, c := range test.Changes {
		if cause := r.Changes[c].Cause; cause != nil {
			said += fmt.Sprintf("%s:%d\n", cause.File, cause.Line)
		}
	}
	if got := strings.TrimSpace(string(test.Verdict) + " " + string(test.Proof)); got != verdict || !strings.Contains(said, says) {
		t.Errorf("%q: want %s, saying %q; got %s", title, verdict, says, said)
	}
	if test.Reason == "" || (test.Verdict != Repaired && test.Next == "") {
		t.Errorf("%q lacks a reason or a next step: %s", title, said)
	}
}
