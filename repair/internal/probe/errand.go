package probe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/llm"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// errandStep is a step of the model's that had an effect.
type errandStep struct {
	actions []locator.Action
	move    explore.Move // with no Kind unless it opened something
	onRoot  bool         // it needs none of the steps before it
	doubt   string
}

func (s errandStep) types() bool {
	return s.actions[0].Method == locator.Fill || s.actions[0].Method == locator.Select
}

var methods = map[llm.Kind]locator.Method{
	llm.Click: locator.Click, llm.DoubleClick: locator.DoubleClick, llm.Fill: locator.Fill, llm.Select: locator.Select,
	llm.Key: locator.Press, llm.Hover: locator.Hover, llm.Scroll: locator.Hover, llm.Back: locator.Back,
}

// take performs a step of the model's, and tells it the effect. It reports whether the test's own step can now go ahead.
func (e *errand) take(ctx context.Context, move llm.Move) (arrived bool) {
	step, fenced, refusal := e.vet(ctx, move)
	if refusal != "" {
		e.talk.Report("not performed: " + refusal)
		return false
	}
	was, h := e.screen, hands{stop: e.stop}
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
	effect := effectOn(was, e.screen)
	e.fresh = explore.Gained(was, e.screen)
	switch {
	case !worked:
		effect = "it could not be performed: the element is covered, disabled or of another kind"
	case len(stopped) > 0:
		effect, e.strays = "darn stopped it from sending "+strings.Join(stopped, ", "), true
	case effect == "" && move.Kind != llm.Fill && move.Kind != llm.Select && step.move.Element.Role != "checkbox" && !e.passable(ctx):
		effect, e.strays = "nothing changed on the screen", true
	default:
		e.taken = append(e.taken, step)
		if e.passable(ctx) {
			return true
		}
	}
	e.talk.Report(cmp.Or(effect, "done"))
	if e.lost != nil {
		q := e.anywhere()
		if _, finding := e.examine(ctx, e.step.Chain, true); finding != nil && finding.lost != nil {
			q = finding.lost.q
		} else {
			q.chain, q.at, q.through = e.step.Chain, len(e.step.Chain)-1, len(e.step.Chain)-1
			q.scope = indexes(e.hits(ctx, q.chain[:q.at]))
		}
		e.lost = &loss{q, e.rank(q), e.screen}
	}
	return false
}

// vet turns a move into actions, or says why darn will not make it. Only what the test has set out
// to do may write to a server: answering the dialog that it brought up, or sending its form again.
func (e *errand) vet(ctx context.Context, move llm.Move) (step errandStep, fenced bool, refusal string) {
	action := locator.Action{Method: methods[move.Kind], Value: move.Value}
	last, acted := e.trail.past().last()
	fenced = true
	if move.Element >= 0 {
		at := e.viewed[move.Element]
		el := e.screen.Elements[at]
		step.onRoot = explore.Find(e.root, el) >= 0
		step.move = explore.Move{Kind: explore.Opens(e.screen, at), Element: el, Known: e.old != nil && explore.Find(e.old, el) >= 0}
		intent := e.intent()
		again := acted && explore.Find(e.screen, last.element) == at && slices.ContainsFunc(e.taken, errandStep.types)
		if again || (acted && e.allowed == nil && e.screen.Within(at, explore.Layers(e.screen)...)) {
			intent, fenced = last.intent(), false
		}
		types := move.Kind == llm.Fill || move.Kind == llm.Select
		switch why := explore.Forbidden(e.screen, at, intent); {
		case why != "" && move.Kind != llm.Hover && move.Kind != llm.Scroll && !types:
			return step, fenced, why
		case types && (explore.Private(el) || !e.screen.Nodes[at].Empty || e.Secrets.In(move.Value)):
			return step, fenced, "darn fills in only empty fields, and none that takes a secret or an amount"
		case types:
			doubt, fair := e.newlyWanted(last, el)
			if !fair {
				return step, fenced, "that field is the test's own business"
			}
			step.doubt = doubt
		case len(e.taken) == 0 && e.allowed != nil && !e.allowed(step.move):
			return step, fenced, "a way round by that control could hide a bug"
		}
		if action.Chain = (hands{stop: e.stop}).Locate(ctx, at); action.Chain == nil {
			return step, fenced, errNoLocator.Error()
		}
	}
	switch move.Kind {
	case llm.Scroll:
		wheel := locator.Action{Method: locator.Wheel, Value: "600"}
		if e.screen.Platform() != "" {
			wheel.Value = "1" // a phone scrolls by screenfuls, and not by pixels
		}
		if move.Value == "up" {
			wheel.Value = "-" + wheel.Value
		}
		if action.Value = ""; action.Chain != nil {
			step.actions = append(step.actions, action)
		}
		step.actions, step.move.Kind = append(step.actions, wheel), explore.Scrolling
	case llm.Back:
		if now := e.trail.past(); e.screen.Platform() == "" && !leaves(now.events[:min(len(now.events), 1+slices.IndexFunc(now.events, func(ev page.Event) bool { return ev.Kind == page.Loaded }))], now.events) {
			return step, fenced, "there is no page to go back to"
		}
		step.actions, step.doubt = []locator.Action{action}, "a model had the test go back, which may hide that it was sent to the wrong page"
	case llm.Hover:
		step.actions, step.move.Kind = []locator.Action{action}, explore.Hovering
	default:
		step.actions = []locator.Action{action}
	}
	return step, fenced, ""
}

// passable reports whether the test's step can go ahead on the last look.
func (e *errand) passable(ctx context.Context) bool {
	if e.finding.lost != nil || e.step.Kind == runner.Act {
		return e.arrival(ctx, e.root) >= 0
	}
	effect, err := e.live.Perform(ctx, runner.Plan{Chain: e.chain(), TimeoutMS: briefMS})
	return err == nil && effect.OK
}

// keep enters the steps that led to the target, and p, which points the test at it, if set. It returns why it will not, or "".
func (e *errand) keep(ctx context.Context, reason string, p *proposal) (refusal string) {
	// An opener that was there from the start needs none of those before it.
	var kept []errandStep
	for _, step := range e.taken {
		if n := len(kept); step.onRoot && step.move.Kind != 0 {
			kept = slices.DeleteFunc(kept, func(s errandStep) bool { return s.move.Kind != 0 && !s.types() })
			e.strays = e.strays || len(kept) < n
		}
		kept = append(kept, step)
	}
	fix := e.leading(before, fmt.Sprintf("the model added steps: %q", reason))
	fix.By, fix.talk, fix.flow.route = ByModel, e.talk, &route{from: e.root, target: e.step.Chain.String()}
	for _, step := range kept {
		fix.flow.actions, fix.Doubt = append(fix.flow.actions, step.actions...), cmp.Or(fix.Doubt, step.doubt)
		if step.move.Element.XPath != "" && !step.types() {
			fix.flow.route.moves = append(fix.flow.route.moves, step.move)
		}
	}
	if last, acted := e.trail.past().last(); acted && len(kept) > 1 && kept[0].types() && kept[len(kept)-1].move.Element.XPath == last.element.XPath {
		// The form was sent again, so what it lacked belongs before the first time.
		fix.flow.actions, fix.flow.route, fix.Tentative = fix.flow.actions[:len(fix.flow.actions)-1], nil, knockOutCondition
		e.strays = true
		if !e.addFlow(fix, placing{stack: last.step.Stack, beside: last.previous}) {
			return "darn cannot write those steps"
		}
		e.trail.rerun()
		return ""
	}
	target := e.arrival(ctx, e.root)
	fix.flow.actions = e.asWritten(ctx, fix.flow.actions, target)
	switch moves := fix.flow.route.moves; {
	case e.step.Kind != runner.Act:
		fix.Doubt = "a model chose steps that make a check pass, and no rerun can confirm that they hide no bug"
	case slices.ContainsFunc(moves, func(m explore.Move) bool { return m.Kind == 0 && m.Known }):
		fix.Doubt = "a model had the test use a control that opens nothing, and that it did not need before"
	case e.seen == nil:
		fix.Doubt = "a model chose the steps, and there is no baseline to show that the control has moved"
	case len(moves) > 0 && target >= 0:
		fix.Doubt = cmp.Or(fix.Doubt, e.doubtRoute(ctx, e.root, moves, target))
	}
	if p != nil {
		e.enter(p)
	}
	if p == nil && target >= 0 && !e.reroute(ctx, fix, target) || (p != nil || target < 0) && !e.addFlow(fix, e.here(e.particular(e.step, e.intent(), fix.flow.actions))) {
		if p != nil {
			e.book.remove(p.fix)
		}
		return "darn cannot write those steps"
	}
	if e.strays {
		e.trail.stumble()
	}
	return ""
}
