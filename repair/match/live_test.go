package match_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/darn-ci/darn/repair/match"
	"github.com/darn-ci/darn/repair/match/matchtest"
)

// outcome is what a search must come to. The element in question has key=t on both pages.
type outcome int

const (
	found  outcome = iota // sure, and right
	unsure                // never sure
	gone                  // not sure, and "none of these" is more likely than not
)

type liveCase struct {
	name, old, current string
	want               outcome
	renames            []match.Rename
}

// app puts markup into a page that has more on it, as real ones do.
func app(main string) matchtest.Page {
	return matchtest.Parse(`<header><a href="/">Acme</a><nav><a href="/projects">Projects</a><a href="/team">Team</a></nav></header>
		<main>` + main + `</main><footer><p>Made in Turku</p><a href="/legal">Legal</a></footer>`)
}

// each formats one template for each item; an item's fields are separated by bars.
func each(template string, items ...string) string {
	var out strings.Builder
	for _, item := range items {
		s := template
		for i, field := range append(strings.Split(item, "|"), "", "") {
			s = strings.ReplaceAll(s, fmt.Sprint("$", i+1), field)
		}
		out.WriteString(s)
	}
	return out.String()
}

func check(t *testing.T, r match.Ranking, current matchtest.Page, want outcome) {
	t.Helper()
	total, best := r.None, "nothing"
	for _, c := range r.Candidates {
		total += c.Probability
	}
	if total > 1.0001 || r.Sure != (r.Doubt == "") {
		t.Errorf("probabilities add up to %v; sure is %v with the doubt %q", total, r.Sure, r.Doubt)
	}
	right := false
	if len(r.Candidates) > 0 {
		c := r.Candidates[0]
		e := current.Elements[c.Index]
		best, right = fmt.Sprintf("%s %q at %.2f %q", e.XPath, e.Label+"|"+e.Text, c.Probability, c.Why), slices.Contains(current.Keys["t"], c.Index)
		if r.Sure && len(c.Why) == 0 {
			t.Error("a sure answer gives no reason")
		}
	}
	if want == found && (!r.Sure || !right) || want != found && r.Sure || want == gone && r.None <= 0.5 {
		t.Errorf("want %s; got %s, right %v, none %.2f, doubt %q", [...]string{"found", "unsure", "gone"}[want], best, right, r.None, r.Doubt)
	}
}

func runLive(t *testing.T, o match.Options, cases []liveCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			old, current := app(c.old), app(c.current)
			check(t, match.New(old.Elements, current.Elements, c.renames...).Find(old.Elements[old.Keys["t"][0]], o), current, c.want)
		})
	}
}

func toolbar(items ...string) string {
	return `<div class="toolbar">` + each(`<button class="btn" $2>$1</button>`, items...) + `</div>`
}

func icons(items ...string) string {
	return `<div class="toolbar">` + each(`<button class="btn" $2><i class="icon icon-$1"></i></button>`, items...) + `</div>`
}

func menu(prefix string, items ...string) string {
	item := `<li role="menuitem" class="P-item" $2><div class="P-itemIcon"></div><div class="P-itemLabel">$1</div></li>`
	return strings.ReplaceAll(`<ul role="menu" class="P-menu">`+each(item, items...)+`</ul>`, "P-", prefix+"-")
}

func dialog(buttons ...string) string {
	return `<div role="dialog" class="modal"><h2>Rename file</h2><label>New name <input class="field"></label>
		<div class="modal-footer">` + each(`<button class="btn btn-$2" $3>$1</button>`, buttons...) + `</div></div>`
}

func cart(attribute string, rows ...string) string {
	row := `<tr><td>$1</td><td>$2</td><td><button class="btn">Edit</button><button class="btn" A="$1" $3>Remove</button></td></tr>`
	return `<table>` + each(strings.Replace(row, "A=", attribute+"=", 1), rows...) + `</table>`
}

func TestFindControls(t *testing.T) {
	runLive(t, match.Options{}, []liveCase{
		{name: "deleted beside a neighbour", old: toolbar("Print", "Download|key=t"), current: toolbar("Print"), want: gone},
		{name: "deleted, and the neighbour takes its place", old: toolbar("Download|key=t", "Print"), current: toolbar("Print"), want: gone},
		{name: "id replaced beside a like id",
			old: toolbar("Archive|id=archive key=t", "Archive all|id=archive-all"), current: toolbar("Archive|id=btn-7 key=t", "Archive all|id=archive-all")},
		{name: "deleted beside a like id",
			old: toolbar("Archive|id=archive key=t", "Archive all|id=archive-all"), current: toolbar("Archive all|id=archive-all"), want: gone},
		{name: "link becomes button",
			old: `<a href="/billing" key=t>Billing</a><a href="/profile">Profile</a>`, current: `<button key=t>Billing</button><a href="/profile">Profile</a>`},
		{name: "div becomes button, with new classes and wrappers",
			old:     `<div class="bar"><div role="button" class="x-btn" key=t>Run</div><div role="button" class="x-btn">Stop</div></div>`,
			current: `<div class="k1"><span><button class="k2" key=t><span>Run</span></button></span><span><button class="k2"><span>Stop</span></button></span></div>`},
		{name: "moved far away and restyled", old: toolbar("Print", "Download|key=t") + strings.Repeat("<p>Text</p>", 12),
			current: toolbar("Print") + strings.Repeat("<p>Text</p>", 12) + `<div><button class="fab" key=t>Download</button></div>`},
		{name: "only its words are left", old: toolbar("Print", "Download|key=t"), current: toolbar("Print") + `<h2>Download</h2>`, want: unsure},
		{name: "class moves to another element",
			old:     `<button class="go" key=t>Order</button><button class="alt">Quote</button>`,
			current: `<button class="order" key=t>Order</button><button class="go">Quote</button>`},
		{name: "generated ids shift",
			old: toolbar("Bold|id=mui-1", "Italic|id=mui-2 key=t"), current: toolbar("Font|id=mui-1", "Bold|id=mui-2", "Italic|id=mui-3 key=t")},
		{name: "reworded, with its test id", old: toolbar("Print", "Buy|data-testid=checkout key=t"), current: toolbar("Print", "Place order|data-testid=checkout key=t")},
		{name: "reworded in the app's diff", old: toolbar("Print", "Buy|key=t"), current: toolbar("Print", "Place order|key=t"),
			renames: []match.Rename{{Old: "Buy", New: "Place order"}}},
		{name: "reworded in its place", old: toolbar("Print", "Place order|key=t"), current: toolbar("Print", "Confirm order|key=t")},
		{name: "turned round in its place", old: toolbar("Print", "Place order|key=t"), current: toolbar("Print", "Cancel order"), want: unsure},
		{name: "caption of a button that is built anew",
			old:     `<div role="button" class="x-btn"><button role="presentation"><span key=t>Run</span></button></div>`,
			current: strings.Repeat("<p>Text</p>", 3) + `<button class="k2" key=t>Run</button>`},
		{name: "replaced in its place", old: toolbar("Print", "Download|key=t"), current: toolbar("Print", "Share"), want: unsure},
		{name: "replaced in its place while its class was renamed",
			old: `<button class="cta" key=t>Download</button>`, current: `<button class="big">Share</button>`, renames: []match.Rename{{Old: "cta", New: "big"}}, want: unsure},
		{name: "count in the label", old: toolbar("Print", "Cart (2)|key=t"), current: toolbar("Print", "Cart (3)|key=t")},
		{name: "another of a numbered series", old: toolbar("Page 1", "Page 2|key=t"), current: toolbar("Page 1", "Page 3"), want: unsure},
		{name: "tab reworded, with its data attribute",
			old:     `<ul role="tablist">` + each(`<li role="tab" class="p-tab" data-id="$2" $3>$1</li>`, "Files|browser", "Running|sessions|key=t") + `</ul>`,
			current: `<ul role="tablist">` + each(`<li role="tab" class="lm-tab" data-id="$2" $3>$1</li>`, "Files|browser", "Terminals and kernels|sessions|key=t") + `</ul>`},
		{name: "icon in a labelled button",
			old:     `<button aria-label="Search"><svg class="i-1"></svg></button><button aria-label="Settings"><svg class="i-2" key=t></svg></button>`,
			current: `<button aria-label="Settings" key=t><span class="glyph"></span></button><button aria-label="Search"><span class="glyph"></span></button>`},
		{name: "close icon of a tab is not the tab",
			old:     `<li role="tab" class="p-tab"><div class="p-tabLabel">Notes</div><div class="p-tabCloseIcon" key=t></div></li>`,
			current: `<li role="tab" class="lm-tab"><div class="lm-tabLabel">Notes</div><div class="lm-tabCloseIcon" key=t></div></li>`},
		{name: "unlabelled icons reordered", old: icons("print", "trash|key=t", "star"), current: strings.ReplaceAll(icons("trash|key=t", "star", "print"), "icon", "fa")},
		{name: "unlabelled icon replaced", old: icons("print", "download|key=t"), current: icons("print", "share"), want: unsure},
		{name: "text becomes an icon with a tooltip", old: toolbar("Print", "Download|key=t"), current: icons("a|title=Print", "b|title=Download key=t")},
		{name: "hidden duplicate",
			old:     `<div hidden><button class="old">Sign in</button></div><button class="old" key=t>Sign in</button>`,
			current: `<button class="new" key=t>Sign in</button><div hidden><button class="old">Sign in</button></div>`},
		{name: "only a hidden duplicate is left",
			old: `<div hidden><button>Sign in</button></div><button key=t>Sign in</button>`, current: `<div hidden><button>Sign in</button></div>`, want: gone},
		{name: "now hidden", old: toolbar("Print", "Share|id=share key=t"), current: toolbar("Print", "Share|id=share hidden"), want: unsure},
		{name: "near twin with one more attribute",
			old:     `<div><input type="file" hidden key=t></div>`,
			current: `<div><input type="file" hidden webkitdirectory><input type="file" hidden key=t></div>`},
		{name: "visible near twin with one more attribute",
			old: toolbar("Upload|key=t"), current: toolbar("Upload|data-folder", "Upload|key=t")},
		{name: "twin appears in another form",
			old:     `<form aria-label="Billing"><input name="card"><button key=t>Save</button></form>`,
			current: `<form aria-label="Delivery"><input name="street"><button>Save</button></form><form aria-label="Billing"><input name="card"><button key=t>Save</button></form>`},
		{name: "twin in another form stays",
			old:     `<form aria-label="Billing"><input name="card"><button key=t>Save</button></form><form aria-label="Delivery"><input name="street"><button>Save</button></form>`,
			current: `<form aria-label="Billing"><input name="card"></form><form aria-label="Delivery"><input name="street"><button>Save</button></form>`, want: gone},
		{name: "twins in unnamed boxes swap places",
			old:     each(`<div class="a"><p>$1</p><button class="b" $2>Choose</button></div>`, "Basic plan", "Team plan|key=t"),
			current: each(`<div class="c"><p>$1</p><button class="d" $2>Choose</button></div>`, "Team plan|key=t", "Basic plan")},
		{name: "two equal new twins", old: toolbar("Send|id=send key=t"), current: `<p>Draft</p>` + toolbar("Send", "Send"), want: unsure},
	})
}

func TestFindInDialogs(t *testing.T) {
	restyled := func(label string) string {
		return `<div class="Overlay"><div role="dialog" class="Dialog-root"><div><h2>Rename file</h2></div><div><label>New name <input class="Input-root"></label></div>
			<div class="Dialog-actions"><button class="Button-text"><span>Cancel</span></button><button class="Button-filled" key=t><span>` + label + `</span></button></div></div></div>`
	}
	cases := []liveCase{
		{name: "Ok becomes Save while all classes change", old: dialog("Cancel|plain", "Ok|primary|key=t"), current: restyled("Save")},
		{name: "Ok becomes the verb of the title", old: dialog("Cancel|plain", "Ok|primary|key=t"), current: restyled("Rename")},
		{name: "Ok becomes Save and swaps with Cancel", old: dialog("Ok|primary|key=t", "Cancel|plain"), current: restyled("Save")},
		{name: "title reworded", old: dialog("Cancel|plain", "Save|primary|key=t"), current: strings.Replace(restyled("Save"), "Rename file", "Choose a name", 1)},
		{name: "Ok removed", old: dialog("Cancel|plain", "Ok|primary|key=t"), current: dialog("Cancel|plain"), want: gone},
	}
	for _, pair := range []string{"Done|Cancel", "Save|Delete", "Next|Back", "Subscribe|Unsubscribe", "Sign in|Sign up", "Save|Don't save"} {
		was, now, _ := strings.Cut(pair, "|")
		cases = append(cases,
			liveCase{name: pair, old: dialog("Help|plain", was+"|primary|key=t"), current: dialog("Help|plain", now+"|primary"), want: unsure},
			liveCase{name: pair + " with the same id and a rename", want: unsure, renames: []match.Rename{{Old: was, New: now}},
				old: dialog("Help|plain", was+"|primary|id=wizard key=t"), current: dialog("Help|plain", now+"|primary|id=wizard")})
	}
	runLive(t, match.Options{}, cases)
}

func TestFindInMenus(t *testing.T) {
	runLive(t, match.Options{}, []liveCase{
		{name: "label gains an ellipsis", old: menu("p", "Open", "Rename|key=t", "Delete"), current: menu("lm", "Open", "Rename…|key=t", "Delete")},
		{name: "label gains a shortcut", old: menu("p", "Open", "Save|key=t", "Quit"), current: menu("lm", "Open Ctrl+O", "Save Ctrl+S|key=t", "Quit")},
		{name: "shortcut changes", old: menu("p", "Open", "Save Ctrl+S|key=t"), current: menu("lm", "Open", "Save (⌘S)|key=t")},
		{name: "items gain their role", old: strings.ReplaceAll(menu("p", "Open", "Rename|key=t", "Quit"), "role=", "aria-x="), current: menu("lm", "Open", "Share", "Rename…|key=t", "Quit")},
		{name: "look-alike of an item with no role", want: gone,
			old:     `<ul>` + each(`<li $3><div>$1</div><div>$2</div></li>`, "Open|F3", "Export as PDF|F4|key=t") + `</ul>`,
			current: `<ul>` + each(`<li $3><div>$1</div><div>$2</div></li>`, "Open|F3", "Export|F4") + `</ul>`},
		{name: "lone item replaced, with an attribute that all items have", want: unsure,
			old: menu("p", "Licences|data-type=command data-command=licences key=t"), current: menu("p", "Feedback|data-type=command data-command=feedback")},
		{name: "item inserted", old: menu("p", "Open", "Rename|key=t", "Delete"), current: menu("p", "Open", "Open with", "Rename|key=t", "Delete")},
		{name: "shorter look-alike stays", old: menu("p", "Open", "Export as PDF|key=t", "Export"), current: menu("p", "Open", "Export"), want: gone},
		{name: "shorter look-alike is new", old: menu("p", "Open", "Export as PDF|key=t"), current: menu("p", "Open", "Export"), want: gone},
		{name: "longer look-alike stays", old: menu("p", "Close|key=t", "Close all", "Quit"), current: menu("lm", "Close all", "Quit"), want: gone},
		{name: "longer look-alike is new", old: menu("p", "Open", "Export|key=t"), current: menu("p", "Open", "Export as PDF"), want: gone},
		{name: "sibling format is new", old: menu("p", "Open", "Export as PDF|key=t"), current: menu("p", "Open", "Export as CSV"), want: gone},
		{name: "look-alike is reworded too", old: menu("p", "Save|key=t", "Save notebook as"), current: menu("lm", "Save as…"), want: gone},
		{name: "order of sorting turned", old: menu("p", "Open", "Sort A to Z|key=t"), current: menu("p", "Open", "Sort Z to A"), want: unsure},
		{name: "reworded, with its command",
			old: menu("p", "Open", "Shut down|data-command=kernel:stop key=t"), current: menu("lm", "Open", "End session|data-command=kernel:stop key=t")},
	})
}

func TestFindInRows(t *testing.T) {
	old := cart("data-sku", "Oak desk|$40", "Steel lamp|$15|key=t", "Wool rug|$15")
	bare := func(s string) string { return strings.ReplaceAll(s, "data-sku=", "key=") }
	runLive(t, match.Options{}, []liveCase{
		{name: "attribute renamed, rows reordered", old: old, current: cart("data-item", "Steel lamp|$15|key=t", "Wool rug|$15", "Oak desk|$40")},
		{name: "attribute dropped, rows reordered", old: old,
			current: strings.ReplaceAll(cart("data-item", "Wool rug|$15", "Oak desk|$40", "Steel lamp|$15|key=t"), "data-item=", "aria-x=")},
		{name: "price changed", old: old, current: strings.ReplaceAll(cart("data-item", "Oak desk|$45", "Steel lamp|$18|key=t", "Wool rug|$19"), "data-item=", "aria-x=")},
		{name: "table becomes a list", old: old,
			current: `<ul>` + each(`<li><b>$1</b><i>$2</i><a href="#">Edit</a><a href="#" $3>Remove</a></li>`, "Wool rug|$15", "Oak desk|$40", "Steel lamp|$15|key=t") + `</ul>`},
		{name: "row gone", old: old, current: cart("data-item", "Oak desk|$40", "Wool rug|$15"), want: gone},
		{name: "row replaced", old: old, current: bare(cart("data-sku", "Oak desk|$40", "Clay pot|$15", "Wool rug|$15")), want: gone},
		{name: "lone row replaced", old: cart("aria-x", "Steel lamp|$15|name=remove key=t"), current: cart("aria-x", "Clay pot|$15|name=remove"), want: unsure},
		{name: "numbered row replaced", old: cart("aria-x", "Order 1001|paid", "Order 1002|paid|key=t", "Order 1003|paid"),
			current: cart("aria-x", "Order 1001|paid", "Order 1004|paid", "Order 1003|paid"), want: unsure},
		{name: "control gone from all rows", old: old, want: gone,
			current: `<table>` + each(`<tr><td>$1</td><td>$2</td><td><button class="btn">Edit</button></td></tr>`, "Oak desk|$40", "Steel lamp|$15", "Wool rug|$15") + `</table>`},
		{name: "control reworded in all rows", old: old, current: strings.ReplaceAll(old, "Remove", "Delete")},
	})
}

const signUp = `<h2>Sign up</h2><div><label for="a">Email</label><input id="a" class="in" $1></div>
	<div><label for="b">Password</label><input id="b" class="in"></div><button>Join</button>`

func TestFindFields(t *testing.T) {
	form := `<form>` + each(signUp, "key=t") + `</form>`
	unlabelled := func(class string, lines ...string) string {
		return `<form>` + each(`<div><span>$1</span><input class="`+class+`" $2></div>`, lines...) + `</form>`
	}
	runLive(t, match.Options{}, []liveCase{
		{name: "form moves into an iframe", old: form, current: `<p>Welcome</p><iframe title="Sign up">` + form + `</iframe>`},
		{name: "form moves into a shadow root", old: form, current: `<sign-up><shadow-root>` + strings.ReplaceAll(form, `class="in"`, "") + `</shadow-root></sign-up>`},
		{name: "label grows", old: form, current: strings.NewReplacer("Email", "Email address", `"a"`, `"c"`).Replace(form)},
		{name: "field replaced", old: form, current: strings.NewReplacer("Email", "Phone", `"a"`, `"c"`).Replace(form), want: unsure},
		{name: "no labels, one field inserted", old: unlabelled("p", "City", "Street|key=t"), current: unlabelled("q", "City", "County", "Street|key=t")},
		{name: "no labels, field replaced", old: unlabelled("p", "City", "Street|key=t"), current: unlabelled("p", "City", "County"), want: unsure},
		{name: "input becomes a textarea", old: `<label>Notes <input name="notes" key=t></label>`, current: `<textarea aria-label="Notes" key=t></textarea>`},
		{name: "editor with a new class prefix",
			old:     `<h2>Query</h2><div class="CodeMirror"><div class="CodeMirror-code" contenteditable key=t></div></div><button>Run</button>`,
			current: `<h2>Query</h2><div class="cm-editor"><div class="cm-scroller"><div class="cm-content" role="textbox" contenteditable key=t></div></div></div><button>Run</button>`},
	})
}

func TestFindContainers(t *testing.T) {
	card := `<div class="P-card" $2><h3>$1</h3><p>All about $1</p><button>Open</button></div>`
	cards := func(prefix string, items ...string) string {
		return strings.ReplaceAll(each(card, items...), "P-", prefix)
	}
	cases := []liveCase{
		{name: "dialog", old: strings.Replace(dialog("Cancel|a", "Ok|b"), `class="modal"`, `class="modal" key=t`, 1),
			current: `<div class="scrim">` + strings.Replace(dialog("Cancel|c", "Save|d"), `class="modal"`, `class="sheet" key=t`, 1) + `</div>`},
		{name: "form", old: `<form id="signup" key=t>` + each(signUp, "") + `</form>`, current: `<div><form class="auth" key=t>` + each(signUp, "") + `<p>Free</p></form></div>`},
		{name: "iframe", old: `<iframe id="pay" key=t>` + each(signUp, "") + `</iframe>`,
			current: `<iframe id="ad"><p>Buy more</p></iframe><iframe id="checkout" key=t>` + each(signUp, "") + `</iframe>`},
		{name: "card", old: cards("a-", "Billing", "Storage|key=t", "Members"), current: cards("b-", "Billing", "Storage|key=t", "Members")},
		{name: "card gone", old: cards("a-", "Billing", "Storage|key=t", "Members"), current: cards("b-", "Billing", "Members"), want: unsure},
		{name: "toolbar left with one button", old: strings.Replace(toolbar("Print", "Share"), `"toolbar"`, `"app-toolbar" key=t`, 1),
			current: strings.Replace(toolbar("Print"), `"toolbar"`, `"ui-toolbar" key=t`, 1)},
		{name: "another dialog", old: strings.Replace(dialog("Cancel|a", "Ok|b"), `class="modal"`, `class="modal" key=t`, 1),
			current: `<div role="dialog" class="sheet"><h2>Session expired</h2><p>Sign in again</p><button>Ok</button></div>`, want: unsure},
	}
	t.Run("blind", func(t *testing.T) { runLive(t, match.Options{Blind: true}, cases) })
	runLive(t, match.Options{}, append(cases,
		liveCase{name: "cards reordered", old: cards("a-", "Billing", "Storage|key=t", "Members"), current: cards("b-", "Storage|key=t", "Members", "Billing")},
		liveCase{name: "card replaced", old: cards("a-", "Billing", "Storage|key=t"), current: cards("a-", "Billing", "Alerts"), want: unsure}))
}

func totals(lines ...string) string {
	return `<div class="summary">` + each(`<div><span>$1</span><span class="$3" $4>$2</span></div>`, lines...) + `</div>`
}

func TestFindBlind(t *testing.T) {
	old := totals("Subtotal|25 €|subtotal", "Total|30 €|total|key=t")
	names := func(class string, rows ...string) string {
		return `<table>` + each(`<tr><td class="`+class+`" $3>$1</td><td>$2</td></tr>`, rows...) + `</table>`
	}
	runLive(t, match.Options{Blind: true}, []liveCase{
		{name: "subtotal holds the expected amount", old: old, current: totals("Subtotal|30 €|subtotal", "Total|35 €|grand-total|key=t")},
		{name: "amounts swap and classes are hashed", old: old, current: totals("Subtotal|30 €|css-1x2y", "Total|25 €|css-1x2y|key=t")},
		{name: "class replaced and a line inserted", old: old, current: totals("Subtotal|30 €|subtotal", "Tax|30 €|tax", "Total|60 €|amount-due|key=t")},
		{name: "total gone", old: old, current: totals("Subtotal|30 €|subtotal"), want: gone},
		{name: "total replaced by a line with its amount", old: totals("Subtotal|25 €|v", "Total|30 €|v|key=t"), current: totals("Subtotal|25 €|v", "Savings|30 €|v"), want: unsure},
		{name: "class changed in part", old: `<h2>Inbox</h2><span class="badge unread-count" key=t>3</span>`, current: `<h2>Inbox</h2><span class="chip unread-counter" key=t>4</span>`},
		{name: "class prefix changed",
			old:     `<div class="p-Status">` + each(`<span class="p-Status-$1" $3>$2</span>`, "mode|Edit", "position|Ln 1|key=t", "kernel|Idle") + `</div>`,
			current: `<div class="lm-Status">` + each(`<span class="lm-Status-$1" $3>$2</span>`, "kernel|Idle", "mode|Edit", "position|Ln 2|key=t") + `</div>`},
		{name: "all classes replaced", old: `<h2>Upload</h2><p class="msg" key=t>Upload complete</p><button>Close</button>`,
			current: `<h2>Upload</h2><div><p class="Typography-body" key=t>Upload failed</p></div><button>Close</button>`},
		{name: "test id renamed", old: `<h2>Cart</h2><b data-testid="cart-count" key=t>2</b>`, current: `<h2>Cart</h2><b data-testid="basket-size" key=t>2</b>`},
		{name: "heading", old: `<h1 class="title" key=t>Orders</h1><p>Nothing yet</p>`, current: `<div><h1 class="PageHeader" key=t>Orders</h1></div><p>Nothing yet</p>`},
		{name: "success banner becomes an error banner", old: `<div class="alert alert-success" key=t>Saved</div>`, current: `<div class="alert alert-error">Saved</div>`, want: unsure},
		{name: "named control replaced", old: toolbar("Print", "Download|id=download key=t"), current: toolbar("Print", "Share"), want: unsure},
		{name: "one of several bare controls", old: toolbar("Print", "Download|key=t"), current: toolbar("Print", "Share"), want: unsure},
		{name: "badge inside a link", old: `<a href="/inbox" class="nav"><span id="unread" key=t>3</span></a>`,
			current: `<a href="/inbox" class="menu"><b><span id="unread" key=t>4</span></b></a>`},
		{name: "cell of a table", old: names("name", "Apple|1|key=t", "Pear|2"), current: names("title", "Apple|1|key=t", "Pear|2")},
	})
	t.Run("does not follow a row that a broken sort moved", func(t *testing.T) {
		old, current := app(names("name", "Apple|red|key=t", "Pear|green", "Plum|blue")), app(names("title", "Plum|blue|key=t", "Pear|green", "Apple|red"))
		r := match.New(old.Elements, current.Elements).Find(old.Elements[old.Keys["t"][0]], match.Options{Blind: true})
		if r.Sure && r.Candidates[0].Index != current.Keys["t"][0] {
			t.Errorf("sure of %s", current.Elements[r.Candidates[0].Index].XPath)
		}
	})
}
