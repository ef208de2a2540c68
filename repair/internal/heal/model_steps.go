package heal

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/live"
	"github.com/darn-ci/darn/repair/internal/llm"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// modelStep is a step of the model's that had an effect.
type modelStep struct {
	actions []locator.Action
	move    explore.Move // with no Kind unless it opened something
	onRoot  bool         // it needs none of the steps before it
	doubt   *reason.Reason
}

func (s modelStep) types() bool {
	return s.actions[0].Method == locator.Fill || s.actions[0].Method == locator.Select
}

// take performs a step of the model's, and tells it the effect. It reports whether the test's own step can now go
// ahead.
func (e *exchange) take(ctx context.Context, move llm.Move) (arrived bool) {
	step, fenced, refusal := e.validate(ctx, move)
	if refusal != "" {
		e.conversation.Report("not performed: " + refusal)
		return false
	}
	was, h := e.Screen, searchedPage{pausedStep: e.pausedStep}
	var worked bool
	perform := func() {
		worked = !slices.ContainsFunc(step.actions, func(a locator.Action) bool { return !h.Act(ctx, a) })
		h.Look(ctx)
	}
	var stopped []string
	if fenced {
		stopped = e.fenced(ctx, perform)
	} else {
		perform()
	}
	effect := effectOn(was, e.Screen)
	e.fresh = explore.Gained(was, e.Screen)
	switch {
	case !worked:
		effect = "it could not be performed: the element is covered, disabled or of another kind"
	case len(stopped) > 0:
		effect, e.hasUnkeptSteps = "darn stopped it from sending "+strings.Join(stopped, ", "), true
	case effect == "" && move.Kind != llm.Fill && move.Kind != llm.Select && step.move.Element.Role != "checkbox" &&
		!e.passable(ctx):
		effect, e.hasUnkeptSteps = "nothing changed on the screen", true
	default:
		e.taken = append(e.taken, step)
		if e.passable(ctx) {
			return true
		}
	}
	e.conversation.Report(cmp.Or(effect, "done"))
	if e.lost != nil {
		q := e.anywhere()
		if _, failure := examine(ctx, e.pausedStep, e.Step.Chain, true); failure != nil && failure.lost != nil {
			q = failure.lost.q
		} else {
			q.chain, q.at, q.through = e.Step.Chain, len(e.Step.Chain)-1, len(e.Step.Chain)-1
			q.scope = live.Indexes(e.hits(ctx, q.chain[:q.at]))
		}
		e.lost = &missing{q, rank(e.Break, q), e.Screen}
	}
	return false
}

// validate turns a move into actions, or says why darn will not make it. Only what the test has set out
// to do may write to a server: answering the dialog that it brought up, or sending its form again.
func (e *exchange) validate(ctx context.Context, move llm.Move) (step modelStep, fenced bool, refusal string) {
	action := locator.Action{Method: move.Method(), Value: move.Value}
	last, acted := e.trace().Last()
	fenced = true
	if move.Element >= 0 {
		at := e.viewed[move.Element]
		el := e.Screen.Elements[at]
		step.onRoot = explore.Find(e.root, el) >= 0
		step.move = explore.Move{
			Kind: explore.Opens(e.Screen, at), Element: el, Known: e.Old != nil && explore.Find(e.Old, el) >= 0,
		}
		intent := e.intent()
		again := acted && explore.Find(e.Screen, last.Element) == at && slices.ContainsFunc(e.taken, modelStep.types)
		if again || (acted && e.allowed == nil && e.Screen.Within(at, explore.Layers(e.Screen)...)) {
			intent, fenced = actionIntent(last), false
		}
		types := move.Kind == llm.Fill || move.Kind == llm.Select
		switch why := explore.Forbidden(e.Screen, at, intent); {
		case why != "" && move.Kind != llm.Hover && move.Kind != llm.Scroll && !types:
			return step, fenced, why
		case types && (explore.Private(el) || !e.Screen.Nodes[at].Empty || e.Secrets.In(move.Value)):
			return step, fenced, "darn fills in only empty fields, and none that takes a secret or an amount"
		case types:
			doubt, fair := newlyWanted(e.pausedStep, last, el)
			if !fair {
				return step, fenced, "that field is the test's own business"
			}
			step.doubt = doubt
		case len(e.taken) == 0 && e.allowed != nil && !e.allowed(step.move):
			return step, fenced, "a way round by that control could hide a bug"
		}
		if action.Chain = e.locator(ctx, at); action.Chain == nil {
			return step, fenced, errNoLocator.Error()
		}
	}
	switch move.Kind {
	case llm.Scroll:
		wheel := locator.Action{Method: locator.Wheel, Value: "600"}
		if e.Screen.Platform() != "" {
			wheel.Value = "1" // a phone scrolls by screenfuls, and not by pixels
		}
		if move.Value == "up" {
			wheel.Value = "-" + wheel.Value
		}
		if action.Method, action.Value = locator.Hover, ""; action.Chain != nil {
			step.actions = append(step.actions, action)
		}
		step.actions, step.move.Kind = append(step.actions, wheel), explore.Scrolling
	case llm.Back:
		now := e.trace()
		if e.Screen.Platform() == "" &&
			!observe.Leaves(now.Events[:min(len(now.Events),
				1+slices.IndexFunc(now.Events, func(ev page.Event) bool { return ev.Kind == page.Loaded }))], now.Events) {
			return step, fenced, "there is no page to go back to"
		}
		step.actions, step.doubt = []locator.Action{action}, reason.New(reason.ModelGoesBack)
	case llm.Hover:
		step.actions, step.move.Kind = []locator.Action{action}, explore.Hovering
	default:
		step.actions = []locator.Action{action}
	}
	return step, fenced, ""
}

// passable reports whether the test's step can go ahead on the last look.
func (e *exchange) passable(ctx context.Context) bool {
	if e.failure.lost != nil || e.Step.Kind == runner.Act {
		return arrivedAt(ctx, e.pausedStep, e.root) >= 0
	}
	effect, err := e.page.Perform(ctx, runner.Plan{Chain: e.chain(), TimeoutMS: live.BriefMS})
	return err == nil && effect.OK
}

// keep enters the steps that led to the target, and p, which points the test at it, if set. It returns why it will not,
// or "".
func (e *exchange) keep(ctx context.Context, why string, p *Proposal) (refusal string) {
	// An opener that was there from the start needs none of those before it.
	var kept []modelStep
	for _, step := range e.taken {
		if n := len(kept); step.onRoot && step.move.Kind != 0 {
			kept = slices.DeleteFunc(kept, func(s modelStep) bool { return s.move.Kind != 0 && !s.types() })
			e.hasUnkeptSteps = e.hasUnkeptSteps || len(kept) < n
		}
		kept = append(kept, step)
	}
	fix := e.leading(before, fmt.Sprintf("the model added steps: %q", why))
	fix.By, fix.conversation, fix.stepChange.route = ByModel, e.conversation, &route{
		from: e.root, target: e.Step.Chain.String(),
	}
	for _, step := range kept {
		fix.stepChange.actions, fix.Doubt = append(fix.stepChange.actions, step.actions...), cmp.Or(fix.Doubt, step.doubt)
		if step.move.Element.XPath != "" && !step.types() {
			fix.stepChange.route.moves = append(fix.stepChange.route.moves, step.move)
		}
	}
	last, acted := e.trace().Last()
	if acted && len(kept) > 1 && kept[0].types() && kept[len(kept)-1].move.Element.XPath == last.Element.XPath {
		// The form was sent again, so what it lacked belongs before the first time.
		fix.stepChange.actions, fix.stepChange.route = fix.stepChange.actions[:len(fix.stepChange.actions)-1], nil
		e.hasUnkeptSteps = true
		if !addSteps(e.pausedStep, fix, placement{stack: last.Step.Stack, beside: last.Previous}) {
			return "darn cannot write those steps"
		}
		e.testRun.rerun()
		return ""
	}
	target := arrivedAt(ctx, e.pausedStep, e.root)
	fix.stepChange.actions = asWritten(ctx, e.pausedStep, fix.stepChange.actions, target)
	switch moves := fix.stepChange.route.moves; {
	case e.Step.Kind != runner.Act:
		fix.Doubt = reason.New(reason.ModelPassesCheck)
	case slices.ContainsFunc(moves, func(m explore.Move) bool { return m.Kind == 0 && m.Known }):
		fix.Doubt = reason.New(reason.ModelUsesKnown)
	case e.Seen == nil:
		fix.Doubt = reason.New(reason.ModelStepsBlind)
	case len(moves) > 0 && target >= 0:
		fix.Doubt = cmp.Or(fix.Doubt, doubtRoute(ctx, e.pausedStep, e.root, moves, target))
	}
	if p != nil {
		e.enter(p)
	}
	if p == nil && target >= 0 && !reroute(ctx, e.pausedStep, fix, target) ||
		(p != nil || target < 0) && !addSteps(e.pausedStep, fix,
			e.here(e.particular(e.Step, e.intent(), fix.stepChange.actions))) {
		if p != nil {
			e.fixSet.remove(p.fix)
		}
		return "darn cannot write those steps"
	}
	if e.hasUnkeptSteps {
		e.testRun.markPageDirty()
	}
	return ""
}
