package repair

import (
	"context"
	"fmt"
	"slices"

	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/probe"
	"github.com/darn-ci/darn/repair/internal/project"
	"github.com/darn-ci/darn/repair/internal/runner"
)

const (
	cleanRuns = 2
	// maxProofs is how often a patch may shrink and be proved again.
	maxProofs = 3
)

// reservation returns why a person must accept a fix, or "" if nobody has to or somebody has.
func (j *job) reservation(fix *probe.Fix) string {
	_, unshown := fix.Wording()
	confirmed := slices.ContainsFunc(j.cases, func(c *testCase) bool { return c.knockedOut[fix] })
	switch {
	case j.AcceptAll:
		return ""
	case fix.Doubt != "":
		return fix.Doubt
	case fix.Tentative != "" && !confirmed:
		return fix.Tentative + ", and the test passes even when that action is skipped"
	case unshown && !j.AcceptWording:
		return "the wording of an expectation changes, and no diff of the app shows that change"
	}
	return ""
}

func (j *job) reserved(c *testCase) bool {
	return slices.ContainsFunc(c.Needs, func(f *probe.Fix) bool { return j.reservation(f) != "" })
}

func union(a, b []*probe.Fix) []*probe.Fix {
	return append(slices.Clone(a), slices.DeleteFunc(slices.Clone(b), func(f *probe.Fix) bool { return slices.Contains(a, f) })...)
}

func fixesOf(cases []*testCase) (fixes []*probe.Fix) {
	for _, c := range cases {
		fixes = union(fixes, c.Needs)
	}
	return fixes
}

func editsOf(fixes []*probe.Fix) (edits []patch.Edit) {
	for _, f := range fixes {
		edits = append(edits, f.Edits()...)
	}
	return edits
}

func (j *job) withVerdict(v Verdict) []*testCase {
	return slices.DeleteFunc(slices.Clone(j.cases), func(c *testCase) bool { return c.verdict != v })
}

// prove gives the remaining cases their verdicts: first those whose fixes go into the patch, then,
// on top of that patch, those with a fix that is only suggested.
func (j *job) prove(ctx context.Context) error {
	if err := j.proveAs(ctx, Repaired, nil, func(c *testCase) bool { return !j.reserved(c) }); err != nil {
		return err
	}
	return j.proveAs(ctx, Suggested, fixesOf(j.withVerdict(Repaired)), j.reserved)
}

// proveAs proves a patch for the open cases that pass the test. When a case drops out, so do the
// edits that only it needed, and what is left is proved from the start.
func (j *job) proveAs(ctx context.Context, verdict Verdict, proved []*probe.Fix, test func(*testCase) bool) error {
	for range maxProofs {
		cases := j.open(test)
		if len(cases) == 0 {
			return nil
		}
		fixes := union(proved, fixesOf(cases))
		complete, err := j.attempt(ctx, cases, fixes, fixes[len(proved):])
		if err != nil {
			return err
		}
		if cases = j.open(test); complete && len(union(proved, fixesOf(cases))) == len(fixes) {
			for _, c := range cases {
				c.verdict = verdict
			}
			return nil
		}
	}
	for _, c := range j.open(test) {
		c.settle(&probe.Finding{Reason: "the reruns did not settle on a patch that holds", Next: "The suite may be unstable on this deployment; run again."})
	}
	return nil
}

// attempt runs the patched source with no healing. It settles the cases that do not hold, and
// reports whether the others had all their clean runs.
func (j *job) attempt(ctx context.Context, cases []*testCase, fixes, added []*probe.Fix) (complete bool, err error) {
	files, err := j.guarded(fixes)
	if err != nil {
		j.withdraw(j.firstRefused(fixes), "the guard refuses its repair: "+err.Error())
		return false, nil
	}
	others := j.dependants(added)
	for run := 1; run <= cleanRuns; run++ {
		j.Say("Proving %s on %s with no healing, run %d of %d%s", project.Count(len(fixes), "edit"), project.Count(len(cases), "test"), run, cleanRuns, beside(others))
		outcome, err := j.start(ctx, runner.Run{On: j.Head, Tests: append(testsOf(cases), others...), Patched: files})
		if err != nil {
			return false, err
		}
		for _, c := range cases {
			j.judge(c, outcome)
		}
		if err := j.judgeDependants(ctx, others, outcome, added); err != nil {
			return false, err
		}
		others = nil
		cases = slices.DeleteFunc(slices.Clone(cases), func(c *testCase) bool { return c.verdict != "" })
		if len(union(fixesOf(cases), added)) > len(fixesOf(cases)) {
			return false, nil
		}
	}
	return true, nil
}

func beside(others []runner.Test) string {
	if len(others) == 0 {
		return ""
	}
	return fmt.Sprintf(", and on %d more that may use them", len(others))
}

// guarded returns the patched files, if the guard allows the fixes together.
func (j *job) guarded(fixes []*probe.Fix) (map[string][]byte, error) {
	unshown := slices.ContainsFunc(fixes, func(f *probe.Fix) bool { _, unshown := f.Wording(); return unshown })
	if err := j.session.Project.Guard(editsOf(fixes), j.session.Diff, patch.Allow{Wording: unshown}); err != nil {
		return nil, err
	}
	return patch.Apply(j.Files, editsOf(fixes))
}

// firstRefused returns the fix that does not go together with those before it.
func (j *job) firstRefused(fixes []*probe.Fix) *probe.Fix {
	for i := range fixes[:len(fixes)-1] {
		if _, err := j.guarded(fixes[:i+1]); err != nil {
			return fixes[i]
		}
	}
	return fixes[len(fixes)-1]
}

// judge settles a case unless the run shows that it passes.
func (j *job) judge(c *testCase, outcome *runner.Outcome) {
	switch result, ran := outcome.Results[c.ID]; {
	case !ran:
		c.settle(j.session.NotRun(c.Test, outcome))
		c.Finding.Reason = "its repair is not verified: " + c.Finding.Reason
	case result.Passed:
	case probe.FromResult(result).Cause == probe.Environment:
		c.settle(probe.FromResult(result))
	default:
		c.settle(&probe.Finding{
			Reason: "it passed while darn healed it, but fails with the patch alone", Evidence: []string{firstLine(result.Error)},
			Next: "The test may depend on timing or on data left by an earlier run; repair it by hand.",
		})
	}
}

// withdraw settles the open cases that need a fix.
func (j *job) withdraw(fix *probe.Fix, reason string) {
	for _, c := range j.open(func(c *testCase) bool { return slices.Contains(c.Needs, fix) }) {
		c.settle(&probe.Finding{
			Reason: reason, Evidence: []string{fmt.Sprintf("%s: %s → %s", fix.Site, fix.Before, fix.After())},
			Next: "Repair it by hand; the two uses may need a locator each.",
		})
	}
}

// dependants returns the tests that are not under repair and may use an edited definition.
func (j *job) dependants(fixes []*probe.Fix) []runner.Test {
	reaches := j.session.Project.Revise(editsOf(fixes)).Reaches
	underRepair := map[string]bool{}
	for _, c := range j.cases {
		underRepair[c.ID] = c.verdict != Flaky
	}
	return slices.DeleteFunc(slices.Clone(j.tests), func(t runner.Test) bool {
		return t.Skipped || underRepair[t.ID] || (t.Line > 0 && !reaches(t.File, t.Line))
	})
}

// judgeDependants deals with the other tests that fail under a patch. One that fails without the
// patch too is left alone. One that passed only because its locator matched nothing has shown a bug.
// Any other is broken by an edit, which is withdrawn.
func (j *job) judgeDependants(ctx context.Context, others []runner.Test, outcome *runner.Outcome, fixes []*probe.Fix) error {
	var red []runner.Test
	for _, t := range others {
		switch result, ran := outcome.Results[t.ID]; {
		case result.Passed:
			j.alsoRan = append(j.alsoRan, t)
		case !ran || probe.FromResult(result).Cause == probe.Environment:
			j.notices = append(j.notices, fmt.Sprintf("%q may use an edited locator, and could not be run.", t.Title))
		default:
			red = append(red, t)
		}
	}
	if len(red) == 0 {
		return nil
	}
	j.Say("Checking why %s failed with the patch", project.Count(len(red), "other test"))
	unpatched, err := j.run(ctx, red, nil)
	if err != nil {
		return err
	}
	red = slices.DeleteFunc(red, func(t runner.Test) bool { return !unpatched.Results[t.ID].Passed })
	if len(red) == 0 {
		return nil
	}
	observer := j.session.Probe(probe.Mode{})
	observed, err := j.run(ctx, red, observer)
	if err != nil {
		return err
	}
	accounts := observer.Accounts(red, observed)
	for _, t := range red {
		if f := accounts[t.ID].Finding; f != nil && f.Uncovered {
			f.Reason += "; the test passed only because its old locator matched nothing"
			j.cases = slices.DeleteFunc(j.cases, func(c *testCase) bool { return c.ID == t.ID })
			j.fail(t, "").settle(f)
			continue
		}
		for _, fix := range fixes {
			if t.Line == 0 || fix.Reaches(t.File, t.Line) {
				j.withdraw(fix, fmt.Sprintf("its repair would break %q, which passes now", t.Title))
			}
		}
	}
	return nil
}
