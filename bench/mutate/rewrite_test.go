package main

import "testing"

func TestRenamesChangeNamesAndLeaveWordsAndVariables(t *testing.T) {
	renames := []mutation{
		{Kind: kindClass, From: "cart-item", To: "line"},
		{Kind: kindID, From: "total", To: "sum-el"},
		{Kind: kindClass, From: "active", To: "is-on", Reach: reachStrings},
		{Kind: kindClass, From: "badge-", To: "tag-", Reach: reachPrefix},
		{Kind: kindTestID, From: "save", To: "store"},
	}
	for page, want := range map[string]string{
		`<li class="cart-item cart-items">`:            `<li class="line cart-items">`,
		`<script src="cart-item.js">`:                  `<script src="cart-item.js">`,
		`<style>p, #total { top: 0 }</style>`:          `<style>p, #sum-el { top: 0 }</style>`,
		`<label for="total">The total</label>`:         `<label for="sum-el">The total</label>`,
		`$('#total').value = total + 'total'`:          `$('#sum-el').value = total + 'total'`,
		`f("a", e.active, "b", 'active', '.x.active')`: `f("a", e.active, "b", 'is-on', '.x.is-on')`,
		"`badge badge-${status}`":                      "`badge tag-${status}`",
		`<a data-testid="save">save</a>`:               `<a data-testid="store">save</a>`,
	} {
		if got := renameInHTML(page, renames); got != want {
			t.Errorf("%s becomes %s, want %s", page, got, want)
		}
	}
}

func TestTheReferenceFollowsEachDrift(t *testing.T) {
	element := target{Path: "/", Tag: "li", CSS: ".row"}
	for _, c := range []struct {
		drift          mutation
		selector, want string
	}{
		{mutation{Kind: kindClass, From: "row", To: "r-1"}, `.row >> text="row"`, `.r-1 >> text="row"`},
		{mutation{Kind: kindClass, From: "row", To: "r-1"}, `//li[@class="a row"]`, `//li[@class="a r-1"]`},
		{
			mutation{Kind: kindTestID, From: "save", To: "s-1"},
			`internal:testid=[data-testid="save"s]`, `internal:testid=[data-testid="s-1"s]`,
		},
		{
			mutation{Kind: kindTag, Target: element, From: "li", To: "div", Role: "listitem"},
			"li.a", ":is(li,div[role=listitem]).a",
		},
		{mutation{Kind: kindWrapper, Target: element}, "main > ul > .row", "main > ul .row"},
		{mutation{Kind: kindOrder, Target: element}, ".row >> nth=5", ".row >> nth=6"},
	} {
		s := step{Selector: c.selector}
		s.Elements.Lineage = []target{element}
		if got := reference([]step{s}, []mutation{c.drift})[c.selector]; got != c.want {
			t.Errorf("under %v, %s becomes %s, want %s", c.drift, c.selector, got, c.want)
		}
	}
}
