package heal

import (
	"context"
	"slices"

	"github.com/darn-ci/darn/repair/internal/live"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// byContainer heals an earlier link that still hits something, but no longer the container in which the test looks. An
// element that has left its container is another matter: the counterpart of that container is then still hit.
func byContainer(ctx context.Context, s *pausedStep, q linkQuery, _ match.Ranking) (*Proposal, *Failure) {
	if len(q.was) == 0 || q.rivals != nil || q.link().Selects() {
		return nil, nil
	}
	for at := q.at - 1; at >= 0; at-- {
		var scope []runner.Hit
		if at > 0 {
			scope = s.hits(ctx, q.chain[:at])
		}
		outer := s.newQuery(q.chain, at, false, scope)
		was := s.Old.Closest(q.was[0], func(i int) bool { return slices.Contains(outer.was, i) })
		if was < 0 || s.Old.InData(was) || outer.link().Selects() {
			return nil, nil
		}
		container := s.match().Find(s.Old.Elements[was], match.Options{})
		inner := s.match().Find(s.Old.Elements[q.was[0]], match.Options{})
		if len(container.Candidates) == 0 || len(inner.Candidates) == 0 {
			return nil, nil
		}
		now, hits := nodes(container.Candidates[0]), live.Indexes(s.hits(ctx, q.chain[:at+1]))
		if s.Screen.Within(inner.Candidates[0].Index, now...) && !s.Screen.Within(now[0], live.Known(hits)...) {
			p, _ := byContent(ctx, s, outer, match.Ranking{})
			return p, nil
		}
	}
	return nil, nil
}

// otherHolder heals a link that picks its element by what that has inside, where the content is as it was and the
// element around it is of another kind. The content stays in the locator, so it cannot make up for content that is
// gone.
func otherHolder(ctx context.Context, s *pausedStep, q linkQuery) *Proposal {
	content := q.link().Option("has")
	if len(q.was) != 1 || q.list || content.Kind != locator.Nested || q.link().Selects() {
		return nil
	}
	hits := live.Known(live.Indexes(s.hits(ctx, slices.Concat(q.chain[:q.at], content.Chain))))
	if len(hits) != 1 {
		return nil
	}
	r := s.match().Find(s.Old.Elements[q.was[0]], match.Options{Allowed: func(i int) bool {
		return i != hits[0] && s.Screen.Within(hits[0], i)
	}})
	if len(r.Candidates) == 0 {
		return nil
	}
	p, _ := propose(ctx, s, q, r, 0, ByMatch)
	return p
}
