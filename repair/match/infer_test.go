package match_test

import (
	"testing"

	"github.com/darn-ci/darn/repair/match"
)

func TestInfer(t *testing.T) {
	type e = match.Element
	click := func(element e, hints ...string) match.Clue {
		return match.Clue{Element: element, Hints: hints, Action: "click"}
	}
	cases := []struct {
		name    string
		clue    match.Clue
		page    string
		want    outcome
		blind   bool
		renames []match.Rename
	}{
		{name: "other case and separators", clue: click(e{ID: "save-draft"}), page: toolbar("A|id=saveDraft key=t", "B|id=save")},
		{name: "words run together", clue: click(e{ID: "checkout"}), page: toolbar("A|id=check_out key=t", "B")},
		{name: "added suffix", clue: click(e{TestID: "checkout"}), page: toolbar("A|data-testid=checkout-button key=t", "B")},
		{name: "added prefix", clue: click(e{TestID: "checkout"}), page: toolbar("A|data-testid=shop-checkout key=t", "B")},
		{name: "generic word dropped", clue: click(e{ID: "delete-btn"}), page: toolbar("A|id=edit", "B|id=delete key=t")},
		{name: "repeated word dropped", clue: click(e{Class: "user-menu-user-avatar"}), page: `<img class="user-menu-avatar" key=t>`},
		{name: "word moved to the container", clue: click(e{ID: "billing-submit"}), page: `<form id="billing"><button id="submit" key=t>Go</button></form>`},
		{name: "telling word dropped", clue: click(e{ID: "billing-submit"}), page: `<form id="search"><button id="submit">Go</button></form>`, want: unsure},
		{name: "attribute renamed", clue: click(e{Attrs: map[string]string{"data-sku": "A-12"}}), page: toolbar("Remove|data-item=A-11", "Remove|data-item=A-12 key=t")},
		{name: "another number", clue: click(e{TestID: "order-12"}), page: toolbar("Open|data-testid=order-13"), want: unsure},
		{name: "id found in a label", clue: click(e{ID: "archive"}), page: toolbar("Archive|id=btn-7 key=t", "Archive all|id=archive-all")},
		{name: "only a wider action is left", clue: click(e{ID: "archive"}), page: toolbar("Archive all|id=archive-all"), want: gone},
		{name: "another action", clue: click(e{Class: "delete-btn"}), page: `<button class="edit-btn">Edit</button>`, want: gone},
		{name: "another action on the same thing", clue: click(e{ID: "user"}), page: toolbar("A|id=delete-user"), want: unsure},
		{name: "attribute fits, label is contrary", clue: click(e{ID: "save-btn"}), page: toolbar("Delete|id=save"), want: unsure},
		{name: "two carry the words", clue: click(e{ID: "save"}), page: toolbar("A|id=save-profile", "B|id=save-billing"), want: unsure},
		{name: "changed role", clue: click(e{Role: "link", Label: "Billing"}), page: `<h2>Billing</h2><button key=t>Billing</button>`},
		{name: "control became plain text", clue: click(e{Role: "button", Label: "Billing"}), page: `<h2>Billing</h2>`, want: unsure},
		{name: "ellipsis", clue: click(e{Role: "menuitem", Label: "Rename"}), page: menu("p", "Open", "Rename…|key=t")},
		{name: "shortened to its head", clue: click(e{Label: "Toggle dark theme everywhere"}), page: toolbar("Toggle dark theme|key=t", "Print")},
		{name: "shortened by a vague word", clue: click(e{Role: "button", Label: "Save changes"}), page: toolbar("Save|key=t", "Cancel")},
		{name: "shortened to a look-alike", clue: click(e{Label: "Export as PDF"}), page: menu("p", "Open", "Export"), want: gone},
		{name: "lengthened to a look-alike", clue: click(e{Label: "Export"}), page: menu("p", "Open", "Export as PDF"), want: gone},
		{name: "the one button to finish with", clue: click(e{Role: "button", Label: "Ok"}), page: toolbar("Save|key=t", "Cancel")},
		{name: "two buttons to finish with", clue: click(e{Role: "button", Label: "Ok"}), page: toolbar("Save", "Done"), want: unsure},
		{name: "another synonym", clue: click(e{Role: "button", Label: "Remove"}), page: toolbar("Delete", "Cancel"), want: unsure},
		{name: "renamed in the app's diff", clue: click(e{TestID: "buy"}), page: toolbar("A|data-testid=order key=t", "B"), renames: []match.Rename{{Old: "buy", New: "order"}}},
		{name: "renamed to its contrary", clue: click(e{Label: "Next"}), page: toolbar("Back"), renames: []match.Rename{{Old: "Next", New: "Back"}}, want: unsure},
		{name: "only the hint says anything", clue: click(e{ID: "btn-3"}, "saveButton"), page: toolbar("Save|key=t", "Cancel")},
		{name: "a hint does not outvote the locator", clue: click(e{ID: "publish"}, "saveButton"), page: toolbar("Save", "Cancel"), want: unsure},
		{name: "nothing to go by", clue: click(e{Tag: "button"}), page: toolbar("Save"), want: gone},
		{name: "hidden twin", clue: click(e{ID: "sign-in"}), page: `<button id="login" hidden>A</button><button id="signIn" key=t>B</button>`},
		{name: "fill wants a field", clue: match.Clue{Element: e{ID: "email"}, Action: "fill"}, page: `<form>` + each(signUp, "key=t") + `<button id="email-btn">Go</button></form>`},
		{name: "a value is not its caption", clue: match.Clue{Element: e{Class: "total"}, Action: "expect"}, blind: true,
			page: totals("Subtotal|5 €|subtotal", "Total|6 €|order-total|key=t")},
		{name: "a total is not a subtotal", clue: match.Clue{Element: e{Class: "total"}, Action: "expect"}, blind: true,
			page: totals("Subtotal|5 €|subtotal", "Total|6 €|v"), want: unsure},
		{name: "blind to text", clue: match.Clue{Element: e{Text: "Saved"}, Action: "expect"}, blind: true, page: `<p>Saved</p>`, want: gone},
		{name: "list", clue: match.Clue{Element: e{Class: "todo-item"}, List: true},
			page: `<ul class="todo-list">` + each(`<li class="todo-row" key=t>$1</li>`, "Wash", "Cook") + `</ul>`},
		{name: "an empty list is not its items", clue: match.Clue{Element: e{Class: "todo-item"}, List: true}, page: `<ul class="todo-list"></ul>`, want: unsure},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			page := app(c.page)
			r := match.New(nil, page.Elements, c.renames...).Infer(c.clue, match.Options{Blind: c.blind})
			if c.clue.List {
				checkGroup(t, r, page, c.want)
			} else {
				check(t, r, page, c.want)
			}
		})
	}
}
