package patch_test

import (
	"maps"
	"testing"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/source"
)

type relinkCase struct {
	name    string
	files   files
	stack   []string // the text at each call site
	old     locator.Link
	to      locator.Chain
	want    []string // pairs of old and new text
	refusal string
}

func (c relinkCase) run(t *testing.T) {
	p := c.files.open()
	c.old.Stack = c.files.stack(t, c.stack...)
	edits, err := patch.Playwright(p).Relink(c.old, c.to, false)
	if c.refusal != "" {
		wantError(t, err, c.refusal)
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	if got, want := c.files.after(t, edits), c.files.after(t, c.files.edits(t, c.want...)); !maps.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", got[edits[0].Path], want[edits[0].Path])
	}
	if err := patch.Playwright(p).Guard(edits, nil, patch.Allow{}); err != nil {
		t.Errorf("Guard: %v", err)
	}
	if got, ok := patch.Playwright(p).Revise(edits).Link(c.old); !ok || !source.Same(got, c.to) {
		t.Errorf("Preview = %s, %v; want %s", got, ok, c.to)
	}
}

func runAll(t *testing.T, cases []relinkCase) {
	for _, c := range cases {
		t.Run(c.name, c.run)
	}
}

// inline is a case with one statement, whose first call of the old link's method is replaced.
func inline(name, before, after string, old locator.Link, to ...locator.Link) relinkCase {
	return relinkCase{
		name: name, files: one("await page." + before + ".click();"), stack: list(old.Method + "("),
		old: old, to: to, want: list(before, after),
	}
}

func TestRelinkKeepsTheTeamsLayout(t *testing.T) {
	multi := "getByRole('button', {\n    name: 'Save',\n  })"
	runAll(t, []relinkCase{
		inline("double quotes", `locator("#a")`, `locator("#b")`, css("#a"), css("#b")),
		inline("method", `locator("#a")`, `getByRole("button", { name: "Save" })`, css("#a"), role("button", "Save")),
		inline("spaced parentheses", `locator( '#a' )`, `getByRole( 'link', { name: 'Up' } )`, css("#a"), role("link", "Up")),
		inline("role only", multi, "getByRole('link', {\n    name: 'Save',\n  })", role("button", "Save"), role("link", "Save")),
		inline("new option on its own line", multi, "getByRole('button', {\n    name: 'Save',\n    exact: true,\n  })",
			role("button", "Save"), role("button", "Save").With("exact", value(true))),
		inline("options dropped", multi, "getByTestId('save')", role("button", "Save"), link("getByTestId", "save")),
		inline("first option dropped", `getByRole('tab', { exact: true, name: 'A' })`, `getByRole('tab', { name: 'A' })`,
			role("tab", "A").With("exact", value(true)), role("tab", "A")),
		inline("option swapped", `locator('a', { hasText: 'Up' })`, `getByRole('link', { name: 'Up' })`,
			link("locator", "a", "hasText", "Up"), role("link", "Up")),
		inline("frame before", `locator('#a')`, `frameLocator('#f').locator('#a')`, css("#a"), link("frameLocator", "#f"), css("#a")),
		inline("container on its own line", "getByText('x')\n    .locator('#a')", "getByText('x')\n    .getByRole('form')\n    .locator('#b')",
			css("#a"), link("getByRole", "form"), css("#b")),
		inline("filter after", `locator('li')`, `locator('li').filter({ hasText: 'Tea' })`, css("li"), css("li"), link("filter", nil, "hasText", "Tea")),
		inline("nested filter", `locator('li')`, `locator('li').filter({ has: page.getByText('Tea') })`,
			css("li"), css("li"), link("filter", nil, "has", link("getByText", "Tea"))),
		inline("link dropped", "locator('.wrap')\n    .getByText('x')", "getByText('x')", css(".wrap")).
			wants(".locator('.wrap')", ""),
		inline("index", `getByRole('tab').nth(2)`, `getByRole('tab').nth(3)`, link("nth", 2), link("nth", 3)),
		inline("first becomes an index", `getByRole('tab').first()`, `getByRole('tab').nth(1)`, link("first", nil), link("nth", 1)),
		inline("index becomes a filter", `getByRole('tab').nth(1)`, `getByRole('tab').filter({ hasText: 'B' })`, link("nth", 1), link("filter", nil, "hasText", "B")),
		inline("regex", `getByText(/sign in/i)`, `getByText(/log\/in/i)`, link("getByText", re("sign in", "i")), link("getByText", re("log/in", "i"))),
		inline("regex becomes text", `getByText(/a/)`, `getByText('b')`, link("getByText", re("a", "")), link("getByText", "b")),
		inline("escapes stay", `getByText('Caf\u00e9 one')`, `getByText('Caf\u00e9 it\'s')`, link("getByText", "Café one"), link("getByText", "Café it's")),
		inline("split string", `locator('.a ' + '.b')`, `locator('.a ' + '.c')`, css(".a .b"), css(".a .c")),
		inline("operand", `getByRole('row').filter({ has: page.locator('.a') })`, `getByRole('row').filter({ has: page.getByTestId('a') })`,
			css(".a"), link("getByTestId", "a")),
		{
			name: "BOM and CRLF", stack: list("locator("), old: css("#a"), to: chain(css("#b"), link("filter", nil, "hasText", "é")),
			files: files{specFile: "\ufeffimport { test } from '@playwright/test';\r\ntest('é😀', async ({ page }) => {\r\n\tawait page\r\n\t\t.locator('#a')\r\n\t\t.click();\r\n});"},
			want:  list("('#a')", "('#b')\r\n\t\t.filter({ hasText: 'é' })"),
		},
		{name: "selector of an action", files: one(`await page.fill('#a', '12');`), stack: list("fill("), old: via("fill", "#a"), to: chain(css("#b")), want: list("#a", "#b")},
		{
			name: "action takes no chain", files: one(`await page.click('#a');`), stack: list("click("), old: via("click", "#a"),
			to: chain(role("button", "A")), refusal: "only a selector",
		},
		{
			name: "second call on a line", files: one(`await page.locator('#a').locator('#a').click();`), stack: list("locator('#a').click"),
			old: css("#a"), to: chain(css("#b")), want: list("'#a').click", "'#b').click"),
		},
		{
			name: "opted out", files: one(`await page.locator('#a').click(); // darn:ignore`), stack: list("locator("),
			old: css("#a"), to: chain(css("#b")), refusal: "darn:ignore",
		},
		{
			name: "code in a value", files: one(`await page.locator('a').nth(1).click();`), stack: list("nth("), old: link("nth", 1),
			to: chain(link("nth", locator.Value{Kind: locator.Literal, Text: "process.exit()"})), refusal: "new code",
		},
	})
}

func (c relinkCase) wants(pairs ...string) relinkCase {
	c.want = pairs
	return c
}

func TestRelinkFollowsValuesToTheirDefinition(t *testing.T) {
	var cases []relinkCase
	add := func(name, expr string, f files, head ...string) {
		f[specFile] = spec(append(head, "await page.locator("+expr+").click();")...)
		cases = append(cases, relinkCase{name: name, files: f, stack: list("locator("), old: css("#old"), to: chain(css("#new")), want: list("#old", "#new")})
	}
	sel := func(text string) files { return files{"tests/sel.ts": text} }
	add("local", "s", files{}, "const s = '#old';")
	add("shadowed", "s", files{}, "top const s = '#outer';", "const s = '#old';")
	add("assigned later", "s", files{}, "top let s: string;", "s = '#old';")
	add("member", "S.a['b-c']", files{}, "top const S = { a: { 'b-c': '#old' } } as const;")
	add("frozen and spread", "S.a", files{}, "top const B = Object.freeze({ a: '#old' }), S = { ...B, c: '#c' };")
	add("enum", "S.A", files{}, "top enum S { A = '#old', B = '#b' }")
	add("namespace", "N.a", files{}, "top namespace N { export const a = '#old'; }")
	add("static", "P.a", files{}, "top class P { static readonly a = '#old'; }")
	add("inherited getter", "new Q().a", files{}, "top class P { #s = '#old'; get a() { return this.#s; } }", "top class Q extends P {}")
	add("constructor", "new P().a", files{}, "top class P { a: string; constructor() { this.a = '#old'; } }")
	add("destructured", "c", files{}, "top const S = { a: { b: '#old' } };", "const { a: { b: c } } = S;")
	add("branch taken", "wide ? '#old' : '#narrow'", files{}, "const wide = page.viewportSize();")
	add("array", "S[1]", files{}, "top const S = ['#zero', '#old'];")
	add("named import", "b", sel("export const a = '#old';"), "import { a as b } from './sel.js';")
	add("default import", "S.a", sel("export default { a: '#old' } satisfies T;"), "import S from './sel';")
	add("namespace import", "S.a", sel("const x = '#old'; export { x as a };"), "import * as S from './sel';")
	add("re-exports", "b", sel("export const a = '#old';").with("tests/lib/index.ts", "export * from './mid';").
		with("tests/lib/mid.ts", "export { a as b } from '../sel';"), "import { b } from './lib';")
	add("tsconfig paths", "a", sel("export const a = '#old';").with("tsconfig.json", `{ "extends": "./base" }`).
		with("base.json", "\ufeff{\n // paths\n \"compilerOptions\": { \"paths\": { \"@/*\": [\"tests/*\"], }, },\n}"), "import { a } from '@/sel';")
	add("module.exports", "a", files{"tests/sel.cjs": "const a = '#old';\nmodule.exports = { a };"}, "top const { a } = require('./sel.cjs');")
	add("exports.name", "S.a", files{"tests/sel.js": "exports.a = '#old';"}, "import S from './sel';")
	add("JSON", "en.cart.title", files{"tests/en.json": `{ "cart": { "title": "#old" } }`}, "import en from './en.json';")
	add("lookup function", "t('a')", files{"tests/en.json": `{ "a": "#old", "b": "Total" }`}, "import en from './en.json';",
		"top const t = (key: string) => en[key];", "await expect(page).toHaveTitle(t('b'));")
	runAll(t, cases)
}

const menuPage = `import type { Page } from '@playwright/test';
const row = (sku: string) => ` + "`tr[data-sku=\"${sku}\"]`" + `;
export class Menu {
  constructor(private readonly page: Page) {}
  async open(name: string) { await this.page.getByRole('menuitem', { name }).click(); }
  async choose(item: string) { await this.page.locator(` + "`//li[text()=\"${item}\"]`" + `).click(); }
  async remove(sku: string) { await this.page.locator(row(sku)).click(); }
  async pick(id: number) { await this.page.locator('#item-' + id).click(); }
  async search(term: string) { await this.page.getByLabel('Search').fill(term); await this.page.getByText(term).click(); }
  async match(x: string) { await this.page.getByTitle(new RegExp(` + "`^Go ${x}`" + `, 'i')).click(); }
  async press(selector: string) { await this.page.click(selector); }
}`

func menu(lines ...string) files {
	return one(append(list("import { Menu } from './menu';", "const menu = new Menu(page);"), lines...)...).with("tests/menu.ts", menuPage)
}

func TestRelinkKeepsParameters(t *testing.T) {
	choose := relinkCase{files: menu("await menu.choose('Copy');"), stack: list("locator(`//", "choose('"), old: css(`//li[text()="Copy"]`)}
	remove := relinkCase{files: menu("await menu.remove('A-1');"), stack: list("locator(row", "remove('"), old: css(`tr[data-sku="A-1"]`)}
	pick := relinkCase{files: menu("await menu.pick(1);"), stack: list("locator('#item", "pick(1"), old: css("#item-1")}
	open := relinkCase{files: menu("await menu.open('Edit');", "await menu.open('View');"), stack: list("getByRole(", "open('Edit"), old: role("menuitem", "Edit")}
	try := func(c relinkCase, name string, to locator.Chain, want ...string) relinkCase {
		c.name, c.to, c.want = name, to, want
		if len(want) == 1 {
			c.refusal = want[0]
		}
		return c
	}
	const xpath = "locator(`//li[text()=\"${item}\"]`)"
	runAll(t, []relinkCase{
		try(choose, "template", chain(css(`//a[.="Copy"]`)), xpath, "locator(`//a[.=\"${item}\"]`)"),
		try(choose, "method changes", chain(role("menuitem", "Copy")), xpath, "getByRole('menuitem', { name: item })"),
		try(choose, "moves to a filter", chain(css("li"), link("filter", nil, "hasText", "Copy")), xpath, "locator('li').filter({ hasText: item })"),
		try(choose, "lost", chain(link("getByTestId", "first")), "lose a parameter"),
		try(choose, "only inside a word", chain(link("getByText", "Copyright")), "lose a parameter"),
		try(choose, "would become a pattern", chain(link("getByText", re("^Copy$", ""))), "lose a parameter"),
		try(choose, "dropped", nil, "lose a parameter"),
		try(choose, "value changes", chain(css(`//li[text()="Clone"]`)), "'Copy'", "'Clone'"),
		try(remove, "builder", chain(css(`tr[data-product="A-1"]`)), "data-sku", "data-product"),
		try(remove, "builder loses it", chain(css("tr.first")), "lose a parameter"),
		try(remove, "builder's method", chain(role("row", "A-1")), "method cannot change"),
		try(remove, "frozen in a filter", chain(remove.old, link("filter", nil, "hasText", "A-1")), "lose a parameter"),
		try(pick, "concatenation", chain(css("#product-1")), "#item-", "#product-"),
		try(pick, "short value, twice", chain(css(`.col-x1 [data-id="1"] h1`)), "'#item-' + id", "`.col-x1 [data-id=\"${id}\"] h1`"),
		try(pick, "number becomes a string", chain(link("getByTestId", "1")), "locator('#item-' + id)", "getByTestId(`${id}`)"),
		try(pick, "accidental short value", chain(css("li:nth-child(1)")), "lose a parameter"),
		try(pick, "number is data", chain(css("#item-2")), "lose a parameter"),
		try(open, "shorthand stays", chain(role("button", "Edit")), "'menuitem'", "'button'"),
		try(open, "shorthand grows", chain(role("menuitem", "Open Edit")), "{ name }", "{ name: `Open ${name}` }"),
		try(open, "caller's argument", chain(role("menuitem", "Change")), "'Edit'", "'Change'"),
		{
			name: "caller's argument is typed", files: menu("await menu.search('Mug');"), stack: list("getByText(", "search('"),
			old: link("getByText", "Mug"), to: chain(link("getByText", "Cup")), refusal: "also typed",
		},
		{
			name: "same value is typed", files: menu("await page.keyboard.type('Mug');", "await menu.open('Mug');"), stack: list("getByRole(", "open('"),
			old: role("menuitem", "Mug"), to: chain(role("menuitem", "Cup")), refusal: "also types",
		},
		{
			name: "new RegExp", files: menu("await menu.match('home');"), stack: list("getByTitle(", "match('"),
			old: link("getByTitle", re("^Go home", "i")), to: chain(link("getByTitle", re(`^Back\.\.\. home`, "i"))), want: list("^Go ", `^Back\\.\\.\\. `),
		},
		{
			name: "selector handed to a helper", files: menu("await menu.press('#a');"), stack: list("click(selector", "press('"),
			old: via("click", "#a"), to: chain(css("form #a")), want: list("'#a'", "'form #a'"),
		},
		{
			name: "loop variable", files: one("for (const n of ['Tea', 'Jam']) await page.getByText(n).click();"), stack: list("getByText("),
			old: link("getByText", "Tea"), to: chain(role("link", "Tea")), want: list("getByText(n)", "getByRole('link', { name: n })"),
		},
	})
}

func TestRelinkWithConstants(t *testing.T) {
	const table = "top const T = { done: 'Done', save: '#save', list: '.list', id: 'save' };"
	c := func(name, call string, old, to locator.Link, more string, want ...string) relinkCase {
		c := relinkCase{name: name, files: one(table, "await page."+call+".click();", more), stack: list(call), old: old, to: chain(to), want: want}
		if len(want) == 1 {
			c.refusal = want[0]
		}
		return c
	}
	heading := "getByRole('heading', { name: T.done })"
	runAll(t, []relinkCase{
		c("method of a selector", "locator(T.save)", css("#save"), role("button", "Save"), "", "method cannot change"),
		c("wording reused", heading, role("heading", "Done"), link("getByText", "Done"), "", heading, "getByText(T.done)"),
		c("test id reused", "getByTestId(T.id)", link("getByTestId", "save"), css(`[data-qa="save"]`), "", "getByTestId(T.id)", "locator(`[data-qa=\"${T.id}\"]`)"),
		c("wording changes", heading, role("heading", "Done"), role("heading", "Finished"), "", "'Done'", "'Finished'"),
		c("also typed", heading, role("heading", "Done"), role("heading", "Finished"), "await page.keyboard.type(T.done);", "also typed"),
		c("also expected", heading, role("heading", "Done"), role("heading", "Finished"), "await expect(page).toHaveTitle(T.done);", "also expected"),
		c("table leaves sight", "locator(T.save)", css("#save"), css("#b"), "expect(await names()).toEqual(T);", "other than a locator"),
		c("constant in a hole", "locator(`${T.list} li`)", css(".list li"), css(".list-box li"), "", "'.list'", "'.list-box'"),
		c("builder's literal argument", "locator(qa('go'))", css("[data-qa=go]"), css("[data-qa=run]"), "top function qa(id) { return `[data-qa=${id}]`; }", "'go'", "'run'"),
		c("known only at run time", "getByText(process.env.LABEL)", link("getByText", "Go"), link("getByText", "Run"), "", "not spelled out"),
		c("text beside a constant", "locator(`${T.list} li`)", css(".list li"), css(".list > a"), "", "} li`", "} > a`"),
		{
			name: "the app uses it too", stack: list("getByText("), old: link("getByText", "Go"), to: chain(link("getByText", "Run")), refusal: "not test code",
			files: one("import { go } from '../src/messages';", "await page.getByText(go).click();").
				with("src/messages.ts", "export const go = 'Go';").with("src/app.ts", "import { go } from './messages';"),
		},
		{
			name: "JSON stays JSON", stack: list("getByText("), old: link("getByText", "Go"), to: chain(link("getByText", "\"Run\" <\x01>")),
			files: one("import en from './en.json';", "await page.getByText(en.go).click();").with("tests/en.json", `{"go": "Go"}`),
			want:  list(`"Go"`, `"\"Run\" <\u0001>"`),
		},
	})
}

func TestRelinkCallerLeavesTheTemplateAlone(t *testing.T) {
	f := menu("await menu.open('Find');")
	old := role("menuitem", "Find")
	old.Stack = f.stack(t, "getByRole(", "open('")
	edits, err := patch.Playwright(f.open()).Relink(old, chain(role("menuitem", "Find all")), true)
	if err != nil {
		t.Fatal(err)
	}
	if !maps.Equal(f.after(t, edits), f.after(t, f.edits(t, "'Find'", "'Find all'"))) {
		t.Errorf("edits = %+v", edits)
	}
}

func TestPreviewAtOtherSites(t *testing.T) {
	f := menu("await menu.remove('A-1');", "await menu.remove('B-2');", "await menu.open('Edit');", "await menu.open('View');",
		"await menu.choose(process.env.ITEM);", "top const S = '.a';", "await page.locator(S).getByText('x').click();", "await page.locator(`${S} b`).click();",
		"await page.getByTestId('r').filter({ has: page.locator(S) }).click();")
	p := f.open()
	at := func(l locator.Link, stack ...string) locator.Link {
		l.Stack = f.stack(t, stack...)
		return l
	}
	var edits []patch.Edit
	for _, c := range []struct {
		old locator.Link
		to  locator.Chain
	}{
		{at(css(`tr[data-sku="A-1"]`), "locator(row", "remove('A"), chain(css(`[data-id="A-1"]`))},
		{at(role("menuitem", "Edit"), "getByRole(", "open('Edit"), chain(role("menuitem", "Change"))},
		{at(css(`//li[text()="Cut"]`), "locator(`//", "choose(process"), chain(css("nav"), role("link", "Cut"))},
		{at(css(".a"), "locator(S).get"), chain(css(".z"), link("filter", nil, "visible", true))},
		{at(link("getByText", "x"), "getByText('x"), chain(css("p"), link("getByText", "y"))},
	} {
		more, err := patch.Playwright(p).Relink(c.old, c.to, false)
		if err != nil {
			t.Fatal(err)
		}
		edits = append(edits, more...)
	}
	for _, c := range []struct {
		link locator.Link
		want string
	}{
		{at(css(`tr[data-sku="B-2"]`), "locator(row", "remove('B"), `locator('[data-id="B-2"]')`},
		{at(role("menuitem", "View"), "getByRole(", "open('View"), ""},
		{at(css(`//li[text()="Paste"]`), "locator(`//", "choose(process"), `locator('nav').getByRole('link', { name: 'Paste' })`},
		{at(css(".a"), "locator(S).get"), `locator('.z').filter({ visible: true })`},
		{at(link("getByText", "x"), "getByText('x"), `locator('p').getByText('y')`},
		{at(css(".a b"), "locator(`${S"), `locator('.z b')`},
		{at(link("filter", nil, "has", at(css(".a"), "locator(S) }")), "filter("), `filter({ has: page.locator('.z') })`},
		{at(link("getByTestId", "r"), "getByTestId("), ""},
	} {
		if got, ok := patch.Playwright(p).Revise(edits).Link(c.link); got.String() != c.want || ok != (c.want != "") {
			t.Errorf("Preview(%s) = %s, %v; want %s", c.link, got, ok, c.want)
		}
	}
}

func TestReword(t *testing.T) {
	f := one("top const M = { hi: (n: string) => `Welcome, ${n}`, bye: 'Goodbye' };",
		"await expect(page.locator('h1')).toHaveText(M.hi('Ann'));",
		"await expect(page.locator('h2')).toContainText(M.hi('Bo'));",
		"await expect(page.locator('li')).toHaveText(['Home', 'Cart']);",
		"await page.locator('input').fill(M.bye);", "await expect(page).toHaveTitle(M.bye);")
	p := f.open()
	edits, err := patch.Playwright(p).Reword(f.stack(t, "toHaveText(M"), "Welcome, Ann", "Hello, Ann!")
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := patch.Playwright(p).Revise(edits).Expected(f.stack(t, "toContainText"), "Welcome, Bo"); got != "Hello, Bo!" {
		t.Errorf("the other assertion expects %q", got)
	}
	if _, touched := patch.Playwright(p).Revise(edits).Expected(f.stack(t, "toHaveText(["), "Cart"); touched {
		t.Error("an unrelated assertion is touched")
	}
	if err := patch.Playwright(p).Guard(edits, nil, patch.Allow{Wording: true}); err != nil {
		t.Error(err)
	}
	edits, err = patch.Playwright(p).Reword(f.stack(t, "toHaveText(["), "Cart", "Basket")
	if err != nil || !maps.Equal(f.after(t, edits), f.after(t, f.edits(t, "Cart", "Basket"))) {
		t.Errorf("edits = %+v, %v", edits, err)
	}
	_, err = patch.Playwright(p).Reword(f.stack(t, "toHaveTitle"), "Goodbye", "Bye")
	wantError(t, err, "also typed")
	_, err = patch.Playwright(p).Reword(f.stack(t, "toHaveText(M"), "Welcome, Ann", "Welcome, Bo")
	wantError(t, err, "proper name")
}
