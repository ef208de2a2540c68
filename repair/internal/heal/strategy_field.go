package heal

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/values"
	"github.com/darn-ci/darn/repair/match"
)

// fillWanted fills in the fields that a form now demands: before the click that it refused, or
// before this step if its button stays disabled.
func fillWanted(ctx context.Context, s *pausedStep, f *Failure) bool {
	submit, fields := wantedFields(ctx, s, f)
	var actions []locator.Action
	var names []string
	var doubt *reason.Reason
	for _, i := range fields {
		action, origin, ok := fieldAction(s, i)
		why, fair := newlyWanted(s, submit, s.Screen.Elements[i])
		if action.Chain = s.locator(ctx, i); !ok || !fair || action.Chain == nil {
			s.testRun.note(fmt.Sprintf("%s is required and empty", s.Screen.Describe(i)))
			return false
		}
		actions, names, doubt = append(actions, action), append(names, s.Screen.Describe(i)+origin), cmp.Or(doubt, why)
	}
	if len(actions) == 0 {
		return false
	}
	told := "the form now requires more, so a step is added that fills in " + strings.Join(names, " and ")
	if !f.disabled {
		addAround(s, submit, before, told, doubt, actions...)
		return false
	}
	fix := s.leading(before, told, actions...)
	fix.Doubt, s.disturbed = doubt, true
	return addSteps(s, fix, s.here(s.particular(s.Step, explore.Name(submit.Element), nil))) &&
		s.page.Do(ctx, addedLimit, actions...)
}

// wantedFields returns the action that a form holds back, and the fields that it asks for.
func wantedFields(ctx context.Context, s *pausedStep, f *Failure) (submit observe.Action, fields []int) {
	if at := s.hit(ctx); f.disabled && at >= 0 {
		return observe.Action{Element: s.Screen.Elements[at], Base: s.Seen}, explore.Wanted(s.Screen, at, nil)
	}
	now := s.trace()
	submit, ok := now.Last()
	if !ok || submit.Screen == nil || submit.Step.Typed != "" {
		return submit, nil
	}
	at := explore.Find(s.Screen, submit.Element)
	if at < 0 || (submit.Step.Action != "press" && submit.Element.Role != "button") {
		return submit, nil
	}
	var said []string
	for _, i := range explore.Gained(submit.Screen, s.Screen) {
		said = append(said, s.Screen.Elements[i].Text)
	}
	return submit, slices.DeleteFunc(explore.Wanted(s.Screen, at, said), func(i int) bool {
		return sameField(submit.Screen.Elements, s.Screen.Elements[i]) < 0
	})
}

// newlyWanted reports whether a test may be made to fill in a field, and why a person must agree to that.
func newlyWanted(s *pausedStep, submit observe.Action, field match.Element) (doubt *reason.Reason, fair bool) {
	if slices.ContainsFunc(s.trace().Actions,
		func(a observe.Action) bool { return sameField([]match.Element{a.Element}, field) == 0 }) {
		return nil, false // the page has lost what the test typed
	}
	if submit.Base == nil {
		return reason.New(reason.FieldUnknown), true
	}
	old, err := submit.Base.Screen()
	if err != nil {
		return nil, false
	}
	if at := sameField(old.Elements, field); at >= 0 {
		// One that used to come filled in, or that the test left empty on purpose, is the test's subject.
		return reason.New(reason.FieldOptional), old.Nodes[at].Empty && !old.Nodes[at].Missing
	}
	return nil, true
}

// sameField returns the shown field among elements that has the given one's name, id or label, or -1.
func sameField(elements []match.Element, field match.Element) int {
	return slices.IndexFunc(elements, func(e match.Element) bool {
		labelled := e.Label != "" && field.Label != "" && match.Relabelled(e.Label, field.Label) == match.Kept
		return !e.Hidden && (slices.Contains([]string{"input", "select", "textarea"}, e.Tag) ||
			e.Native() && e.Role == field.Role) &&
			(labelled || (e.Name != "" && e.Name == field.Name) || (e.ID != "" && e.ID == field.ID) ||
				(e.Label == "" && e.XPath == field.XPath))
	})
}

// data returns the suite's own test data, without secrets.
func (s *Session) data() (data []explore.Datum) {
	for _, d := range s.Code.Data() {
		if !s.Secrets.In(d.Value) {
			data = append(data, explore.Datum{Name: d.Name, Value: d.Value})
		}
	}
	return data
}

// usedFor returns what real runs have for a field of the screen, the best first.
func usedFor(s *pausedStep, field int) []values.Value {
	e := s.Screen.Elements[field]
	if explore.Private(e) {
		return nil
	}
	return slices.DeleteFunc(s.Baseline.Values.For(e), func(v values.Value) bool {
		return e.Tag == "select" && explore.Option(s.Screen, explore.Options(s.Screen, field), v.Text) < 0
	})
}

// fieldAction returns the action that satisfies a field, and says where its value is from.
func fieldAction(s *pausedStep, field int) (action locator.Action, origin string, ok bool) {
	action, from, ok := explore.Filling(s.Screen, field, s.data())
	if from != "" {
		return action, " (with the suite's own " + from + ")", ok
	} else if action.Value == "" {
		return action, "", ok
	}
	found := usedFor(s, field)
	if len(found) == 0 {
		return action, " (with a value that darn chose)", ok
	}
	if action.Value = found[0].Text; found[0].Masked {
		return action, " (with a stand-in for the personal data of a recorded run)", ok
	}
	return action, " (with a value from a recorded run)", ok
}
