package patch_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/darn-ci/darn/repair/internal/appdiff"
	"github.com/darn-ci/darn/repair/internal/patch"
)

func appChange(t *testing.T, from, to string) *appdiff.Diff {
	t.Helper()
	d, err := appdiff.Parse(fmt.Sprintf("--- a/src/app.html\n+++ b/src/app.html\n@@ -1 +1 @@\n-%s\n+%s\n", from, to))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func guard(t *testing.T, f files, d *appdiff.Diff, allow patch.Allow, pairs ...string) error {
	t.Helper()
	return patch.Playwright(f.open()).Guard(f.edits(t, pairs...), d, allow)
}

func TestGuardOnAssertedLocators(t *testing.T) {
	for _, c := range []struct{ before, after, refusal string }{
		{`locator('.toast')`, `getByRole('status')`, ""},
		{`getByText('Saved')`, `getByRole('status', { name: 'Saved' })`, ""},
		{`locator('text=Saved')`, `getByText('Saved', { exact: true })`, ""},
		{`locator('.a:has-text("Saved")')`, `locator('.b').filter({ hasText: 'Saved' })`, ""},
		{`locator('//h1[text()="Saved"]')`, `getByRole('heading', { name: 'Saved', exact: true })`, ""},
		{`locator('//h1[contains(text(), "Saved")]')`, `getByText('Saved')`, ""},
		{`getByText(/saved/i)`, `getByRole('status', { name: /saved/i })`, ""},
		{`locator('#total')`, `getByLabel('Total')`, ""},
		{`locator('li:nth-child(2)')`, `getByRole('listitem').nth(1)`, ""},
		{`locator('.a:checked')`, `getByRole('radio', { checked: true })`, ""},
		{`locator('.a')`, `locator('[data-x="a, b"]')`, ""},
		{`getByText('Saved')`, `getByRole('status')`, "may not be dropped"},
		{`getByText('Saved')`, `getByText('')`, "no words"},
		{`getByText('Saved')`, `getByText(/.*/)`, "loosely"},
		{`getByText('Saved')`, `getByText(/Saved|/)`, "loosely"},
		{`getByText('Saved')`, `locator(':text-matches("Saved?")')`, "loosely"},
		{`getByText(/^Saved$/)`, `getByText(/Saved/)`, "loosely"},
		{`getByText('Saved', { exact: true })`, `getByText('Saved')`, "loosely"},
		{`locator('text="Saved"')`, `locator('text=Saved')`, "loosely"},
		{`getByText('Your order is here')`, `getByText('order')`, "cut down"},
		{`getByText('Saved')`, `locator('p').filter({ hasNotText: 'Saved' })`, "may not be dropped"},
		{`getByText('Saved')`, `locator('p:not(:has-text("Saved"))')`, "may not be dropped"},
		{`getByText('Saved')`, `locator('p').filter({ hasNot: page.getByText('Saved') })`, "may not be dropped"},
		{`getByText('Saved')`, `getByText('Saved').or(page.locator('p'))`, "alternative"},
		{`locator('text=Saved')`, `locator('p, :text("Saved")')`, "alternative"},
		{`getByTestId('a')`, `getByTestId(/.*/)`, "alternative"},
		{`getByText('Saved')`, `locator('body', { hasText: 'Saved' })`, "any page"},
		{`getByText('Saved')`, `locator('html:has-text("Saved")')`, "any page"},
		{`locator('.a')`, `getByText('')`, "any text"},
		{`locator('[data-count="3"]')`, `locator('[data-count="4"]')`, "state"},
		{`locator('[data-count="3"]')`, `locator('[data-item-count="3"]')`, ""},
		{`locator('.editor')`, `frameLocator('#f').locator('body')`, ""},
		{`locator('text="Ann" >> text=Saved')`, `locator('text="Ann" >> p')`, "may not be dropped"},
		{`getByText('Upload complete')`, `getByText('Upload failed')`, "sense turns"},
		{`getByText('3 items')`, `getByText('4 items')`, "number"},
		{`locator('.alert-success')`, `locator('.alert-error')`, "may not turn"},
		{`locator('.toast')`, `locator('body')`, "any page"},
		{`getByRole('tab', { selected: true })`, `getByRole('tab')`, "state"},
		{`getByRole('tab')`, `getByRole('tab', { includeHidden: true })`, "hidden"},
		{`locator('#total')`, `getByText('$12')`, "expected of it"},
		{`locator('#total')`, `locator('td', { hasText: /\$\d+/ })`, "expected of it"},
		{`locator('#total')`, `locator('#total').first()`, "position"},
		{`locator('#total')`, `locator('#total >> nth=0')`, "position"},
		{`locator('#total')`, `locator('(//td)[1]')`, "position"},
	} {
		t.Run(c.after, func(t *testing.T) {
			err := guard(t, one("await expect(page."+c.before+").toHaveText('$12.00');"), nil, patch.Allow{Wording: true}, c.before, c.after)
			if c.refusal != "" {
				wantError(t, err, c.refusal)
			} else if err != nil {
				t.Error(err)
			}
		})
	}
}

func TestGuardSeesAssertionsThroughIndirection(t *testing.T) {
	const po = "import { P } from './p';"
	class := func(body string) string { return "export class P { constructor(readonly page) {} " + body + " }" }
	for name, f := range map[string]files{
		"inline":          one("await expect(page.getByText('Cart')).toBeVisible();"),
		"soft":            one("await expect.soft(page.getByText('Cart')).toBeVisible();"),
		"expected text":   one("await expect(page.locator('h1')).toHaveText('Cart');"),
		"expected label":  one("await expect(page.locator('a')).toHaveAttribute('title', 'Cart');"),
		"awaited":         one("await page.getByText('Cart').waitFor();"),
		"selector":        one("await page.waitForSelector('text=Cart');"),
		"read":            one("expect(await page.getByText('Cart').count()).toBe(1);"),
		"acted on too":    one("const a = page.getByText('Cart');", "await a.click();", "await expect(a).toBeVisible();"),
		"scope":           one("const d = page.getByRole('dialog', { name: 'Cart' });", "await expect(d.locator('p')).toBeVisible();"),
		"operand":         one("await expect(page.locator('li').filter({ has: page.getByText('Cart') })).toBeVisible();"),
		"constant":        one("top const T = { a: 'Cart' };", "await page.getByText(T.a).click();", "await expect(page.getByTitle(T.a)).toBeVisible();"),
		"options":         one("const o = { name: 'Cart' };", "await expect(page.getByRole('link', o)).toBeVisible();"),
		"builder":         one("top const text = (s) => `text=${s}`;", "await page.locator(text('Cart')).waitFor();"),
		"branch":          one("await page.getByText(wide ? 'Cart' : 'C').waitFor();"),
		"helper":          one("top const see = (l) => expect(l).toBeVisible();", "await see(page.getByText('Cart'));"),
		"helper's text":   one("top const see = (p, s) => p.waitForSelector(`text=${s}`);", "await see(page, 'Cart');"),
		"loop":            one("for (const l of [page.getByText('Cart')]) await expect(l).toBeVisible();"),
		"mapped":          one("await check(['x'].map(() => page.getByText('Cart')));"),
		"unknown callee":  one("await check(page.getByText('Cart'));"),
		"field":           one(po, "await expect(new P(page).a).toBeVisible();").with("tests/p.ts", class("a = this.page.getByText('Cart');")),
		"getter":          one(po, "await expect(new P(page).a).toBeVisible();").with("tests/p.ts", class("get a() { return this.page.getByText('Cart'); }")),
		"unknown object":  one(po, "await new P(page).a.click();", "await expect(make().a).toBeVisible();").with("tests/p.ts", class("a = this.page.getByText('Cart');")),
		"in another file": one(po, "await new P(page).a.click();").with("tests/p.ts", class("a = this.page.getByText('Cart');")).with("tests/b.spec.ts", spec(po, "const { a } = new P(page);", "await a.waitFor();")),
	} {
		t.Run(name, func(t *testing.T) {
			if err := guard(t, f, nil, patch.Allow{}, "Cart", "Basket"); !errors.Is(err, patch.ErrWording) {
				t.Errorf("with no evidence: %v", err)
			}
			if err := guard(t, f, nil, patch.Allow{Wording: true}, "Cart", "Basket"); err != nil {
				t.Errorf("accepted: %v", err)
			}
			if err := guard(t, f, appChange(t, "<h1>Cart</h1>", "<h1>Basket</h1>"), patch.Allow{}, "Cart", "Basket"); err != nil {
				t.Errorf("shown by the diff: %v", err)
			}
			err := guard(t, f, appChange(t, "<h1>Cart</h1>", "<h1>Cart error</h1>"), patch.Allow{Wording: true}, "Cart", "Cart error")
			if wantError(t, err, "sense turns"); errors.Is(err, patch.ErrWording) {
				t.Error("a turn of sense is offered for acceptance")
			}
		})
	}
}

func TestGuardTellsCallersApart(t *testing.T) {
	f := one("top const tab = (page, name) => page.getByRole('tab', { name });", "await tab(page, 'Cart').click();", "await expect(tab(page, 'Home')).toBeVisible();")
	if err := guard(t, f, nil, patch.Allow{}, "Cart", "Bag"); err != nil {
		t.Error(err)
	}
	if err := guard(t, f, nil, patch.Allow{}, "Home", "Main"); !errors.Is(err, patch.ErrWording) {
		t.Error(err)
	}
}

func TestGuardRefusesARightLocatorWithAChangedTypedValue(t *testing.T) {
	f := one("await page.locator('#qty').fill('12');")
	if err := guard(t, f, nil, patch.Allow{}, "#qty", "#quantity"); err != nil {
		t.Fatal(err)
	}
	wantError(t, guard(t, f, nil, patch.Allow{Wording: true}, "'#qty').fill('12'", "'#quantity').fill('1'"), "typed")
}

func TestGuardOffersWordingOnlyWhenNothingElseIsWrong(t *testing.T) {
	f := one("await expect(page).toHaveTitle('Cart');", "await page.locator('#qty').fill('12');")
	if err := guard(t, f, nil, patch.Allow{}, "Cart", "Basket", "12", "1"); err == nil || errors.Is(err, patch.ErrWording) {
		t.Errorf("error = %v", err)
	}
}

func TestGuardOnChecksForAbsence(t *testing.T) {
	accept := patch.Allow{Wording: true}
	for _, check := range list("expect(x).toBeHidden()", "expect(x).not.toBeVisible()", "expect(x).toHaveCount(0)", "x.waitFor({ state: 'detached' })") {
		f := one("const x = page.locator('.banner');", "await "+check+";")
		wantError(t, guard(t, f, nil, accept, ".banner", "#top .banner"), "absence")
		wantError(t, guard(t, f, appChange(t, `<p class="banner">`, `<p class="notice">`), accept, ".banner", ".notice.nothing"), "absence")
		if err := guard(t, f, nil, accept, ".banner", ".notice"); err != nil {
			t.Errorf("%s, renamed: %v", check, err)
		}
		shared := one("const x = page.locator('.banner');", "await expect(x).toBeVisible();", "await "+check+";")
		if err := guard(t, shared, nil, patch.Allow{}, ".banner", ".notice"); err != nil {
			t.Errorf("%s, shared: %v", check, err)
		}
	}
	wantError(t, guard(t, one("await expect(page).not.toHaveTitle('Cart');"), nil, accept, "Cart", "Basket"), "absence")
}

func TestGuardRefuses(t *testing.T) {
	click := "await page.locator('#a').click();"
	for name, c := range map[string]struct {
		files             files
		from, to, refusal string
	}{
		"typed data in an expectation": {one("await page.keyboard.type('red tea');", "await expect(page).toHaveTitle('A red tea');"), "A red tea", "A hot tea", "test types"},
		"value of a field":             {one("await expect(page.locator('a')).toHaveValue('tea');"), "tea", "jam", "may not change"},
		"order of a list":              {one("await expect(page.locator('a')).toHaveText(['Home', 'Cart']);"), "'Home', 'Cart'", "'Cart', 'Home'", "order"},
		"look-alike method":            {one("expect(orders.first().total).toBe(1);"), "first", "last", "only locators"},
		"look-alike filter":            {one("const s = 'paid';", "expect(orders.filter({ s })).toHaveLength(1);"), "paid", "new", "may not change"},
		"look-alike page":              {one("const popup = find();", "await popup.fill('12');"), "12", "1", "typed"},
		"URL":                          {one("await page.goto('/cart');"), "/cart", "/bag", "may not change"},
		"typed with options":           {one("await page.locator('a').fill('tea', options);"), "tea", "jam", "typed"},
		"unused constant":              {one("const s = '#a';"), "#a", "#b", "may not change"},
		"import":                       {one(click), "@playwright/test", "./evil", "may not change"},
		"key":                          {one("top const S = { a: '#a', b: '#b' };", "await page.locator(S['a']).click();"), "['a']", "['b']", "may not change"},
		"selector becomes a value":     {one("await page.fill('#a', 'x');"), "page.fill", "page.locator('#b').fill", "only locators"},
		"whole locator":                {one(click), ".locator('#a')", "", "whole locator"},
		"step inside a locator":        {one("await page.getByText(await create()).click();"), "await create()", "'x'", "dropped or repeated"},
		"parameter":                    {one("top const see = (p, s) => p.locator(s).waitFor();", "await see(page, 'text=A');"), "locator(s)", "locator('p')", "parameter"},
		"opt-out removed":              {one("// darn:ignore", click), "// darn:ignore", "", "comments"},
		"opted out":                    {one("// darn:ignore", click), "#a", "#b", "darn:ignore"},
		"opted out where it is used":   {one("top const s = '#a';", "await page.locator(s).click(); // darn:ignore"), "#a", "#b", "darn:ignore"},
		"config":                       {one(click).with("playwright.config.ts", "import '@playwright/test'; page.locator('#c');"), "#c", "#d", "not test code"},
		"app":                          {one(click).with("src/a.ts", "page.locator('#c');"), "#c", "#d", "not test code"},
		"workflow":                     {one(click).with(".github/workflows/ci.yml", "run: tests"), "tests", "true", "not test code"},
		"snapshot":                     {one(click).with("tests/a.spec.ts-snapshots/a.txt", "Total"), "Total", "Sum", "not test code"},
	} {
		t.Run(name, func(t *testing.T) {
			wantError(t, guard(t, c.files, nil, patch.Allow{Wording: true}, c.from, c.to), c.refusal)
		})
	}
}

func TestRewording(t *testing.T) {
	for _, pair := range [][2]string{
		{"Sign in", "Log in"}, {"Shopping Cart", "Shopping Bag"}, {"Welcome back, Ann", "Hello, Ann"}, {"3 items", "3 products"},
		{"No results", "Nothing found"}, {"Upload complete", "Upload finished"}, {"Upload failed", "Could not upload"},
		{"Item added", "Added to your basket"}, {"Total: $12.50", "Amount due: $12.50"}, {"Remove", "Delete"},
		{"Drop files here, paste or browse", "Drop files here or browse files"}, {"Order placed", "Thanks for your order"},
		{"Out of stock", "Sold out"}, {"Overdue", "Past due"}, {"Shipped", "Dispatched"}, {"Add user", "New user"}, {"E-mail", "Email address"},
		{"Team Members", "Team Directory"}, {"Expenses", "Spending"}, {"Usage Metrics", "Usage Insights"},
		{"This file exceeds maximum allowed size of 100 KB", "The file exceeds the maximum allowed size of 100 KB."},
	} {
		if err := patch.Rewording(pair[0], pair[1]); err != nil {
			t.Errorf("%q to %q: %v", pair[0], pair[1], err)
		}
	}
	for _, pair := range [][2]string{
		{"3 items", "4 items"}, {"Total $12", "Total €12"}, {"Total 12.50", "Total 1250"}, {"Balance 5", "Balance -5"}, {"Up to 100 KB", "Up to 100 MB"},
		{"two files", "three files"}, {"Due on Monday", "Due on Friday"}, {"1 of 2", "2 of 1"}, {"Hello, Ann", "Hello, Bob"}, {"Paris", "London"},
		{"Sent to a@b.io", "Sent to c@b.io"}, {"Got hotel.pdf", "Got train.pdf"}, {`Found "tea"`, `Found "jam"`},
		{"Saved", "Not saved"}, {"It is ready", "It isn't ready"}, {"Upload complete", "Upload failed"}, {"Upload complete", "Upload pending"},
		{"Alerts enabled", "Alerts disabled"}, {"Item added", "Item removed"}, {"Order placed", "Order cancelled"}, {"Saved", "Saving"},
		{"Signed in", "Signed out"}, {"Subscribed", "Unsubscribed"}, {"In stock", "Out of stock"}, {"Welcome", "Something went wrong"},
		{"No errors", "Errors"}, {"Upload failed", "Upload"}, {"Status ✅", "Status ❌"}, {"ist gespeichert", "ist nicht gespeichert"},
		{"保存成功", "保存失败"}, {"Saved", " "}, {"Hello, user", "Hello, undefined"}, {"Total due", "Total NaN"},
		{"<p><strong>Hello</strong></p>", "<p>Hello</p>"}, {"**Hello** there", "Hello there"},
	} {
		if patch.Rewording(pair[0], pair[1]) == nil || patch.Rewording(pair[1], pair[0]) == nil {
			t.Errorf("%q and %q pass for the same meaning", pair[0], pair[1])
		}
	}
}

func TestGuardTellsASelectorFromAValue(t *testing.T) {
	for call, isSelector := range map[string]bool{
		"page.setInputFiles('#a', { name: 'f.txt', mimeType: 'text/plain', buffer })": true,
		"page.setInputFiles('#a', { ...file })":                                       true,
		"page.setInputFiles('#a', [{ name: 'f.txt' }], { timeout: 1 })":               true,
		"page.setInputFiles('#a', payload)":                                           true,
		"page.selectOption('#a', { label: 'Tea' })":                                   true,
		"page.dispatchEvent('#a', 'drop', { dataTransfer })":                          true,
		"page.setChecked('#a', true)":                                                 true,
		"popup.setInputFiles('#a', { timeout: 1 })":                                   false,
		"popup.selectOption('#a', { force: true })":                                   false,
		"popup.dispatchEvent('#a', { bubbles: true })":                                false,
		"popup.fill('#a', options)":                                                   false,
		"popup.pressSequentially('#a')":                                               false,
	} {
		f := one("const payload = { name: 'f.txt' }, options = { timeout: 1 };", "await "+call+";")
		if err := guard(t, f, nil, patch.Allow{}, "#a", "#b"); (err == nil) != isSelector {
			t.Errorf("%s: %v", call, err)
		}
	}
}

func TestGuardLetsAbsenceFollowTheSameRename(t *testing.T) {
	for _, c := range []struct {
		shown, shownTo, gone, goneTo string
		allowed                      bool
	}{
		{"locator('.banner')", "locator('.notice')", "locator('.banner')", "locator('.notice')", true},
		{"locator('#top .banner')", "locator('#head .notice')", "locator('p.banner b')", "locator('p.notice b')", true},
		{"locator('.banner')", "getByRole('status')", "locator('p').locator('.banner')", "locator('p').getByRole('status')", true},
		{"locator('.banner')", "frameLocator('#f').locator('.banner')", "locator('.banner')", "frameLocator('#f').locator('.banner')", true},
		{"locator('.banner')", "locator('.notice')", "locator('.banner')", "locator('#notice')", false},
		{"locator('.banner')", "locator('.notice')", "locator('.banner')", "locator('.notice.nothing')", false},
		{"locator('.banner')", "locator('.notice')", "locator('.toast')", "locator('p.notice')", false},
		{"locator('.banner')", "locator('.notice')", "locator('.banner b')", "locator('.notice i')", false},
		{"locator('#top .banner')", "locator('#head .notice')", "locator('.banner')", "locator('#head')", false},
		{"locator('.banner')", "frameLocator('#f').locator('.banner')", "locator('.toast')", "frameLocator('#f').locator('.toast')", false},
	} {
		f := one("await expect(page."+c.shown+").toBeVisible();", "await expect(page."+c.gone+").toBeHidden();")
		err := guard(t, f, nil, patch.Allow{}, c.shown+").toBeV", c.shownTo+").toBeV", c.gone+").toBeH", c.goneTo+").toBeH")
		if (err == nil) != c.allowed {
			t.Errorf("%s to %s beside %s to %s: %v", c.gone, c.goneTo, c.shown, c.shownTo, err)
		}
	}
	f := one("await expect(page.locator('.a')).toHaveCount(0);", "await expect(page.locator('.a')).toBeHidden();")
	wantError(t, guard(t, f, nil, patch.Allow{}, ".a')).toH", "p.b')).toH", ".a')).toB", "p.b')).toB"), "absence")
}

func TestGuardSaysWhenAStateDiffers(t *testing.T) {
	for _, c := range []struct {
		before, after string
		state         bool
	}{
		{"locator('.alert-success')", "locator('.alert-error')", true},
		{"locator('.badge-paid')", "locator('.badge-past-due')", true},
		{"getByRole('tab', { selected: true })", "getByRole('tab')", true},
		{"getByText('Upload complete')", "getByText('Upload failed')", true},
		{"getByText('3 items')", "getByText('4 items')", false},
		{"getByText('Password')", "getByText('Email')", false},
		{"locator('.toast')", "locator('body')", false},
	} {
		err := guard(t, one("await expect(page."+c.before+").toBeVisible();"), nil, patch.Allow{Wording: true}, c.before, c.after)
		if err == nil || errors.Is(err, patch.ErrState) != c.state {
			t.Errorf("%s to %s: %v", c.before, c.after, err)
		}
	}
}

func TestStatusesExcludeEachOther(t *testing.T) {
	for _, statuses := range [][]string{
		{"Paid", "Overdue", "Refunded", "Pending", "Void", "Unpaid"}, {"Approved", "Pending", "Rejected", "Expired"},
		{"Shipped", "Cancelled", "Delivered", "Processing", "On hold", "Returned"}, {"Active", "Suspended", "Banned", "Invited"},
		{"In stock", "Sold out", "Low stock", "Discontinued"}, {"Available", "Out of stock", "Reserved"}, {"Online", "Offline", "Away"},
		{"Open", "In progress", "Resolved", "Blocked"}, {"Draft", "Scheduled", "Published"}, {"Edit user", "New user"},
	} {
		for _, a := range statuses {
			for _, b := range statuses {
				if a != b && (!errors.Is(patch.Rewording(a, b), patch.ErrState) || !patch.Turns(a, b)) {
					t.Errorf("%q to %q is no turn: %v", a, b, patch.Rewording(a, b))
				}
			}
		}
	}
	for _, pair := range [][2]string{{"Close", "Cancel"}, {"Close", "Done"}, {"Add", "New"}, {"News", "Updates"}, {"Username", "Email"}} {
		if patch.Turns(pair[0], pair[1]) {
			t.Errorf("%q to %q is a turn", pair[0], pair[1])
		}
	}
}
