package probe

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// loss is a link for which the screen has no sure counterpart.
type loss struct {
	q       search
	ranking match.Ranking
	screen  *page.Screen
}

// detour looks for a change of steps that gets the test past a finding, the cheapest first. It
// reports whether the step is worth another attempt. A change that lies behind the test asks for a rerun.
func (s *stop) detour(ctx context.Context, f *Finding) (retry bool) {
	if f.Cause == Environment || s.screen == nil || s.trail.rerunning() && s.disturbed && !s.resumed {
		return false
	}
	s.resumed = false
	var ways []func(context.Context, *Finding) bool
	if s.mayChangeSteps() {
		for _, fix := range s.flows(before) {
			if fix.flow.route != nil && f.lost != nil {
				s.misplaced(fix)
				return false
			}
		}
		ways = append(ways, s.comeBack, s.clearWay, s.acceptDialog, s.fillWanted, s.dropNeedless, s.seek, s.suggestNamesake, s.dropUnknown)
	}
	for _, way := range append(ways, s.consult) {
		reruns := s.trail.reruns()
		if way(ctx, f) {
			s.resume()
			return true
		}
		if s.trail.reruns() > reruns {
			break
		}
	}
	return false
}

// mayChangeSteps reports whether the step has to succeed, on a page that shows no fault of its own.
func (s *stop) mayChangeSteps() bool {
	_, severe := s.trouble(s.step.Test, s.trail.past())
	return !severe && s.step.Kind != runner.Glance && len(s.step.Stack) > 0 && !s.Project.Optional(s.step.Stack)
}

// resume gives the step its whole time again.
func (s *stop) resume() {
	s.started, s.lingered, s.failed, s.resumed = time.Now(), false, false, true
}

// review looks for what a test's last action has run into, where the test then fails on something other than a locator.
func (s *stop) review(ctx context.Context) {
	if at, _ := s.reviews.Load(s.step.Test); s.step.Kind != runner.Act || at != len(s.trail.past().actions) {
		return
	}
	s.reviewing = true
	if s.settle(ctx); s.look(ctx) == nil && s.mayChangeSteps() {
		f := new(Finding)
		_ = s.confirm(ctx) || s.acceptDialog(ctx, f) || s.fillWanted(ctx, f)
	}
}

var pointerActions = []string{"click", "dblclick", "tap", "hover", "check", "uncheck", "setChecked"}

// obstacle returns a finding if the step's element is there, and stays covered, out of reach or disabled.
func (s *stop) obstacle(ctx context.Context) *Finding {
	var effect runner.Effect
	free := func() bool {
		effect = s.trial(ctx)
		return effect.OK
	}
	if s.step.Kind != runner.Act || free() {
		return nil
	}
	if freed, _ := s.until(ctx, longestWait, free, s.idle(time.Second)); freed || s.look(ctx) != nil {
		return nil
	}
	f := s.failure(effect)
	f.covered = effect.Obstacle != page.Disabled
	f.disabled = !f.covered
	for _, layer := range s.strangers(ctx) {
		if text := s.screen.Elements[layer].Text; f.covered && explore.Troubled(s.screen, layer) {
			return s.broken("an error covers it: %q", clip(text))
		}
	}
	if f.covered {
		f.Reason = s.where() + " is there, but covered or out of reach"
	}
	return f
}

// trial fails only if a pointer evidently cannot act on the step's element.
func (s *stop) trial(ctx context.Context) runner.Effect {
	hits := s.hits(ctx, s.step.Chain)
	if !slices.Contains(pointerActions, s.step.Action) || len(hits) != 1 || hits[0].Clear {
		return runner.Effect{OK: true}
	}
	effect, err := s.live.Perform(ctx, runner.Plan{Chain: s.chain(), Trial: true, TimeoutMS: 700})
	effect.OK = err != nil || effect.OK || !slices.Contains([]page.Obstacle{page.Covered, page.OutOfView, page.Disabled}, effect.Obstacle)
	return effect
}

// hit returns the one element of the last look that the step's locator finds, or -1.
func (s *stop) hit(ctx context.Context) int {
	if hits := s.hits(ctx, s.step.Chain); len(hits) > 0 && s.screen != nil && (len(hits) == 1 || !s.step.Strict) {
		return hits[0].Index
	}
	return -1
}

// tried notes for a person that a change of steps did not help. It stays on record for the test's later runs.
func (s *Session) tried(test string, fix *Fix) {
	earlier, _ := s.inVain.LoadOrStore(test, []string(nil))
	s.inVain.Store(test, append(earlier.([]string), fmt.Sprintf("tried in vain: %s: %s", fix.Before, fix.After())))
}
