package runner

import (
	"context"
	"fmt"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/script"
)

// keywordStep is the Live of one of Robot Framework's keywords, which its shim runs with the arguments that darn gives.
type keywordStep struct {
	looker
	driver  *drivenLive // nil for the Browser library
	shim    *pausedStep
	step    *Step
	keyword script.Keyword
}

func (c *interceptor) keyword(ctx context.Context, given *call, live *keywordStep) {
	text := func(i int) (string, bool) {
		if i >= len(given.Args) {
			return "", false
		}
		s, ok := given.Args[i].(string)
		return s, ok
	}
	k, known := script.LibraryKeyword(c.framework, given.Keyword, func(i int, _ string) string {
		s, _ := text(i)
		return s
	})
	target, ok := text(0)
	if !known || !ok || target == "" {
		return
	}
	link := c.framework.Dialect.Link(locator.Written{By: k.For, Value: target})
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
	if step.Strict = given.Strict && !k.List; k.Action == "to.have.count" {
		count, _ := text(2)
		step.Expected = []string{count}
	}
	if k.Typed > 0 && k.Action != "press" && k.Action != "selectOption" {
		if step.Typed, ok = text(k.Typed); !ok || k.Params[k.Typed] == "secret" {
			step.Typed = unknownText
		}
	}
	if expected, ok := text(k.Expected); ok && k.Expected > 0 {
		if step.Expected = []string{expected}; !k.Negated {
			step.Wording = expected
		}
	}
	live.step, live.keyword = step, k
	c.Observer.Step(ctx, step, live)
}

func (k *keywordStep) Perform(ctx context.Context, plan Plan) (Effect, error) {
	chain, changes := k.step.Chain, map[string]any{}
	if plan.Chain != nil {
		chain = plan.Chain
		link := chain[0]
		link.Dialect, link.Style = k.step.Chain[0].Dialect, k.step.Chain[0].Style
		if chain[0].Dialect != "" {
			link.Style = chain[0].Style
		}
		written, _ := link.Written() // nothing at all finds nothing
		changes["0"] = written.Value
	}
	if plan.Trial && k.driver != nil {
		return k.driver.trial(ctx, chain)
	}
	if plan.Wording != "" {
		changes[fmt.Sprint(k.keyword.Expected)] = plan.Wording
	}
	effect, err := ask[Effect](ctx, k.shim, "perform",
		map[string]any{"changes": changes, "skip": plan.Skip, "timeout": plan.TimeoutMS, "trial": plan.Trial})
	if effect = effect.classified(); err != nil || effect.OK || k.keyword.Expected == 0 || k.driver == nil {
		return effect, err
	}
	if e, found := k.driver.first(ctx, chain); found {
		text, _ := k.driver.session.Text(ctx, e) // it has just gone, and shows nothing
		effect.Received = []string{text}
	}
	return effect, nil
}
