package probe

import (
	"slices"

	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// rank returns the counterparts of what a link used to hit.
func (s *stop) rank(q search) match.Ranking {
	scope, rivals, among := setOf(known(q.scope)), setOf(q.rivals), setOf(q.among)
	inScope := func(i int) bool { return scope[i] }
	blind := s.step.Kind != runner.Act
	shown := q.visible || (len(q.was) > 0 && !s.old.Elements[q.was[0]].Hidden)
	options := match.Options{Blind: blind, Allowed: func(i int) bool {
		switch {
		case q.rivals != nil:
			return rivals[i]
		case q.among != nil && !among[i]:
			return false
		case shown && s.screen.Elements[i].Hidden, (q.link().Method == "frameLocator") && !s.screen.IsFrame(i):
			return false
		}
		return q.at == 0 || s.screen.Closest(i, inScope) >= 0 && (q.link().Selects() || !scope[i])
	}}
	if len(q.was) == 0 {
		return s.infer(q, options)
	}
	var targets []match.Element
	for _, i := range q.was {
		targets = append(targets, s.old.Elements[i])
	}
	find := func() match.Ranking {
		if q.list {
			return s.match().FindAll(targets, options)
		}
		return s.match().Find(targets[0], options)
	}
	ranking := find()
	if !ranking.Sure && !q.list {
		ranking = s.rankWithin(q, options, ranking)
	}
	if blind && !ranking.Sure && !s.expectsText() {
		// The words that the test looks for are then part of what the element is.
		options.Blind = false
		if sighted := find(); sighted.Sure {
			return sighted
		}
	}
	return ranking
}

// expectsText reports whether the step compares what its element holds with a value.
func (s *stop) expectsText() bool {
	return len(s.step.Expected) > 0 || len(s.step.Chain.Words()) == 0 || s.step.Kind == runner.Glance ||
		slices.Contains([]string{"textContent", "innerText", "innerHTML", "inputValue", "evaluate"}, s.step.Action)
}

// rankWithin asks again about only the container that the test looks in, where a name that the page
// repeats may be unique. It can confirm the whole page's first candidate, but not choose another.
func (s *stop) rankWithin(q search, options match.Options, whole match.Ranking) match.Ranking {
	was, now := s.was(q.chain[:q.at]), known(q.scope)
	if len(was) != 1 || len(now) != 1 || len(whole.Candidates) == 0 || q.link().Selects() {
		return whole
	}
	old, _ := subtree(s.old, was[0])
	current, places := subtree(s.screen, now[0])
	allowed := options.Allowed
	options.Allowed = func(i int) bool { return allowed(places[i]) }
	local := match.New(old, current).Find(s.old.Elements[q.was[0]], options)
	if !local.Sure || !slices.Contains(nodes(whole.Candidates[0]), places[local.Candidates[0].Index]) {
		return whole
	}
	for i, c := range local.Candidates {
		local.Candidates[i].Index = places[c.Index]
		for n, member := range c.Group {
			c.Group[n] = places[member]
		}
	}
	return local
}

// subtree returns a container and all that is in it, and the place of each on the screen.
func subtree(s *page.Screen, container int) (elements []match.Element, places []int) {
	for i, e := range s.Elements {
		if s.Within(i, container) {
			elements, places = append(elements, e), append(places, i)
		}
	}
	return elements, places
}
