package runner

import (
	"context"
	"fmt"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/script"
	"github.com/darn-ci/darn/repair/internal/webdriver"
)

// keywordStep is the Live of one of SeleniumLibrary's keywords, which its shim runs with the arguments that darn gives.
type keywordStep struct {
	*drivenLive
	shim    *pausedStep
	step    *Step
	keyword script.Keyword
}

func (c *conductor) keyword(ctx context.Context, session *webdriver.Session, given *call, shim *pausedStep) {
	k, known := script.SeleniumKeyword(given.Keyword)
	text := func(i int) (string, bool) {
		if i >= len(given.Args) {
			return "", false
		}
		s, ok := given.Args[i].(string)
		return s, ok
	}
	target, ok := text(0)
	if !known || !ok || target == "" {
		return
	}
	link := locator.Robot.Link(locator.Written{By: k.For, Value: target})
	if written, _ := link.Written(); written.Value != target {
		return // darn would take it for another locator than the keyword does
	}
	link.Stack = given.Stack
	if given.Limit != nil {
		if k.List = true; *given.Limit == 0 && k.Purpose == script.Assert {
			k.Purpose = script.Absence
		}
	}
	step := c.newStep(locator.Chain{link}, k.Use, k.List, k.Waits)
	step.TimeoutMS, step.Negated = max(step.TimeoutMS, given.TimeoutMS), k.Negated
	if k.Typed > 0 && k.Action != "press" && k.Action != "selectOption" {
		if step.Typed, ok = text(k.Typed); !ok {
			step.Typed = unknownText
		}
	}
	if expected, ok := text(k.Expected); ok && k.Expected > 0 {
		if step.Expected = []string{expected}; !k.Negated {
			step.Wording = expected
		}
	}
	c.Observer.Step(ctx, step, &keywordStep{&drivenLive{session: session}, shim, step, k})
}

func (k *keywordStep) Perform(ctx context.Context, plan Plan) (Effect, error) {
	chain, changes := k.step.Chain, map[string]any{}
	if plan.Chain != nil {
		chain = plan.Chain
		link := chain[0]
		link.Dialect, link.Style = locator.Robot, k.step.Chain[0].Style
		if chain[0].Dialect != "" {
			link.Style = chain[0].Style
		}
		written, _ := link.Written() // nothing at all finds nothing
		changes["0"] = written.Value
	}
	if plan.Trial {
		return k.trial(ctx, chain)
	}
	if plan.Wording != "" {
		changes[fmt.Sprint(k.keyword.Expected)] = plan.Wording
	}
	effect, err := ask[Effect](ctx, k.shim, "perform", map[string]any{"changes": changes, "skip": plan.Skip, "timeout": plan.TimeoutMS})
	if err != nil || effect.OK || k.keyword.Expected == 0 {
		return effect, err
	}
	if e, found := k.first(ctx, chain); found {
		text, _ := k.session.Text(ctx, e) // it has just gone, and shows nothing
		effect.Received = []string{text}
	}
	return effect, nil
}
