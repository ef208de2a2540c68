package probe

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// aboutAsking matches the title of a test for which a dialog's coming or going may be the very point.
var aboutAsking = regexp.MustCompile(`(?i)confirm|prompt|\bask|warn|dialog|modal|banner|cookie|consent|pop-?up`)

const knockOutCondition = "darn changed the steps around an action"

// strangers returns the dialogs and overlays on the screen that the step has nothing to do with.
func (s *stop) strangers(ctx context.Context) []int {
	if s.reviewing {
		return explore.Layers(s.screen)
	}
	var usual []int
	if s.old != nil {
		usual = explore.Layers(s.old)
	}
	return slices.DeleteFunc(explore.Layers(s.screen), func(layer int) bool {
		text := s.screen.Elements[layer].Text
		if slices.ContainsFunc(usual, func(i int) bool { return match.Overlap(text, s.old.Elements[i].Text) >= 0.6 }) {
			return true
		}
		hits := known(indexes(s.hits(ctx, s.step.Chain)))
		if len(hits) > 0 {
			return s.step.Kind != runner.Absence && s.screen.Within(hits[0], layer)
		}
		r := s.rank(s.anywhere())
		return r.Sure && s.screen.Within(r.Candidates[0].Index, layer)
	})
}

// shutOut reports whether a modal dialog keeps the step from the page.
func (s *stop) shutOut(ctx context.Context) bool {
	return s.mayChangeSteps() && slices.ContainsFunc(s.strangers(ctx), func(layer int) bool { return explore.Modal(s.screen, layer) })
}

// clearWay answers or dismisses a dialog that the test does not know of.
func (s *stop) clearWay(ctx context.Context, f *Finding) bool {
	return s.confirm(ctx) || ((f.covered || s.shutOut(ctx)) && s.dismiss(ctx))
}

// confirm answers a dialog that asks whether the test's last click was meant.
func (s *stop) confirm(ctx context.Context) bool {
	last, ok := s.trail.past().last()
	if !ok || last.screen == nil || last.step.Typed != "" {
		return false
	}
	gained := explore.Gained(last.screen, s.screen)
	for _, layer := range s.strangers(ctx) {
		if !slices.ContainsFunc(gained, func(i int) bool { return s.screen.Within(i, layer) }) {
			continue
		}
		button, doubt := explore.Confirmation(s.screen, layer, last.intent())
		if button < 0 {
			continue
		}
		click := locator.Action{Chain: s.inDialog(ctx, button), Method: locator.Click}
		reason := fmt.Sprintf("%s now asks for confirmation, so a step is added that clicks %s", last.name(), s.screen.Describe(button))
		if click.Chain != nil && s.addAround(last, after, reason, cmp.Or(doubt, s.asksAboutIt()), click) {
			s.disturbed = true
			return s.actAll(ctx, []locator.Action{click})
		}
	}
	return false
}

// inDialog returns a locator for a button. It names the dialog where it can: a page that is just
// closing or opening one may have such a button of its own.
func (s *stop) inDialog(ctx context.Context, button int) locator.Chain {
	own := hands{stop: s}.Locate(ctx, button)
	dialog := s.screen.Closest(button, func(i int) bool { return slices.Contains([]string{"dialog", "alertdialog"}, s.screen.Elements[i].Role) })
	if e := s.screen.Elements[button]; dialog >= 0 && s.step.Chain[0].Dialect == "" && e.TestID == "" && e.Role != "" && e.Label != "" {
		scoped := locator.Chain{
			{Method: "getByRole", Arg: locator.Text(s.screen.Elements[dialog].Role)},
			locator.Link{Method: "getByRole", Arg: locator.Text(e.Role)}.With("name", locator.Text(e.Label)),
		}
		if hits := indexes(s.hits(ctx, scoped)); slices.Equal(hits, []int{button}) && !s.Secrets.In(e.Label) {
			return scoped
		}
	}
	return own
}

func (s *stop) asksAboutIt() string {
	if aboutAsking.MatchString(s.Tests[s.step.Test].Title) {
		return "by its title, the test may be about whether the app asks"
	}
	return ""
}

// addAround enters steps that go before or after an earlier action, to get the test past this step.
func (s *stop) addAround(act action, w when, reason, doubt string, actions ...locator.Action) bool {
	fix := &Fix{Reason: reason, By: BySearch, Doubt: doubt, Tentative: knockOutCondition, flow: &flow{when: w, actions: actions}}
	p := placing{stack: act.step.Stack, beside: act.previous, particular: s.particular(act.step, explore.Name(act.element), actions)}
	if !s.reviewing {
		fix.flow.unblocks = s.step.Stack
	}
	if w == after {
		p.beside = fix.flow.unblocks
	}
	if len(p.stack) == 0 || !s.addFlow(fix, p) {
		return false
	}
	// The action's effects are compared, and its knock-out is tried, only in a run that has the fix from the start.
	s.trail.rerun()
	return true
}

// acceptDialog has the test accept a confirm() of the browser, which Playwright cancels by itself.
func (s *stop) acceptDialog(context.Context, *Finding) bool {
	now := s.trail.past()
	last, ok := now.last()
	declined := func(e page.Event) bool { return e.Kind == page.Declined }
	at := slices.IndexFunc(now.lately(), declined)
	if !ok || at < 0 || slices.ContainsFunc(s.baseline.trails.of(s.step.Test).past().events, declined) {
		return false
	}
	text := now.lately()[at].Text
	if answer, doubt := explore.Question(text, last.intent()); answer {
		reason := fmt.Sprintf("%s now has the browser ask %q, so a step is added that accepts", last.name(), clip(text))
		s.addAround(last, before, reason, cmp.Or(doubt, s.asksAboutIt()), locator.Action{Method: locator.AcceptDialog})
	}
	return false
}

// dismiss puts away a notice that covers the step's element.
func (s *stop) dismiss(ctx context.Context) bool {
	for _, layer := range s.strangers(ctx) {
		button := explore.Dismissal(s.screen, layer)
		if button < 0 {
			continue
		}
		click := locator.Action{Chain: s.inDialog(ctx, button), Method: locator.Click}
		fix := s.leading(before, fmt.Sprintf("%s now covers the page, so a step is added that clicks %s", s.screen.Describe(layer), s.screen.Describe(button)), click)
		if slices.ContainsFunc(s.trail.past().actions, func(a action) bool {
			at := explore.Find(s.screen, a.element)
			return at >= 0 && s.screen.Within(at, layer)
		}) {
			fix.Doubt = "the test has worked in that dialog, which should perhaps have closed by itself"
		}
		if click.Chain != nil && s.addFlow(fix, s.here(false)) {
			s.disturbed = true
			done := s.actAll(ctx, fix.flow.actions[len(fix.flow.actions)-1:])
			s.settle(ctx)
			return done
		}
	}
	return false
}

// leading returns a fix with actions that bear on this step.
func (s *stop) leading(w when, reason string, actions ...locator.Action) *Fix {
	fix := &Fix{Reason: reason, By: BySearch, flow: &flow{when: w, actions: actions, unblocks: s.step.Stack}}
	if s.step.Kind == runner.Act {
		fix.Tentative = knockOutCondition
	}
	if w != before {
		fix.Before = s.call()
	}
	return fix
}

// here is the placing of a flow at this step.
func (s *stop) here(particular bool) placing {
	return placing{stack: s.step.Stack, beside: s.trail.past().previous, particular: particular}
}

// call returns the step much as the test has it.
func (s *stop) call() string { return fmt.Sprintf("%s.%s()", s.step.Chain, s.step.Action) }
