package report

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/darn-ci/darn/internal/testenv"
)

// runSuite runs testdata/suite with a real Playwright. It returns the folder of reports, and what was printed.
func runSuite(t *testing.T, playwright string, env ...string) (string, string) {
	t.Helper()
	testenv.Slow(t)
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/suite")))
	installed := filepath.Join(testenv.NodeModules(t), playwright)
	must(t, os.MkdirAll(filepath.Join(dir, "node_modules/@playwright"), 0o755))
	must(t, os.Symlink(installed, filepath.Join(dir, "node_modules/@playwright/test")))
	cmd := exec.CommandContext(t.Context(), "node", filepath.Join(installed, "cli.js"), "test")
	cmd.Dir, cmd.Env = dir, append(append(os.Environ(), "FORCE_COLOR=1"), env...)
	output, err := cmd.Output()
	var exit *exec.ExitError
	if !errors.As(err, &exit) || exit.ExitCode() != 1 {
		t.Fatalf("want a red run, got %v:\n%s", err, output)
	}
	return filepath.Join(dir, "out"), string(output)
}

func TestReadsWhatPlaywrightWrites(t *testing.T) {
	for _, playwright := range []string{"@playwright/test", "playwright-oldest"} {
		t.Run(playwright, func(t *testing.T) {
			t.Parallel()
			out, printed := runSuite(t, playwright)
			fromJSON := mustRead(t, filepath.Join(out, "results.json"))
			wantTests(t, fromJSON,
				"passed [desktop] e2e/cart.spec.js:15 known bug",
				"failed [desktop] e2e/cart.spec.js:20 fixed bug",
				"flaky [desktop] e2e/cart.spec.js:11 cart|settles",
				"skipped [desktop] e2e/cart.spec.js:12 cart|waits for stock",
				"passed [desktop] e2e/cart.spec.js:5 cart|adds a café crème",
				"failed [phone] e2e/cart.spec.js:5 cart|adds a café crème",
			)
			if t.Failed() {
				return
			}
			equal(t, fromJSON.Tests[0].Message, "")
			equal(t, fromJSON.Tests[1].Message, "Expected to fail, but passed.")
			wantText(t, fromJSON.Tests[5].Message, `Received: "phone"`, "Received: 5")
			equal(t, strings.Count(fromJSON.Tests[5].Message, "Received: 5"), 1)

			// Playwright's JUnit shows a flaky test as passed, and the line only of a failed one.
			wantTests(t, mustRead(t, filepath.Join(out, "junit.xml")),
				"passed [desktop] cart.spec.js:0 cart|adds a café crème",
				"passed [desktop] cart.spec.js:0 cart|settles",
				"skipped [desktop] cart.spec.js:0 cart|waits for stock",
				"passed [desktop] cart.spec.js:0 known bug",
				"failed [desktop] cart.spec.js:20 fixed bug",
				"failed [phone] cart.spec.js:5 cart|adds a café crème",
			)
			equal(t, mustRead(t, filepath.Join(out, "results.json"), out), fromJSON)
			equal(t, mustRead(t, saved(t, printed)), fromJSON)

			for _, kind := range []string{"blob", "html"} {
				wantLikeJSON(t, mustRead(t, filepath.Join(out, kind)), fromJSON, kind == "html")
				wantLikeJSON(t, mustRead(t, asArtifact(t, filepath.Join(out, kind))), fromJSON, kind == "html")
			}
			wantLikeJSON(t, mustRead(t, asArtifact(t, out)), fromJSON, false)
			wantLikeJSON(t, mustRead(t, filepath.Join(out, "junit.xml"), filepath.Join(out, "html")), fromJSON, true)
			terminal, _, _ := strings.Cut(printed, "{\n  \"config\"")
			equal(t, len(mustRead(t, saved(t, terminal)).Tests), 3)
			equal(t, mustRead(t, filepath.Join(out, "results.json"), saved(t, terminal)), fromJSON)
			wantDamageNamed(t, out)
		})
	}
}

// asArtifact zips a folder.
func asArtifact(t *testing.T, dir string) string {
	t.Helper()
	var zipped strings.Builder
	archive := zip.NewWriter(&zipped)
	must(t, errors.Join(archive.AddFS(os.DirFS(dir)), archive.Close()))
	return saved(t, zipped.String())
}

// wantLikeJSON compares a report with the JSON of the same run. With inTestDir, its files are relative to that.
func wantLikeJSON(t *testing.T, got, fromJSON *Report, inTestDir bool) {
	t.Helper()
	equal(t, len(got.Tests), len(fromJSON.Tests))
	for _, want := range fromJSON.Tests {
		if inTestDir {
			want.File = path.Base(want.File)
		}
		test := got.Tests[max(0, slices.IndexFunc(got.Tests, func(g Test) bool { return g.Title == want.Title && g.Project == want.Project }))]
		first, _, _ := strings.Cut(want.Message, "\n")
		wantText(t, test.Message, first)
		test.Message = want.Message
		equal(t, test, want)
	}
}

// wantDamageNamed cuts the blob and HTML reports in out short.
func wantDamageNamed(t *testing.T, out string) {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(out, "html", "index.html"))
	must(t, err)
	zipped, err := os.ReadFile(filepath.Join(out, "blob", "report.zip"))
	must(t, err)
	archive, err := zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))
	must(t, err)
	events, err := fs.ReadFile(archive, "report.jsonl")
	must(t, err)
	for _, c := range []struct{ name, content, want string }{
		{"index.html", string(page[:len(page)-500]), "HTML report is damaged"},
		{"report-2.zip", string(zipped[:len(zipped)/2]), "zip is damaged"},
		{"report.jsonl", string(events[:bytes.LastIndex(events, []byte(`{"method":"onEnd"`))]), "ends before the run does"},
		{"report.jsonl", strings.Replace(string(events), `"version":2`, `"version":3`, 1), "merge-reports"},
	} {
		dir := files{c.name: c.content}.folder(t)
		for _, alone := range []string{dir, filepath.Join(dir, c.name)} {
			_, err := Read(alone)
			wantError(t, err, c.want)
		}
		beside := mustRead(t, dir, filepath.Join(out, "results.json"))
		wantText(t, strings.Join(beside.Errors, ""), "tests may be missing", c.name, c.want)
	}
}

func TestARunThatRanNoTestShowsAnErrorAndNoPass(t *testing.T) {
	for setting, want := range map[string][]string{"BREAK_SETUP=1": {"the database is down", "broken-setup.js:2"}, "SELECT=nothing": {"No tests found"}} {
		t.Run(setting, func(t *testing.T) {
			t.Parallel()
			out, _ := runSuite(t, "@playwright/test", setting)
			for _, kind := range []string{"results.json", "blob", "html", "."} {
				r := mustRead(t, filepath.Join(out, kind))
				wantTests(t, r)
				equal(t, len(r.Errors), 1)
				wantText(t, strings.Join(r.Errors, ""), want...)
			}
		})
	}
}

func TestMessageHoldsEveryErrorWithoutCodes(t *testing.T) {
	equal(t, mustRead(t, saved(t, sampleJSON)).Tests[0], Test{
		Title: "adds a café", Groups: []string{"cart"}, File: "tests/ui/cart.spec.ts", Line: 5,
		Project: "chromium", Status: Failed, Message: "Timeout.\n\nwaiting for\n#add",
	})
}

func TestTestDeclaredInAHelperBelongsToItsSpecFile(t *testing.T) {
	report := strings.Replace(sampleJSON, `"ui/cart.spec.ts", "line": 9`, `"helpers.ts", "line": 9`, 1)
	wantTests(t, mustRead(t, saved(t, report)),
		"failed [chromium] tests/ui/cart.spec.ts:5 cart|adds a café",
		"passed [chromium] tests/ui/cart.spec.ts:0 cart|starts empty",
	)
}

func TestRelativeRoot(t *testing.T) {
	for _, c := range []struct{ config, root, want string }{
		{"/ci/shop/playwright.config.ts", "/ci/shop/tests/e2e", "tests/e2e"},
		{"/ci/shop/playwright.config.ts", "/ci/shop", ""},
		{"/ci/shop/config/playwright.config.ts", "/ci/shop/tests", "tests"},
		{"/playwright.config.ts", "/tests", "tests"},
		{"D:/a/shop/playwright.config.ts", "d:/a/shop/tests", "tests"},
		{"/tmp/playwright.config.ts", "/ci/shop/tests", ""},
		{"", "/ci/shop/tests", ""},
	} {
		if got := relativeRoot(c.config, c.root); got != c.want {
			t.Errorf("relativeRoot(%q, %q) = %q, want %q", c.config, c.root, got, c.want)
		}
	}
}
