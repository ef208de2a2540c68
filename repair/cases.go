package repair

import (
	"slices"

	"github.com/darn-ci/darn/repair/internal/heal"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/project"
	"github.com/darn-ci/darn/repair/internal/proof"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// testCase is a failing test on its way to a verdict.
type testCase struct {
	runner.Test
	// blocked is set if the test only failed to start, behind one that failed.
	blocked bool
	// Report is from its last healing run.
	heal.Report
	knockOuts map[*heal.Fix]proof.KnockOut
	// outcome has no verdict while the case is open.
	outcome proof.Outcome
}

func newCase(t runner.Test, blocked bool) *testCase {
	return &testCase{Test: t, blocked: blocked, knockOuts: map[*heal.Fix]proof.KnockOut{}}
}

func (c *testCase) decline(why *reason.Reason) { c.outcome = proof.Decline(why) }

func (c *testCase) declined() bool { return c.outcome.Reason != nil && c.outcome.Verdict != Flaky }

// observable reports whether darn can look into the test's browser.
func observable(c *testCase) bool { return c.Browser == "chromium" }

type cases []*testCase

// with returns the cases that have a verdict.
func (cs cases) with(v Verdict) cases {
	return keep(cs, func(c *testCase) bool { return c.outcome.Verdict == v })
}

// open returns the cases that have none yet.
func (cs cases) open() cases { return cs.with("") }

func (cs cases) String() string { return project.Count(len(cs), "test") }

func (cs cases) tests() (tests []runner.Test) {
	for _, c := range cs {
		tests = append(tests, c.Test)
	}
	return tests
}

func (cs cases) fixes() (fixes []*heal.Fix) {
	for _, c := range cs {
		fixes = union(fixes, c.Needs)
	}
	return fixes
}

// evidence returns what is known of one of the cases, for the proof.
func (cs cases) evidence(c *testCase, reruns ...proof.Rerun) proof.Evidence {
	e := proof.Evidence{Unobserved: !observable(c), Reruns: reruns}
	for _, fix := range c.Needs {
		r := fix.Evidence()
		r.Acts, r.KnockOut = slices.Contains(c.Acted, fix), c.knockOuts[fix]
		r.Confirmed = slices.ContainsFunc(cs, func(other *testCase) bool { return other.knockOuts[fix] == proof.Failed })
		e.Repairs = append(e.Repairs, r)
	}
	return e
}

func union(a, b []*heal.Fix) []*heal.Fix {
	return slices.Concat(a, keep(b, func(f *heal.Fix) bool { return !slices.Contains(a, f) }))
}

func editsOf(fixes []*heal.Fix) (edits []patch.Edit) {
	for _, f := range fixes {
		edits = append(edits, f.Edits()...)
	}
	return edits
}
