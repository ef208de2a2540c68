package main

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	wordOrNumber = regexp.MustCompile(`\d+|\pL{2,}`)
	lastRole     = regexp.MustCompile(`internal:role=[^>]*( >> nth=\d+)?$`)
	fieldTags    = []string{"input", "select", "textarea"}
)

// possibleRegressions returns the regressions that bear on what the tests use. A wrong value has no new text yet.
func possibleRegressions(tests []usage) []aimed {
	var regressions []aimed
	for _, u := range tests {
		for _, request := range u.Requests {
			regressions = aim(regressions, mutation{Kind: kindRequest, From: request}, u.Test)
		}
		for _, s := range u.Steps {
			for _, m := range regressionsFor(s) {
				regressions = aim(regressions, m, usersOf(tests, m)...)
			}
		}
	}
	return regressions
}

func regressionsFor(s step) []mutation {
	element, found := s.element()
	if !found {
		return nil
	}
	list := []mutation{{Kind: kindMissing, Target: element}, {Kind: kindDuplicated, Target: element}}
	isField := slices.Contains(fieldTags, element.Tag)
	if lastRole.MatchString(s.Selector) && !isField {
		list = append(list, mutation{Kind: kindRole, Target: element})
	}
	if s.acts() {
		list = append(list, mutation{Kind: kindDead, Target: element}, mutation{Kind: kindDisabled, Target: element})
		if other := s.Elements.Neighbour; s.Method == "click" && !isField && other != (target{}) {
			list = append(list, mutation{Kind: kindSwapped, Target: element, Other: other})
		}
		return list
	}
	// An assertion with no expected text can still have one in its locator.
	expected := s.Expected
	if len(expected) == 0 {
		expected = quoted.FindAllString(s.Selector, -1)
	}
	for _, word := range wordOrNumber.FindAllString(strings.Join(expected, " "), -1) {
		if strings.Contains(s.Elements.Text, word) {
			list = append(list, mutation{Kind: kindValue, Target: element, From: word})
		}
	}
	return list
}

// usersOf returns the tests that use an element that a regression changes, or something inside it.
func usersOf(tests []usage, m mutation) []string {
	var users []string
	for _, u := range tests {
		if slices.ContainsFunc(u.Steps, func(s step) bool {
			if m.Kind == kindValue && !strings.Contains(s.Elements.Text, m.From) {
				return false
			}
			return slices.Contains(s.Elements.Lineage, m.Target) || slices.Contains(s.Elements.Lineage, m.Other)
		}) {
			users = append(users, u.Test)
		}
	}
	return users
}

// chooseRegressions picks further regressions, so that as many tests as possible have one and none has two. It prefers
// those that bear on one test, since the cases of a shared regression say much the same.
func chooseRegressions(r *rand.Rand, tests []usage, possible, chosen []aimed) []aimed {
	var taken []string
	for _, a := range chosen {
		taken = append(taken, a.Tests...)
	}
	var added []aimed
	for _, shared := range []bool{false, true} {
		for _, i := range r.Perm(len(tests)) {
			own, _ := split(possible, tests[i].Test)
			own = slices.DeleteFunc(own, func(a aimed) bool {
				overlaps := slices.ContainsFunc(a.Tests, func(test string) bool { return slices.Contains(taken, test) })
				return overlaps || len(a.Tests) > 1 && !shared
			})
			if len(own) == 0 {
				continue
			}
			a := pickByKind(r, own)
			if a.Kind == kindValue {
				a.To = wrongValue(r, a.From, possible)
			}
			added, taken = append(added, a), append(taken, a.Tests...)
		}
	}
	return added
}

// pickByKind gives each kind the same chance, however many regressions it has.
func pickByKind(r *rand.Rand, list []aimed) aimed {
	var kinds []string
	byKind := map[string][]aimed{}
	for _, a := range list {
		if byKind[a.Kind] == nil {
			kinds = append(kinds, a.Kind)
		}
		byKind[a.Kind] = append(byKind[a.Kind], a)
	}
	return pick(r, byKind[pick(r, kinds)])
}

// wrongValue returns a number near the right one, or another word that the app shows. It never holds the right one.
func wrongValue(r *rand.Rand, right string, possible []aimed) string {
	if number, err := strconv.Atoi(right); err == nil {
		return strconv.Itoa(number + 1 + r.IntN(3))
	}
	words := []string{"null", "NaN"}
	for _, a := range possible {
		if _, err := strconv.Atoi(a.From); a.Kind == kindValue && err != nil {
			words = append(words, a.From)
		}
	}
	return pick(r, slices.DeleteFunc(words, func(word string) bool {
		return strings.Contains(strings.ToLower(word), strings.ToLower(right))
	}))
}
