package heal

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// A redesign may leave a control with too little likeness for the matcher. What it does can still show which it is.

// byEffect is sure of a new control that has the old one's keyboard shortcut, or that a search has
// seen to bring up what the old one did.
func byEffect(s *pausedStep, q linkQuery, r match.Ranking) match.Ranking {
	if s.Step.Kind != runner.Act || q.list || q.rivals != nil || q.container() || len(q.was) == 0 {
		return r
	}
	sure := func(at int, why string) match.Ranking {
		c := match.Candidate{Index: at, Why: []string{why}}
		if i := slices.IndexFunc(r.Candidates, func(c match.Candidate) bool { return c.Index == at }); i >= 0 {
			c.Probability = r.Candidates[i].Probability
		}
		return match.Ranking{Sure: true, Reworded: true, Candidates: []match.Candidate{c}}
	}
	if equivalent, ok := s.memory.equivalents.get(observe.Key(s.Step)); ok {
		if at := explore.Find(s.Screen, equivalent); at >= 0 {
			return sure(at, "it brings up what the old one did")
		}
	}
	keys := func(e match.Element) string { return cmp.Or(match.Shortcut(e.Label), match.Shortcut(e.Title)) }
	old := s.Old.Subject(q.was[0])
	same := slices.DeleteFunc(slices.Clone(r.Candidates), func(c match.Candidate) bool {
		return keys(s.Screen.Subject(c.Index)) != keys(old)
	})
	if keys(old) != "" && len(same) == 1 {
		return sure(same[0].Index, "same keyboard shortcut")
	}
	return r
}

// bringsTheSame reports whether most of what the step brought up on the base deployment has come up since root.
func bringsTheSame(b *Break, root *page.Screen) bool {
	if b.Seen.Next == nil {
		return false
	}
	then, err := b.Seen.Next.Screen()
	if err != nil {
		return false
	}
	brought := func(before, after *page.Screen) (names []string) {
		for _, i := range explore.Gained(before, after) {
			if last := i+1 == len(after.Nodes) || after.Nodes[i+1].Parent != i; last && explore.Name(after.Elements[i]) != "" {
				names = append(names, strings.ToLower(explore.Name(after.Elements[i])))
			}
		}
		return slices.Compact(slices.Sorted(slices.Values(names)))
	}
	was := brought(b.Old, then)
	shared := len(was) - len(observe.Without(was, brought(root, b.Screen)))
	return shared >= 3 && 2*shared >= len(was)
}
