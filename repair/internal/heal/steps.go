package heal

import (
	"context"
	"slices"
	"time"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// addedLimit is how long a step that darn has added may wait for its element.
const addedLimit = 4 * time.Second

// when says how a flow bears on its step.
type when int

const (
	before  when = iota // its actions come first
	after               // they follow
	instead             // they take the step's place; with none, the step is dropped
	asText              // the step looks for its value in the element's text
)

// stepChange is the part of a fix that changes a test's steps.
type stepChange struct {
	when    when
	actions []locator.Action
	// anchor is how the stack of a step begins if the flow bears on it. The edit is at its last frame.
	anchor []locator.Site
	// chosen is set if the actions open a dropdown and click this option. Another caller has another.
	chosen string
	// route is how a search came to the target, if one did.
	route *route

	// unblocks is the stack of the step that the flow is for. The fix's trial ends when that passes.
	unblocks []locator.Site
}

func (f *stepChange) bearsOn(step *runner.Step) bool {
	return len(step.Stack) >= len(f.anchor) && slices.Equal(step.Stack[:len(f.anchor)], f.anchor)
}

// Step reports whether the fix adds, drops or replaces a step.
func (f *Fix) Step() bool { return f.stepChange != nil }

// stepChanges returns the fixes that change the steps around this one.
func (s *pausedStep) stepChanges(whens ...when) []*Fix {
	s.fixSet.mu.Lock()
	defer s.fixSet.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.fixSet.fixes), func(f *Fix) bool {
		return f.stepChange == nil || !f.stepChange.bearsOn(s.Step) || !slices.Contains(whens, f.stepChange.when)
	})
}

// fixes returns all that bear on the step.
func (s *pausedStep) fixes() []*Fix {
	_, fixes := s.patched(s.Step.Chain)
	return append(fixes, s.stepChanges(before, after, instead)...)
}

// playSteps carries out the known steps that go before or after this one, as the patched source would.
func playSteps(ctx context.Context, s *pausedStep, w when) {
	for _, fix := range s.stepChanges(w) {
		wasThere := w == before && fix.stepChange.route != nil && s.resolves(ctx, s.chain())
		s.testRun.need(fix)
		worked := s.page.Do(ctx, addedLimit, fix.stepChange.actions...)
		if w == before && len(fix.stepChange.actions) > 0 {
			s.page.Settle(ctx)
		}
		if s.mode.Heal[s.Step.Test] && (!worked || wasThere && !s.resolves(ctx, s.chain())) {
			withdrawMisplaced(s, fix)
		}
	}
}

// replacingActions returns the actions that take the step's place. It reports false if the step stays.
func replacingActions(s *pausedStep) ([]locator.Action, bool) {
	fixes := s.stepChanges(instead)
	if len(fixes) == 0 {
		return nil, false
	}
	f := fixes[0].stepChange
	if s.testRun.need(fixes[0]); f.chosen == "" {
		return f.actions, true
	}
	option := slices.Clone(f.actions[1].Chain)
	for i, l := range option {
		option[i] = l.Renamed(f.chosen, s.Step.Chosen)
	}
	return []locator.Action{{Chain: s.chain(), Method: locator.Click}, {Chain: option, Method: locator.Click}}, true
}

// withdrawMisplaced deals with a flow that does not work at this step. One that has worked elsewhere belongs
// to some callers of a helper only, so it is found again for each of them.
func withdrawMisplaced(s *pausedStep, fix *Fix) {
	f := fix.stepChange
	if !s.fixSet.holds(fix) {
		return // the end of the run withdraws it
	}
	if _, known := s.memory.sharedHelpers.add(f.anchor[0], true); !known && len(f.anchor) == 1 && len(s.Step.Stack) > 1 {
		s.fixSet.remove(fix)
		if f.route != nil {
			s.memory.searches.delete(f.route.search)
		}
		s.testRun.rerun()
	}
}

// route is the way that a search found.
type route struct {
	search string // the key of the search
	from   *page.Screen
	moves  []explore.Move
	target string // as the baseline's screen describes it
	// retraced is set once the way has been taken on the base deployment, and spare if it led to such a control there too.
	retraced, existedBefore bool
}
