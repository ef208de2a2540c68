package heal

import (
	"context"
	"slices"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/live"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// A control that is found in a menu may have been there all along, beside the one that is now gone.
// Only the base deployment can tell, so a way that it offered too is taken there as well.

// Unretraced reports whether the fix leads through a menu, tab or link that the base deployment has too.
func (f *Fix) Unretraced() bool {
	if f.stepChange == nil || f.stepChange.route == nil || f.stepChange.route.retraced ||
		len(f.stepChange.route.moves) == 0 {
		return false
	}
	first := f.stepChange.route.moves[0]
	return first.Known && !first.Reused && first.Kind != explore.Scrolling
}

// ExistedBefore returns a reason to decline if the fix leads to a control that the base deployment had there too.
func (f *Fix) ExistedBefore() *reason.Reason {
	if f.stepChange == nil || f.stepChange.route == nil || !f.stepChange.route.existedBefore {
		return nil
	}
	first := f.stepChange.route.moves[0]
	place := "behind"
	if first.Kind == explore.Backing {
		place = "outside"
	}
	return reason.New(reason.NotMoved, f.stepChange.route.target, place, explore.Name(first.Element))
}

type retracer struct{ observer }

// Retracer returns the observer for a run on the base deployment that settles Unretraced and ExistedBefore.
func (s *Session) Retracer() runner.Observer { return retracer{observer{s.Run(Mode{})}} }

func (r retracer) Step(ctx context.Context, step *runner.Step, paused runner.Live) {
	s := r.pause(step, paused)
	s.Seen = nil // this is the base deployment
	for _, fix := range s.stepChanges(before, instead) {
		var open bool
		r.fixSet.with(func() { open = fix.Unretraced() })
		if !open {
			continue
		}
		found, _ := s.wait.Until(ctx, step.Timeout(), func() bool { return s.resolves(ctx, step.Chain) }, live.Forever)
		if !found {
			return
		}
		s.fenced(ctx, func() {
			if existedBefore, ok := retraceMoves(ctx, s, fix.stepChange.route.moves); ok {
				r.fixSet.with(func() { fix.stepChange.route.retraced, fix.stepChange.route.existedBefore = true, existedBefore })
			}
		})
		s.page.Abort(ctx)
		return
	}
}

// retraceMoves reports whether the moves bring up a second control like the step's own.
func retraceMoves(ctx context.Context, s *pausedStep, moves []explore.Move) (existedBefore, ok bool) {
	h := searchedPage{pausedStep: s}
	root := h.Look(ctx)
	hits, err := s.page.Resolve(ctx, s.Step.Chain)
	if root == nil || err != nil || len(live.Known(live.Indexes(hits[0]))) == 0 {
		return false, false
	}
	own := root.Subject(live.Known(live.Indexes(hits[0]))[0])
	end, ok := explore.Follow(ctx, h, root, moves)
	if !ok {
		return false, false
	}
	return slices.ContainsFunc(end.Elements, func(e match.Element) bool {
		alike := e.Role == own.Role && e.ID+e.TestID+e.Name+e.Class == own.ID+own.TestID+own.Name+own.Class
		if name := explore.Name(own); name != "" {
			alike = explore.Name(e) != "" && match.Relabelled(name, explore.Name(e)) == match.Kept &&
				(e.Role != "" || e.Tag == own.Tag)
		}
		// What was in sight before the moves, the step's own element included, is not behind them.
		return alike && explore.Shown(e) && e.Role != "heading" && e.Role != "cell" &&
			!slices.ContainsFunc(root.Elements, func(was match.Element) bool {
				return explore.Shown(was) && was.XPath == e.XPath && was.Label == e.Label && was.Section == e.Section &&
					root.URL == end.URL
			})
	}), true
}
