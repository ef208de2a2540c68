package probe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// dropdown has the test choose by clicks, where its select has become a widget of the app's own.
// It returns nil if the step can go ahead.
func (s *stop) dropdown(ctx context.Context) *Finding {
	at := s.hit(ctx)
	if s.step.Chosen == "" || at < 0 || len(s.flows(instead)) > 0 || slices.Contains([]string{"select", "label"}, s.screen.Elements[at].Tag) {
		return nil
	}
	closed, widget, label := s.screen, s.screen.Describe(at), s.oldLabel(s.step.Chosen)
	h := hands{stop: s}
	open := locator.Action{Chain: s.chain(), Method: locator.Click}
	if !h.Act(ctx, open) || h.Look(ctx) == nil {
		return &Finding{Reason: widget + " is no longer a select, and darn could not open it", Next: nextSteps}
	}
	options := explore.Gained(closed, s.screen)
	option := max(explore.Option(s.screen, options, s.step.Chosen), explore.Option(s.screen, options, label))
	switch {
	case len(options) == 0:
		return &Finding{Cause: Broken, Reason: widget + " is no longer a select, and a click on it opens nothing", Next: nextBug}
	case option < 0 && s.seen == nil:
		return &Finding{Reason: fmt.Sprintf("%s is no longer a select, and offers nothing called %q", widget, label), Next: nextSteps}
	case option < 0:
		return &Finding{Cause: Gone, Reason: fmt.Sprintf("%s no longer offers %q", widget, label), Next: "If that is intended, have the test choose another. Otherwise restore it."}
	}
	// One that holds the test's own value serves the other callers of a helper too.
	chains := s.locators(ctx, option)
	rank := func(c locator.Chain) int {
		return 2*flag(!slices.Contains(c.Tokens(), s.step.Chosen)) + flag(len(c.Words()) > 0 && c[len(c)-1].Option("exact").Kind == "")
	}
	slices.SortStableFunc(chains, func(a, b locator.Chain) int { return rank(a) - rank(b) })
	reason := fmt.Sprintf("the select is now %s, so the step opens it and clicks %s", widget, s.screen.Describe(option))
	for _, chain := range chains[:min(len(chains), 2)] {
		fix := s.leading(instead, reason, open, locator.Action{Chain: chain, Method: locator.Click})
		fix.flow.chosen = s.step.Chosen
		edit := func(site locator.Site) ([]patch.Edit, error) {
			return s.Project.SelectByClicks(site, s.step.Chosen, chain)
		}
		if s.addFlow(fix, placing{stack: s.step.Stack[:min(len(s.step.Stack), 1)], edit: edit}) {
			s.opened = true
			return nil
		}
	}
	return &Finding{Reason: widget + " is no longer a select, and darn cannot write the clicks that choose from it", Next: nextSteps}
}

// oldLabel returns what the option with a value or label was called on the base deployment.
func (s *stop) oldLabel(chosen string) string {
	if was := s.was(s.step.Chain); len(was) > 0 {
		if at := explore.Option(s.old, explore.Options(s.old, was[0]), chosen); at >= 0 {
			return cmp.Or(s.old.Elements[at].Text, chosen)
		}
	}
	return chosen
}

// valueAsText has the test look for a field's value in the text of the widget that has taken the
// field's place. It returns a finding if that cannot be, and nothing if the element still is a field.
func (s *stop) valueAsText(ctx context.Context) (changed bool, f *Finding) {
	at := s.hit(ctx)
	if s.step.Action != "to.have.value" || s.step.Negated || at < 0 || len(s.flows(asText)) > 0 ||
		slices.Contains([]string{"input", "select", "textarea", "label"}, s.screen.Elements[at].Tag) {
		return false, nil
	}
	widget, text, expected := s.screen.Describe(at), s.screen.Elements[at].Text, strings.Join(s.step.Expected, "")
	if effect, err := s.live.Perform(ctx, runner.Plan{Chain: s.chain(), AsText: true, TimeoutMS: briefMS}); err != nil || !effect.OK {
		// A pattern, a code for an option, or the value with an arrow beside it says nothing against the app.
		if label := s.oldLabel(expected); s.seen != nil && !strings.HasPrefix(expected, "/") && !strings.Contains(text, label) {
			return false, wrongValue(s.where(), label, text)
		}
		return false, &Finding{Reason: fmt.Sprintf("%s is no longer a field; it shows %q, and the test expects the value %s", widget, clip(text), expected), Next: nextSteps}
	}
	fix := s.leading(asText, widget+" is no longer a field, so the same value is looked for in its text")
	edit := func(site locator.Site) ([]patch.Edit, error) { return s.Project.ValueToText(site) }
	if fix.Before = "toHaveValue"; s.addFlow(fix, placing{stack: s.step.Stack[:min(len(s.step.Stack), 1)], edit: edit}) {
		return true, nil
	}
	_, _ = s.live.Perform(ctx, runner.Plan{Chain: s.chain(), TimeoutMS: briefMS}) // so that the test fails as it is written
	return false, &Finding{Reason: widget + " is no longer a field, and has no value to check", Next: nextSteps}
}
