package repair

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func button(id string) map[string]string {
	return map[string]string{"/": `<h1>Notes</h1><button id="` + id + `" onclick="out.textContent = 'Done'">Save</button><p id="out"></p>`}
}

const savesBody = `test('saves', async ({ page, request }) => {
  expect((await request.get('/')).ok()).toBe(true);
  await page.goto('/');
  await page.locator('#save').click();
  await expect(page.locator('#out')).toHaveText('Done');
});
`

const (
	imports  = "import { test, expect } from '@playwright/test';\n"
	requires = "const { test, expect } = require('@playwright/test');\n"
	settings = "{ use: { baseURL: 'http://127.0.0.1:1' }, webServer: { command: 'exit 1', port: 1 } }"
)

func TestHealsEachKindOfProject(t *testing.T) {
	for name, c := range map[string]struct {
		playwright, spec string
		files            map[string]string
	}{
		"CommonJS on the oldest Playwright": {"playwright-oldest", "a.spec.js", map[string]string{
			"playwright.config.js": "module.exports = " + settings, "a.spec.js": requires + savesBody,
		}},
		"TypeScript modules on the oldest Playwright": {"playwright-oldest", "a.spec.ts", map[string]string{
			"package.json": `{"type": "module"}`, "playwright.config.ts": "export default " + settings, "a.spec.ts": imports + savesBody,
		}},
		"JavaScript modules, saved on Windows": {"@playwright/test", "é e/a.spec.mjs", map[string]string{
			"playwright.config.mjs": "export default " + settings, "é e/a.spec.mjs": "\ufeff" + strings.ReplaceAll(imports+savesBody, "\n", "\r\n"),
		}},
		"no config": {"@playwright/test", "a.spec.cjs", map[string]string{
			"package.json": `{"devDependencies": {"@playwright/test": "*"}}`, "a.spec.cjs": requires + savesBody,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := suiteOf(t, c.playwright, c.files)
			r := healed(t, Options{
				Dir: dir, BaseURL: serve(t, button("save")).URL, URL: serve(t, button("save-note")).URL,
				Reports: junit(t, reported{file: c.spec, title: "saves"}),
			})
			wantTest(t, r, "saves", "repaired strong", "")
			if len(r.Changes) != 1 || r.Changes[0].After != "await page.locator('#save-note').click();" || r.Changes[0].Line != 5 {
				t.Errorf("want one change on line 5, got %s", dump(r.Changes))
			}
			must(t, r.Write(dir))
			got, err := os.ReadFile(filepath.Join(dir, c.spec))
			must(t, err)
			if want := strings.Replace(c.files[c.spec], "#save", "#save-note", 1); string(got) != want {
				t.Errorf("the file is now\n%q\nwant\n%q", got, want)
			}
		})
	}
}

// ranLog makes each test append its title and project to a file.
const ranLog = `import fs from 'node:fs';
test.afterEach(({}, info) => fs.appendFileSync(process.env.RAN!, info.title + ' in ' + info.project.name + '\n'));
`

func TestRerunsExactlyTheFailingTestsAndWhatTheyNeed(t *testing.T) {
	t.Parallel()
	ran := filepath.Join(t.TempDir(), "ran")
	dir := suiteOf(t, "@playwright/test", map[string]string{
		"playwright.config.ts": `export default { retries: 2, projects: [
			{ name: 'setup', testMatch: 'setup.ts' }, { name: 'wide', dependencies: ['setup'] }, { name: 'narrow', dependencies: ['setup'] }] };`,
		"setup.ts":  imports + ranLog + "test('prepares', () => {});",
		"a.spec.ts": imports + ranLog + "for (const n of [1, 2, 12]) test('case ' + n, () => {});",
	})
	report := filepath.Join(t.TempDir(), "junit.xml")
	must(t, os.WriteFile(report, []byte(`<testsuites><testsuite name="a.spec.ts" hostname="narrow">
		<testcase name="case 1" classname="a.spec.ts"><failure message="x"/></testcase><testcase name="case 2" classname="a.spec.ts"/></testsuite></testsuites>`), 0o644))
	r := healed(t, Options{Dir: dir, URL: serve(t, nil).URL, Reports: []string{report}, Env: []string{"RAN=" + ran}})

	wantTest(t, r, "case 1", "flaky", `"project": "narrow"`)
	// Once with healing, and once with nothing in between.
	if got, _ := os.ReadFile(ran); string(got) != strings.Repeat("prepares in setup\ncase 1 in narrow\n", 2) {
		t.Errorf("these ran:\n%s", got)
	}
}

func TestTestsHeldUpByABrokenSetupRunOnceItIsRepaired(t *testing.T) {
	t.Parallel()
	dir := suiteOf(t, "@playwright/test", map[string]string{
		"playwright.config.ts": `export default { use: { actionTimeout: 4000 }, projects: [{ name: 'setup', testMatch: 'setup.ts' }, { name: 'app', dependencies: ['setup'] }] };`,
		"setup.ts":             imports + savesBody,
		"a.spec.ts":            imports + "test('reads', async ({ page }) => { await page.goto('/'); await expect(page.locator('h1')).toBeVisible(); });",
	})
	r := healed(t, Options{Dir: dir, BaseURL: serve(t, button("save")).URL, URL: serve(t, button("save-note")).URL})
	wantTest(t, r, "saves", "repaired strong", "")
	if len(r.Tests) != 1 || len(r.AlsoRan) != 1 || r.AlsoRan[0] != "reads" {
		t.Errorf("want the held-up test among those that also ran, got %s", dump(r))
	}
}

func TestARunInWhichTheTestDidNotRunIsNoVerification(t *testing.T) {
	patched := "require('node:fs').readFileSync(__dirname + '/a.spec.js', 'utf8').includes('#save-' + 'note')"
	for name, c := range map[string]struct{ verdict, setup, before string }{
		"global setup dies": {"environment", "if (" + patched + ") throw new Error('the database is down');", ""},
		"the test skips":    {"unrepaired", "", "test.skip(" + patched + ");\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := suiteOf(t, "@playwright/test", map[string]string{
				"playwright.config.js": "module.exports = { globalSetup: './setup.js' };",
				"setup.js":             "module.exports = () => { " + c.setup + " };",
				"a.spec.js":            requires + c.before + savesBody,
			})
			r := healed(t, Options{
				Dir: dir, BaseURL: serve(t, button("save")).URL, URL: serve(t, button("save-note")).URL,
				Reports: junit(t, reported{file: "a.spec.js", title: "saves"}),
			})
			wantTest(t, r, "saves", c.verdict, "not verified")
			if r.Patch != "" {
				t.Errorf("an unverified patch was made:\n%s", r.Patch)
			}
		})
	}
}

func TestATestThatGoesElsewhereIsNotTakenForFlaky(t *testing.T) {
	t.Parallel()
	elsewhere := serve(t, button("save")).URL
	dir := suiteOf(t, "@playwright/test", map[string]string{
		"playwright.config.ts": "export default {};",
		"a.spec.ts":            imports + "test.use({ baseURL: '" + elsewhere + "' });\n" + savesBody,
		"legacy/b.spec.ts":     imports + "test('is old', () => {});",
		"c.spec.ts":            imports + "test('is manual', { tag: '@Manual' }, () => {});",
	})
	r := healed(t, Options{
		Dir: dir, URL: serve(t, button("save-note")).URL, IgnorePaths: []string{"Legacy", "e2e/old"},
		IgnoreTags: []string{"manual"},
		Reports: junit(t, reported{file: "a.spec.ts", title: "saves"}, reported{file: "legacy/b.spec.ts", title: "is old"},
			reported{file: "c.spec.ts", title: "is manual"}, reported{file: "d.spec.ts", title: "was deleted"}),
	})
	wantTest(t, r, "saves", "environment", "not the deployment under test")
	wantTest(t, r, "is old", "unrepaired", "its path")
	wantTest(t, r, "is manual", "unrepaired", "@manual")
	wantTest(t, r, "was deleted", "unrepaired", "no such test")
	if said := strings.Join(r.Notices, " "); !strings.Contains(said, `"e2e/old" fits no file`) ||
		strings.Contains(said, "Legacy") {
		t.Errorf("notices: %s", said)
	}
}

func TestRecheckRefusesAResultThatAlsoChangesWhatIsTyped(t *testing.T) {
	spec := imports + "test('orders', async ({ page }) => {\n  await page.locator('#qty').fill('12');\n});\n"
	files := os.DirFS(suiteOf(t, "", map[string]string{"a.spec.ts": spec}))
	edit := func(old, to string) Edit {
		return Edit{Path: "a.spec.ts", Offset: strings.Index(spec, old), Old: old, New: to}
	}

	r := &Result{Changes: []Change{{Edits: []Edit{edit("#qty", "#quantity")}}}}
	patched, err := Recheck(files, r, "", false)
	if err != nil || !strings.Contains(string(patched["a.spec.ts"]), "'#quantity').fill('12')") {
		t.Fatalf("the locator alone: got %q, %v", patched, err)
	}
	r.Changes[0].Edits = append(r.Changes[0].Edits, edit("12", "1"))
	if _, err := Recheck(files, r, "", false); err == nil {
		t.Error("the guard let a change of the typed value through")
	}
}

func TestOneEditServesEveryBrowserProject(t *testing.T) {
	t.Parallel()
	dir := suiteOf(t, "@playwright/test", map[string]string{
		"playwright.config.ts": `export default { projects: [{ name: 'wide' }, { name: 'narrow', use: { viewport: { width: 400, height: 700 } } },
			{ name: 'fox', use: { browserName: 'firefox', launchOptions: { executablePath: '/no/firefox' } } }] };`,
		"a.spec.ts": imports + savesBody,
	})
	r := healed(t, Options{
		Dir: dir, BaseURL: serve(t, button("save")).URL, URL: serve(t, button("save-note")).URL,
		Reports: junit(t, reported{file: "a.spec.ts", title: "saves"}),
	})
	var got []string
	for _, test := range r.Tests {
		got = append(got, test.Project+" "+string(test.Verdict))
	}
	if want := "wide repaired, narrow repaired, fox environment"; strings.Join(got, ", ") != want || len(r.Changes) != 1 {
		t.Errorf("want %s, and one change; got %s", want, dump(r))
	}
}
