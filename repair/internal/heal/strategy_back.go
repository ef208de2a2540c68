package heal

import (
	"context"
	"fmt"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/locator"
)

// goBack returns to the screen that an added step has led the test away from, if the step's element is there.
func goBack(ctx context.Context, s *pausedStep, f *Failure) bool {
	needs := s.testRun.needed()
	at := -1
	for i, fix := range needs {
		if fix.stepChange != nil && fix.stepChange.route != nil && len(fix.stepChange.route.moves) > 0 &&
			!fix.stepChange.bearsOn(s.Step) {
			at = i
		}
	}
	if at < 0 || f.lost == nil || s.Screen.Platform() == "" || s.disturbed ||
		s.Seen != nil && len(s.was(s.Step.Chain)) == 0 {
		return false
	}
	away, root := needs[at].stepChange.route, s.Screen
	if _, tried := s.memory.tried.add(fmt.Sprint("back ", s.Step.Stack), true); tried {
		return false
	}
	target := -1
	arrived := func(ctx context.Context, _ []explore.Move) bool {
		target = arrivedAt(ctx, s, root)
		return target >= 0
	}
	var actions []locator.Action
	s.fenced(ctx, func() { actions = explore.Return(ctx, searchedPage{s, arrived}, root, away.from, away.moves) })
	if target < 0 {
		if s.disturbed {
			s.testRun.rerun()
		}
		return false
	}
	fix := s.leading(before, fmt.Sprintf("the way to %s leaves the screen that has %s, so a step is added that returns",
		away.target, s.describeTarget(target)), actions...)
	return addSteps(s, fix, placement{stack: s.Step.Stack, beside: s.trace().Previous, particular: true})
}
