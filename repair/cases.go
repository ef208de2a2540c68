package repair

import (
	"slices"

	"github.com/darn-ci/darn/repair/internal/heal"
	"github.com/darn-ci/darn/repair/internal/observe"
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
	// passedOnBase is set if it is known to, and baseError if it is known not to.
	passedOnBase bool
	baseError    string
	// uncompared is set if its steps without the patch are not known.
	uncompared bool
	// rewritten is set if a model has changed what it needs. brokeAt is then its first failing step, and sawFault the
	// verdict against the app that it had before, if any.
	rewritten bool
	brokeAt   *runner.Step
	sawFault  *reason.Reason
	// diagnosis is the model's sentence on what is wrong.
	diagnosis string
	// examined is set once the evidence is that of what it needs.
	examined bool
	evidence proof.Evidence
	// outcome has no verdict while the case is open.
	outcome proof.Outcome
}

func newCase(t runner.Test, blocked bool) *testCase {
	return &testCase{Test: t, blocked: blocked, evidence: proof.Evidence{Tried: map[observe.Trial]proof.Tried{}}}
}

func (c *testCase) decline(why *reason.Reason) { c.outcome = proof.Decline(why) }

// redecline gives a red test another reason, and keeps what the checks found.
func (c *testCase) redecline(why *reason.Reason) {
	o := proof.Decline(why)
	o.Checks, o.Step = c.outcome.Checks, c.outcome.Step
	c.outcome = o
}

// object holds something against the test's patch.
func (c *testCase) object(why *reason.Reason) {
	c.evidence.Objections = append(slices.Clip(c.evidence.Objections), why)
}

// twinOf reports whether another case is of the same test in Chromium, where this one runs in another browser.
func (c *testCase) twinOf(other *testCase) bool {
	return !observable(c) && observable(other) &&
		other.File == c.File && other.Title == c.Title && slices.Equal(other.Groups, c.Groups)
}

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

func union(a, b []*heal.Fix) []*heal.Fix {
	return slices.Concat(a, keep(b, func(f *heal.Fix) bool { return !slices.Contains(a, f) }))
}
