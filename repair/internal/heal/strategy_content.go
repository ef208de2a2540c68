package heal

import (
	"context"
	"slices"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/match"
)

// byContent heals a container by way of the step's own element, where that is easier to recognise.
func byContent(ctx context.Context, s *pausedStep, q linkQuery, _ match.Ranking) (*Proposal, *Failure) {
	last := len(q.chain) - 1
	inner := q
	inner.through, inner.was, inner.list, inner.visible = last, s.was(q.chain), false, s.Step.Visible
	if q.through == last || len(inner.was) != 1 || q.link().Selects() {
		return nil, nil
	}
	container := s.Old.Closest(inner.was[0], func(i int) bool { return slices.Contains(q.was, i) })
	if container < 0 || (s.Old.InData(container) && slices.ContainsFunc(q.chain[q.at:], locator.Link.Positional)) {
		return nil, nil
	}
	plain := inner
	plain.chain = slices.Clone(q.chain)
	plain.chain[q.at].Method = "locator" // the element is no frame, whatever holds it
	ranking := rank(s.Break, plain)
	if !ranking.Sure {
		return nil, nil
	}
	return propose(ctx, s, inner, ranking, 0, ByMatch)
}
