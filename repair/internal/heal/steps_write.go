package heal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// placement says where a flow may be written.
type placement struct {
	stack []locator.Site
	// beside is the stack of the step on the flow's other side. A helper that holds both cannot be left.
	beside []locator.Site
	// particular is set if the flow suits only this call of a helper.
	particular bool
	// edit writes the flow at a site. If nil, its actions are added there.
	edit func(locator.Site) ([]patch.Edit, error)
}

// placeSteps writes a flow in the helper that makes the step, or at the helper's call if other callers have no need of
// it.
func placeSteps(s *pausedStep, f *stepChange, p placement) (form, error) {
	if p.edit == nil {
		p.edit = func(site locator.Site) ([]patch.Edit, error) {
			return s.Code.AddSteps(site, map[when]patch.Place{before: patch.Before, after: patch.After}[f.when], f.actions)
		}
	}
	var forms []form
	var depths []int
	obstacle := error(nil)
	for depth, site := range p.stack {
		if depth > 0 && slices.Contains(p.beside, site) {
			break
		}
		edits, err := p.edit(site)
		written := form{edits: edits, after: describeActions(f.actions)}
		if err == nil {
			written, err = s.admit(written)
		}
		if obstacle = cmp.Or(obstacle, err); err == nil {
			forms, depths = append(forms, written), append(depths, depth)
		}
	}
	if len(forms) == 0 {
		return form{}, cmp.Or(obstacle, errNoLocator)
	}
	best := max(slices.IndexFunc(forms, func(f form) bool { return !s.usedByPassing(f) }), 0)
	if _, shared := s.memory.sharedHelpers.get(p.stack[0]); shared || p.particular {
		best = len(forms) - 1
	}
	f.anchor = p.stack[:depths[best]+1]
	return forms[best], nil
}

// usedByPassing reports whether a form may reach a test that passes as it is.
func (s *Session) usedByPassing(f form) bool {
	for id, t := range s.Tests {
		if s.Passing[id] && t.Line > 0 && f.revised.Reaches(t.File, t.Line) {
			return true
		}
	}
	return false
}

// particular reports whether a step's helper serves other controls too, or the actions name its row.
func (s *Session) particular(step *runner.Step, label string, actions []locator.Action) bool {
	return slices.ContainsFunc(s.params(step), func(param string) bool {
		return strings.Contains(strings.ToLower(label+describeActions(actions)), strings.ToLower(param))
	})
}

// params returns the values in a step's locator that differ from one call of its helper to the next.
func (s *Session) params(step *runner.Step) (params []string) {
	for _, l := range step.Chain {
		if definition, err := s.Code.Define(l); err == nil {
			params = append(params, definition.Params...)
		}
	}
	return slices.DeleteFunc(params, func(p string) bool { return p == "" })
}

// addSteps writes and enters a fix that changes steps, and reports whether it did. The same change is tried once only.
func addSteps(s *pausedStep, fix *Fix, p placement) bool {
	f := fix.stepChange
	written, err := placeSteps(s, f, p)
	if err != nil {
		s.testRun.note(fmt.Sprintf("%s, but darn cannot make the edit: %v", fix.Reason, err))
		return false
	}
	s.adding.Lock()
	defer s.adding.Unlock()
	earlier, _ := s.fixSet.first(func(other *Fix, _ form) bool {
		return other.stepChange != nil && other.stepChange.when == f.when && slices.Equal(other.stepChange.anchor, f.anchor)
	})
	if earlier != nil && strings.Contains(earlier.After(), written.after) {
		// Either another test was quicker, or this one has just had those steps to no avail.
		fresh := !slices.Contains(s.testRun.needed(), earlier)
		s.testRun.need(earlier)
		return fresh
	}
	if _, tried := s.memory.tried.add(fmt.Sprint(f.anchor, f.when, written.after), true); tried {
		return false
	}
	if earlier != nil {
		f.actions = slices.Concat(earlier.stepChange.actions, f.actions)
		if written, err = placeSteps(s, f, p); err != nil || f.when == instead {
			return false
		}
		fix.Reason, fix.Doubt, f.route = earlier.Reason+"; "+fix.Reason, cmp.Or(earlier.Doubt, fix.Doubt),
			cmp.Or(earlier.stepChange.route, f.route)
		s.fixSet.remove(earlier)
	}
	fix.Site, fix.forms, fix.onTrial = f.anchor[len(f.anchor)-1], []form{written}, true
	fix.Before = cmp.Or(fix.Before, map[when]string{before: "added before", after: "added after"}[f.when])
	s.enter(&Proposal{fix: fix})
	return true
}

func describeActions(actions []locator.Action) string {
	if len(actions) == 0 {
		return "dropped"
	}
	calls := make([]string, len(actions))
	for i, a := range actions {
		calls[i] = a.String()
	}
	return strings.Join(calls, ", ")
}

// addAround enters steps that go before or after an earlier action, to get the test past this step.
func addAround(
	s *pausedStep, act observe.Action, w when, why string, doubt *reason.Reason, actions ...locator.Action,
) bool {
	fix := &Fix{
		Reason: why, By: BySearch, Doubt: doubt,
		stepChange: &stepChange{when: w, actions: actions},
	}
	p := placement{
		stack: act.Step.Stack, beside: act.Previous, particular: s.particular(act.Step, explore.Name(act.Element), actions),
	}
	if !s.reviewing {
		fix.stepChange.unblocks = s.Step.Stack
	}
	if w == after {
		p.beside = fix.stepChange.unblocks
	}
	if len(p.stack) == 0 || !addSteps(s, fix, p) {
		return false
	}
	// The action's effects are compared, and its knock-out is tried, only in a run that has the fix from the start.
	s.testRun.rerun()
	return true
}

// leading returns a fix with actions that bear on this step.
func (s *pausedStep) leading(w when, why string, actions ...locator.Action) *Fix {
	fix := &Fix{Reason: why, By: BySearch, stepChange: &stepChange{when: w, actions: actions, unblocks: s.Step.Stack}}
	if w != before {
		fix.Before = s.call()
	}
	return fix
}

// here is the placement of a flow at this step.
func (s *pausedStep) here(particular bool) placement {
	return placement{stack: s.Step.Stack, beside: s.trace().Previous, particular: particular}
}
