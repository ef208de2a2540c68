package patch

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/darn-ci/darn/repair/internal/source"
)

const amended = `import { test, expect } from '@playwright/test';
test('saves', async ({ page }) => {
  await page.locator('#open').click(); // the menu
  await page.locator('#form').getByText('Save').click();
  await expect(page.locator('h1')).toHaveText('Mailbox');
  await expect(page.locator('pre')).toHaveText(/curl -X GET "[^"]+\/books\/3"/);
});
`

func amendedCode() Code {
	return Playwright(source.Open(fstest.MapFS{"a.spec.ts": {Data: []byte(amended)}}))
}

func replacing(old, with string) Edit {
	return Edit{Path: "a.spec.ts", Offset: strings.Index(amended, old), Old: old, New: with}
}

func TestAnAmendmentReplacesOnlyTheGroupsThatItTouches(t *testing.T) {
	code, groups := amendedCode(), [][]Edit{{replacing("#open", "#more")}, {replacing("#form", "#dialog")}}
	for name, tc := range map[string]struct {
		changes  []string
		replaced []int
		added    int
		want     string
	}{
		"another line":      {[]string{"'h1'", "'h2'"}, nil, 1, "'h2'"},
		"the same line":     {[]string{"getByText('Save')", `getByTitle("Save")`}, []int{1}, 1, "locator('#dialog').getByTitle('Save')"},
		"undone":            {[]string{"#more", "#open"}, []int{0}, 0, "'#open'"},
		"two steps":         {[]string{"menu\n", "list\n  await page.getByText('A').click();\n  await page.getByText('B').click();\n"}, []int{1}, 1, "menu\n  await page.getByText('A').click();\n  await page.getByText('B').click();\n  await page.locator('#dialog')"},
		"only a comment":    {changes: []string{"the menu", "a menu"}, want: "no statement"},
		"a weaker check":    {changes: []string{"toHaveText('Mailbox')", "toBeVisible()"}, want: "a.spec.ts:5: it weakens an assertion"},
		"a syntax error":    {changes: []string{"'h1'", "'h1"}, want: "syntax"},
		"a block of others": {changes: []string{"  await page.locator('#more').click();", "  for (;;) { await page.reload(); }"}, want: "a.spec.ts:3"},
	} {
		current, _ := Apply(code.FS(), slices.Concat(groups...))
		text := strings.NewReplacer(tc.changes...).Replace(string(current["a.spec.ts"]))
		a, err := Amend(code, groups, map[string][]byte{"a.spec.ts": []byte(text)}, nil)
		if err != nil {
			if tc.added+len(tc.replaced) > 0 || !strings.Contains(err.Error(), tc.want) {
				t.Errorf("%s: %v", name, err)
			}
			continue
		}
		edits := slices.Concat(a.Added...)
		for i, group := range groups {
			if !slices.Contains(a.Replaced, i) {
				edits = append(edits, group...)
			}
		}
		after, err := Apply(code.FS(), edits)
		if !slices.Equal(a.Replaced, tc.replaced) || len(a.Added) != tc.added || !strings.Contains(string(after["a.spec.ts"]), tc.want) {
			t.Errorf("%s: %+v, %v:\n%s", name, a, err, after["a.spec.ts"])
		}
	}
}

func TestWordsThatMayMeanAnotherThingNeedAllThatAPersonCanAccept(t *testing.T) {
	const pattern = `curl -X GET "[^"]+\/books\/3"`
	for _, tc := range []struct {
		old, with string
		admitted  bool
	}{
		{"Mailbox", "Zentrale", true}, {"Mailbox", "Mailbox of kim@example.com", true}, {pattern, `curl -X 'GET'\s+'[^']+\/books\/3'`, true},
		{"Mailbox", "Mailbox 2", false}, {"Mailbox", "Mailbox undefined", false}, {"Mailbox", "No mailbox", false},
		{pattern, `curl -X GET "[^"]+\/books\/4"`, false}, {pattern, `curl -X GET "[^"]+\/books\/3*"`, false},
		{pattern, `curl -X|GET "[^"]+\/books\/3"`, false}, {pattern, `curl .+\/books\/3"`, false},
	} {
		code, edits := amendedCode(), []Edit{replacing(tc.old, tc.with)}
		wording, all := code.Guard(edits, nil, Allow{Wording: true}), code.Guard(edits, nil, Allow{Wording: true, Meaning: true})
		if wording == nil || (all == nil) != tc.admitted || tc.admitted && !errors.Is(wording, ErrMeaning) {
			t.Errorf("%s: %v, and with all allowed %v", tc.with, wording, all)
		}
	}
}
