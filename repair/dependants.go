package repair

import (
	"context"

	"github.com/darn-ci/darn/repair/internal/heal"
	"github.com/darn-ci/darn/repair/internal/project"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// dependants returns the tests that are not under repair and may use an edited definition.
func dependants(j *job, fixes []*heal.Fix) []runner.Test {
	reaches := j.Code.Revise(heal.Edits(fixes)).Reaches
	underRepair := map[string]bool{}
	for _, c := range j.cases {
		underRepair[c.ID] = c.outcome.Verdict != Flaky
	}
	return keep(j.tests, func(t runner.Test) bool {
		return !t.Skipped && j.inProjects(t) && !underRepair[t.ID] && (t.Line == 0 || reaches(t.File, t.Line))
	})
}

// judgeDependants deals with those that fail under a patch. One that fails without the patch too is left alone. One
// that passed only because its locator matched nothing has shown a bug. Any other is broken by an edit, which is
// withdrawn.
func judgeDependants(
	ctx context.Context, j *job, others []runner.Test, patched *runner.Outcome, fixes []*heal.Fix,
) error {
	var red []runner.Test
	for _, t := range others {
		switch result, ran := patched.Results[t.ID]; {
		case result.Passed:
			j.alsoRan = append(j.alsoRan, t)
		case !ran || reason.FromResult(result).Cause == reason.Environment:
			j.notice("%q may use an edited locator, and could not be run.", t.Title)
		default:
			red = append(red, t)
		}
	}
	if len(red) == 0 {
		return nil
	}
	j.Say("Checking why %s failed with the patch", project.Count(len(red), "other test"))
	unpatched, err := j.run(ctx, runner.Run{On: j.Head, Tests: red})
	if err != nil {
		return err
	}
	if red = keep(red, func(t runner.Test) bool { return unpatched.Results[t.ID].Passed }); len(red) == 0 {
		return nil
	}
	reports, _, err := j.runHealing(ctx, red, heal.Mode{})
	if err != nil {
		return err
	}
	for _, t := range red {
		if f := reports[t.ID].Failure; f != nil && f.AbsenceNowFails {
			j.cases = keep(j.cases, func(c *testCase) bool { return c.ID != t.ID })
			j.fail(t, "").decline(f.Within(reason.PassedOnNoMatch))
			continue
		}
		for _, fix := range fixes {
			if t.Line == 0 || fix.Reaches(t.File, t.Line) {
				withdraw(j, fix, reason.New(reason.BreaksOther, t.Title))
			}
		}
	}
	return nil
}
