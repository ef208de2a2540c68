package heal

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/live"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// followDrift heals a chain that still resolves, but to another control than it did. Among data it only
// takes note: there a new order may be the bug.
func followDrift(ctx context.Context, s *pausedStep, c locator.Chain, hit int) *Proposal {
	was := s.was(c)
	if len(was) == 0 {
		return firstRenamed(ctx, s, c, hit)
	}
	old, now := s.Old.Elements[was[0]], s.Screen.Elements[hit]
	// A phone's icons may have nothing but their places to be told by.
	nameless := old.Native() && wordsOf(s.Old.Subject(was[0])) == ""
	if s.Old.Describe(was[0]) == s.Screen.Describe(hit) && !nameless && (old.Row == now.Row || !s.Old.InData(was[0])) {
		return nil
	}
	renamed := fellThrough(s.Break, c, was, hit)
	if s.Old.InData(was[0]) && !renamed {
		if s.Step.Kind == runner.Act && old.Row != now.Row && !s.match().Same(old, hit) {
			s.testRun.note(fmt.Sprintf("%s is now in the row %q; it was in %q", c, reason.Clip(now.Row), reason.Clip(old.Row)))
		}
		return nil
	}
	if !s.Old.Fixed(was[0]) && !renamed || s.match().Same(old, hit) {
		return nil
	}
	// Which control it is does not depend on the expected value, unless that is its label.
	ranking := s.match().Find(old,
		match.Options{Blind: s.Step.Wording != "" && !s.Step.ReadsClass(), Allowed: func(i int) bool {
			return !s.Screen.Elements[i].Hidden
		}})
	if len(ranking.Candidates) > 0 {
		top := ranking.Candidates[0].Index
		if s.Screen.Within(hit, nodes(ranking.Candidates[0])...) || s.Screen.Within(top, hit) {
			return nil
		}
	}
	s.testRun.note(fmt.Sprintf("%s hits %s now; it hit %s", c, s.Screen.Describe(hit), s.Old.Describe(was[0])))
	if !ranking.Sure || !s.Screen.Fixed(ranking.Candidates[0].Index) && !renamed {
		return nil
	}
	// The link to change is the first that leaves the control out.
	var scope []runner.Hit
	for i := range c {
		hits := s.hits(ctx, c[:i+1])
		if !s.Screen.Within(ranking.Candidates[0].Index, live.Known(live.Indexes(hits))...) || i == len(c)-1 {
			p, _ := propose(ctx, s, linkQuery{chain: c, at: i, through: len(c) - 1, was: was[:1], scope: live.Indexes(scope)},
				ranking, 0, ByMatch)
			return p
		}
		scope = hits
	}
	return nil
}

// WebDriver takes the first of several matches. If that one is renamed, the locator quietly moves on to the next.

// fellThrough reports whether the chain now hits what was its second match, an unlike control, because the first has a
// new name.
func fellThrough(b *Break, c locator.Chain, was []int, hit int) bool {
	link := c[len(c)-1]
	old := b.Old.Elements[was[0]]
	shape := func(e match.Element) string { return numbers.ReplaceAllString(e.XPath, "") }
	if b.Step.Kind != runner.Act || b.Old.Control(was[0]) < 0 || shape(old) == shape(b.Screen.Elements[hit]) ||
		!slices.ContainsFunc(was[1:], func(i int) bool { return b.match().Same(b.Old.Elements[i], hit) }) {
		return false
	}
	r := b.match().Find(old, match.Options{})
	if !r.Sure {
		return false
	}
	now := b.Screen.Elements[r.Candidates[0].Index]
	return len(link.Unmet(now)) > 0 && now.Label == old.Label &&
		len(observe.Without(strings.Fields(now.Class), strings.Fields(old.Class))) > 0
}

// mayFallThrough reports whether the app's diff renames something in a locator that takes its first match.
func (b *Break) mayFallThrough() bool {
	return b.Step.Kind == runner.Act && !b.Step.Strict &&
		slices.ContainsFunc(b.Step.Chain.Tokens(), func(token string) bool { return len(b.Diff.Renames(token)) > 0 })
}

// firstRenamed is drift with no baseline. An element that the app's diff renames, and that comes before the hit, was
// the first match.
func firstRenamed(ctx context.Context, s *pausedStep, c locator.Chain, hit int) *Proposal {
	last := len(c) - 1
	if _, fixes := s.patched(c); len(fixes) > 0 || !s.mayFallThrough() {
		return nil
	}
	earlier := func(renamed locator.Link) bool {
		hits := live.Indexes(s.hits(ctx, c.Replace(last, locator.Chain{renamed})))
		return len(hits) == 1 && hits[0] >= 0 && hits[0] < hit &&
			s.Screen.Elements[hits[0]].Label != s.Screen.Elements[hit].Label
	}
	for _, token := range c[last:].Tokens() {
		if renames := s.Diff.Renames(token); len(renames) != 1 || !earlier(c[last].Renamed(token, renames[0].New)) {
			continue
		}
		q := linkQuery{chain: c, at: last, through: last, scope: live.Indexes(s.hits(ctx, c[:last]))}
		if p, _ := byDiff(ctx, s, q, match.Ranking{}); p != nil {
			p.fix.onTrial = true
			p.fix.Reason = fmt.Sprintf("the app's change renames what it found first, so that it now finds %s",
				s.Screen.Describe(hit))
			return p
		}
	}
	return nil
}
