package heal

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/live"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// chooseByClicks has the test choose by clicks, where its select has become a widget of the app's own.
// It returns nil if the step can go ahead.
func chooseByClicks(ctx context.Context, s *pausedStep) *Failure {
	at := s.hit(ctx)
	if s.Step.Chosen == "" || at < 0 || len(s.stepChanges(instead)) > 0 ||
		slices.Contains([]string{"select", "label"}, s.Screen.Elements[at].Tag) {
		return nil
	}
	closed, widget, label := s.Screen, s.Screen.Describe(at), s.oldLabel(s.Step.Chosen)
	h := searchedPage{pausedStep: s}
	open := locator.Action{Chain: s.chain(), Method: locator.Click}
	if !h.Act(ctx, open) || h.Look(ctx) == nil {
		return fail(reason.WidgetShut, widget)
	}
	options := explore.Gained(closed, s.Screen)
	option := max(explore.Option(s.Screen, options, s.Step.Chosen), explore.Option(s.Screen, options, label))
	switch {
	case len(options) == 0:
		return fail(reason.WidgetDead, widget)
	case option < 0 && s.Seen == nil:
		return fail(reason.WidgetLacks, widget, label)
	case option < 0:
		return fail(reason.WidgetLost, widget, label)
	}
	// One that holds the test's own value serves the other callers of a helper too.
	chains := s.locators(ctx, option)
	cost := func(c locator.Chain) int {
		return 2*flag(!slices.Contains(c.Tokens(), s.Step.Chosen)) +
			flag(len(c.Words()) > 0 && c[len(c)-1].Option("exact").Kind == "")
	}
	slices.SortStableFunc(chains, func(a, b locator.Chain) int { return cost(a) - cost(b) })
	why := fmt.Sprintf("the select is now %s, so the step opens it and clicks %s", widget, s.Screen.Describe(option))
	for _, chain := range chains[:min(len(chains), 2)] {
		fix := s.leading(instead, why, open, locator.Action{Chain: chain, Method: locator.Click})
		fix.stepChange.chosen = s.Step.Chosen
		edit := func(site locator.Site) ([]patch.Edit, error) {
			return s.Code.SelectByClicks(site, s.Step.Chosen, chain)
		}
		if addSteps(s, fix, placement{stack: s.Step.Stack[:min(len(s.Step.Stack), 1)], edit: edit}) {
			s.opened = true
			return nil
		}
	}
	return fail(reason.WidgetUnwritable, widget)
}

// oldLabel returns what the option with a value or label was called on the base deployment.
func (b *Break) oldLabel(chosen string) string {
	if was := b.was(b.Step.Chain); len(was) > 0 {
		if at := explore.Option(b.Old, explore.Options(b.Old, was[0]), chosen); at >= 0 {
			return cmp.Or(b.Old.Elements[at].Text, chosen)
		}
	}
	return chosen
}

// valueAsText has the test look for a field's value in the text of the widget that has taken the
// field's place. It returns a failure if that cannot be, and nothing if the element still is a field.
func valueAsText(ctx context.Context, s *pausedStep) (changed bool, f *Failure) {
	at := s.hit(ctx)
	if s.Step.Action != "to.have.value" || s.Step.Negated || at < 0 || len(s.stepChanges(asText)) > 0 ||
		slices.Contains([]string{"input", "select", "textarea", "label"}, s.Screen.Elements[at].Tag) {
		return false, nil
	}
	widget, text, expected := s.Screen.Describe(at), s.Screen.Elements[at].Text, strings.Join(s.Step.Expected, "")
	effect, err := s.page.Perform(ctx, runner.Plan{Chain: s.chain(), AsText: true, TimeoutMS: live.BriefMS})
	if err != nil || !effect.OK {
		// A pattern, a code for an option, or the value with an arrow beside it says nothing against the app.
		label := s.oldLabel(expected)
		if s.Seen != nil && !strings.HasPrefix(expected, "/") && !strings.Contains(text, label) {
			return false, wrongValue(s.where(), label, text)
		}
		return false, fail(reason.WidgetShows, widget, reason.Clip(text), expected)
	}
	fix := s.leading(asText, widget+" is no longer a field, so the same value is looked for in its text")
	edit := func(site locator.Site) ([]patch.Edit, error) { return s.Code.ValueToText(site) }
	fix.Before = "toHaveValue"
	if addSteps(s, fix, placement{stack: s.Step.Stack[:min(len(s.Step.Stack), 1)], edit: edit}) {
		return true, nil
	}
	// So that the test fails as it is written.
	_, _ = s.page.Perform(ctx, runner.Plan{Chain: s.chain(), TimeoutMS: live.BriefMS})
	return false, fail(reason.WidgetNoValue, widget)
}
