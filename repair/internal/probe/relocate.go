package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

var errNoLocator = errors.New("no locator that is fit for a test singles it out")

// relocate finds what a broken link should hit, by the cheapest step that is sure.
func (s *stop) relocate(ctx context.Context, q search) (*proposal, *Finding) {
	if finding := s.environment(); finding != nil {
		return nil, finding
	}
	if finding := s.surplus(q); finding != nil {
		return nil, finding
	}
	if s.seen != nil && len(s.was(s.step.Chain)) > 0 && len(q.was) == 0 {
		return nil, s.decline(ctx, q, match.Ranking{None: 1})
	}
	if q.link().Positional() && (len(q.was) == 0 || !s.old.Fixed(q.was[0])) {
		return nil, s.tooFew(q)
	}
	ranking := s.rank(q)
	if !ranking.Sure {
		ranking = s.rewordedSentence(q, ranking)
	}
	if !ranking.Sure {
		ranking = s.unwrapped(ctx, q, ranking)
	}
	if ranking.Sure && s.leadsThere(ctx, q, ranking.Candidates[0].Index) {
		ranking.Sure, ranking.Doubt = false, "it looks like a way to other controls"
	}
	if !ranking.Sure {
		ranking = s.byDeed(q, ranking)
	}
	if ranking.Sure {
		p, finding := s.propose(ctx, q, ranking, 0, ByMatch)
		if p != nil || q.at == len(q.chain)-1 {
			return p, finding
		}
		if p, _ = s.fromInside(ctx, q); p != nil {
			return p, nil
		}
		return nil, finding
	}
	if p, finding := s.fromInside(ctx, q); p != nil || finding != nil {
		return p, finding
	}
	if p, finding := s.fromDiff(ctx, q, ranking); p != nil || finding != nil {
		return p, finding
	}
	return nil, s.decline(ctx, q, ranking)
}

// fromInside heals a container by way of the step's own element, where that is easier to recognise.
func (s *stop) fromInside(ctx context.Context, q search) (*proposal, *Finding) {
	last := len(q.chain) - 1
	inner := q
	inner.through, inner.was, inner.list, inner.visible = last, s.was(q.chain), false, s.step.Visible
	if q.through == last || len(inner.was) != 1 || q.link().Selects() {
		return nil, nil
	}
	container := s.old.Closest(inner.was[0], func(i int) bool { return slices.Contains(q.was, i) })
	if container < 0 || (s.old.InData(container) && slices.ContainsFunc(q.chain[q.at:], locator.Link.Positional)) {
		return nil, nil
	}
	probe := inner
	probe.chain = slices.Clone(q.chain)
	probe.chain[q.at].Method = "locator" // the element is no frame, whatever holds it
	ranking := s.rank(probe)
	if !ranking.Sure {
		return nil, nil
	}
	return s.propose(ctx, inner, ranking, 0, ByMatch)
}

// fromDiff follows a rename in the app's diff, where the matcher is not sure but does not object.
func (s *stop) fromDiff(ctx context.Context, q search, r match.Ranking) (*proposal, *Finding) {
	for _, token := range (locator.Chain{q.link()}).Tokens() {
		for _, rename := range s.Diff.Renames(token) {
			renamed := q.link().Renamed(token, rename.New)
			hits := indexes(s.hits(ctx, q.chain[:q.through+1].Replace(q.at, locator.Chain{renamed})))
			given := []locator.Chain{{renamed}}
			if len(hits) > 1 && !q.list && !slices.Contains(hits, -1) {
				// Others have the new name too, but the changed line may also hold the control's own label.
				given, hits = nil, slices.DeleteFunc(hits, func(i int) bool {
					label := s.screen.Elements[i].Label
					return label == "" || !strings.Contains(rename.At.Text, ">"+label+"<") && !strings.Contains(rename.At.Text, `"`+label+`"`)
				})
			}
			if len(hits) == 0 || slices.Contains(hits, -1) || (len(hits) > 1 && !q.list) {
				continue
			}
			pick := match.Candidate{Index: hits[0], Group: hits}
			if len(r.Candidates) > 0 && slices.Contains(nodes(r.Candidates[0]), hits[0]) {
				pick.Probability = r.Candidates[0].Probability
			} else if len(q.was) > 0 {
				continue
			}
			p, finding := s.propose(ctx, q, match.Ranking{Candidates: []match.Candidate{pick}}, 0, ByDiff, given...)
			if p != nil && r.Objection && len(q.was) > 0 && s.step.Kind != runner.Act && len(q.chain[q.at:q.at+1].Words()) == 0 {
				p.fix.Doubt = "the app's diff renames it, but " + r.Doubt
			}
			return p, finding
		}
	}
	return nil, nil
}

// propose writes a fix that points a link at one of a ranking's candidates. Replacements that the
// caller has in mind go before darn's own.
func (s *stop) propose(ctx context.Context, q search, r match.Ranking, choice int, by Basis, given ...locator.Chain) (*proposal, *Finding) {
	l, pick := q.link(), r.Candidates[choice]
	replaced, controlDoubt := s.otherControl(q, pick.Index)
	changed, stateDoubt := s.otherState(q, pick.Index)
	if finding := cmp.Or(replaced, s.meansOtherwise(q, pick.Index), changed); finding != nil {
		return nil, finding
	}
	if fix, _ := s.book.touching(l); fix != nil {
		return nil, s.unwritable(q, pick, fmt.Errorf("its definition at %s also serves other elements, and no one locator is right for all", fix.Site))
	}
	definition, err := s.Project.Define(l)
	if err != nil {
		return nil, s.unwritable(q, pick, err)
	}
	goal := s.goal(q, pick)
	goal.Params = definition.Params
	rounds := locator.Propose(l, goal)
	rounds[0] = append(given, rounds[0]...)
	err = errNoLocator
	for _, round := range rounds {
		right, resolveErr := s.check(ctx, q, round, s.standIns(q, pick))
		if resolveErr != nil {
			return nil, unreadable(resolveErr)
		}
		forms, writeErr := s.write(l, s.narrowEnough(q, pick.Index, right))
		if len(forms) > 0 && forms[0].wording {
			if finding := s.notWording(ctx, pick.Index, q.chain[q.at : q.at+1].Words()[0].Plain(), forms[0].links.Words()); finding != nil {
				return nil, finding
			}
		}
		if len(forms) > 0 {
			was, now := s.labels(q, pick.Index)
			fix := &Fix{
				Site: definition.Site, Before: l.String(), By: by, Doubt: cmp.Or(controlDoubt, stateDoubt), forms: forms,
				narrows: q.rivals != nil, relabelled: match.Relabelled(was.Label, now.Label) >= match.Unrelated,
			}
			return &proposal{s.explain(q, r, choice, fix), l}, nil
		}
		if writeErr != nil {
			err = writeErr
		}
	}
	return nil, s.unwritable(q, pick, err)
}

// goal says what the link itself should hit. That is a container if the pick is further down the chain.
func (s *stop) goal(q search, pick match.Candidate) locator.Goal {
	l := q.link()
	g := locator.Goal{Screen: s.screen, Elements: s.standIns(q, pick), Scope: q.scope, List: q.list || l.Option("hasText").Kind != "" || l.Option("has").Kind != ""}
	g.Rivals = slices.DeleteFunc(slices.Clone(q.rivals), func(i int) bool { return slices.Contains(g.Elements, i) })
	if l.Positional() || !q.container() {
		return g
	}
	around := slices.Collect(s.screen.Lineage(s.screen.Nodes[pick.Index].Parent))
	around = slices.DeleteFunc(around, func(i int) bool {
		return (l.Method == "frameLocator") != s.screen.IsFrame(i) || s.screen.Elements[i].Tag == "html" || s.screen.Elements[i].Tag == "body"
	})
	var likely []int
	if was := s.was(q.chain[:q.at+1]); len(was) > 0 && len(q.was) > 0 {
		if old := s.old.Closest(q.was[0], func(i int) bool { return slices.Contains(was, i) }); old >= 0 {
			for _, c := range s.match().Find(s.old.Elements[old], match.Options{Allowed: func(i int) bool { return slices.Contains(around, i) }}).Candidates {
				likely = append(likely, c.Index)
			}
		}
	}
	if len(likely) == 0 {
		likely = around
	}
	if len(likely) > 0 {
		g.Elements, g.Rivals = likely, nil
		g.List = g.List || q.chain[q.at+1].Selects()
	}
	return g
}

// check returns the replacements that make the chain hit just the given elements on the live page.
func (s *stop) check(ctx context.Context, q search, replacements []locator.Chain, elements []int) (right []locator.Chain, err error) {
	worded := len(q.chain[q.at:q.at+1].Words()) > 0
	var chains []locator.Chain
	replacements = slices.DeleteFunc(replacements, func(c locator.Chain) bool {
		// Without its words, a link that a position follows would count among other elements than it did.
		return s.Secrets.Added(q.link().String(), c.String()) ||
			(worded && len(c.Words()) == 0 && q.at+1 < len(q.chain) && q.chain[q.at+1].Positional() && q.list)
	})
	for _, links := range replacements {
		chain, _ := s.patched(q.chain[:q.through+1].Replace(q.at, links))
		chains = append(chains, chain)
	}
	all, err := s.live.Resolve(ctx, chains...)
	for i, hits := range all {
		if s.reaches(q, indexes(hits), elements) && (!q.visible || hits[0].Visible) {
			right = append(right, replacements[i])
		}
	}
	return right, err
}

// explain fills in why the fix is made.
func (s *stop) explain(q search, r match.Ranking, choice int, fix *Fix) *Fix {
	pick := r.Candidates[choice]
	fix.Confidence = pick.Probability
	if len(r.Candidates) > 1 {
		other := r.Candidates[0]
		if choice == 0 {
			other = r.Candidates[1]
		}
		fix.RunnerUp = s.weigh(other)
	}
	now := s.screen.Describe(pick.Index)
	switch was := s.describeOld(q); {
	case q.rivals != nil:
		fix.Reason = fmt.Sprintf("%d elements match now, and the test means %s", len(q.rivals), now)
	case q.list:
		fix.Reason = fmt.Sprintf("%s and its like are still there, but the locator no longer finds them", now)
	case q.container():
		fix.Reason = fmt.Sprintf("%s is still there, but what surrounds it has changed", now)
	case q.link().Positional(), q.link().Counts() && was == now:
		fix.Reason = fmt.Sprintf("%s has moved to another position", now)
	case len(q.was) == 0:
		fix.Reason = fmt.Sprintf("it matches nothing now, and its words point to %s", now)
	case was == now:
		fix.Reason = fmt.Sprintf("%s is still there, but the locator no longer finds it", now)
	default:
		fix.Reason = fmt.Sprintf("%s is now %s", was, now)
	}
	if len(pick.Why) > 0 {
		fix.Reason += " (" + strings.Join(pick.Why[:min(len(pick.Why), 3)], ", ") + ")"
	}
	before, after := locator.Chain{q.link()}.Tokens(), fix.forms[0].links.Tokens()
	gone := slices.DeleteFunc(slices.Clone(before), func(t string) bool { return slices.Contains(after, t) })
	if len(gone) == 0 {
		gone = before
	}
	if line, ok := s.Diff.Cite(gone, after); ok {
		fix.Cause = &line
	}
	if len(q.was) == 0 && q.rivals == nil && s.step.Kind == runner.Act && !q.link().Names(s.screen.Elements[pick.Index]) {
		fix.Tentative = "there is no baseline to show that it is the same element"
	}
	if r.Reworded {
		fix.Tentative = "it has another label"
	}
	return fix
}

func (s *stop) describeOld(q search) string {
	if len(q.was) == 0 {
		return q.link().String()
	}
	return s.old.Describe(q.was[0])
}

func (s *stop) weigh(c match.Candidate) string {
	return fmt.Sprintf("%s (%.0f%%)", s.screen.Describe(c.Index), 100*c.Probability)
}
