package match_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/darn-ci/darn/repair/match"
	"github.com/darn-ci/darn/repair/match/matchtest"
)

func keyed(p matchtest.Page) []match.Element {
	var out []match.Element
	for _, i := range p.Keys["t"] {
		out = append(out, p.Elements[i])
	}
	return out
}

func checkGroup(t *testing.T, r match.Ranking, current matchtest.Page, want outcome) {
	t.Helper()
	check(t, r, current, want)
	if want == found && len(r.Candidates) > 0 && !slices.Equal(r.Candidates[0].Group, current.Keys["t"]) {
		t.Errorf("group is %v, want %v", r.Candidates[0].Group, current.Keys["t"])
	}
}

func TestFindAll(t *testing.T) {
	chips := func(class string, labels ...string) string {
		return `<h2>Labels</h2><div>` + each(`<span class="`+class+` $2" key=t>$1</span>`, labels...) + `</div>`
	}
	table := func(prefix, rowKey, cellKey string, rows ...string) string {
		row := `<tr class="P-row" key="` + rowKey + `"><td class="P-cell">$1</td><td class="P-cell" key="` + cellKey + `">$2</td></tr>`
		return strings.ReplaceAll(`<table><thead><tr class="P-row"><th>Name</th><th>Price</th></tr></thead><tbody>`+each(row, rows...)+`</tbody></table>`, "P-", prefix)
	}
	list := func(title, class, key string, items ...string) string {
		return `<div><h2>` + title + `</h2><ul>` + each(`<li class="`+class+`" key="`+key+`"><span>$1</span><button>Remove</button></li>`, items...) + `</ul></div>`
	}
	old, rows := chips("tag", "red", "green", "blue", "teal"), []string{"Oak desk|40 €", "Steel lamp|15 €", "Wool rug|25 €"}
	cases := []liveCase{
		{name: "chips renamed", old: old, current: chips("chip", "red", "green|active", "blue", "teal")},
		{name: "one chip fewer", old: old, current: chips("chip", "red", "blue", "teal")},
		{name: "one chip more", old: old, current: chips("chip", "red", "green", "pink", "blue", "teal")},
		{name: "one chip left", old: old, current: chips("chip", "blue")},
		{name: "one chip becomes three", old: chips("tag", "red"), current: chips("chip", "red", "green", "blue")},
		{name: "other data", old: old, current: chips("chip", "oak", "elm", "ash", "fir")},
		{name: "chips get wrappers", old: old, current: `<h2>Labels</h2><div>` + each(`<div class="slot"><span class="chip" key=t>$1</span></div>`, "red", "green", "blue") + `</div>`},
		{name: "one chip becomes three, with wrappers", old: chips("tag", "red"),
			current: `<h2>Labels</h2><div>` + each(`<div class="slot"><span class="chip" key=t>$1</span></div>`, "red", "green", "blue") + `</div>`},
		{name: "one row's cell becomes a column", old: table("a-", "", "t", rows[0]), current: table("b-", "", "t", rows...)},
		{name: "a button joins the chips", old: old, current: strings.Replace(chips("chip", "red", "green", "blue"), `</div>`, `<span class="more">Add</span></div>`, 1)},
		{name: "chips gone", old: old + toolbar("Print", "Share"), current: `<h2>Labels</h2>` + toolbar("Print", "Share"), want: gone},
		{name: "rows, without the header", old: table("a-", "t", "", rows...), current: table("b-", "t", "", rows[2], rows[0])},
		{name: "a column", old: table("a-", "", "t", rows...), current: table("b-", "", "t", rows[0], "Clay pot|5 €", rows[1], rows[2])},
		{name: "a column of one row", old: table("a-", "", "t", rows...), current: table("b-", "", "t", rows[0])},
		{name: "one of two like lists",
			old:     list("To do", "item", "t", "Wash", "Cook") + list("Finished", "item", "", "Shop"),
			current: list("To do", "entry", "t", "Wash", "Cook", "Read") + list("Finished", "entry", "", "Shop", "Walk")},
		{name: "one of two like lists is empty",
			old:     list("To do", "item", "t", "Wash", "Cook") + list("Finished", "item", "", "Shop"),
			current: list("To do", "entry", "") + list("Finished", "entry", "", "Shop"), want: unsure},
		{name: "spread over two lists",
			old:     list("To do", "item", "t", "Wash", "Cook") + list("Finished", "item", "t", "Shop"),
			current: list("To do", "entry", "t", "Wash", "Cook") + list("Finished", "entry", "t", "Shop", "Walk")},
	}
	for name, o := range map[string]match.Options{"seeing": {}, "blind": {Blind: true}} {
		for _, c := range cases {
			t.Run(name+"/"+c.name, func(t *testing.T) {
				old, current := app(c.old), app(c.current)
				checkGroup(t, match.New(old.Elements, current.Elements).FindAll(keyed(old), o), current, c.want)
			})
		}
	}
}
