package probe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// A redesign may leave a control with too little likeness for the matcher. What it does can still show which it is.

// byDeed is sure of a new control that has the old one's keyboard shortcut, or that a search has
// seen to bring up what the old one did.
func (s *stop) byDeed(q search, r match.Ranking) match.Ranking {
	if s.step.Kind != runner.Act || q.list || q.rivals != nil || q.container() || len(q.was) == 0 {
		return r
	}
	sure := func(at int, why string) match.Ranking {
		c := match.Candidate{Index: at, Why: []string{why}}
		if i := slices.IndexFunc(r.Candidates, func(c match.Candidate) bool { return c.Index == at }); i >= 0 {
			c.Probability = r.Candidates[i].Probability
		}
		return match.Ranking{Sure: true, Reworded: true, Candidates: []match.Candidate{c}}
	}
	if deputy, ok := s.deputies.Load(key(s.step)); ok {
		if at := explore.Find(s.screen, deputy.(match.Element)); at >= 0 {
			return sure(at, "it brings up what the old one did")
		}
	}
	keys := func(e match.Element) string { return cmp.Or(match.Shortcut(e.Label), match.Shortcut(e.Title)) }
	old := s.old.Subject(q.was[0])
	same := slices.DeleteFunc(slices.Clone(r.Candidates), func(c match.Candidate) bool { return keys(s.screen.Subject(c.Index)) != keys(old) })
	if keys(old) != "" && len(same) == 1 {
		return sure(same[0].Index, "same keyboard shortcut")
	}
	return r
}

// bringsTheSame reports whether most of what the step brought up on the base deployment has come up since root.
func (s *stop) bringsTheSame(root *page.Screen) bool {
	if s.seen.next == nil {
		return false
	}
	then, err := s.seen.next.unpack()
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
	was := brought(s.old, then)
	again := len(was) - len(without(was, brought(root, s.screen)))
	return again >= 3 && 2*again >= len(was)
}

// suggestNamesake tries the one new control whose label has all the old one's words, or only words of it.
// That may as well be another feature, so a person has to accept it, and it is dropped unless the test passes.
func (s *stop) suggestNamesake(ctx context.Context, f *Finding) bool {
	if f.lost == nil || len(f.lost.q.was) == 0 || (s.Model != nil && s.Model.Down() == nil) {
		return false
	}
	if _, tried := s.attempts.Load(key(s.step)); tried {
		return false
	}
	q, r, screen := f.lost.q, f.lost.ranking, f.lost.screen
	s.screen, s.matcher = screen, nil
	choices := make([]int, 0, 1)
	for i, c := range r.Candidates {
		was, now := s.labels(q, c.Index)
		if screen.Control(c.Index) >= 0 && max(match.Overlap(was.Label, now.Label), match.Overlap(now.Label, was.Label)) == 1 &&
			!explore.Harmful(now.Label, "") && !match.Generic(was.Label) && !match.Generic(now.Label) {
			choices = append(choices, i)
		}
	}
	if len(choices) != 1 {
		return false
	}
	if s.disturbed {
		s.trail.rerun()
		return false
	}
	s.attempts.Store(key(s.step), true)
	p, _ := s.propose(ctx, q, r, choices[0], ByMatch)
	if p == nil {
		return false
	}
	was, now := s.labels(q, r.Candidates[choices[0]].Index)
	p.fix.Doubt, p.fix.onTrial = fmt.Sprintf("%q may be another feature than %q", clip(now.Label), clip(was.Label)), true
	s.enter(p)
	return true
}
