package heal

import (
	"cmp"
	"context"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// tryLeader tries a candidate that the matcher is not sure of, but that has no rival, once no other place has the
// element. The test has to pass with it, and the proof tells whether it is the same.
func tryLeader(ctx context.Context, s *pausedStep, f *Failure) bool {
	if f.lost == nil || len(f.lost.q.was) == 0 || f.lost.q.rivals != nil {
		return false
	}
	s.show(f.lost.screen)
	q, r := f.lost.q, f.lost.ranking
	choice := leader(s.Break, q, r.Candidates)
	return choice >= 0 && tryCandidate(ctx, s, f, choice, func(fix *Fix) {
		// What the locator itself asks of an element does not depend on the expected value.
		own := (locator.Chain{q.link()}).Demands()
		switch {
		case choice > 0 || !leads(r.Candidates):
			fix.Doubt = cmp.Or(fix.Doubt, reason.New(reason.OnlyLikely, "it has little but its text in common with the old one"))
		case r.Objection && (len(own.Names) == 0 || len(q.link().Unmet(s.Screen.Elements[r.Candidates[0].Index])) > 0):
			fix.Doubt = cmp.Or(fix.Doubt, reason.New(reason.OnlyLikely, r.Doubt))
		}
	})
}

// leader returns the rank of the candidate to try, or -1. For an element that is only read, it is the one alone that
// shows what the old one did. For a field, it is one of the same kind that leads. A button with other words may do
// something else, whatever its likeness.
func leader(b *Break, q linkQuery, all []match.Candidate) int {
	old := b.Old.Elements[q.was[0]]
	if b.Step.Kind == runner.Act && q.at == len(q.chain)-1 {
		if !leads(all) || b.Step.Typed == "" && b.Step.Chosen == "" {
			return -1
		}
		if now := b.Screen.Elements[all[0].Index]; old.Tag != now.Tag || old.Role != now.Role || old.Text != now.Text {
			return -1
		}
		return 0
	}
	found := -1
	for i, c := range all {
		switch now := b.Screen.Elements[c.Index]; {
		case old.Text == "" || old.Text != now.Text || old.Row != now.Row:
		case found < 0:
			found = i
		case !b.Screen.Within(c.Index, all[found].Index) && !b.Screen.Within(all[found].Index, c.Index):
			return -1
		}
	}
	return found
}

// leads reports whether the first candidate has a fair chance, and five times that of the next.
func leads(all []match.Candidate) bool {
	return len(all) > 0 && all[0].Probability >= 0.25 && (len(all) == 1 || all[0].Probability >= 5*all[1].Probability)
}
