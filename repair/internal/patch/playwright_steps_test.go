package patch_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/source"
)

func click(links ...locator.Link) locator.Action {
	return locator.Action{Chain: links, Method: locator.Click}
}

func fill(value string, links ...locator.Link) locator.Action {
	return locator.Action{Chain: links, Method: locator.Fill, Value: value}
}

func steps(actions ...locator.Action) []locator.Action { return actions }

func module(text string) files { return files{specFile: "import '@playwright/test'\n" + text} }

// wantGuarded checks that edits pass the guard and replace one text of the spec with another.
func wantGuarded(t *testing.T, f files, edits []patch.Edit, err error, from, to string) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if got, want := f.after(t, edits)[specFile], f.after(t, f.edits(t, from, to))[specFile]; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if err := patch.Playwright(f.open()).Guard(edits, nil, patch.Allow{}); err != nil {
		t.Errorf("Guard: %v", err)
	}
}

func TestAddStepsKeepsTheLayout(t *testing.T) {
	const save, menu = "await page.locator('#a').hover();", "await page.locator('#m').click();"
	for name, c := range map[string]struct {
		files    files
		place    patch.Place
		from, to string
	}{
		"before":           {one(save), patch.Before, save, menu + "\n  " + save},
		"after":            {one(save), patch.After, save, save + "\n  " + menu},
		"leading comments": {one("f(); // f", "// a", "/* b */", save), patch.Before, "// a", menu + "\n  // a"},
		"trailing comment": {one(save + " /* a */ // b"), patch.After, "// b", "// b\n  " + menu},
		"several lines":    {one("await page", "  .locator('#a')", "  .hover();"), patch.After, ".hover();", ".hover();\n  " + menu},
		"Promise.all":      {one("const [r] = await Promise.all([", "  page.waitForResponse(() => true),", "  page.hover('#a'),", "]);"), patch.Before, "const [r]", menu + "\n  const [r]"},
		"one line":         {one("if (wide) { " + save + " }"), patch.Before, save, menu + " " + save},
		"one line, after":  {one("if (wide) { " + save + " }"), patch.After, save, save + " " + menu},
		"case":             {one("switch (n) {", "  case 1:", "    "+save, "}"), patch.After, save, save + "\n      " + menu},
		"returned":         {one("return page.hover('#a');"), patch.Before, "return", menu + "\n  return"},
		"beside ignored":   {one(save, "// darn:ignore", "f();"), patch.After, save, save + "\n  " + menu},
		"tabs, CRLF, no semicolons": {
			files{specFile: "import \"@playwright/test\"\r\nasync function f(page) {\r\n\tawait page.hover(\"#a\") // c\r\n}\r\n"},
			patch.After, "// c", "// c\r\n\tawait page.locator(\"#m\").click()",
		},
	} {
		t.Run(name, func(t *testing.T) {
			edits, err := patch.Playwright(c.files.open()).AddSteps(c.files.stack(t, "hover(")[0], c.place, steps(click(css("#m"))))
			wantGuarded(t, c.files, edits, err, c.from, c.to)
		})
	}
}

func TestAddStepsFindsThePage(t *testing.T) {
	fixture := func(class string) string {
		return "class P { " + class + " async save() { await this.b.click() } }\n" +
			"const test = base.extend({ po: async ({ page }, use) => use(new P(page)) })\ntest('a', async ({ po }) => { STEP await po.save() })"
	}
	for _, c := range []struct{ code, page string }{
		{"class P { constructor(private page: Page) {} async f() { STEP await this.b.click() } }", "this.page"},
		{"class P { #page; constructor(page) { this.#page = page } async f(page: number) { STEP await this.go(page) } }", "this.#page"},
		{"class B { constructor(protected tab: Page) {} }\nclass P extends B { f = async () => { STEP await this.b.click() } }", "this.tab"},
		{"class P extends Unseen { g() { return this.page.url() } async f() { STEP await this.b.click() } }", "this.page"},
		{"class B { #page; constructor(page) { this.#page = page; this.b = page.locator('b') } }\nclass P extends B { async f() { STEP await this.b.click() } }", "this.b.page()"},
		{"async function f(p: Page) { STEP await g() }", "p"},
		{"async function f(p) { STEP await p.click('b') }\ntest('a', async ({ page }) => f(page))", "p"},
		{"async function f(row: Locator) { STEP await row.getByText('a').click() }", "row.page()"},
		{"test('a', async ({ page: tab }) => { STEP await g() })", "tab"},
		{"test('a', async ({ page }) => { const other = await context.newPage(); STEP await other.click('b') })", "other"},
		{"test('a', async ({ page }) => { const other = await context.newPage(), b = other.locator('b'); STEP await b.click() })", "other"},
		{"test('a', async ({ page }) => { STEP const popup = await g(popup) })", "page"},
		{"test('a', async ({ page }) => { const frame = page.frame('f'); STEP await frame.click('b') })", "page"},
		{fixture("constructor(readonly page: Page) {}"), "po.page"},
		{fixture("constructor(private page: Page) { this.b = page.locator('b') }"), "po.b.page()"},
	} {
		t.Run(c.page, func(t *testing.T) {
			head, tail, _ := strings.Cut(c.code, "STEP ")
			f := module(head + "\n" + tail)
			site := f.stack(t, "\n"+tail)[0]
			site.Line, site.Column = site.Line+1, 1
			edits, err := patch.Playwright(f.open()).AddSteps(site, patch.Before, steps(locator.Action{Method: locator.Back}))
			wantGuarded(t, f, edits, err, "\n"+tail, "\nawait "+c.page+".goBack()\n"+tail)
		})
	}
}

func TestAddStepsWritesEachAction(t *testing.T) {
	const last = "await page.hover('#a');"
	for want, a := range map[string]locator.Action{
		"page.once('dialog', (dialog) => dialog.accept());":        {Method: locator.AcceptDialog},
		"await page.keyboard.press('Escape');":                     {Method: locator.Press, Value: "Escape"},
		"await page.mouse.wheel(0, 600);":                          {Method: locator.Wheel, Value: "600"},
		"await page.locator('b').press('Control+k');":              {Chain: chain(css("b")), Method: locator.Press, Value: "Control+k"},
		"await page.locator('b').selectOption('M');":               {Chain: chain(css("b")), Method: locator.Select, Value: "M"},
		"await page.getByText(/a\\/b/i).scrollIntoViewIfNeeded();": {Chain: chain(link("getByText", re("a/b", "i"))), Method: locator.Reveal},
		`await page.locator('b').fill('\'); run("\\\n${x}');`:      fill("'); run(\"\\\n${x}", css("b")),
		`await page.locator('li').filter({ has: page.getByRole('link', { name: "Ann's" }) }).click();`: click(
			css("li"), link("filter", nil, "has", role("link", "Ann's"))),
	} {
		f := one(last)
		edits, err := patch.Playwright(f.open()).AddSteps(f.stack(t, "hover(")[0], patch.Before, steps(a))
		wantGuarded(t, f, edits, err, last, want+"\n  "+last)
	}
}

func TestAddStepsRefuses(t *testing.T) {
	const save = "await page.hover('#a');"
	for refusal, f := range map[string]files{
		"is returned":             one("return page.hover('#a');"),
		"function without braces": one("await test.step('a', () => page.hover('#a'));"),
		"loop without braces":     one("for (const a of b) " + save),
		"branch or loop without":  one("if (a) f(); else " + save),
		"head of a branch":        one("if (await page.hover('#a')) {}"),
		"not awaited":             one("const done = page.hover('#a');"),
		"not inside a function":   module(save),
		"shares its line":         one("if (a) { await page.hover('#a') }"),
		"darn:ignore":             one("// darn:ignore", save),
		"no page":                 module("async function f(x) {\n  await x.hover()\n}"),
		"not test code":           one().with("src/a.ts", save),
	} {
		_, err := patch.Playwright(f.open()).AddSteps(f.stack(t, "hover(")[0], patch.After, steps(click(css("#m"))))
		wantError(t, err, refusal)
	}
	f := module("function f(page) {\n  return page.hover('#a')\n}")
	_, err := patch.Playwright(f.open()).AddSteps(f.stack(t, "hover(")[0], patch.Before, steps(click(css("#m"))))
	wantError(t, err, "not async")

	f = one(save)
	for _, a := range steps(
		locator.Action{Method: locator.Wheel, Value: "1); await page.mouse.wheel(0, 2"}, locator.Action{Method: "reload"}, click(),
		click(link("locator", locator.Value{Kind: locator.Literal, Text: "run()"})), click(link("locator", "b", "force", true)),
	) {
		if edits, err := patch.Playwright(f.open()).AddSteps(f.stack(t, "hover(")[0], patch.Before, steps(a)); err == nil {
			t.Errorf("%s gives %+v", a, edits)
		}
	}
}

func TestDropStep(t *testing.T) {
	const po = "top class P { constructor(page) { this.page = page } row(n) { return this.page.locator(`#${n}`) } " +
		"async open() { await this.row(1).hover(); return this.more() } more = () => this.page.click('b'); " +
		"async see() { await this.more(); await expect(this.row(1)).toBeVisible() } async made() { await this.see(); return this.row(2) } }"
	for _, c := range []struct{ line, left, refusal string }{
		{"await page.locator('b').click({ timeout: 5 });", "", ""},
		{"await page\n    .getByText(name)\n    .first()\n    .dblclick();", "", ""},
		{"await page.focus('b'); // why", "  // why\n", ""},
		{"await p.row('a').click();", "", ""},
		{"await p.open();", "", ""},
		{"await p.see();", "", "does more"},
		{"await (await p.made()).click();", "", "not just a click"},
		{"await page.getByText(next()).click();", "", "not just a click"},
		{"await page.locator('b').click({ trial: true });", "", "not just a click"},
		{"await page.locator('b').fill('a');", "", "not just a click"},
		{"await page.locator('b').check();", "", "not just a click"},
		{"await unseen.click();", "", "not just a click"},
		{"await Promise.all([page.waitForURL('/a'), page.click('b')]);", "", "not just a click"},
		{"await page.click(/* why */ 'b');", "", "comment"},
		{"await page.click('b'); // darn:ignore", "", "darn:ignore"},
	} {
		t.Run(c.line, func(t *testing.T) {
			f := one(po, "const p = new P(page);", c.line, "f();")
			edits, err := patch.Playwright(f.open()).DropStep(f.stack(t, "  "+c.line)[0])
			if c.refusal == "" {
				wantGuarded(t, f, edits, err, "  "+c.line+"\n", c.left)
				return
			}
			wantError(t, err, c.refusal)
			if guard(t, f, nil, patch.Allow{}, "  "+c.line+"\n", "") == nil {
				t.Error("Guard lets it be dropped")
			}
		})
	}
}

func TestSelectByClicks(t *testing.T) {
	option := func(name string) locator.Link { return link("getByRole", "option", "name", name, "exact", true) }
	const open = "await box.click();\n  "
	for _, c := range []struct {
		from   string
		option locator.Link
		to     string // or, if it is no statement, the refusal
	}{
		{"await box.selectOption('Tea');", option("Tea"), open + "await page.getByRole('option', { name: 'Tea', exact: true }).click();"},
		{"await box.selectOption('Tea');", link("getByText", "TEA"), open + "await page.getByText('TEA').click();"},
		{"await box.selectOption({ label: name });", option("Tea"), open + "await page.getByRole('option', { name, exact: true }).click();"},
		{"await box.selectOption({ label });", link("getByText", "Tea"), open + "await page.getByText(label).click();"},
		{"await box.selectOption(o.drink);", css(`[data-value="Tea"]`), open + "await page.locator(`[data-value=\"${o.drink}\"]`).click();"},
		{"await page.selectOption('#s', 'Tea');", link("getByTestId", "option-Tea"), "await page.click('#s');\n  await page.getByTestId('option-Tea').click();"},
		{"await box.selectOption('Tea');", option("Coffee"), "found by the value"},
		{"await box.selectOption('Tea');", option("Iced Tea"), "found by the value"},
		{"await box.selectOption('Tea');", link("locator", "li", "hasNotText", "Tea"), "found by the value"},
		{"await box.selectOption(name);", option("TEA"), "found by the value"},
		{"await box.selectOption('Jam');", option("Tea"), `selects "Jam"`},
		{"await box.selectOption({ index: 1 });", option("Tea"), "one option"},
		{"await box.selectOption(['Tea', 'Jam']);", option("Tea"), "one option"},
		{"await box.selectOption(next());", option("Tea"), "computed"},
		{"await box.selectOption('Tea', { force: true });", option("Tea"), "given options"},
		{"return box.selectOption('Tea');", option("Tea"), "not one awaited call"},
	} {
		t.Run(c.from, func(t *testing.T) {
			f := one("const box = page.locator('#box');", c.from)
			edits, err := patch.Playwright(f.open()).SelectByClicks(f.stack(t, "selectOption")[0], "Tea", chain(c.option))
			if strings.HasPrefix(c.to, "await") {
				wantGuarded(t, f, edits, err, c.from, c.to)
				return
			}
			if err == nil {
				err = patch.Playwright(f.open()).Guard(edits, nil, patch.Allow{Wording: true})
			}
			wantError(t, err, c.to)
		})
	}
}

func TestValueToText(t *testing.T) {
	for matcher, refusal := range map[string]string{
		"toHaveValue('Tea')": "", "toHaveValue(drink, { timeout: 5 })": "", "toHaveValue(/tea/i)": "", "toHaveValues(['Tea'])": "no toHaveValue",
		"toHaveValue('')": "whatever its value", "toHaveValue(/^$/)": "whatever its value", "not.toHaveValue('Tea')": "whatever its value",
	} {
		f := one("await expect(page.locator('#s'))." + matcher + ";")
		edits, err := patch.Playwright(f.open()).ValueToText(f.stack(t, "expect(")[0])
		if refusal == "" {
			wantGuarded(t, f, edits, err, "toHaveValue", "toHaveText")
		} else {
			wantError(t, err, refusal)
		}
	}
}

func TestStepEditsComposeWithEachOtherAndWithRelink(t *testing.T) {
	f := one("await page.locator('#more').click();", "await page.locator('#next').click();", "await page.locator('#size').selectOption('M');",
		"await page.selectOption('#tea', 'Green');", "await expect(page.locator('#chosen')).toHaveValue('M');")
	p := f.open()
	at := func(text string) locator.Site { return f.stack(t, text)[0] }
	var edits []patch.Edit
	add := func(more []patch.Edit, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		edits = append(edits, more...)
	}
	add(patch.Playwright(p).DropStep(at("locator('#more")))
	add(patch.Playwright(p).AddSteps(at("locator('#next"), patch.Before, steps(click(css("#next")))))
	add(patch.Playwright(p).AddSteps(at("locator('#next"), patch.Before, steps(click(css("#next")))))
	add(patch.Playwright(p).AddSteps(at("locator('#next"), patch.After, steps(click(css("#yes")))))
	add(patch.Playwright(p).AddSteps(at("selectOption('M"), patch.Before, steps(click(css("#tab")))))
	add(patch.Playwright(p).SelectByClicks(at("selectOption('M"), "M", chain(role("option", "M"))))
	add(patch.Playwright(p).AddSteps(at("selectOption('M"), patch.After, steps(locator.Action{Method: locator.Press, Value: "Escape"})))
	add(patch.Playwright(p).SelectByClicks(at("selectOption('#tea"), "Green", chain(role("option", "Green"))))
	add(patch.Playwright(p).ValueToText(at("toHaveValue")))
	relinks := []struct {
		site string
		old  locator.Link
		to   locator.Chain
	}{
		{"locator('#next", css("#next"), chain(role("button", "Go"))},
		{"locator('#size", css("#size"), chain(css("form"), link("getByLabel", "Size"))},
		{"selectOption('#tea", via("selectOption", "#tea"), chain(css("#drink"))},
		{"locator('#chosen", css("#chosen"), chain(link("getByRole", "combobox"))},
	}
	for i, r := range relinks {
		relinks[i].old.Stack = f.stack(t, r.site)
		add(patch.Playwright(p).Relink(relinks[i].old, r.to, false))
	}
	want := spec("await page.locator('#next').click();", "await page.getByRole('button', { name: 'Go' }).click();", "await page.locator('#yes').click();",
		"await page.locator('#tab').click();", "await page.locator('form').getByLabel('Size').click();", "await page.getByRole('option', { name: 'M' }).click();",
		"await page.keyboard.press('Escape');", "await page.click('#drink');", "await page.getByRole('option', { name: 'Green' }).click();",
		"await expect(page.getByRole('combobox')).toHaveText('M');")
	wantGuarded(t, f, edits, nil, f[specFile], want)
	for _, r := range relinks {
		if got, _ := patch.Playwright(p).Revise(edits).Link(r.old); !source.Same(got, r.to) {
			t.Errorf("Preview of %s = %s, want %s", r.old, got, r.to)
		}
	}
	add(patch.Playwright(p).AddSteps(at("locator('#next"), patch.After, steps(click(css("#no")))))
	wantError(t, patch.Playwright(p).Guard(edits, nil, patch.Allow{}), "different code at the same place")
}

func TestPureInsertionsAndDeletions(t *testing.T) {
	f := library()
	p, site := f.open(), f.stack(t, "click({ timeout")[0]
	added, errAdd := patch.Playwright(p).AddSteps(site, patch.Before, steps(click(css("#m"))))
	dropped, errDrop := patch.Playwright(p).DropStep(site)
	if errAdd != nil || errDrop != nil {
		t.Fatal(errAdd, errDrop)
	}
	for sign, edits := range map[string][]patch.Edit{"+": added, "-": dropped} {
		before, after := patch.Excerpt(f.fs(), edits)
		diff, _ := patch.Diff(f.fs(), edits)
		changed := regexp.MustCompile(`(?m)^[-+] .*`).FindAllString(diff, -1)
		if !slices.Equal(changed, list(sign+"    "+before+after)) {
			t.Errorf("excerpt %q, %q and diff\n%s", before, after, diff)
		}
		for title, want := range map[string]bool{"renews": true, "lists": false} {
			if at := f.stack(t, "test('"+title)[0]; patch.Playwright(p).Revise(edits).Reaches(at.File, at.Line) != want {
				t.Errorf("%s: reaches %s is not %t", sign, title, want)
			}
		}
	}
}

func TestAnAddedStepLeavesTypedFieldsAlone(t *testing.T) {
	f := one("top const set = (page, label, v) => page.getByLabel(label).fill(v);",
		"top async function submit(page) {\n  await page.hover('#go');\n}",
		"top test.beforeEach(async ({ page }) => { await page.fill('input[name=\"zipCode\"]', '1'); });",
		"top test('other', async ({ page }) => { await set(page, 'Phone', '1'); });",
		"const mail = page.locator('form #email');", "await mail.first().fill('a');", "await set(page, 'Last name', 'b');",
		"await page.getByLabel('Town').fill('c');", "await submit(page);")
	label := func(text string) locator.Link { return link("getByLabel", text, "exact", true) }
	for _, c := range []struct {
		field   locator.Link
		allowed bool
	}{
		{label("Phone"), true}, {label("Confirm email"), true}, {label("Name"), true},
		{css("#email"), false}, {role("textbox", "E-mail"), false}, {label("Last name"), false}, {link("getByLabel", "Name"), false},
		{label("Zip code *"), false}, {label("Town"), false}, {label("City"), false},
	} {
		edits, err := patch.Playwright(f.open()).AddSteps(f.stack(t, "hover(")[0], patch.Before, steps(fill("x", c.field)))
		if err != nil {
			t.Fatal(err)
		}
		if err = patch.Playwright(f.open()).Guard(append(edits, f.edits(t, "Town", "City")...), nil, patch.Allow{}); !c.allowed {
			wantError(t, err, "already gives")
		} else if err != nil {
			t.Errorf("%s: %v", c.field, err)
		}
	}
}

func TestGuardRefusesStepChanges(t *testing.T) {
	const a, b = "await page.locator('#a').click();", "await page.locator('#b').click();"
	for _, c := range []struct {
		files   files
		pairs   []string
		refusal string
	}{
		{one(a), list(a, strings.Repeat(b, 7)+a), "at most"},
		{one(a, "f();"), list(a, "", "f();", "f(); "+a), "neither swapped nor moved"},
		{one("if (x) {}"), list("{}", "{ "+b+" }"), "empty block"},
		{one("// darn:ignore", a, "f();"), list(a, b+"\n"+a), "comments may not move"},
		{one("// darn:ignore", "if (x) {", a, "}"), list(a, a+"\n"+b), "darn:ignore"},
		{one("f();", a+" // darn:ignore"), list(a, ""), "darn:ignore"},
		{one("// @ts-expect-error", "f();", a), list("// @ts-expect-error", "", a, "// @ts-expect-error\n"+a+b), "comments may not move"},
		{one("[1].forEach(() => { f(); });"), list("f();", "f(); "+b), "not async"},
		{one("switch (n) { case 1: f(); }"), list("1: f();", "2: f(); "+b), "only locators"},
		{one("const x = page.locator('#a');", "await x.click();", "await expect(x).toBeHidden();"), list("#a", "p#b", "await x.click();", ""), "absence"},
	} {
		wantError(t, guard(t, c.files, nil, patch.Allow{Wording: true}, c.pairs...), c.refusal)
	}
}
