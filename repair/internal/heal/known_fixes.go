package heal

import (
	"context"
	"slices"
	"time"

	"github.com/darn-ci/darn/repair/internal/live"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// replayStep carries out the step with the known fixes, and heals nothing.
func replayStep(ctx context.Context, s *pausedStep) {
	fixes := s.fixes()
	var skipped bool
	s.testRun.with(func() { skipped = s.testRun.skipped })
	settled := s.wait.Idle(s.usualWait() + time.Second)
	switch {
	case s.Step.Kind == runner.Act && slices.Contains(fixes, s.mode.Skip[s.Step.Test]):
		s.testRun.with(func() { s.testRun.skipped = true })
		_, _ = s.page.Perform(ctx, runner.Plan{Skip: true, Chain: s.chain()}) // a test that is gone needs no skipping
	case !skipped || s.Step.Kind == runner.Glance:
		if effect := s.perform(ctx, runner.Plan{}, nil); !effect.OK {
			failure := s.failure(effect)
			failure.AbsenceNowFails = s.Step.Kind == runner.Absence && len(fixes) > 0
			s.report(failure)
		}
	// After a knock-out the test should fail, and a page that has settled will bring nothing more.
	case s.Step.Kind == runner.Act:
		var plan runner.Plan
		found, _ := s.wait.Until(ctx, s.Step.Timeout(), func() bool { return s.resolves(ctx, s.chain()) }, settled)
		if !found {
			plan.TimeoutMS = live.BriefMS
		}
		s.perform(ctx, plan, nil)
	default:
		s.wait.Until(ctx, s.Step.Timeout(), func() bool {
			return s.perform(ctx, runner.Plan{TimeoutMS: live.BriefMS}, nil).OK
		}, settled)
	}
}
