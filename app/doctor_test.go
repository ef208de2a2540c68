package app

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/darn-ci/darn/internal/testenv"
	"github.com/darn-ci/darn/vcs"
	"github.com/darn-ci/darn/vcs/githubtest"
)

const uploadingWorkflow = `jobs:
  test:
    steps:
      - run: npx playwright test
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
`

func soundRepository() githubtest.Files {
	return githubtest.Files{
		"package.json": "{}", "e2e/playwright.config.ts": "export default {};", "e2e/package.json": `{"devDependencies":{"@playwright/test":"1"}}`,
		".github/workflows/e2e.yml": uploadingWorkflow,
	}
}

// wantFindings runs darn doctor, and looks for texts in what it prints, with its spaces squeezed.
func wantFindings(t *testing.T, args []string, gaps int, want ...string) {
	t.Helper()
	var out strings.Builder
	cmd := doctorCommand()
	cmd.SilenceErrors, cmd.SilenceUsage = true, true
	cmd.SetOut(&out)
	cmd.SetArgs(append([]string{}, args...))
	err := cmd.ExecuteContext(t.Context())
	got := strings.Join(strings.Fields(out.String()), " ")
	if strings.Count(got, "FIX ") != gaps || (gaps == 0 && err != nil) || (gaps > 0 && !errors.Is(err, errUnresolved)) || strings.Contains(got, "hunter2") {
		t.Errorf("want %d gaps and no secret; got %v:\n%s", gaps, err, &out)
	}
	for _, text := range want {
		if !strings.Contains(got, text) {
			t.Errorf("%q is not in:\n%s", text, &out)
		}
	}
}

func writeHere(t *testing.T, files githubtest.Files) {
	t.Helper()
	for name, content := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

// protectedSite answers only to its bypass header or, as a model, to its key.
func protectedSite(t *testing.T) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Bypass") != "hunter2" && r.Header.Get("Authorization") != "Bearer hunter2" {
			http.Error(w, "not hunter2", http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, `{"choices":[{"message":{"content":"OK"}}]}`)
	}))
	t.Cleanup(site.Close)
	return site.URL
}

func TestDoctorChecksAClone(t *testing.T) {
	testenv.Slow(t)
	onNewServer(t)
	site := protectedSite(t)
	writeHere(t, githubtest.Files{".github/Darn.yaml": "version: 1"})
	wantFindings(t, nil, 2, "FIX settings darn does not read .github/Darn.yaml", "FIX suites there is no suite", "note reports no workflow")
	if err := os.Remove(".github/Darn.yaml"); err != nil {
		t.Fatal(err)
	}

	writeHere(t, soundRepository())
	writeHere(t, githubtest.Files{"junit.xml": inspectedReport, ".git/HEAD": ""})
	t.Setenv("DARN_LLM_URL", site)
	t.Setenv("DARN_LLM_MODEL", "small")
	t.Setenv("DARN_LLM_KEY", "hunter2")
	wantFindings(t, []string{"e2e", "--url", site + "?key=hunter2", "--base-url", site, "--header", "X-Bypass: hunter2", "--report", "junit.xml"}, 0,
		"ok suites e2e: Playwright Test", "e2e.yml: test uploads an artifact when its tests fail", "the reports list 2 tests", "shows a page",
		"ok preview", "ok baseline", "ok model small answers", "Nothing to fix.")

	writeHere(t, githubtest.Files{".github/darn.yml": "version: 1\ndelivry: commit\n", ".github/workflows/e2e.yml": strings.Replace(uploadingWorkflow, "if:", "name:", 1)})
	t.Setenv("DARN_LLM_KEY", "another")
	t.Setenv("CHROME_BIN", "/bin/false")
	wantFindings(t, []string{"--url", site, "--report", "package.json"}, 5,
		"FIX settings .github/darn.yml:2:", "delivery", "only when its tests pass", "FIX reports", "FIX browser /bin/false does not work",
		"answers 401 → If it is protected", "note baseline none is known for e2e", "Set DARN_LLM_KEY", "5 to fix.")
}

func TestDoctorChecksTheServerAndARepositoryThroughTheApp(t *testing.T) {
	testenv.Slow(t)
	github := githubtest.New(t)
	for _, p := range vcs.Permissions() {
		github.Grant(p.Name, p.Level)
	}
	onNewServer(t)
	wantFindings(t, []string{"--server"}, 1, "there is no App", "Run `darn setup`", "ok tools Python", "ok tools Maven")

	// From here on the server has no Python or Maven that works, which is no gap, and is quicker to find out.
	broken := t.TempDir()
	for _, name := range []string{"python3", "mvn"} {
		if err := os.WriteFile(filepath.Join(broken, name), []byte("#!/bin/sh\nexit 1"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", broken+":"+os.Getenv("PATH"))

	writeHere(t, githubtest.Files{
		"darn-app/darn.pem": string(github.PrivateKey),
		"darn-app/darn.env": fmt.Sprintf("DARN_APP_ID=%d\nDARN_PRIVATE_KEY_FILE=darn.pem\nDARN_WEBHOOK_SECRET=hunter2\nDARN_GITHUB_URL=%s\n", githubtest.AppID, github.URL),
		"secrets.yml":       "repositories: {acme/shop: {headers: {127.0.0.1: {X-Bypass: hunter2}}}}",
	})
	wantFindings(t, []string{"--repo", "acme/shop"}, 3, "ok app signed in", "it is installed nowhere", "FIX webhook the App has none", "not installed on acme/shop")

	status := http.StatusUnauthorized
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }))
	defer service.Close()
	github.SendWebhooksTo(service.URL + "/webhook")
	repo := github.AddRepo("acme", "shop")
	sha := repo.Push("main", "Start", soundRepository())
	wantFindings(t, []string{"--repo", "acme/shop"}, 0, "note tools for Java suites", "no report was found", "note preview none was found for e2e", "note baseline")

	repo.Deploy(sha, "Preview", false).SetStatus("success", protectedSite(t))
	run := repo.StartRun(githubtest.Trigger{Workflow: "E2E", Branch: "main"})
	run.Upload("build", githubtest.Files{"app.js": "1"})
	run.Upload("results", githubtest.Files{"junit.xml": inspectedReport})
	run.EndJob("test", "success")
	run.End("success", time.Hour)
	github.Grant("checks", "read")
	wantFindings(t, []string{"--repo", "acme/shop"}, 3, "FIX permissions the App lacks Checks (write)", "refused for its signature", "DARN_ALLOW_PRIVATE", "note baseline")

	status = http.StatusOK
	github.Deliver(github.Deliveries()[0])
	github.Grant("checks", "write")
	t.Setenv("DARN_ALLOW_PRIVATE", "127.0.0.1")
	t.Setenv("DARN_SECRETS_FILE", "secrets.yml")
	wantFindings(t, []string{"--repo", "acme/shop"}, 0, "the App has all that darn needs", "was accepted", "ok sandbox bubblewrap",
		`the artifact results of "E2E" lists 2 tests`, "ok preview", "the preview of the green commit "+sha[:7])
}
