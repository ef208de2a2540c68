package probe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/match"
)

// fillWanted fills in the fields that a form now demands: before the click that it refused, or
// before this step if its button stays disabled.
func (s *stop) fillWanted(ctx context.Context, f *Finding) bool {
	submit, fields := s.wanted(ctx, f)
	var actions []locator.Action
	var names []string
	var doubt string
	for _, i := range fields {
		action, origin, ok := s.filling(i)
		why, fair := s.newlyWanted(submit, s.screen.Elements[i])
		if action.Chain = (hands{stop: s}).Locate(ctx, i); !ok || !fair || action.Chain == nil {
			s.trail.note(fmt.Sprintf("%s is required and empty", s.screen.Describe(i)))
			return false
		}
		actions, names, doubt = append(actions, action), append(names, s.screen.Describe(i)+origin), cmp.Or(doubt, why)
	}
	if len(actions) == 0 {
		return false
	}
	reason := "the form now requires more, so a step is added that fills in " + strings.Join(names, " and ")
	if !f.disabled {
		s.addAround(submit, before, reason, doubt, actions...)
		return false
	}
	fix := s.leading(before, reason, actions...)
	fix.Doubt, s.disturbed = doubt, true
	return s.addFlow(fix, s.here(s.particular(s.step, explore.Name(submit.element), nil))) && s.actAll(ctx, actions)
}

// wanted returns the action that a form holds back, and the fields that it asks for.
func (s *stop) wanted(ctx context.Context, f *Finding) (submit action, fields []int) {
	if at := s.hit(ctx); f.disabled && at >= 0 {
		return action{element: s.screen.Elements[at], seen: s.seen}, explore.Wanted(s.screen, at, nil)
	}
	now := s.trail.past()
	submit, ok := now.last()
	if !ok || submit.screen == nil || submit.step.Typed != "" {
		return submit, nil
	}
	at := explore.Find(s.screen, submit.element)
	if at < 0 || (submit.step.Action != "press" && submit.element.Role != "button") {
		return submit, nil
	}
	var said []string
	for _, i := range explore.Gained(submit.screen, s.screen) {
		said = append(said, s.screen.Elements[i].Text)
	}
	return submit, slices.DeleteFunc(explore.Wanted(s.screen, at, said), func(i int) bool { return sameField(submit.screen.Elements, s.screen.Elements[i]) < 0 })
}

// newlyWanted reports whether a test may be made to fill in a field, and why a person must agree to that.
func (s *stop) newlyWanted(submit action, field match.Element) (doubt string, fair bool) {
	if slices.ContainsFunc(s.trail.past().actions, func(a action) bool { return sameField([]match.Element{a.element}, field) == 0 }) {
		return "", false // the page has lost what the test typed
	}
	if submit.seen == nil {
		return "there is no baseline to show that the field is new", true
	}
	old, err := submit.seen.unpack()
	if err != nil {
		return "", false
	}
	if at := sameField(old.Elements, field); at >= 0 {
		// One that used to come filled in, or that the test left empty on purpose, is the test's subject.
		return "the field was there before, and could be left empty", old.Nodes[at].Empty && !old.Nodes[at].Missing
	}
	return "", true
}

// sameField returns the shown field among elements that has the given one's name, id or label, or -1.
func sameField(elements []match.Element, field match.Element) int {
	return slices.IndexFunc(elements, func(e match.Element) bool {
		labelled := e.Label != "" && field.Label != "" && match.Relabelled(e.Label, field.Label) == match.Kept
		return !e.Hidden && (slices.Contains([]string{"input", "select", "textarea"}, e.Tag) || e.Native() && e.Role == field.Role) &&
			(labelled || (e.Name != "" && e.Name == field.Name) || (e.ID != "" && e.ID == field.ID) || (e.Label == "" && e.XPath == field.XPath))
	})
}

// data returns the suite's own test data, without secrets.
func (s *Session) data() (data []explore.Datum) {
	for _, d := range s.Project.Data() {
		if !s.Secrets.In(d.Value) {
			data = append(data, explore.Datum{Name: d.Name, Value: d.Value})
		}
	}
	return data
}
