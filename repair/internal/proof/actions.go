package proof

import (
	"time"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/result"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// prompt is how soon a step has to go through for the action before it to count as the cause. What comes later may
// have come by itself.
const prompt = 500 * time.Millisecond

// action is what the traces show of a changed action, for the checks that need further runs.
type action struct {
	was, now *runner.Step
	// keepsEffects is set if it has lost none, and sameEffects if it also had some.
	keepsEffects, sameEffects bool
	// neededBy is the next step, if that cannot go through on the page before the action.
	neededBy *runner.Step
	// renamed is set if its control has another name. neighbour is then the nearest other one, or nil.
	renamed   bool
	neighbour *match.Element
}

func changedActions(t *traces) (all []action) {
	for i, p := range t.pairs {
		if !p.changed || !p.now.acts() {
			continue
		}
		a := action{was: p.was.Step, now: p.now.Step, keepsEffects: t.compareEffects(i).Result == result.Holds}
		a.sameEffects = a.keepsEffects && t.shared(t.changeAt(i)) != ""
		if next := t.next(i); next >= 0 && a.sameEffects {
			if held, known := t.pairs[next].now.heldAt(p.now); known && !held && t.pairs[next].now.Seen.Waited < prompt {
				a.neededBy = t.pairs[next].now.Step
			}
		}
		dropped := observe.Without(plainWords(p.was.Chain), plainWords(p.now.Chain))
		if a.renamed = p.renamed() || !p.seen() && len(dropped) > 0; a.renamed && len(p.now.hits) > 0 {
			at, _ := p.now.target()
			a.neighbour = neighbour(p.now.screen, at)
		}
		all = append(all, a)
	}
	return all
}

// neighbour returns the nearest control of the same role in the same group, which is safe to try, or nil.
func neighbour(s *page.Screen, control int) (nearest *match.Element) {
	own, group, least := s.Elements[control], control, len(s.Elements)
	for range 2 {
		group = max(s.Nodes[group].Parent, 0)
	}
	for i, e := range s.Elements {
		if distance := max(i-control, control-i); distance < least && i != control && e.Role == own.Role &&
			e.Role != "" && explore.Shown(e) && words(e) != words(own) && s.Within(i, group) &&
			explore.Forbidden(s, i, "") == "" {
			nearest, least = &e, distance
		}
	}
	return nearest
}

func (a action) knockOut() observe.Trial     { return observe.Trial{Step: a.now} }
func (a action) baseKnockOut() observe.Trial { return observe.Trial{Step: a.was, OnBase: true} }
func (a action) swap() observe.Trial         { return observe.Trial{Step: a.now, Neighbour: a.neighbour} }

// trials returns those that bear on the action, given how the others went.
func (a action) trials(tried map[observe.Trial]Tried) (all []observe.Trial) {
	if a.neighbour != nil && (a.now.Action == "click" || a.now.Typed != "") {
		all = append(all, a.swap())
	}
	if a.neededBy == nil {
		all = append(all, a.knockOut())
	}
	if tried[a.knockOut()] == Passed && a.keepsEffects {
		all = append(all, a.baseKnockOut())
	}
	return all
}

func (a action) String() string { return called(a.now) }
