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

// search is the hunt for what one link of a chain should hit.
type search struct {
	chain locator.Chain
	at    int
	// through is the link whose hits decide whether a replacement is right: at, or a later one.
	through int
	was     []int // what that hit on the base deployment
	scope   []int // what the links before at hit now
	rivals  []int // what it hits now, if that is too much
	among   []int // if set, all that it may hit
	list    bool
	visible bool
}

func (q search) link() locator.Link { return q.chain[q.at] }

// container reports whether the link hits something around the element that is searched for.
func (q search) container() bool {
	return slices.ContainsFunc(q.chain[q.at+1:q.through+1], func(l locator.Link) bool { return !l.Selects() })
}

// examine goes through a chain on the last screen, and returns a fix for its first broken link, or
// why there is none. Both are nil if the chain is sound. own is unset for an operand of the step's chain.
func (s *stop) examine(ctx context.Context, c locator.Chain, own bool) (*proposal, *Finding) {
	var scope, hits []runner.Hit
	var crowded *search
	for i, l := range c {
		scope = hits
		q := s.newSearch(c, i, own, scope)
		if fix, forms := s.book.touching(l); fix != nil {
			if finding := s.reconcile(ctx, q, fix, forms); finding != nil {
				return nil, finding
			}
		}
		hits = s.hits(ctx, c[:i+1])
		if s.excused(ctx, q, hits) {
			continue
		}
		for _, operand := range c.Operands(i) {
			if _, fixes := s.patched(operand); len(fixes) > 0 || (len(hits) == 0 && (s.seen == nil || len(s.was(operand)) > 0)) {
				if p, finding := s.examine(ctx, operand, false); p != nil || (finding != nil && len(hits) == 0) {
					return p, finding
				}
			}
		}
		if len(hits) == 0 {
			return s.relocate(ctx, q)
		}
		if !l.Selects() && (crowded == nil || len(scope) <= 1 || len(s.was(c[:i])) != 1) {
			crowded = &q
		}
	}
	if !own || crowded == nil {
		return nil, nil
	}
	q := *crowded
	q.through, q.was, q.list, q.visible = len(c)-1, s.was(c), false, s.step.Visible
	q.was = q.was[:min(len(q.was), 1)]
	switch {
	case s.step.Strict && len(hits) > 1:
		q.rivals = known(indexes(hits))
		return s.relocate(ctx, q)
	case !s.usable(hits):
		return s.relocate(ctx, q)
	case !s.step.List && hits[0].Index >= 0 && (s.step.Kind == runner.Act || s.failed):
		return s.drift(ctx, c, hits[0].Index), nil
	}
	return nil, nil
}

// excused reports whether a link may hit nothing because it is one side of an or.
func (s *stop) excused(ctx context.Context, q search, hits []runner.Hit) bool {
	next := slices.IndexFunc(q.chain[q.at+1:], func(l locator.Link) bool { return l.Method == "or" })
	if len(hits) > 0 || next < 0 {
		return false
	}
	return (s.seen != nil && len(q.was) == 0) || len(s.hits(ctx, q.chain[:q.at+next+2])) > 0
}

func (s *stop) newSearch(c locator.Chain, i int, own bool, scope []runner.Hit) search {
	q := search{chain: c, at: i, through: i, was: s.was(c[:i+1]), scope: indexes(scope)}
	last := i == len(c)-1
	switch {
	case last && own && !s.step.List:
		q.was, q.visible = q.was[:min(len(q.was), 1)], s.step.Visible
	case last, len(q.was) > 1:
		q.list = true
	case c[i+1].Selects():
		// One row today may be several tomorrow, and the next link chooses among them.
		q.list = len(c[i:i+1].Words()) == 0 && (len(q.was) == 0 || s.old.InData(q.was[0]))
	}
	return q
}

// nodes returns the elements that a candidate stands for.
func nodes(c match.Candidate) []int {
	others := slices.DeleteFunc(slices.Clone(c.Group), func(i int) bool { return i == c.Index })
	return append([]int{c.Index}, others...)
}

// standIns returns the nodes of a candidate that would serve the step as well as its first. A box around
// a control shows the same text, but it is neither clicked nor disabled as the control is.
func (s *stop) standIns(q search, c match.Candidate) []int {
	all := nodes(c)
	switch action := s.step.Action; {
	case q.list || q.through < len(q.chain)-1:
		return all
	case s.step.Kind == runner.Act:
		return slices.DeleteFunc(all, func(i int) bool { return !s.screen.Within(i, c.Index) && s.screen.Control(c.Index) >= 0 })
	case strings.Contains(strings.ToLower(action), "text"), strings.HasPrefix(action, "waitFor"), action == "to.be.visible":
		return all
	}
	return all[:1]
}

// reaches reports whether hits are just the given elements: all of a list, or one node of a control.
func (s *stop) reaches(q search, hits, elements []int) bool {
	if q.list {
		return sameSet(hits, elements)
	}
	if len(hits) != 1 || hits[0] < 0 {
		return false
	}
	return slices.Contains(elements, hits[0]) ||
		(s.step.Kind == runner.Act && s.step.Typed == "" && q.through == len(q.chain)-1 && s.screen.Control(hits[0]) == elements[0])
}

// reconcile checks a known fix at another use, and keeps only the forms that are right here too.
func (s *stop) reconcile(ctx context.Context, q search, fix *Fix, forms []form) *Finding {
	before, _ := s.patched(q.chain[:q.at])
	chains := []locator.Chain{slices.Concat(before, q.chain[q.at:q.at+1])}
	for _, f := range forms {
		links, _ := s.patched(withoutStacks(f.preview(q.link())))
		chains = append(chains, slices.Concat(before, links))
	}
	all, err := s.live.Resolve(ctx, chains...)
	if err != nil {
		return unreadable(err)
	}
	var ranking match.Ranking
	if len(q.was) > 0 {
		ranking = s.rank(q)
	}
	var right, silent []form
	var goal []int
	for i, f := range forms {
		hits := indexes(all[i+1])
		if len(hits) == 0 {
			silent = append(silent, f)
		} else if goal == nil && s.plausible(q, fix, hits, ranking) {
			goal = hits
		}
		if goal != nil && slices.Equal(hits, goal) {
			right = append(right, f)
		}
	}
	switch {
	case len(right) > 0 && s.book.keep(fix, right):
		if !slices.Equal(indexes(all[0]), goal) {
			s.trail.need(fix)
		}
		return nil
	case len(silent) == len(forms):
		return nil // relocate says why
	case len(silent) == 0 || !s.book.keep(fix, silent):
		s.book.doubt(fix, fmt.Sprintf("in %q it hits another element than before", s.Tests[s.step.Test].Title))
	}
	return s.decline(ctx, q, ranking)
}

// withoutStacks keeps a form's links from being taken for uses of their own fix.
func withoutStacks(c locator.Chain) locator.Chain {
	c = slices.Clone(c)
	for i := range c {
		c[i].Stack = nil
	}
	return c
}

// plausible reports whether a fix that was sure elsewhere may be trusted with these hits.
func (s *stop) plausible(q search, fix *Fix, hits []int, r match.Ranking) bool {
	single := q.at == len(q.chain)-1 && !q.list && s.step.Strict
	switch {
	case single && len(hits) > 1:
		return false
	case len(q.was) == 0, slices.Contains(hits, -1), fix.flow != nil:
		return true
	case !q.list && s.match().Same(s.old.Elements[q.was[0]], hits[0]):
		return true
	case r.Sure && fix.By != ByModel:
		top := nodes(r.Candidates[0])
		return s.reaches(q, hits, top) || (q.list && slices.Contains(hits, top[0]))
	}
	return q.list || slices.ContainsFunc(r.Candidates, func(c match.Candidate) bool { return s.reaches(q, hits[:1], nodes(c)) })
}
