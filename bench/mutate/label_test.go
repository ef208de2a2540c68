package main

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// clickers returns a profile in which each test clicks a button of its own, and then one that all share.
func clickers(titles ...string) profile {
	var p profile
	for _, title := range titles {
		u := usage{Test: title}
		for _, css := range []string{"." + title + "-button", "button"} {
			s := step{Selector: css, Method: "click"}
			s.Elements.Lineage = []target{{Path: "/", Tag: "button", CSS: css}}
			u.Steps = append(u.Steps, s)
		}
		p.Tests = append(p.Tests, u)
	}
	p.Drifts = possibleDrifts(p.Tests)
	return p
}

// simulate returns a sorter that asks a function whether a test passes, given what its trial has.
func simulate(passes func(test string, drift, regression, reference bool) bool) *sorter {
	return &sorter{run: func(trials map[string]trial) (map[string]outcome, error) {
		outcomes := map[string]outcome{}
		for test, t := range trials {
			drift := slices.ContainsFunc(t.Mutations, mutation.isRename)
			regression := slices.ContainsFunc(t.Mutations, func(m mutation) bool {
				return m.Kind != kindWrapper && m.Target.CSS == "."+test+"-button"
			})
			outcomes[test] = outcome{Passed: passes(test, drift, regression, len(t.Selectors) > 0)}
		}
		return outcomes, nil
	}}
}

func TestACaseCountsOnlyIfItsRunsSaySo(t *testing.T) {
	p := clickers("ordinary", "uncaught", "harmed", "green", "cured")
	s := simulate(func(test string, drift, regression, reference bool) bool {
		switch test {
		case "uncaught":
			return drift == reference
		case "harmed":
			return !drift && !regression
		case "green":
			return !regression || drift && !reference
		case "cured":
			return drift && reference || !drift && !regression
		}
		return drift == reference && !regression
	})
	for seed := 1; seed <= 20; seed++ {
		l, err := label(s, newRandom("app", seed), p)
		must(t, err)
		want := [][]string{{"cured", "ordinary", "uncaught"}, {"ordinary"}, {"green"}}
		if diff := cmp.Diff(want, [][]string{l.Drifted, l.Regressed, l.Blind}); diff != "" {
			t.Errorf("seed %d, drifts, regressions and blind tests:\n%s", seed, diff)
		}
	}
}

func TestASeedGivesTheSameMutationsAndOneRegressionForEachTest(t *testing.T) {
	p := clickers("a", "b", "c")
	choose := func(seed int) (drifts, regressions []aimed) {
		r := newRandom("app", seed)
		return chooseDrifts(r, p.Tests, p.Drifts), chooseRegressions(r, p.Tests, possibleRegressions(p.Tests), nil)
	}
	seen := map[string]bool{}
	for seed := 1; seed <= 20; seed++ {
		drifts, regressions := choose(seed)
		all := describe(slices.Concat(drifts, regressions))
		if again := describe(slices.Concat(choose(seed))); again != all || seen[all] {
			t.Errorf("seed %d gives %s, and then %s; another seed gave it: %t", seed, all, again, seen[all])
		}
		seen[all] = true
		if tests := slices.Sorted(slices.Values(testsOf(regressions))); !slices.Equal(tests, []string{"a", "b", "c"}) {
			t.Errorf("seed %d aims regressions at %v", seed, tests)
		}
	}
}

func TestAWrittenDriftIsRightOnlyIfItsRegressionStillFailsIt(t *testing.T) {
	l := labels{Drifted: []string{"missed", "right", "written", "wrong"}, Regressed: []string{"right", "wrong"}}
	for _, test := range l.Regressed {
		l.Regressions = aim(l.Regressions, mutation{Kind: kindDead, Target: target{CSS: "." + test + "-button"}}, test)
	}
	s := simulate(func(test string, _, regression, _ bool) bool {
		return test == "wrong" || test != "missed" && !regression
	})
	for set, want := range map[string][]string{
		setDrifts:      {gradeMissed, gradeRight, gradeWritten, gradeWrong},
		setRegressions: {gradeRed, gradeMasked},
	} {
		var got []string
		for _, c := range grade(s, l, set, healing{changed: true}) {
			got = append(got, c.grade)
		}
		if !slices.Equal(got, want) {
			t.Errorf("the %s get %v, want %v", set, got, want)
		}
	}
}

func TestARegressionThatFailsOtherTestsIsDropped(t *testing.T) {
	p := clickers("a", "b", "c", "loud")
	s := &sorter{run: func(trials map[string]trial) (map[string]outcome, error) {
		outcomes := map[string]outcome{}
		for test, t := range trials {
			outcomes[test] = outcome{Passed: !slices.ContainsFunc(t.Mutations, func(m mutation) bool {
				return m.Kind != kindWrapper && (m.Target.CSS == "."+test+"-button" || m.Target.CSS == ".loud-button")
			})}
		}
		return outcomes, nil
	}}
	l, err := label(s, newRandom("app", 1), p)
	must(t, err)
	if want := []string{"a", "b", "c"}; !slices.Equal(l.Regressed, want) || len(l.Regressions) != len(want) {
		t.Errorf("under %s the cases are %v, want %v", describe(l.Regressions), l.Regressed, want)
	}
}
