package match_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/darn-ci/darn/repair/match"
)

func TestSame(t *testing.T) {
	// The old locator now hits the element with key=t.
	cases := []struct {
		name, old, current string
		want               bool
	}{
		{"unchanged", menu("p", "Open", "Rename|key=t"), menu("p", "Open", "Rename|key=t"), true},
		{"restyled, with an ellipsis", menu("p", "Open", "Rename|key=t"), menu("lm", "Open", "Rename…|key=t"), true},
		{"reworded, with its test id", toolbar("Buy|data-testid=checkout key=t"), toolbar("Order|data-testid=checkout key=t"), true},
		{"an item was inserted", menu("p", "Open", "Rename|key=t"), menu("p", "Open", "Share|key=t", "Rename"), false},
		{"a neighbour moved up", menu("p", "Open|key=t", "Rename"), menu("p", "Rename|key=t"), false},
		{"replaced", toolbar("Save|key=t"), toolbar("Delete|key=t"), false},
		{"another row", cart("x", "Oak desk|1|key=t", "Wool rug|2"), cart("x", "Wool rug|2|key=t", "Oak desk|1"), false},
		{"a value changed", totals("Total|5 €|total|key=t"), totals("Total|6 €|total|key=t"), true},
		{"a message changed", `<p class="status" key=t>Saving</p>`, `<p class="status" key=t>All done</p>`, true},
		{"a bare field", `<input key=t>`, `<input key=t>`, true},
	}
	for _, c := range cases {
		old, current := app(c.old), app(c.current)
		if got := match.New(old.Elements, current.Elements).Same(keyed(old)[0], current.Keys["t"][0]); got != c.want {
			t.Errorf("%s: Same is %v", c.name, got)
		}
	}
}

func TestLandmarksAreNeverCandidates(t *testing.T) {
	old, current := app(toolbar("Print", "Download|key=t")), app(toolbar("Print", "Share"))
	for _, c := range match.New(old.Elements, current.Elements).Find(keyed(old)[0], match.Options{}).Candidates {
		if e := current.Elements[c.Index]; slices.Contains([]string{"Print", "Projects", "Legal"}, e.Text) {
			t.Errorf("%s %q is offered", e.XPath, e.Text)
		}
	}
}

func TestHiddenTellsAHiddenControlFromARemovedOne(t *testing.T) {
	old := app(toolbar("Print", "Share|key=t"))
	for page, want := range map[string]bool{
		toolbar("Print") + `<div hidden>` + menu("p", "Export", "Share") + `</div>`: true,
		toolbar("Print") + `<div hidden>` + menu("p", "Export", "Quit") + `</div>`:  false,
		toolbar("Print", "Share") + `<div hidden>` + menu("p", "Share") + `</div>`:  false,
	} {
		if r := match.New(old.Elements, app(page).Elements).Find(keyed(old)[0], match.Options{}); r.Hidden != want {
			t.Errorf("%s: got %+v", page, r)
		}
	}
}

func TestAllowedNarrowsTheAnswers(t *testing.T) {
	old, current := app(toolbar("Send|id=send key=t")), app(toolbar("Send", "Send|key=t"))
	r := match.New(old.Elements, current.Elements).Find(keyed(old)[0], match.Options{Allowed: func(i int) bool { return i == current.Keys["t"][0] }})
	check(t, r, current, found)
	if len(r.Candidates) != 1 {
		t.Errorf("got %d candidates", len(r.Candidates))
	}
}

func TestAnswerNamesTheControlAndItsChange(t *testing.T) {
	old, current := app(`<a href="/billing" key=t>Billing</a><p>Plans</p>`), app(`<button key=t><span key=part>Billing</span></button><p>Plans</p>`)
	c := match.New(old.Elements, current.Elements).Find(keyed(old)[0], match.Options{}).Candidates[0]
	if !slices.Equal(c.Group, current.Keys["part"]) || c.Why[0] != "same label" || !slices.Contains(c.Why, "the link is now a button") {
		t.Errorf("got %+v", c)
	}
}

func TestBlindAnswerDoesNotDependOnTheText(t *testing.T) {
	current := app(`<ul><li><span>Subtotal</span><b class="a">30</b></li><li><span>Total</span><b class="b">35</b></li></ul>`)
	var first match.Ranking
	for i, text := range []string{"30", "35", "99"} {
		old := app(`<ul><li><span>Subtotal</span><b class="sub">25</b></li><li><span>Total</span><b class="sum" title="` + text + `" key=t>` + text + `</b></li></ul>`)
		r := match.New(old.Elements, current.Elements).Find(keyed(old)[0], match.Options{Blind: true})
		if i == 0 {
			first = r
		} else if r.Candidates[0].Index != first.Candidates[0].Index || math.Abs(r.None-first.None) > 1e-9 {
			t.Errorf("with %s: %+v, but with 30: %+v", text, r, first)
		}
	}
}

// Recordings may be partial, unordered or damaged. Every search must still give a well-formed answer, twice the same.
func TestArbitraryScreens(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	oneOf := func(options ...string) string { return options[random.IntN(len(options))] }
	screen := func() []match.Element {
		out := make([]match.Element, random.IntN(12))
		for i := range out {
			text := func() string { return oneOf("", "", "Save", "Save all", "×", " ", "3", "保存", "\xff", "Row 2") }
			out[i] = match.Element{
				Tag: oneOf("", "a", "div", "input", "button"), Role: oneOf("", "", "row", "tab"), Class: oneOf("", "a b", "-", "save-btn"), ID: oneOf("", "", "x", "save"),
				Text: text(), Label: text(), Row: text(), Section: text(), Href: oneOf("", "", "/", "#"), Width: random.IntN(3) - 1, Hidden: random.IntN(5) == 0,
				XPath: oneOf("", "/", "x", "/a[1]", "/a[2]") + oneOf("", "/b[1]", "/b[2]", "//") + oneOf("", "/c[1]"),
			}
		}
		return out
	}
	for range 300 {
		old, current, strangers := screen(), screen(), append(screen(), match.Element{})
		targets := slices.Concat(old, strangers)[:1+random.IntN(len(old)+1)]
		o := match.Options{Blind: random.IntN(2) == 0}
		if random.IntN(2) == 0 {
			o.Allowed = func(i int) bool { return i%2 == 0 }
		}
		search := func() []match.Ranking {
			m := match.New(old, current, match.Rename{Old: "Save", New: "3"})
			m.Same(targets[0], random.IntN(14)-1)
			return []match.Ranking{m.Find(targets[0], o), m.FindAll(targets, o), m.Infer(match.Clue{Element: targets[0], List: o.Blind}, o)}
		}
		rankings := search()
		if !reflect.DeepEqual(rankings, search()) {
			t.Fatalf("two answers for %+v and %+v", old, current)
		}
		for _, r := range rankings {
			total := r.None
			for _, c := range r.Candidates {
				if total += c.Probability; o.Allowed != nil && !o.Allowed(c.Index) {
					t.Fatalf("index %d is not allowed", c.Index)
				}
			}
			if math.IsNaN(total) || total > 1.0001 || len(r.Candidates) > 10 || r.Sure && len(r.Candidates) == 0 {
				t.Fatalf("malformed: %+v", r)
			}
		}
	}
}

// BenchmarkMatcher searches pages on which every class changed.
func BenchmarkMatcher(b *testing.B) {
	for _, size := range []int{5000, 50_000} {
		page := func(prefix, label string) string {
			var rows []string
			for i := range size / 10 {
				rows = append(rows, fmt.Sprintf("Item %d|%d", i, i%97))
			}
			row := `<tr class="P-row"><td class="P-cell"><a href="/item/$1">$1</a></td><td class="P-cell P-price" key="price">$2</td><td class="P-cell">
				<button class="P-btn"><i class="P-icon"></i><span>Edit</span></button><button class="P-btn" key=t><span>` + label + `</span></button></td></tr>`
			return strings.ReplaceAll(`<table>`+each(row, rows...)+`</table>`, "P-", prefix)
		}
		old, current := app(page("a-", "Remove")), app(page("b-", "Delete"))
		m, target := match.New(old.Elements, current.Elements), keyed(old)[size/20]
		for _, search := range []struct {
			name string
			run  func()
		}{
			{"New", func() { match.New(old.Elements, current.Elements) }},
			{"Find", func() { m.Find(target, match.Options{}) }},
			{"FindBlind", func() { m.Find(old.Elements[old.Keys["price"][7]], match.Options{Blind: true}) }},
			{"FindAll", func() { m.FindAll(keyed(old), match.Options{}) }},
			{"Infer", func() { m.Infer(match.Clue{Element: match.Element{Class: "remove-btn"}}, match.Options{}) }},
			{"Same", func() { m.Same(target, current.Keys["t"][size/20]) }},
		} {
			b.Run(fmt.Sprint(search.name, "/", size), func(b *testing.B) {
				for b.Loop() {
					search.run()
				}
			})
		}
	}
}
