package probe

import (
	"context"
	"fmt"
	"slices"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// A control that is found in a menu may have been there all along, beside the one that is now gone.
// Only the base deployment can tell, so a way that it offered too is taken there as well.

// Unretraced reports whether the fix leads through a menu, tab or link that the base deployment has too.
func (f *Fix) Unretraced() bool {
	if f.flow == nil || f.flow.route == nil || f.flow.route.retraced || len(f.flow.route.moves) == 0 {
		return false
	}
	first := f.flow.route.moves[0]
	return first.Known && !first.Reused && first.Kind != explore.Scrolling
}

// Spare returns a finding if the fix leads to a control that the base deployment had there too.
func (f *Fix) Spare() *Finding {
	if f.flow == nil || f.flow.route == nil || !f.flow.route.spare {
		return nil
	}
	first := f.flow.route.moves[0]
	place := "behind"
	if first.Kind == explore.Backing {
		place = "outside"
	}
	return &Finding{
		Cause: Gone, Reason: fmt.Sprintf("%s is gone; the one %s %q has not moved there, but was there before too", f.flow.route.target, place, explore.Name(first.Element)),
		Next: "If that is intended, have the test use the other one. Otherwise restore it.",
	}
}

type retracer struct{ *Probe }

// Retracer returns the observer for a run on the base deployment that settles Unretraced and Spare.
func (s *Session) Retracer() runner.Observer { return retracer{s.Probe(Mode{})} }

func (r retracer) Step(ctx context.Context, step *runner.Step, live runner.Live) {
	s := &stop{Probe: r.Probe, trail: r.trails.of(step.Test), watch: newWatch(step, live)}
	for _, fix := range s.flows(before, instead) {
		var open bool
		r.book.with(func() { open = fix.Unretraced() })
		if !open {
			continue
		}
		if found, _ := s.until(ctx, step.Timeout(), func() bool { return s.resolves(ctx, step.Chain) }, func(page.Activity) bool { return false }); !found {
			return
		}
		s.fenced(ctx, func() {
			if spare, ok := s.retrace(ctx, fix.flow.route.moves); ok {
				r.book.with(func() { fix.flow.route.retraced, fix.flow.route.spare = true, spare })
			}
		})
		s.abort(ctx)
		return
	}
}

// retrace reports whether the moves bring up a second control like the step's own.
func (s *stop) retrace(ctx context.Context, moves []explore.Move) (spare, ok bool) {
	h := hands{stop: s}
	root := h.Look(ctx)
	hits, err := s.live.Resolve(ctx, s.step.Chain)
	if root == nil || err != nil || len(known(indexes(hits[0]))) == 0 {
		return false, false
	}
	own := root.Subject(known(indexes(hits[0]))[0])
	end, ok := explore.Follow(ctx, h, root, moves)
	if !ok {
		return false, false
	}
	return slices.ContainsFunc(end.Elements, func(e match.Element) bool {
		alike := e.Role == own.Role && e.ID+e.TestID+e.Name+e.Class == own.ID+own.TestID+own.Name+own.Class
		if name := explore.Name(own); name != "" {
			alike = explore.Name(e) != "" && match.Relabelled(name, explore.Name(e)) == match.Kept && (e.Role != "" || e.Tag == own.Tag)
		}
		// What was in sight before the moves, the step's own element included, is not behind them.
		return alike && explore.Shown(e) && e.Role != "heading" && e.Role != "cell" && !slices.ContainsFunc(root.Elements, func(was match.Element) bool {
			return explore.Shown(was) && was.XPath == e.XPath && was.Label == e.Label && was.Section == e.Section && root.URL == end.URL
		})
	}), true
}
