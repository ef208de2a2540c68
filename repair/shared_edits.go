package repair

import (
	"context"
	"slices"

	"github.com/darn-ci/darn/repair/internal/consult"
	"github.com/darn-ci/darn/repair/internal/heal"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/proof"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// withholdShared keeps a test from turning green by the edits of others, where its own proof does not allow that. Of
// the edits that it needs, the one that serves the fewest tests is held against those.
func withholdShared(ctx context.Context, j *job, accepted proof.Accept, kind *reason.Kind) error {
	for {
		written := keep(j.cases.open(), func(c *testCase) bool {
			return proof.Judge(c.evidence, accepted).Verdict == Repaired
		})
		others := observe.Without(j.cases, written)
		green, needs, err := turnsGreen(ctx, j, others, written.fixes())
		if green == nil {
			return err
		}
		users := func(fix *heal.Fix) cases {
			return keep(written, func(c *testCase) bool { return slices.Contains(c.Needs, fix) })
		}
		fix := slices.MinFunc(needs, func(a, b *heal.Fix) int { return len(users(a)) - len(users(b)) })
		for _, c := range users(fix) {
			c.object(reason.New(kind, fix.Site, green.Title))
		}
	}
}

// turnsGreen returns one of some tests that passes with some fixes, and those of them that it may need. A healing run
// has shown which those are. Where a model has written the patch, only a run can tell.
func turnsGreen(ctx context.Context, j *job, cs cases, fixes []*heal.Fix) (*testCase, []*heal.Fix, error) {
	for _, c := range cs {
		if c.Failure == nil && len(c.Needs) > 0 && len(union(fixes, c.Needs)) == len(fixes) {
			return c, c.Needs, nil
		}
	}
	reaching := func(c *testCase) []*heal.Fix { return consult.Reaching(fixes, c.Test, j.session.Tests) }
	unknown := keep(cs, func(c *testCase) bool {
		_, listed := j.session.Tests[c.ID]
		written := slices.ContainsFunc(reaching(c), (*heal.Fix).Written)
		return listed && c.outcome.Verdict != Flaky && (written || c.rewritten && len(reaching(c)) > 0)
	})
	if len(unknown) == 0 {
		return nil, nil, nil
	}
	files, err := j.session.Guarded(fixes)
	if err != nil {
		return nil, nil, nil // the proof withdraws what the guard refuses
	}
	j.Say("Checking that the model's edits for other tests leave %s red", unknown)
	outcome, err := j.run(ctx, runner.Run{On: j.Head, Tests: unknown.tests(), Patched: files})
	if err != nil {
		return nil, nil, err
	}
	for _, c := range unknown {
		if outcome.Results[c.ID].Passed {
			return c, reaching(c), nil
		}
	}
	return nil, nil, nil
}
