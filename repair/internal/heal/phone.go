package heal

import (
	"context"
	"slices"
	"strconv"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/patch"
)

// On a phone one screen takes the place of another, and a list holds only the rows that are in sight.

// asWritten returns a search's actions as a test on a phone has them: Android scrolls to an element, and iOS by
// screenfuls.
func asWritten(ctx context.Context, s *pausedStep, actions []locator.Action, target int) (written []locator.Action) {
	if s.Screen.Platform() == "" {
		return actions
	}
	for _, a := range actions {
		switch screenfuls, _ := strconv.Atoi(a.Value); {
		case a.Method == locator.Hover:
		case a.Method != locator.Wheel, screenfuls <= 0:
			written = append(written, a)
		case s.Screen.Platform() == page.IOS:
			written = append(written, slices.Repeat([]locator.Action{{Method: locator.Wheel, Value: "1"}}, screenfuls)...)
		case target < 0:
			written = append(written, a) // which cannot be written
		default:
			chains := s.hitting(ctx, locator.ScrollingTo(s.Step.Chain[0].Dialect, s.Screen, target), target)
			if len(chains) > 0 {
				a = locator.Action{Chain: chains[0], Method: locator.Reveal}
			}
			written = append(written, a)
		}
	}
	return written
}

// scrollsThere points a locator that scrolls by itself at its element, which a search has found further down under a
// new name.
func scrollsThere(ctx context.Context, s *pausedStep, moves []explore.Move) bool {
	if !s.Step.Chain[len(s.Step.Chain)-1].Scrolls() || len(moves) != 1 || moves[0].Kind != explore.Scrolling {
		return false
	}
	q := s.anywhere()
	q.chain, q.at, q.through = s.Step.Chain, len(s.Step.Chain)-1, len(s.Step.Chain)-1
	r := rank(s.Break, q)
	if !r.Sure {
		return false
	}
	p, _ := propose(ctx, s, q, r, 0, ByMatch)
	if p != nil {
		s.enter(p)
	}
	return p != nil
}

// openInstead enters a fix whose first action closes the menu that the test has just opened. The source does not open
// it at all.
func openInstead(s *pausedStep, fix *Fix) bool {
	last, _ := s.trace().Last()
	own := slices.DeleteFunc(slices.Clone(last.Step.Stack), func(site locator.Site) bool {
		return slices.Contains(s.Step.Stack, site)
	})
	p := s.here(true)
	p.edit = func(site locator.Site) ([]patch.Edit, error) {
		edits, err := s.Code.DropStep(own[len(own)-1])
		if err != nil || len(fix.stepChange.actions) == 1 {
			return edits, err
		}
		added, err := s.Code.AddSteps(site, patch.Before, fix.stepChange.actions[1:])
		return append(edits, added...), err
	}
	return len(own) > 0 && addSteps(s, fix, p)
}
