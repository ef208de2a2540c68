package source_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/source"
)

const (
	specFile = "tests/a.spec.ts"
	head     = "import { test, expect } from '@playwright/test';\n"
)

func open(files map[string]string) *source.Project {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return source.Open(fsys)
}

func at(line, column int) locator.Site {
	return locator.Site{File: specFile, Line: line, Column: column}
}

func TestDefine(t *testing.T) {
	p := open(map[string]string{
		"tests/sel.ts": "export const SEL = {\n  save: '#save',\n};",
		specFile: head + `import { SEL } from './sel';
class Op {
  constructor(page, tag, id) { this.root = page.locator('#op-' + tag + '-' + id); }
  saveButton(page) { return page.locator(SEL.save); }
}
test('a', async ({ page }) => {
  new Op(page, 'my-books', 'list');
  await page.getByText(await title()).click();
});`,
	})
	for _, c := range []struct {
		method, arg string
		stack       []locator.Site
		site        string
		params      []string
		names       []string
	}{
		{"locator", "#op-my-books-list", []locator.Site{at(4, 49), at(8, 3)}, "tests/a.spec.ts:4", []string{"my-books", "list"}, []string{"root"}},
		{"locator", "#save", []locator.Site{at(5, 34)}, "tests/sel.ts:2", nil, []string{"saveButton", "save", "SEL"}},
		{"getByText", "Tea", []locator.Site{at(8, 1)}, "tests/a.spec.ts:9", []string{"Tea"}, nil},
	} {
		d, err := p.Define(locator.Link{Method: c.method, Arg: locator.Text(c.arg), Stack: c.stack})
		if err != nil || d.Site.String() != c.site || !slices.Equal(d.Params, c.params) || !slices.Equal(d.Names, c.names) {
			t.Errorf("Define(%s) = %+v, %v", c.arg, d, err)
		}
	}
}

func TestDefineSaysWhyNot(t *testing.T) {
	p := open(map[string]string{
		specFile: head + "page.locator('#a');", "src/app.ts": "page.locator('#a');", "node_modules/x/i.js": head,
		"tests/wide.ts": "\xff\xfea\x00", "tests/big.ts": strings.Repeat(" ", 3<<20),
		"tests/deep.ts": head + strings.Repeat("[", 500) + strings.Repeat("]", 500),
	})
	for want, site := range map[string]locator.Site{
		"no call of locator": at(20, 1), "from another package": at(1, 1), "arguments that it ran with": at(2, 6), "not test code": {File: "src/app.ts", Line: 1},
		"not part of the project": {File: "node_modules/x/i.js"}, "UTF-8": {File: "tests/wide.ts"}, "larger than": {File: "tests/big.ts"},
		"levels deep": {File: "tests/deep.ts"}, "not exist": {File: "tests/gone.ts"},
	} {
		_, err := p.Define(locator.Link{Method: "locator", Arg: locator.Text("#b"), Stack: []locator.Site{site}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error = %v, want %q", site, err, want)
		}
	}
}

// marked checks that a property holds on the lines that contain "yes" and on none that contain "no".
func marked(t *testing.T, text string, holds func(p *source.Project, site locator.Site) bool) {
	t.Helper()
	p := open(map[string]string{specFile: head + text})
	for i, line := range strings.Split(text, "\n") {
		for word, want := range map[string]bool{"yes(": true, "no(": false} {
			if column := strings.Index(line, word); column >= 0 && holds(p, at(i+2, column+1)) != want {
				t.Errorf("line %d, %s: got %v", i+2, line, !want)
			}
		}
	}
}

func TestIgnored(t *testing.T) {
	marked(t, `test('a', async () => {
  no();
  yes(); // Darn:Ignore
  no();
  // darn:ignore the order is the point
  await yes()
    .yes();
  await yes()
    .yes() /* darn:ignore */
    .yes();
  no('darn:ignore');
  // darn:ignore

  no();
});
const S = {
  a: no(),
  b: yes(), // darn:ignore
  // darn:ignore
  c: yes(),
  d: no(),
};
// darn:ignore
test('b', async () => {
  yes();
});
no();`, (*source.Project).Ignored)
}

func TestOptional(t *testing.T) {
	marked(t, `test('a', async () => {
  await a.no();
  await a.yes().catch(() => {});
  await a.yes().then(b).catch(c);
  try {
    await a.yes();
  } catch {
    await a.no();
  }
  try { await a.no(); } finally { b(); }
  try { await a.no(); } catch (e) { log(e); throw e; }
});`, func(p *source.Project, site locator.Site) bool { return p.Optional([]locator.Site{at(3, 11), site}) })
}

func TestTestSource(t *testing.T) {
	const test = "test('a', { tag: '@x' }, async () => {\n  await go();\n})"
	p := open(map[string]string{specFile: head + "test.describe('g', () => { " + test + "; });"})
	if got := p.TestSource(specFile, 2); got != test {
		t.Errorf("got %q", got)
	}
	if got := p.TestSource(specFile, 3); got != "" {
		t.Errorf("inside the test: %q", got)
	}
}

func TestIsTestCode(t *testing.T) {
	files := map[string]string{
		"playwright.config.ts": head,
		"e2e/fixtures.ts":      head,
		"e2e/a.spec.ts": `import './fixtures'; import '../src/messages'; import '../src/locales/en.json'; import '../pages/cart';
			import './data.json'; import './shared'; import '../package.json'; import '../text.js';`,
		"e2e/data.json": "{}", "e2e/shared.ts": "", "pages/cart.js": "require('./names');", "pages/names.js": "", "package.json": "{}",
		"text.js": "", "index.html": `<script src="text.js"></script>`,
		"src/messages.ts": "", "src/locales/en.json": "{}", "src/App.vue": "<script>import './messages'; import '../e2e/shared';</script>",
		"src/help.ts": `export const help = "import { test } from '@playwright/test'";`, "src/a.test.ts": "import './messages';",
	}
	p := open(files)
	var got []string
	for name := range files {
		if p.IsTestCode(name) {
			got = append(got, name)
		}
	}
	slices.Sort(got)
	if want := []string{"e2e/a.spec.ts", "e2e/data.json", "e2e/fixtures.ts", "pages/cart.js", "pages/names.js"}; !slices.Equal(got, want) {
		t.Errorf("test code is %q, want %q", got, want)
	}
}

func TestCyclesEnd(t *testing.T) {
	p := open(map[string]string{
		"tests/b.ts": "export * from './c';", "tests/c.ts": "export * from './b';",
		specFile: head + "import { x } from './b'; class A extends A {}\nlet s = x; s = `${s}${s}`; const f = (n) => f(n + 'a');\npage.locator(f(s) + s);",
	})
	d, err := p.Define(locator.Link{Method: "locator", Arg: locator.Text(strings.Repeat("a", 60)), Stack: []locator.Site{at(4, 6)}})
	if err != nil || d.Site.Line != 4 {
		t.Errorf("Define = %+v, %v", d, err)
	}
}

func TestImportsOfAWorkspacesPackagesAreFollowed(t *testing.T) {
	p := open(map[string]string{
		specFile:              head + "import '@shop/a'; import '@shop/b'; import '@shop/b/pages/cart'; import 'c/ids'; import '@shop/shared'; import 'ui';",
		"test-a/package.json": `{"name": "@shop/a", "main": "lib/main.js"}`, "test-a/lib/main.js": "",
		"test-b/package.json": `{"name": "@shop/b", "exports": {".": {"types": "./b.d.ts", "import": "./b.ts"}, "./pages/*": "./lib/*.ts"}}`,
		"test-b/b.ts":         "", "test-b/lib/cart.ts": "",
		"test-c/package.json": `{"name": "c"}`, "test-c/ids.js": "",
		"test-d/package.json": `{"name": "@shop/shared"}`, "test-d/index.js": "", "src/app.js": "import '@shop/shared';",
		"ui/package.json": `{"name": "ui"}`, "ui/index.js": "",
	})
	for name, want := range map[string]bool{
		"test-a/lib/main.js": true, "test-b/b.ts": true, "test-b/lib/cart.ts": true, "test-c/ids.js": true, "test-d/index.js": false, "ui/index.js": false,
	} {
		if got := p.IsTestCode(name); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
