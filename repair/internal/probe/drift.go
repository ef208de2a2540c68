package probe

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// drift heals a chain that still resolves, but to another control than it did. Among data it only
// takes note: there a new order may be the bug.
func (s *stop) drift(ctx context.Context, c locator.Chain, hit int) *proposal {
	was := s.was(c)
	if len(was) == 0 {
		return s.firstRenamed(ctx, c, hit)
	}
	old, now := s.old.Elements[was[0]], s.screen.Elements[hit]
	// A phone's icons may have nothing but their places to be told by.
	nameless := old.Native() && wordsOf(s.old.Subject(was[0])) == ""
	if s.old.Describe(was[0]) == s.screen.Describe(hit) && !nameless && (old.Row == now.Row || !s.old.InData(was[0])) {
		return nil
	}
	renamed := s.fellThrough(c, was, hit)
	if s.old.InData(was[0]) && !renamed {
		if s.step.Kind == runner.Act && old.Row != now.Row && !s.match().Same(old, hit) {
			s.trail.note(fmt.Sprintf("%s is now in the row %q; it was in %q", c, clip(now.Row), clip(old.Row)))
		}
		return nil
	}
	if !s.old.Fixed(was[0]) && !renamed || s.match().Same(old, hit) {
		return nil
	}
	// Which control it is does not depend on the expected value, unless that is its label.
	ranking := s.match().Find(old, match.Options{Blind: s.step.Wording != "", Allowed: func(i int) bool { return !s.screen.Elements[i].Hidden }})
	if len(ranking.Candidates) > 0 {
		if top := ranking.Candidates[0].Index; s.screen.Within(hit, nodes(ranking.Candidates[0])...) || s.screen.Within(top, hit) {
			return nil
		}
	}
	s.trail.note(fmt.Sprintf("%s hits %s now; it hit %s", c, s.screen.Describe(hit), s.old.Describe(was[0])))
	if !ranking.Sure || !s.screen.Fixed(ranking.Candidates[0].Index) && !renamed {
		return nil
	}
	// The link to change is the first that leaves the control out.
	var scope []runner.Hit
	for i := range c {
		hits := s.hits(ctx, c[:i+1])
		if !s.screen.Within(ranking.Candidates[0].Index, known(indexes(hits))...) || i == len(c)-1 {
			p, _ := s.propose(ctx, search{chain: c, at: i, through: len(c) - 1, was: was[:1], scope: indexes(scope)}, ranking, 0, ByMatch)
			return p
		}
		scope = hits
	}
	return nil
}

// WebDriver takes the first of several matches. If that one is renamed, the locator quietly moves on to the next.

// fellThrough reports whether the chain now hits what was its second match, an unlike control, because the first has a new name.
func (s *stop) fellThrough(c locator.Chain, was []int, hit int) bool {
	link := c[len(c)-1]
	old := s.old.Elements[was[0]]
	shape := func(e match.Element) string { return numbers.ReplaceAllString(e.XPath, "") }
	if s.step.Kind != runner.Act || s.old.Control(was[0]) < 0 || shape(old) == shape(s.screen.Elements[hit]) ||
		!slices.ContainsFunc(was[1:], func(i int) bool { return s.match().Same(s.old.Elements[i], hit) }) {
		return false
	}
	r := s.match().Find(old, match.Options{})
	if !r.Sure {
		return false
	}
	now := s.screen.Elements[r.Candidates[0].Index]
	return len(link.Unmet(now)) > 0 && now.Label == old.Label && len(without(strings.Fields(now.Class), strings.Fields(old.Class))) > 0
}

// mayFallThrough reports whether the app's diff renames something in a locator that takes its first match.
func (s *stop) mayFallThrough() bool {
	return s.step.Kind == runner.Act && !s.step.Strict && slices.ContainsFunc(s.step.Chain.Tokens(), func(token string) bool { return len(s.Diff.Renames(token)) > 0 })
}

// firstRenamed is drift with no baseline. An element that the app's diff renames, and that comes before the hit, was the first match.
func (s *stop) firstRenamed(ctx context.Context, c locator.Chain, hit int) *proposal {
	last := len(c) - 1
	if _, fixes := s.patched(c); len(fixes) > 0 || !s.mayFallThrough() {
		return nil
	}
	earlier := func(renamed locator.Link) bool {
		hits := indexes(s.hits(ctx, c.Replace(last, locator.Chain{renamed})))
		return len(hits) == 1 && hits[0] >= 0 && hits[0] < hit && s.screen.Elements[hits[0]].Label != s.screen.Elements[hit].Label
	}
	for _, token := range c[last:].Tokens() {
		if renames := s.Diff.Renames(token); len(renames) != 1 || !earlier(c[last].Renamed(token, renames[0].New)) {
			continue
		}
		q := search{chain: c, at: last, through: last, scope: indexes(s.hits(ctx, c[:last]))}
		if p, _ := s.fromDiff(ctx, q, match.Ranking{}); p != nil {
			p.fix.onTrial = true
			p.fix.Reason = fmt.Sprintf("the app's change renames what it found first, so that it now finds %s", s.screen.Describe(hit))
			return p
		}
	}
	return nil
}
