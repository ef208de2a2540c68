package heal

import (
	"context"
	"slices"

	"github.com/darn-ci/darn/repair/match"
)

// byUnchanged follows the one candidate that differs from the old element in nothing but its classes and ids. A name
// that is unlike the old one, as a hashed one is, keeps the matcher from being sure of it.
func byUnchanged(ctx context.Context, s *pausedStep, q linkQuery, r match.Ranking) (*Proposal, *Failure) {
	if len(q.was) == 0 || q.rivals != nil || q.list {
		return nil, nil
	}
	old := s.Old.Elements[q.was[0]]
	var unchanged []match.Candidate
	for _, c := range r.Candidates {
		for _, i := range nodes(c) {
			e := s.Screen.Elements[i]
			same := e.Role == old.Role && e.Label == old.Label && e.Text == old.Text && e.Row == old.Row &&
				e.NeighborText == old.NeighborText && e.Section == old.Section
			sameBox := e.X == old.X && e.Y == old.Y && e.Width == old.Width && e.Height == old.Height
			if same && (e.Tag == old.Tag && wordsOf(e) != "" && !r.Objection || sameBox) {
				c.Index, c.Why = i, []string{"same content and surroundings"}
				unchanged = append(unchanged, c)
			}
		}
	}
	// A wrapper has the content of what it holds.
	if own := slices.DeleteFunc(slices.Clone(unchanged), func(c match.Candidate) bool {
		return s.Screen.Elements[c.Index].Tag != old.Tag
	}); len(own) > 0 {
		unchanged = own
	}
	if len(unchanged) != 1 {
		return nil, nil
	}
	p, _ := propose(ctx, s, q, match.Ranking{Candidates: unchanged}, 0, ByMatch)
	return p, nil
}
