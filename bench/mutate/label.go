package main

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"
)

// labels holds one seed's mutations of an app, and the cases that count.
type labels struct {
	Drifts      []aimed `json:"drifts"`
	Regressions []aimed `json:"regressions"`
	// Drifted lists the drift-only cases: the tests that fail under the drifts, and pass with the reference selectors.
	Drifted []string `json:"drifted"`
	// Regressed lists the regressions under drift: the tests that their own regression fails, and nothing else does.
	Regressed []string `json:"regressed"`
	// Blind lists the tests that catch their regression, but pass once the drifts are added. They do not count.
	Blind []string `json:"blind"`
}

func newRandom(app string, seed int) *rand.Rand {
	name := fnv.New64a()
	_, _ = name.Write([]byte(app))
	return rand.New(rand.NewPCG(uint64(seed), name.Sum64()))
}

// label chooses a seed's mutations, and finds by running the tests which cases count.
func label(s *sorter, r *rand.Rand, p profile) (labels, error) {
	l := labels{Drifts: chooseDrifts(r, p.Tests, p.Drifts)}
	drifts := mutations(l.Drifts)
	var all, caught []string
	references := map[string]map[string]string{}
	for _, u := range p.Tests {
		all, references[u.Test] = append(all, u.Test), reference(u.Steps, drifts)
	}
	// referenceWith runs a test's reference under the drifts and some regressions.
	referenceWith := func(test string, regressions []aimed) trial {
		return trial{Mutations: mutations(l.Drifts, regressions), Selectors: references[test]}
	}
	withOthers := func(test string) trial {
		_, others := split(l.Regressions, test)
		return referenceWith(test, others)
	}
	l.Regressions, caught = caughtRegressions(s, r, p)

	// Neither the drifts nor the other tests' regressions may fail a reference.
	undisturbed, failed := s.sort(all, withOthers)
	disturbed, _ := s.sort(failed, func(test string) trial { return referenceWith(test, nil) })
	unharmed := slices.Concat(undisturbed, disturbed)
	if rest := withoutDisturbing(s, l.Regressions, disturbed, referenceWith); len(rest) < len(l.Regressions) {
		l.Regressions, caught = rest, keep(caught, among(testsOf(rest)))
		freed, _ := s.sort(disturbed, withOthers)
		undisturbed = append(undisturbed, freed...)
	}

	// A test that is its own reference has just passed under the drifts.
	changed := keep(unharmed, func(test string) bool { return len(references[test]) > 0 })
	unbroken, drifted := s.sort(changed, func(string) trial { return trial{Mutations: drifts} })

	// The regression must still be there under the drifts, and the original test must still fail.
	_, regressed := s.sort(keep(caught, among(undisturbed)), func(test string) trial {
		return referenceWith(test, l.Regressions)
	})
	l.Blind, _ = s.sort(keep(regressed, among(unbroken)), func(string) trial {
		return trial{Mutations: mutations(l.Drifts, l.Regressions)}
	})
	l.Drifted, l.Regressed = drifted, slices.DeleteFunc(regressed, among(l.Blind))
	return l, s.err
}

// caughtRegressions chooses regressions, and returns those that fail a test on their own, and those tests.
// One that no test catches gives way to a second choice.
func caughtRegressions(s *sorter, r *rand.Rand, p profile) (regressions []aimed, caught []string) {
	possible := possibleRegressions(p.Tests)
	for range 2 {
		added := chooseRegressions(r, p.Tests, possible, regressions)
		_, failed := s.sort(testsOf(added), func(test string) trial {
			own, _ := split(added, test)
			return trial{Mutations: mutations(own)}
		})
		for _, a := range added {
			if slices.ContainsFunc(a.Tests, among(failed)) {
				regressions = append(regressions, a)
			}
		}
		caught = append(caught, failed...)
	}
	return regressions, caught
}

// withoutDisturbing drops the regressions that fail a test at which they are not aimed. It tries each under one of the
// disturbed tests. That is worth its runs only if several tests are disturbed.
func withoutDisturbing(s *sorter, regressions []aimed, disturbed []string, with func(string, []aimed) trial) []aimed {
	if len(disturbed) < 2 {
		return regressions
	}
	var disturbing []mutation
	for left := regressions; len(left) > 0 && len(disturbing) == 0; {
		tried := map[string][]aimed{}
		var later []aimed
		for _, a := range left {
			free := keep(disturbed, func(test string) bool { return !slices.Contains(a.Tests, test) })
			if i := slices.IndexFunc(free, func(test string) bool { return tried[test] == nil }); i >= 0 {
				tried[free[i]] = []aimed{a}
			} else if len(free) > 0 {
				later = append(later, a)
			}
		}
		busy := keep(disturbed, func(test string) bool { return tried[test] != nil })
		_, failed := s.sort(busy, func(test string) trial { return with(test, tried[test]) })
		for _, test := range failed {
			disturbing = append(disturbing, tried[test][0].mutation)
		}
		left = later
	}
	return slices.DeleteFunc(slices.Clone(regressions), func(a aimed) bool {
		return slices.Contains(disturbing, a.mutation)
	})
}

func testsOf(list []aimed) []string {
	var tests []string
	for _, a := range list {
		tests = append(tests, a.Tests...)
	}
	return tests
}
