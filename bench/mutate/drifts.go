package main

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// tagSwaps holds, for a tag, another tag and the role that gives it the same meaning.
var tagSwaps = map[string]struct{ tag, role string }{
	"ul": {"div", "list"}, "ol": {"div", "list"}, "li": {"div", "listitem"},
	"h1": {"div", "heading"}, "h2": {"div", "heading"}, "h3": {"div", "heading"},
	"section": {"div", ""}, "pre": {"div", ""}, "p": {"div", ""}, "i": {"span", ""}, "strong": {"b", ""},
}

// fixedParent lists the tags whose parent HTML prescribes, so that they cannot be wrapped.
var fixedParent = []string{"li", "tr", "td", "th", "tbody", "thead", "option", "dt", "dd", "summary"}

// possibleDrifts returns the drifts that bear on what the tests use. A rename has no new name yet.
func possibleDrifts(tests []usage) []aimed {
	var drifts []aimed
	for _, u := range tests {
		for _, m := range slices.Concat(renamesFor(u), restructuringsFor(u)) {
			drifts = aim(drifts, m, u.Test)
		}
	}
	return drifts
}

// aim notes that a mutation bears on a test.
func aim(list []aimed, m mutation, tests ...string) []aimed {
	i := slices.IndexFunc(list, func(a aimed) bool { return a.mutation == m })
	if i < 0 {
		i, list = len(list), append(list, aimed{mutation: m})
	}
	for _, test := range tests {
		if !slices.Contains(list[i].Tests, test) {
			list[i].Tests = append(list[i].Tests, test)
		}
	}
	return list
}

func renamesFor(u usage) []mutation {
	var renames []mutation
	for _, s := range u.Steps {
		renames = append(renames, namesIn(s.Selector)...)
	}
	return renames
}

// restructuringsFor returns the changes of structure that break one of a test's selectors. It adds the last one of each
// kind that does not, so that the markup also changes around elements that the test still finds.
func restructuringsFor(u usage) []mutation {
	var breaking []mutation
	other := map[string]mutation{}
	add := func(m mutation, breaks bool) {
		if breaks {
			breaking = append(breaking, m)
		} else {
			other[m.Kind] = m
		}
	}
	for _, s := range u.Steps {
		element, found := s.element()
		if !found {
			continue
		}
		if !slices.Contains(fixedParent, element.Tag) {
			add(mutation{Kind: kindWrapper, Target: element.alike()}, withWrapper(s.Selector) != s.Selector)
		}
		if s.acts() && s.Elements.HasLikeSibling {
			add(mutation{Kind: kindOrder, Target: element}, withNextIndex(s.Selector) != s.Selector)
		}
		for _, t := range s.Elements.Lineage {
			swap, known := tagSwaps[t.Tag]
			m := mutation{Kind: kindTag, Target: t.alike(), From: t.Tag, To: swap.tag, Role: swap.role}
			if breaks := known && withTag(s.Selector, m) != s.Selector; breaks || known && t == element {
				add(m, breaks)
			}
		}
	}
	for _, kind := range []string{kindWrapper, kindTag, kindOrder} {
		if m, ok := other[kind]; ok {
			breaking = append(breaking, m)
		}
	}
	return breaking
}

// wider returns the rename to try when one has not kept the app as it was, if there is any.
func wider(m mutation) (mutation, bool) {
	if !m.isRename() || m.Reach != reachMarkup {
		return m, false
	}
	if prefix, _, found := strings.Cut(m.From, "-"); found {
		return mutation{Kind: m.Kind, From: prefix + "-", Reach: reachPrefix}, true
	}
	return mutation{Kind: m.Kind, From: m.From, Reach: reachStrings}, true
}

// chooseDrifts picks some of the harmless drifts, and names the renames. Each test that uses a name gets one.
func chooseDrifts(r *rand.Rand, tests []usage, harmless []aimed) []aimed {
	chosen := make([]bool, len(harmless))
	for i, d := range harmless {
		chosen[i] = r.IntN(10) < map[bool]int{true: 5, false: 3}[d.isRename()]
	}
	for _, u := range tests {
		var renames []int
		for i, d := range harmless {
			if d.isRename() && slices.Contains(d.Tests, u.Test) {
				renames = append(renames, i)
			}
		}
		if len(renames) > 0 && !slices.ContainsFunc(renames, func(i int) bool { return chosen[i] }) {
			chosen[pick(r, renames)] = true
		}
	}
	var drifts []aimed
	for i, d := range harmless {
		if !chosen[i] {
			continue
		}
		for d.isRename() && (d.To == "" || slices.ContainsFunc(drifts, func(a aimed) bool { return a.To == d.To })) {
			d.To = newName(r, d.From)
		}
		drifts = append(drifts, d)
	}
	return drifts
}
