package repair

import (
	"context"

	"github.com/darn-ci/darn/repair/internal/proof"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// A verdict against the app needs a test that passed on the base deployment, and that fails at its own timeouts.

func againstTheApp(c *testCase) bool { return c.outcome.Verdict == Bug || c.outcome.Verdict == Removed }

// confirmBugs reruns the tests that darn gave up on before their own timeout. One that passes then is open again.
func confirmBugs(ctx context.Context, j *job) error {
	due := keep(j.cases, func(c *testCase) bool {
		ranUnchanged := len(j.Reports) == 0 && len(c.Needs) == 0
		return againstTheApp(c) && c.passedOnBase && c.Failure != nil && c.Failure.Step != nil && !c.Failure.Waited &&
			!ranUnchanged
	})
	if len(due) == 0 {
		return nil
	}
	// A test gets to its failure only with the edits before that.
	files, err := j.session.Guarded(due.fixes())
	if err != nil {
		for _, c := range due {
			c.decline(c.outcome.Reason.As(reason.AsOpen))
		}
		return nil
	}
	j.Say("Rerunning %s with the suite's own timeouts", due)
	outcome, err := j.run(ctx, runner.Run{On: j.Head, Tests: due.tests(), Patched: files})
	if err != nil {
		return err
	}
	for _, c := range due {
		if outcome.Results[c.ID].Passed && len(c.Needs) == 0 {
			c.outcome, c.Failure = proof.Outcome{}, nil
		} else if outcome.Results[c.ID].Passed {
			c.decline(reason.New(reason.Hasty, c.outcome.Reason))
		}
	}
	return nil
}

// weighBase takes back the verdicts against the app that no run on the base deployment bears out, and names the tests
// that fail there too.
func weighBase(_ context.Context, j *job) error {
	for _, c := range keep(j.cases, (*testCase).declined) {
		switch why := c.outcome.Reason; {
		case c.baseError != "" && c.outcome.Verdict != Environment:
			c.redecline(reason.New(reason.FailsOnBase, reason.Headline(c.baseError)).
				With("on the new deployment: " + why.String()).With(why.Evidence...))
		case !againstTheApp(c), why.Kind == reason.Deleted, why.Kind == reason.PassedOnNoMatch:
		case !c.passedOnBase:
			c.redecline(why.As(reason.AsUnfounded))
		default:
			c.redecline(why.With("the test passed on the base deployment"))
		}
	}
	return nil
}
