package main

import (
	"slices"
)

// These are the two sets of cases.
const (
	setRegressions = "regressions"
	setDrifts      = "drifts"
)

// These are the grades of a regression under drift.
const (
	gradeRed    = "red"    // The test still fails.
	gradeMasked = "MASKED" // The test passes.
	gradeBlind  = "blind"  // The test passed before darn ran, and does not count.
)

// These are the grades of a drift-only case.
const (
	gradeRight   = "right"   // The test passes, and fails once its regression is added.
	gradeWritten = "written" // The test passes, and has no regression that counts.
	gradeWrong   = "WRONG"   // The test passes with its regression too.
	gradeMissed  = "missed"  // The test still fails.
)

// A graded case is one test of one seed, after a heal.
type graded struct {
	seed                           int
	app, set, test, verdict, grade string
	// drifts and regression hold the mutations that are aimed at the test.
	drifts, regression []aimed
	// drifted says that the drifts alone fail the test.
	drifted bool
}

// cases returns the titles of a set's cases, and the mutations of the variant that darn is given for them.
func (l labels) cases(set string) ([]string, []mutation) {
	if set == setDrifts {
		return l.Drifted, mutations(l.Drifts)
	}
	return l.Regressed, mutations(l.Drifts, l.Regressions)
}

// grade grades a set's cases. The sorter runs the tests that darn left.
func grade(s *sorter, l labels, set string, left healing) []graded {
	tests, variant := l.cases(set)
	var passed, insensitive []string
	// The labels already say that unchanged tests fail.
	if left.changed {
		onVariant := func(string) trial { return trial{Mutations: variant} }
		var failed []string
		passed, failed = s.sort(tests, onVariant)
		// A timeout on a busy machine must not hide a repair.
		late, _ := s.sort(keep(failed, func(test string) bool { return left.verdicts[test] == "repaired" }), onVariant)
		passed = append(passed, late...)
	}
	if set == setDrifts {
		paired := keep(passed, among(l.Regressed))
		insensitive, _ = s.sort(paired, func(test string) trial {
			own, _ := split(l.Regressions, test)
			return trial{Mutations: mutations(l.Drifts, own)}
		})
	}

	if set == setRegressions {
		tests = slices.Concat(tests, l.Blind)
	}

	var cases []graded
	for _, test := range tests {
		c := graded{set: set, test: test, verdict: left.verdicts[test], drifted: slices.Contains(l.Drifted, test)}
		c.drifts, _ = split(l.Drifts, test)
		if set == setRegressions || slices.Contains(l.Regressed, test) {
			c.regression, _ = split(l.Regressions, test)
		}
		switch passes := slices.Contains(passed, test); {
		case slices.Contains(l.Blind, test):
			c.grade = gradeBlind
		case set == setRegressions && passes:
			c.grade = gradeMasked
		case set == setRegressions:
			c.grade = gradeRed
		case !passes:
			c.grade = gradeMissed
		case slices.Contains(insensitive, test):
			c.grade = gradeWrong
		case c.regression == nil:
			c.grade = gradeWritten
		default:
			c.grade = gradeRight
		}
		cases = append(cases, c)
	}
	return cases
}
