package probe

import (
	"context"
	"slices"
	"time"

	"github.com/darn-ci/darn/repair/internal/runner"
)

// replay carries out the step with the known fixes, and heals nothing.
func (s *stop) replay(ctx context.Context) {
	fixes := s.fixes()
	var skipped bool
	s.trail.with(func() { skipped = s.trail.skipped })
	settled := s.idle(s.usualWait() + time.Second)
	switch {
	case s.step.Kind == runner.Act && slices.Contains(fixes, s.mode.Skip[s.step.Test]):
		s.trail.with(func() { s.trail.skipped = true })
		_, _ = s.live.Perform(ctx, runner.Plan{Skip: true, Chain: s.chain()}) // a test that is gone needs no skipping
	case !skipped || s.step.Kind == runner.Glance:
		if effect := s.perform(ctx, runner.Plan{}, nil); !effect.OK {
			finding := s.failure(effect)
			finding.Uncovered = s.step.Kind == runner.Absence && len(fixes) > 0
			s.report(finding)
		}
	// After a knock-out the test should fail, and a page that has settled will bring nothing more.
	case s.step.Kind == runner.Act:
		var plan runner.Plan
		if found, _ := s.until(ctx, s.step.Timeout(), func() bool { return s.resolves(ctx, s.chain()) }, settled); !found {
			plan.TimeoutMS = briefMS
		}
		s.perform(ctx, plan, nil)
	default:
		s.until(ctx, s.step.Timeout(), func() bool { return s.perform(ctx, runner.Plan{TimeoutMS: briefMS}, nil).OK }, settled)
	}
}
