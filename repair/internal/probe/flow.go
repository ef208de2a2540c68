package probe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// addedLimit is how long a step that darn has added may wait for its element.
const addedLimit = 4 * time.Second

// when says how a flow bears on its step.
type when int

const (
	before  when = iota // its actions come first
	after               // they follow
	instead             // they take the step's place; with none, the step is dropped
	asText              // the step looks for its value in the element's text
)

// flow is the part of a fix that changes a test's steps.
type flow struct {
	when    when
	actions []locator.Action
	// anchor is how the stack of a step begins if the flow bears on it. The edit is at its last frame.
	anchor []locator.Site
	// chosen is set if the actions open a dropdown and click this option. Another caller has another.
	chosen string
	// route is how a search came to the target, if one did.
	route *route

	// unblocks is the stack of the step that the flow is for. The fix's trial ends when that passes.
	unblocks []locator.Site
}

func (f *flow) bearsOn(step *runner.Step) bool {
	return len(step.Stack) >= len(f.anchor) && slices.Equal(step.Stack[:len(f.anchor)], f.anchor)
}

// Step reports whether the fix adds, drops or replaces a step.
func (f *Fix) Step() bool { return f.flow != nil }

// flows returns the fixes that change the steps around this one.
func (s *stop) flows(whens ...when) []*Fix {
	s.book.mu.Lock()
	defer s.book.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.book.fixes), func(f *Fix) bool {
		return f.flow == nil || !f.flow.bearsOn(s.step) || !slices.Contains(whens, f.flow.when)
	})
}

// fixes returns all that bear on the step.
func (s *stop) fixes() []*Fix {
	_, fixes := s.patched(s.step.Chain)
	return append(fixes, s.flows(before, after, instead)...)
}

// play carries out the known steps that go before or after this one, as the patched source would.
func (s *stop) play(ctx context.Context, w when) {
	for _, fix := range s.flows(w) {
		wasThere := w == before && fix.flow.route != nil && s.resolves(ctx, s.chain())
		mark := len(s.trail.past().events)
		s.trail.need(fix)
		worked := s.actAll(ctx, fix.flow.actions)
		if w == before && len(fix.flow.actions) > 0 {
			s.settle(ctx)
			usual := writes(s.baseline.trails.of(s.step.Test).past().events)
			if extra := without(writes(s.trail.past().events[mark:]), usual); len(extra) > 0 && fix.flow.route != nil {
				s.book.doubt(fix, "the added step sends "+strings.Join(extra, ", "))
			}
		}
		if s.mode.Heal[s.step.Test] && (!worked || wasThere && !s.resolves(ctx, s.chain())) {
			s.misplaced(fix)
		}
	}
}

func (s *stop) actAll(ctx context.Context, actions []locator.Action) bool {
	return !slices.ContainsFunc(actions, func(a locator.Action) bool {
		effect, err := s.live.Act(ctx, a, addedLimit)
		return err != nil || !effect.OK
	})
}

// replacement returns the actions that take the step's place. It reports false if the step stays.
func (s *stop) replacement() ([]locator.Action, bool) {
	fixes := s.flows(instead)
	if len(fixes) == 0 {
		return nil, false
	}
	f := fixes[0].flow
	if s.trail.need(fixes[0]); f.chosen == "" {
		return f.actions, true
	}
	option := slices.Clone(f.actions[1].Chain)
	for i, l := range option {
		option[i] = l.Renamed(f.chosen, s.step.Chosen)
	}
	return []locator.Action{{Chain: s.chain(), Method: locator.Click}, {Chain: option, Method: locator.Click}}, true
}

// misplaced deals with a flow that does not work at this step. One that has worked elsewhere belongs
// to some callers of a helper only, so it is found again for each of them.
func (s *stop) misplaced(fix *Fix) {
	f := fix.flow
	if !s.book.holds(fix) {
		return // the end of the run withdraws it
	}
	if _, known := s.shared.LoadOrStore(f.anchor[0], true); !known && len(f.anchor) == 1 && len(s.step.Stack) > 1 {
		s.book.remove(fix)
		if f.route != nil {
			s.hunts.Delete(f.route.hunt)
		}
		s.trail.rerun()
	}
}

// placing says where a flow may be written.
type placing struct {
	stack []locator.Site
	// beside is the stack of the step on the flow's other side. A helper that holds both cannot be left.
	beside []locator.Site
	// particular is set if the flow suits only this call of a helper.
	particular bool
	// edit writes the flow at a site. If nil, its actions are added there.
	edit func(locator.Site) ([]patch.Edit, error)
}

// place writes a flow in the helper that makes the step, or at the helper's call if other callers have no need of it.
func (s *stop) place(f *flow, p placing) (form, error) {
	if p.edit == nil {
		p.edit = func(site locator.Site) ([]patch.Edit, error) {
			return s.Project.AddSteps(site, map[when]patch.Place{before: patch.Before, after: patch.After}[f.when], f.actions)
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
	if _, shared := s.shared.Load(p.stack[0]); shared || p.particular {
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
		if definition, err := s.Project.Define(l); err == nil {
			params = append(params, definition.Params...)
		}
	}
	return slices.DeleteFunc(params, func(p string) bool { return p == "" })
}

// addFlow writes and enters a fix that changes steps, and reports whether it did. The same change is tried once only.
func (s *stop) addFlow(fix *Fix, p placing) bool {
	f := fix.flow
	written, err := s.place(f, p)
	if err != nil {
		s.trail.note(fmt.Sprintf("%s, but darn cannot make the edit: %v", fix.Reason, err))
		return false
	}
	s.adding.Lock()
	defer s.adding.Unlock()
	earlier, _ := s.book.first(func(other *Fix, _ form) bool {
		return other.flow != nil && other.flow.when == f.when && slices.Equal(other.flow.anchor, f.anchor)
	})
	if earlier != nil && strings.Contains(earlier.After(), written.after) {
		// Either another test was quicker, or this one has just had those steps to no avail.
		fresh := !slices.Contains(s.trail.past().needs, earlier)
		s.trail.need(earlier)
		return fresh
	}
	if _, tried := s.attempts.LoadOrStore(fmt.Sprint(f.anchor, f.when, written.after), true); tried {
		return false
	}
	if earlier != nil {
		f.actions = slices.Concat(earlier.flow.actions, f.actions)
		if written, err = s.place(f, p); err != nil || f.when == instead {
			return false
		}
		fix.Reason, fix.Doubt, f.route = earlier.Reason+"; "+fix.Reason, cmp.Or(earlier.Doubt, fix.Doubt), cmp.Or(earlier.flow.route, f.route)
		s.book.remove(earlier)
	}
	fix.Site, fix.forms, fix.onTrial = f.anchor[len(f.anchor)-1], []form{written}, true
	fix.Before = cmp.Or(fix.Before, map[when]string{before: "added before", after: "added after"}[f.when])
	s.enter(&proposal{fix: fix})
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

// route is the way that a search found.
type route struct {
	hunt   string
	from   *page.Screen
	moves  []explore.Move
	target string // as the baseline's screen describes it
	// retraced is set once the way has been taken on the base deployment, and spare if it led to such a control there too.
	retraced, spare bool
}
