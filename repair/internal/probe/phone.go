package probe

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/patch"
)

// On a phone one screen takes the place of another, and a list holds only the rows that are in sight.

// asWritten returns a search's actions as a test on a phone has them: Android scrolls to an element, and iOS by screenfuls.
func (s *stop) asWritten(ctx context.Context, actions []locator.Action, target int) (written []locator.Action) {
	if s.screen.Platform() == "" {
		return actions
	}
	for _, a := range actions {
		switch screenfuls, _ := strconv.Atoi(a.Value); {
		case a.Method == locator.Hover:
		case a.Method != locator.Wheel, screenfuls <= 0:
			written = append(written, a)
		case s.screen.Platform() == page.IOS:
			written = append(written, slices.Repeat([]locator.Action{{Method: locator.Wheel, Value: "1"}}, screenfuls)...)
		case target < 0:
			written = append(written, a) // which cannot be written
		default:
			if chains := s.hitting(ctx, locator.ScrollingTo(s.step.Chain[0].Dialect, s.screen, target), target); len(chains) > 0 {
				a = locator.Action{Chain: chains[0], Method: locator.Reveal}
			}
			written = append(written, a)
		}
	}
	return written
}

// scrollsThere points a locator that scrolls by itself at its element, which a search has found further down under a new name.
func (s *stop) scrollsThere(ctx context.Context, moves []explore.Move) bool {
	if !s.step.Chain[len(s.step.Chain)-1].Scrolls() || len(moves) != 1 || moves[0].Kind != explore.Scrolling {
		return false
	}
	q := s.anywhere()
	q.chain, q.at, q.through = s.step.Chain, len(s.step.Chain)-1, len(s.step.Chain)-1
	r := s.rank(q)
	if !r.Sure {
		return false
	}
	p, _ := s.propose(ctx, q, r, 0, ByMatch)
	if p != nil {
		s.enter(p)
	}
	return p != nil
}

// openInstead enters a fix whose first action closes the menu that the test has just opened. The source does not open it at all.
func (s *stop) openInstead(fix *Fix) bool {
	last, _ := s.trail.past().last()
	own := slices.DeleteFunc(slices.Clone(last.step.Stack), func(site locator.Site) bool { return slices.Contains(s.step.Stack, site) })
	p := s.here(true)
	p.edit = func(site locator.Site) ([]patch.Edit, error) {
		edits, err := s.Project.DropStep(own[len(own)-1])
		if err != nil || len(fix.flow.actions) == 1 {
			return edits, err
		}
		added, err := s.Project.AddSteps(site, patch.Before, fix.flow.actions[1:])
		return append(edits, added...), err
	}
	return len(own) > 0 && s.addFlow(fix, p)
}

// comeBack returns to the screen that an added step has led the test away from, if the step's element is there.
func (s *stop) comeBack(ctx context.Context, f *Finding) bool {
	needs := s.trail.past().needs
	at := -1
	for i, fix := range needs {
		if fix.flow != nil && fix.flow.route != nil && len(fix.flow.route.moves) > 0 && !fix.flow.bearsOn(s.step) {
			at = i
		}
	}
	if at < 0 || f.lost == nil || s.screen.Platform() == "" || s.disturbed || s.seen != nil && len(s.was(s.step.Chain)) == 0 {
		return false
	}
	away, root := needs[at].flow.route, s.screen
	if _, tried := s.attempts.LoadOrStore(fmt.Sprint("back ", s.step.Stack), true); tried {
		return false
	}
	target := -1
	arrived := func(ctx context.Context, _ []explore.Move) bool {
		target = s.arrival(ctx, root)
		return target >= 0
	}
	var actions []locator.Action
	s.fenced(ctx, func() { actions = explore.Return(ctx, hands{s, arrived}, root, away.from, away.moves) })
	if target < 0 {
		if s.disturbed {
			s.trail.rerun()
		}
		return false
	}
	fix := s.leading(before, fmt.Sprintf("the way to %s leaves the screen that has %s, so a step is added that returns", away.target, s.describeTarget(target)), actions...)
	return s.addFlow(fix, placing{stack: s.step.Stack, beside: s.trail.past().previous, particular: true})
}
