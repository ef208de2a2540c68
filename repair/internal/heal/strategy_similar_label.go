package heal

import (
	"context"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/match"
)

// suggestSimilarLabel tries the one new control whose label has all the old one's words, or only words of it.
// That may as well be another feature, so a person has to accept it, and it is dropped unless the test passes.
func suggestSimilarLabel(ctx context.Context, s *pausedStep, f *Failure) bool {
	if f.lost == nil || len(f.lost.q.was) == 0 || (s.Model != nil && s.Model.Down() == nil) {
		return false
	}
	if _, tried := s.memory.tried.get(observe.Key(s.Step)); tried {
		return false
	}
	q, r, screen := f.lost.q, f.lost.ranking, f.lost.screen
	s.show(screen)
	choices := make([]int, 0, 1)
	for i, c := range r.Candidates {
		was, now := s.labels(q, c.Index)
		if screen.Control(c.Index) >= 0 &&
			max(match.Overlap(was.Label, now.Label), match.Overlap(now.Label, was.Label)) == 1 &&
			!explore.Harmful(now.Label, "") && !match.Generic(was.Label) && !match.Generic(now.Label) {
			choices = append(choices, i)
		}
	}
	if len(choices) != 1 {
		return false
	}
	if s.disturbed {
		s.testRun.rerun()
		return false
	}
	s.memory.tried.set(observe.Key(s.Step), true)
	p, _ := propose(ctx, s, q, r, choices[0], ByMatch)
	if p == nil {
		return false
	}
	was, now := s.labels(q, r.Candidates[choices[0]].Index)
	p.fix.Doubt, p.fix.onTrial = reason.New(reason.OtherFeature, reason.Clip(now.Label), reason.Clip(was.Label)), true
	s.enter(p)
	return true
}
