package repair

import (
	"context"

	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// confirmFlakes reruns the tests that need no fix. A healing run is more patient than a test, so only a
// clean run shows that one passes unchanged.
func confirmFlakes(ctx context.Context, j *job) error {
	for run := 1; run <= cleanRuns; run++ {
		open := keep(j.cases.open(), func(c *testCase) bool { return len(c.Needs) == 0 })
		if len(open) == 0 {
			break
		}
		j.Say("Rerunning %s unchanged", open)
		outcome, err := j.run(ctx, runner.Run{On: j.Head, Tests: open.tests()})
		if err != nil {
			return err
		}
		for _, c := range open {
			switch rerun := rerunOf(j, c.Test, outcome); {
			case rerun.Passed:
				c.decline(reason.New(reason.Flaky))
				c.outcome.Verdict = Flaky
			case rerun.NotRun != nil:
				c.decline(rerun.NotRun)
			case reason.FromResult(rerun.Result).Cause == reason.Environment:
				c.decline(reason.FromResult(rerun.Result))
			case !observable(c):
				c.decline(reason.New(reason.OtherBrowser, c.Browser))
			case run == cleanRuns:
				c.decline(reason.New(reason.Slow).With(reason.FirstLine(rerun.Error)))
			}
		}
	}
	return nil
}
