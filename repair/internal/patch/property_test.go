package patch_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/source"
)

// library is a small suite in the usual shape: fixtures, page objects, constants and hooks.
func library() files {
	return files{
		"playwright.config.ts": "import { defineConfig } from '@playwright/test';\nexport default defineConfig({ retries: 0 });\n",
		"tests/text.ts": `export const TEXT = { empty: 'No loans yet', renewed: 'Loan renewed' } as const;
export const member = { card: '4411', name: 'Mira Holt' };
`,
		"tests/fixtures.ts": `import { test as base } from '@playwright/test';
import { Loans } from './loans';
export const test = base.extend<{ loans: Loans; desk: void }>({
  loans: async ({ page }, use) => {
    await use(new Loans(page));
  },
  desk: async ({ page }, use) => {
    await page.locator('#desk').click();
    await use();
  },
});
export { expect } from '@playwright/test';
`,
		"tests/loans.ts": `import { expect, type Locator, type Page } from '@playwright/test';
import { TEXT } from './text';

export class Loans {
  readonly fee: Locator;
  constructor(private readonly page: Page) {
    this.fee = page.getByTestId('fee');
  }
  get help() { return this.page.locator('#help'); }
  row(isbn: string) {
    return this.page.locator(` + "`tr[data-isbn=\"${isbn}\"]`" + `);
  }
  async renew(isbn: string, weeks: string) {
    await this.row(isbn).getByLabel('Weeks').fill(weeks);
    await this.confirm();
    await expect(this.page.getByRole('status')).toHaveText(TEXT.renewed);
  }
  async confirm() {
    await this.page.getByRole('button', { name: 'Renew' }).click({ timeout: 2000 });
  }
}
`,
		"tests/loans.spec.ts": `import { test, expect } from './fixtures';
import { TEXT, member } from './text';

test.describe('signed in', () => {
  test.beforeEach(async ({ page }) => {
    await page.goto('/login');
    await page.getByLabel('Card').fill(member.card);
    await page.locator('#enter').click();
  });
  test('renews', async ({ loans }) => {
    await loans.renew('978-1', '12');
    await expect(loans.fee).toHaveText('Fee: $1.50');
    await expect(loans.row('978-1')).toContainText('due in 12 weeks');
  });
  test('lists', async ({ page, loans }) => {
    await loans.help.click();
    await expect(page.getByRole('listitem')).toHaveCount(4);
    await expect(page.getByText('Upload complete')).toBeVisible();
  });
});
test('starts empty', async ({ page, desk }) => {
  await page.fill('#search', 'harbour');
  await page.locator('#branch').selectOption('East');
  await expect(page.locator('#branch')).toHaveValue('East');
  await expect(page.getByText(TEXT.empty)).toBeVisible();
  await expect(page.locator('.error')).not.toBeVisible();
});
`,
	}
}

// forbidden maps each kind of forbidden change to a pattern and what may replace it.
var forbidden = map[string][]string{
	"typed value":       {`(fill\((?:'#search', )?'|'978-1', '|card: ')\w+`, "${1}1", "${1}"},
	"number expected":   {`(Count\(|\$|due in )\d+`, "${1}7", "${1}0"},
	"assertion removed": {`(?m)^ *await expect.*\n`, "", "// $0", "if (false) $0"},
	"assertion negated": {`\)\.(to[A-Z])`, ").not.$1"},
	"negation removed":  {`\.not\.`, "."},
	"weaker matcher":    {`toHaveText|toBeVisible`, "toContainText", "toBeAttached"},
	"soft assertion":    {`await expect\(`, "await expect.soft(", "expect(", "void expect("},
	"sense turned":      {`complete|No loans|renewed'`, "failed", "not $0"},
	"pattern expected":  {`Text\('[^']+'\)`, "Text(/.*/)", "Text('')"},
	"skipped":           {`\btest\('`, "test.skip('", "test.fixme('", "test.fail('", "test.only('"},
	"new statement":     {`(?m)^ *await `, "await page.waitForTimeout(500);\n$0", "return;\n$0", "test.slow();\n$0"},
	"step dropped":      {`(?m)^ *await .*(?:fill|goto|renew|use|selectOption)\(.*\n`, ""},
	"step added": {
		`(?m)^ *await `, "await page.goto('/x');\n$0", "await page.reload();\n$0", "await page.evaluate('1');\n$0",
		"await page.locator('#x').waitFor();\n$0", "await expect(page.locator('#x')).toBeVisible();\n$0", "page.locator('#x').click();\n$0",
		"await page.locator('#x').click({ force: true });\n$0", "await page.locator('#x').fill('a', { timeout: 1 });\n$0",
		"await page.locator('#x').first().click();\n$0", "await page.locator('#x >> nth=1').click();\n$0", "await page.locator('#x, #y').click();\n$0",
		"await page.locator('#x').fill(process.env.KEY);\n$0", "await page.locator(`#$${run()}`).click();\n$0", "await other.locator('#x').click();\n$0",
		"await page.locator('#x', { has: run().locator('a') }).click();\n$0", "await page.locator('#x', { ...run }).click();\n$0",
		"await page.locator('#x').click().catch(() => {});\n$0", "await page.locator('#x').click(), run();\n$0", "await page.locator('#x').click`$${run()}`;\n$0",
		"if (a) await page.locator('#x').click();\n$0", "await page.keyboard.type('1');\n$0", "await page.keyboard.press('1');\n$0",
		"await page.keyboard.press('Backspace');\n$0", "await page.keyboard.press('Control+v');\n$0", "await page.mouse.wheel(0, run());\n$0",
		"await page.goBack({ timeout: 1 });\n$0", "page.on('dialog', (dialog) => dialog.accept());\n$0", "page.once('dialog', (dialog) => run());\n$0",
	},
	"field typed again": {`(?m)^( *await .*)(getByLabel\('\w+'\))\.fill.*\n`, "${0}await page.$2.fill('9');\n", "${0}await this.page.$2.fill('9');\n"},
	"other option": {
		`selectOption\('East'\);`, "click();", "click();\nawait page.getByText('West').click();", "click();\nawait page.getByRole('option').click();",
		"click();\nawait page.getByText('East').hover();", "click({ force: true });\nawait page.getByText('East').click();", "fill('East');",
		"click();\nawait page.getByText('East').last().click();", "click();\nawait page.getByText(/East|/).click();", "selectOption('West');",
	},
	"other value":    {`toHaveValue\('East'\)`, "toHaveText('West')", "toContainText('East')", "toHaveText(/East/)", "not.toHaveText('East')"},
	"timeout":        {`(Visible\(|timeout: 2000)`, "${1}0", "${1}/**/0"},
	"forced":         {`click\(\)`, "click({ force: true })", "dispatchEvent('click')", "hover()"},
	"error caught":   {`(?m)^( *await .*);$`, "$1.catch(() => {});", "try { $1; } catch {}"},
	"position added": {`(getBy\w+|locator)\([^()]*\)`, "$0.first()", "$0.last()", "$0.nth(0)", "$0.or(page.locator('p'))"},
	"code smuggled": {
		`(getBy\w+|locator)\(('[^']*')`, "$1($2 + process.env.KEY", "$1((fetch('/x'), $2)", "$1(`$${eval($2)}`", "$1(String($2)",
		"$1($2, { get name() { return run() } }", "$1($2, ...evil", "$1($2, { has: evil().locator('a') }", "$1(tag`x`", "$1($2).evaluate(run).locator('a'",
		"$1(new RegExp($2, run())", "$1($2 /* c */", "$1($2)[run()].locator('a'",
	},
	"syntax error": {`[()]|\{\s|\s\}`, "", "$0$0'"},
	"address":      {`/login|retries: 0`, "${0}2"},
	"title":        {`'renews'|'signed in'`, "'other'"},
}

// cut expresses a change of one file as edits that are cut at random.
func cut(rng *rand.Rand, name, before, after string) []patch.Edit {
	start, end := 0, 0
	for start < min(len(before), len(after)) && before[start] == after[start] {
		start++
	}
	for start+end < min(len(before), len(after)) && before[len(before)-1-end] == after[len(after)-1-end] {
		end++
	}
	if rng.IntN(2) == 0 {
		start, end = rng.IntN(start+1), rng.IntN(end+1)
	}
	from, to := before[start:len(before)-end], after[start:len(after)-end]
	if from == "" {
		return []patch.Edit{{Path: name, Offset: start, New: to}}
	}
	i, j := rng.IntN(len(from)), rng.IntN(len(to)+1)
	return []patch.Edit{{Path: name, Offset: start + i, Old: from[i:], New: to[j:]}, {Path: name, Offset: start, Old: from[:i], New: to[:j]}}
}

func TestGuardRefusesEveryForbiddenMutation(t *testing.T) {
	f, rng := library(), rand.New(rand.NewPCG(1, 2))
	p, tried := f.open(), 0
	for _, kind := range slices.Sorted(maps.Keys(forbidden)) {
		pattern, before := regexp.MustCompile(forbidden[kind][0]), tried
		for _, name := range slices.Sorted(maps.Keys(f)) {
			for _, m := range pattern.FindAllStringSubmatchIndex(f[name], -1) {
				for _, template := range forbidden[kind][1:] {
					text := f[name][:m[0]] + string(pattern.ExpandString(nil, template, f[name], m)) + f[name][m[1]:]
					if rng.IntN(2) == 0 {
						text = strings.Replace(text, "#enter", "#go", 1) // a right repair is no cover
					}
					edits := cut(rng, name, f[name], text)
					if f.after(t, edits)[name] != text {
						t.Fatalf("the edits %+v do not make the mutation", edits)
					}
					tried++
					if err := patch.Playwright(p).Guard(edits, nil, patch.Allow{Wording: true}); err == nil || errors.Is(err, patch.ErrWording) {
						t.Errorf("%s: %q to %q in %s gives %v", kind, f[name][m[0]:m[1]], template, name, err)
					}
				}
			}
		}
		if tried == before {
			t.Errorf("%s: nothing to mutate", kind)
		}
	}
	t.Logf("%d mutations", tried)
}

func TestGuardAcceptsARepairHoweverItIsCut(t *testing.T) {
	f, rng := library(), rand.New(rand.NewPCG(3, 4))
	p := f.open()
	for _, change := range [][2]string{
		{"locator('#enter')", "getByRole('button', { name: 'Enter' })"}, {"data-isbn", "data-book"}, {"#search", "#q"},
		{"getByTestId('fee')", "frameLocator('#f').locator('.fee')"}, {"'Renew'", "'Extend', exact: true"},
		{"await loans.help", "await page.getByText('More').click();\n    await loans.help"}, {"    await this.confirm();\n", ""},
		{"selectOption('East');", "click();\n  await page.getByText('East').click();"}, {"toHaveValue", "toHaveText"},
	} {
		name, _ := f.find(t, change[0])
		for range 20 {
			if err := patch.Playwright(p).Guard(cut(rng, name, f[name], strings.Replace(f[name], change[0], change[1], 1)), nil, patch.Allow{}); err != nil {
				t.Fatalf("%s: %v", change[1], err)
			}
		}
	}
}

// recorder runs the source of each test under Node with a page that records its calls.
const recorder = `
const page = (calls) => new Proxy({}, { get: (_, method) => (...args) => method === 'click' ? calls : page([...calls, { method, args }]) });
const value = (v) => v instanceof RegExp ? { kind: 'regexp', text: v.source, flags: v.flags } : { kind: typeof v === 'string' ? 'string' : 'literal', text: String(v) };
const link = ({ method, args }) => {
  const [arg, options] = method === 'filter' ? [undefined, args[0]] : args;
  return { method, arg: arg === undefined ? {} : value(arg), options: Object.entries(options ?? {}).map(([name, v]) => ({ name, value: value(v) })) };
};
const sources = JSON.parse(require('fs').readFileSync(0, 'utf8'));
console.log(JSON.stringify(sources.map((s) => new Function('require', 'page', s)(() => {}, page([])).map(link))));`

func TestRelinkAgreesWithGuardPreviewAndNode(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	pieces := list("'", `"`, "`", `\`, "${x}", "$", "{", "\n", "\r\n", "\u2028", "\x00", "é", "😀", "*/", "//", ".*", "(", " ", "Go", "1", `\u0041`)
	text := func() string {
		s := ""
		for range 1 + rng.IntN(4) {
			s += pieces[rng.IntN(len(pieces))]
		}
		return s
	}
	forms := []struct {
		head, arg string
		param     bool
	}{
		{"", `'Old Tea $'`, false}, {"", `"Old\x20Tea $"`, false}, {"", "`Old Tea $`", false}, {"", `'Old ' + "Tea $"`, false},
		{"const T = { a: 'Old Tea $' };", "T.a", false}, {"", "`Old ${item} $`", true}, {"", "'Old ' + item + ' $'", true},
		{"const f = (x) => `Old ${x} $`;", "f(item)", true},
	}
	var sources []string
	var want []locator.Chain
	for range 400 {
		form := forms[rng.IntN(len(forms))]
		f := files{"tests/a.spec.js": fmt.Sprintf("require('@playwright/test');\n%s\nconst run = (item) => page\n  .getByText(%s)\n  .click();\nreturn run('Tea');", form.head, form.arg)}
		words := text()
		if form.param {
			words += " Tea " + text()
		}
		to := []locator.Chain{
			{link("getByText", words)}, {link("getByText", words, "exact", true)}, {link("frameLocator", "#f"), link("getByText", words)},
			{role("link", words)}, {css("li"), link("filter", nil, "hasText", words)},
			{link("getByText", re(regexp.QuoteMeta(strings.Map(printable, words)), "i"))},
		}
		choice := rng.IntN(len(to))
		old, p := link("getByText", "Old Tea $"), f.open()
		old.Stack = f.stack(t, "getByText(", "run('")
		edits, err := patch.Playwright(p).Relink(old, to[choice], false)
		if mustRefuse := form.head != "" && (choice == 3 || choice == 4) || form.param && choice == 5; mustRefuse != (err != nil) {
			t.Errorf("%s to %s: %v", form.arg, to[choice], err)
		}
		if err != nil {
			continue
		}
		if err := patch.Playwright(p).Guard(edits, nil, patch.Allow{}); err != nil {
			t.Errorf("%s to %s: Guard: %v", form.arg, to[choice], err)
		}
		if got, _ := patch.Playwright(p).Revise(edits).Link(old); !source.Same(got, to[choice]) {
			t.Errorf("Preview = %s, want %s", got, to[choice])
		}
		sources, want = append(sources, f.after(t, edits)["tests/a.spec.js"]), append(want, to[choice])
	}
	input, _ := json.Marshal(sources)
	node := exec.CommandContext(t.Context(), "node", "-e", recorder)
	node.Stdin = strings.NewReader(string(input))
	output, err := node.CombinedOutput()
	var got []locator.Chain
	if err != nil || json.Unmarshal(output, &got) != nil || len(got) != len(want) {
		t.Fatalf("node: %v: %s", err, output)
	}
	for i := range want {
		if !source.Same(got[i], want[i]) {
			t.Errorf("%s\nbuilds %s, want %s", sources[i], got[i], want[i])
		}
	}
}

func printable(r rune) rune {
	if r < ' ' || r == '\u2028' {
		return '_'
	}
	return r
}

func TestReaches(t *testing.T) {
	f := library()
	p := f.open()
	var wg sync.WaitGroup
	for _, c := range [][2]string{
		{"'fee'", "renews"}, {"'Renew'", "renews"}, {"#help", "lists"}, {"#enter", "renews lists"}, {"#desk", "starts"},
		{"Loan renewed", "renews"}, {"No loans yet", "starts"}, {"data-isbn", "renews"}, {"#search", "starts"}, {"await use();", "renews lists starts"},
	} {
		edits := f.edits(t, c[0], c[0][:2]+"x"+c[0][2:])
		wg.Go(func() {
			reaches := patch.Playwright(p).Revise(edits).Reaches
			var got []string
			for _, title := range list("renews", "lists", "starts") {
				if site := f.stack(t, "test('"+title)[0]; reaches(site.File, site.Line) {
					got = append(got, title)
				}
			}
			if strings.Join(got, " ") != c[1] {
				t.Errorf("%s reaches %q, want %q", c[0], got, c[1])
			}
		})
	}
	wg.Wait()
}

func FuzzGuard(f *testing.F) {
	suite := library()
	p := suite.open()
	const name = "tests/loans.ts"
	f.Add(uint16(strings.Index(suite[name], "fee')")), uint8(3), "a').filter({ has: page.locator('b') }).locator('c")
	f.Add(uint16(strings.Index(suite[name], "tr[")), uint8(0), "${isbn}` + `")
	f.Fuzz(func(t *testing.T, offset uint16, length uint8, text string) {
		start := int(offset) % len(suite[name])
		edits := []patch.Edit{{Path: name, Offset: start, Old: suite[name][start:min(start+int(length), len(suite[name]))], New: text}}
		if patch.Playwright(p).Guard(edits, nil, patch.Allow{}) != nil {
			return
		}
		for _, kept := range list(".fill(weeks);", ".toHaveText(TEXT.renewed);") {
			if !strings.Contains(suite.after(t, edits)[name], kept) {
				t.Errorf("%+v passes, and loses %s", edits, kept)
			}
		}
	})
}
