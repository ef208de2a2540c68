package doctor

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/darn-ci/darn/config"
)

// wantFinding runs some checks, and fails unless they make just one finding on a topic, which holds a text.
func wantFinding(t *testing.T, checks func(Doctor), level Level, topic, text string) {
	t.Helper()
	var found []Finding
	checks(Doctor{Found: func(f Finding) {
		if f.Topic == topic {
			found = append(found, f)
		}
	}})
	if len(found) != 1 || found[0].Level != level || !strings.Contains(found[0].Text+" "+found[0].Fix, text) {
		t.Errorf("got %+v, want %s with %q", found, level, text)
	}
	if strings.Contains(fmt.Sprint(found), "hunter2") {
		t.Errorf("a secret is shown: %+v", found)
	}
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestWhatARepositorysFilesTell(t *testing.T) {
	const (
		workflow = ".github/workflows/ci.yml"
		tests    = "jobs:\n  e2e:\n    steps:\n    - run: npx playwright test\n"
		upload   = tests + "    - uses: actions/upload-artifact@v4\n"
	)
	for _, tc := range []struct {
		file, content string
		level         Level
		topic, text   string
	}{
		{"README.md", "", OK, "settings", "the defaults apply"},
		{config.RepositoryFile, "delivery: commit", OK, "settings", "is valid"},
		{config.RepositoryFile, "\ndelivry: commit", Gap, "settings", "darn.yml:2:"},
		{"darn.yaml", "", Gap, "settings", "Move it to .github/darn.yml"},
		{"README.md", "", Gap, "suites", "there is no suite"},
		{"e2e/playwright.config.ts", "export default {};", OK, "suites", "e2e: Playwright Test"},
		{workflow, "jobs: {lint: {steps: [{run: eslint .}]}}", Note, "reports", "no workflow"},
		{workflow, tests, Note, "reports", "no job that runs tests uploads"},
		{workflow, upload, Note, "reports", "only when its tests pass"},
		{workflow, upload + "      if: always()", OK, "reports", "ci.yml: e2e uploads an artifact when its tests fail"},
		{workflow, upload + "      with: {name: darn-baseline}", Note, "reports", "no job that runs tests uploads"},
		{workflow, tests + "    - run: darn ci", OK, "reports", "runs darn itself"},
		{config.RepositoryFile, "suites: [{folder: e2e, checks: [circleci]}]", OK, "reports", "runs the suite itself"},
	} {
		files := fstest.MapFS{tc.file: {Data: []byte(tc.content)}}
		wantFinding(t, func(d Doctor) { d.source(files) }, tc.level, tc.topic, tc.text)
	}
}

func TestASitesAnswerChoosesTheRemedy(t *testing.T) {
	login := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a redirect to another host was followed") })
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/wall":
			http.Redirect(w, r, login, http.StatusFound)
		case r.URL.Path == "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case r.URL.Path == "/gone":
			w.WriteHeader(http.StatusNotFound)
		case r.Header.Get("X-Pass") != "hunter2":
			w.WriteHeader(http.StatusForbidden)
		}
	})
	for _, tc := range []struct {
		path, pass string
		level      Level
		text       string
	}{
		{"/", "hunter2", OK, "answers"},
		{"/", "wrong", Gap, "give darn its bypass header"},
		{"/wall", "hunter2", Note, "as a login wall does"},
		{"/loop", "hunter2", Gap, "redirects without end"},
		{"/gone", "hunter2", Gap, "is still up"},
	} {
		wantFinding(t, func(d Doctor) {
			d.site(t.Context(), "preview", site+tc.path+"?key=hunter2", []string{"X-Pass: " + tc.pass})
		}, tc.level, "preview", tc.text)
	}
}

func TestAModelsAnswerChoosesTheRemedyAndIsNotShown(t *testing.T) {
	for _, tc := range []struct {
		status int
		body   string
		level  Level
		text   string
	}{
		{http.StatusOK, `{"choices": [{}]}`, OK, "small answers"},
		{http.StatusOK, "<html>", Gap, "the API's root"},
		{http.StatusUnauthorized, "hunter2 is no key", Gap, "Set DARN_LLM_KEY"},
		{http.StatusPaymentRequired, "", Gap, "credit"},
	} {
		address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(tc.status)
			_, _ = io.WriteString(w, tc.body)
		})
		env := map[string]string{"DARN_LLM_URL": address, "DARN_LLM_MODEL": "small", "DARN_LLM_KEY": "hunter2"}
		wantFinding(t, func(d Doctor) {
			d.Getenv = func(name string) string { return env[name] }
			d.model(t.Context())
		}, tc.level, "model", tc.text)
	}
}

func TestAMissingToolIsOnlyANoteWhereNoSuiteIsKnownToNeedIt(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	wantFinding(t, func(d Doctor) { d.tools(t.Context(), "maven") }, Gap, "tools", "there is no Maven")
	wantFinding(t, func(d Doctor) { d.lenient("for Java").tools(t.Context(), "maven") }, Note, "tools", "for Java: ")
}

func TestTheServersOwnSettings(t *testing.T) {
	dir := t.TempDir()
	wantFinding(t, func(d Doctor) { d.database(filepath.Join(dir, "new.db")) }, OK, "database", "can be written")
	wantFinding(t, func(d Doctor) { d.database(filepath.Join(dir, "no/new.db")) }, Gap, "database", "DARN_DATABASE")
	wantFinding(t, func(d Doctor) { d.database("postgres://darn:hunter2@db/darn") }, Note, "database", "not checked")

	pages := config.Pages{Password: "hunter2", PublicURL: "http://darn.example.com"}
	wantFinding(t, func(d Doctor) { d.pages(pages) }, Note, "pages", "without TLS")
	unsafe := config.Service{Sandbox: config.Sandbox{Kind: config.NoSandbox}}
	wantFinding(t, func(d Doctor) { d.sandbox(t.Context(), unsafe) }, Note, "sandbox", "can read the App's key")
}
