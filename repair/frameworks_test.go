package repair

import (
	"bufio"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/darn-ci/darn/internal/revision"
	"github.com/darn-ci/darn/internal/testenv"
)

// frameworkSuite returns the options for a suite of testdata/frameworks, and a check of its result.
func frameworkSuite(t *testing.T, name string) (Options, func(*Result)) {
	pages := map[string]map[string]string{"old": {}, "new": {}}
	for name, page := range archive(t, "pages") {
		pages[name[:3]][name[3:]] = page
	}
	files := archive(t, name)
	o := Options{Dir: suiteOf(t, "", files), URL: serve(t, pages["new"]).URL, BaseURL: serve(t, pages["old"]).URL}
	return o, func(r *Result) { wantAsIn(t, files, o, r) }
}

// wantAsIn checks a result against the files "want", "patch" and "suggested" of an archive.
func wantAsIn(t *testing.T, files map[string]string, o Options, r *Result) {
	t.Helper()
	for line := range strings.Lines(files["want"]) {
		want := strings.Split(strings.TrimSpace(line), " | ")
		wantTest(t, r, want[1], want[0], want[2])
	}
	if got := changedLines(r.Patch, ""); got != files["patch"] {
		t.Errorf("the patch changes\n%s\nwant\n%s", got, files["patch"])
	}
	if got := changedLines(suggestions(t, o.Dir, r), ""); got != files["suggested"] {
		t.Errorf("the suggestions change\n%s\nwant\n%s", got, files["suggested"])
	}
	if _, err := Recheck(os.DirFS(o.Dir), r, "", false); err != nil {
		t.Errorf("the guard refuses the finished patch: %v", err)
	}
}

func TestPlaywrightInTheShapesOfRealSuites(t *testing.T) {
	t.Parallel()
	files := archive(t, "shapes")
	o := Options{
		Dir: suiteOf(t, "@playwright/test", files),
		URL: serve(t, map[string]string{"/": files["new"]}).URL, BaseURL: serve(t, map[string]string{"/": files["old"]}).URL,
	}
	failed := []reported{{"gone.setup.ts", "prepares", false}}
	for _, title := range regexp.MustCompile(`(?m)^test\('(.*)',`).FindAllStringSubmatch(files["plain.spec.ts"], -1) {
		failed = append(failed, reported{"plain.spec.ts", title[1], false})
	}
	o.Reports = junit(t, failed...)
	r := healed(t, o)
	wantAsIn(t, files, o, r)
	if said := dump(r.Notices); !strings.Contains(said, "2 tests fail for one cause") {
		t.Errorf("the notices: %s", said)
	}
}

// It has a suite of its own, since a check that fails after its test has ended may stop the next test in that worker.
func TestAMissingAwaitIsNamed(t *testing.T) {
	t.Parallel()
	site := serve(t, map[string]string{"/": "<h1>Pantry</h1>"}).URL
	o := Options{URL: site, Reports: junit(t, reported{"a.spec.ts", "does not await", false})}
	o.Dir = suiteOf(t, "@playwright/test", map[string]string{
		"playwright.config.ts": "export default { expect: { timeout: 500 } };",
		"a.spec.ts": `import { test, expect } from '@playwright/test';
test('does not await', async ({ page }) => {
  await page.goto('/');
  expect(page.locator('.late')).toBeVisible();
  await page.waitForTimeout(30_000);
});
`,
	})
	wantTest(t, healed(t, o), "does not await", "unrepaired", "a.spec.ts:4 has no await")
}

func TestSeleniumForJava(t *testing.T) {
	t.Parallel()
	o, check := frameworkSuite(t, "java")
	must(t, os.CopyFS(o.Dir, os.DirFS("../examples/selenium-java")))
	o.Reports = []string{filepath.Join(o.Dir, "report.xml")}
	check(healed(t, o))
}

func TestRobotFrameworkWithARecordedBaseline(t *testing.T) {
	t.Parallel()
	o, check := frameworkSuite(t, "robot")
	o.Origins = []string{"https://staging.invalid"}

	green := o
	green.URL, green.BaseURL = o.BaseURL, ""
	green = live(t, green)
	recorded, err := Record(t.Context(), green)
	must(t, err)
	data, err := os.ReadFile(filepath.Join(o.Dir, BaselineFile))
	must(t, err)
	if recorded.Tests != 12 {
		t.Errorf("recorded %+v", recorded)
	}
	for _, private := range []string{"Quillon", "tiger-lily-88", "127.0.0.1"} {
		if strings.Contains(string(data), private) {
			t.Errorf("the baseline holds %q", private)
		}
	}

	// The tests move to other lines, as they do from one commit to the next.
	suite := filepath.Join(o.Dir, "app.robot")
	data, err = os.ReadFile(suite)
	must(t, err)
	must(t, os.WriteFile(suite, append([]byte("# The app's tests\n\n"), data...), 0o644))
	o.BaseURL = ""
	check(healed(t, o))
}

func TestSeleniumForPython(t *testing.T) {
	t.Parallel()
	o, check := frameworkSuite(t, "python")
	check(healed(t, o))
}

func TestSeleniumForPythonReplayed(t *testing.T) {
	t.Parallel()
	o, check := frameworkSuite(t, "python")
	check(replayed(t, "python", o))
}

func TestPlaywrightForPython(t *testing.T) {
	t.Parallel()
	o, check := frameworkSuite(t, "playwright-python")
	o.Origins, o.Reports = []string{"https://staging.invalid"}, []string{filepath.Join(o.Dir, "report.xml")}
	check(healed(t, o))
}

func TestASuiteMayStartItsAppItself(t *testing.T) {
	t.Parallel()
	page := `<button id="%s" onclick="this.textContent = 'Saved'">Save</button>`
	o := Options{Launch: Launch{ByTests: true}, Reports: junit(t, reported{"a.spec.ts", "saves", false})}
	o.Dir = suiteOf(t, "@playwright/test", map[string]string{
		"playwright.config.ts": "export default {};", "page.html": fmt.Sprintf(page, "store"),
		"a.spec.ts": `import { test, expect } from '@playwright/test';
test('saves', async ({ page }) => {
  const server = require('http').createServer((_, reply) => reply.setHeader('content-type', 'text/html').end(require('fs').readFileSync('page.html')));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve).unref());
  await page.goto('http://127.0.0.1:' + server.address().port);
  await page.locator('#save').click();
  await expect(page.getByRole('button')).toHaveText('Saved');
});
`,
	})
	o.Bases = []revision.Revision{{Commit: "1234567", Changed: []string{"page.html"}, Read: func(string) ([]byte, fs.FileMode, error) {
		return fmt.Appendf(nil, page, "save"), 0o600, nil
	}}}
	r := healed(t, o)
	if wantTest(t, r, "saves", "repaired strong", "as before"); r.Base != "1234567" {
		t.Errorf("the base is %q", r.Base)
	}
}

func TestPlaywrightsAsyncAPIForPython(t *testing.T) {
	t.Parallel()
	o, check := frameworkSuite(t, "playwright-async")
	o.Reports = []string{filepath.Join(o.Dir, "report.xml")}
	check(healed(t, o))
}

// Each start of Gradle is slow, so the whole repair is in make test-projects.
func TestAGradleBuildIsFollowed(t *testing.T) {
	t.Parallel()
	o, _ := frameworkSuite(t, "gradle")
	o.URL, o.BaseURL, o.Env = o.BaseURL, "", []string{testenv.Tools(t, "gradle")}
	recorded, err := Record(t.Context(), live(t, o))
	must(t, err)
	data, err := os.ReadFile(recorded.File)
	if must(t, err); recorded.Tests != 1 || !strings.Contains(string(data), "data-sku") {
		t.Errorf("recorded %+v:\n%s", recorded, data)
	}
}

func TestRobotFrameworkWithTheBrowserLibrary(t *testing.T) {
	t.Parallel()
	o, check := frameworkSuite(t, "browser")
	o.Origins = []string{"https://staging.invalid"}
	check(healed(t, o))
}

func TestWebdriverIO(t *testing.T) {
	t.Parallel()
	o, check := frameworkSuite(t, "webdriverio")
	for _, name := range []string{"package.json", "wdio.conf.mjs"} {
		data, err := os.ReadFile("../examples/webdriverio/" + name)
		must(t, err)
		must(t, os.WriteFile(filepath.Join(o.Dir, name), data, 0o644))
	}
	must(t, os.Symlink(testenv.NodeModules(t), filepath.Join(o.Dir, "node_modules")))
	check(healed(t, o))
}

func TestAWebDriverTestThatGoesElsewhereIsNoPass(t *testing.T) {
	t.Parallel()
	o, _ := frameworkSuite(t, "python")
	o.Dir = suiteOf(t, "", map[string]string{"a.robot": "*** Settings ***\nLibrary  SeleniumLibrary\n*** Test Cases ***\n" +
		"Strays\n  Open Browser  " + o.BaseURL + "/toolbar  chrome\n  Click Button  download\n"})
	o.BaseURL, o.Command = "", "robot --name Own ."
	wantTest(t, healed(t, o), "Strays", "environment", "--origin")
}

func serveShop(t *testing.T, version string) string {
	server := exec.CommandContext(t.Context(), "node", "../examples/shop/serve.mjs", version, "0")
	output, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	line, err := bufio.NewReader(output).ReadString('\n')
	must(t, err)
	return strings.TrimSpace(line[strings.Index(line, "http"):])
}

func TestExamples(t *testing.T) {
	t.Parallel()
	for _, example := range []string{"robot", "robot-browser", "playwright-python", "selenium-python", "selenium-js", "webdriverio"} {
		python := "frameworks"
		if example == "robot" {
			python = "frameworks-oldest"
		}
		t.Run(example, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			must(t, os.CopyFS(dir, os.DirFS("../examples/"+example)))
			must(t, os.Symlink(testenv.NodeModules(t), filepath.Join(dir, "node_modules")))
			r := healed(t, Options{Dir: dir, URL: serveShop(t, "v2"), BaseURL: serveShop(t, "v1"), Env: []string{testenv.Tools(t, python)}})
			if len(r.Tests) != 2 {
				t.Fatal(dump(r))
			}
			wantTest(t, r, r.Tests[0].Title, "repaired strong", "Add to cart")
			wantTest(t, r, r.Tests[1].Title, "bug", "$7.10")
			var verdicts string
			for _, test := range r.Tests {
				verdicts += fmt.Sprintf("%s: %s, because %s\n", test.Title, test.Verdict, test.Reason)
			}
			wantGolden(t, "testdata/examples/"+example+".golden", verdicts+r.Patch)
		})
	}
}

// cypressSuite is frameworkSuite, with one of the versions of Cypress that are installed.
func cypressSuite(t *testing.T, version string) (Options, func(*Result)) {
	o, check := frameworkSuite(t, "cypress")
	o.Origins, o.Reports = []string{"https://staging.invalid"}, []string{filepath.Join(o.Dir, "mochawesome.json")}
	if version != "" {
		packages, cache := testenv.Cypress(t, version)
		must(t, os.Symlink(packages, filepath.Join(o.Dir, "node_modules")))
		o.Env = []string{cache}
	}
	return o, check
}

func TestCypressReplayed(t *testing.T) {
	t.Parallel()
	o, check := cypressSuite(t, map[bool]string{true: "cypress"}[*record])
	check(replayed(t, "cypress", o))
}

// Each start of Cypress is slow, so the whole repair is in make test-projects.
func TestACypressSuiteIsFollowed(t *testing.T) {
	t.Parallel()
	o, _ := cypressSuite(t, "cypress")
	o.URL, o.BaseURL, o.Reports = o.BaseURL, "", nil
	recorded, err := Record(t.Context(), live(t, o))
	must(t, err)
	data, err := os.ReadFile(recorded.File)
	if must(t, err); recorded.Tests != 9 || strings.Contains(string(data), "tiger-lily-88") {
		t.Errorf("recorded %+v", recorded)
	}
	for _, locator := range []string{
		`get('li[data-sku=\"tea\"]').contains('Remove')`, "get('.tag').first()", "get('#enter')", "get('.topic').eq(3)",
		"contains('label', 'Country').parent().find('.save')", "findByRole('heading', { name: /report/i })", "get('#list')",
	} {
		if !strings.Contains(string(data), locator) {
			t.Errorf("the baseline lacks %s", locator)
		}
	}
}
