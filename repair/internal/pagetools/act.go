package pagetools

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/darn-ci/darn/repair/internal/agent"
	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/view"
)

// actLimit is how long an action may wait for its element.
const actLimit = 2 * time.Second

// pageKeys need no element, since they press no control.
var pageKeys = []string{
	"Escape", "Tab", "ArrowDown", "ArrowUp", "ArrowLeft", "ArrowRight", "Home", "End", "PageDown", "PageUp",
}

type actArguments struct {
	Action  string `json:"action" enum:"click,dblclick,hover,fill,selectOption,press,wheel"`
	Element int    `json:"element,omitempty"`
	Locator string `json:"locator,omitempty" description:"in place of an element"`
	Value   string `json:"value,omitempty" description:"a text, an option, a key or pixels"`
}

// Act returns the tool that tries an action, while the page can neither write to a server nor leave its origin.
func (k *Kit) Act() agent.Tool {
	return tool(k, "act", "Tries an action on the page and shows its effect. It is not added to the test, "+
		"and cannot write to the server.", k.act)
}

func (k *Kit) act(ctx context.Context, p *Page, a actArguments) (agent.Answer, error) {
	actions, err := k.actions(ctx, p, a)
	if err != nil {
		return agent.Answer{}, err
	}
	before, effect := p.Screen, runner.Effect{OK: true}
	stopped, fenced := p.Fenced(ctx, func() {
		for _, action := range actions {
			if err == nil && effect.OK {
				effect, err = p.Act(ctx, action, actLimit)
			}
		}
		p.Settle(ctx)
	})
	switch {
	case err != nil:
		return agent.Answer{}, err
	case !fenced:
		return agent.Answer{}, agent.Refuse("darn cannot keep the page from writing, so it tries nothing")
	case !effect.OK:
		return agent.Answer{}, agent.Refuse("it failed: %s %s", reason.Headline(effect.Error), reason.Clip(effect.Detail))
	}
	if err := p.Look(ctx); err != nil {
		return agent.Answer{}, err
	}
	answer := agent.Say("Done.").With("As a step", actions[len(actions)-1].String()).
		With("darn stopped these requests", strings.Join(slices.DeleteFunc(stopped, observe.Telemetry), "\n"))
	return k.Effect(answer, p, before), nil
}

// Effect adds to an answer how a page's last look differs from an earlier screen.
func (k *Kit) Effect(answer agent.Answer, p *Page, before *page.Screen) agent.Answer {
	const mostGone = 5
	var gone []string
	lost := explore.Gained(p.Screen, before)
	for n, i := range slices.Backward(lost) {
		// A container's text changes with whatever it holds.
		if n+1 < len(lost) && before.Elements[i].Role == "" && before.Within(lost[n+1], i) {
			continue
		}
		if name := before.Describe(i); len(gone) < mostGone && !slices.Contains(gone, name) && !before.Nodes[i].Editable {
			gone = append(gone, p.Mask(name))
		}
	}
	fresh := explore.Gained(before, p.Screen)
	if len(fresh)+len(gone) == 0 {
		answer.Text += " No text or control came or went."
		return answer
	}
	answer = answer.Showing("Gone", strings.Join(gone, ", "))
	if len(fresh) == 0 {
		return answer
	}
	return answer.Showing("New", k.View(p, view.Options{Only: fresh}))
}

// actions returns those that a model asks for, or why darn will not make them.
func (k *Kit) actions(ctx context.Context, p *Page, a actArguments) ([]locator.Action, error) {
	action := locator.Action{Method: locator.Method(a.Action), Value: a.Value}
	presses := []locator.Method{locator.Click, locator.DoubleClick, locator.Press}
	switch aimless := a.Element == 0 && a.Locator == ""; {
	case action.Method == locator.Wheel && p.Screen.Platform() != "":
		action.Value = "1" // a phone scrolls by screenfuls
		return []locator.Action{action}, nil
	case aimless && (action.Method == locator.Wheel || action.Method == locator.Press && slices.Contains(pageKeys, a.Value)):
		return []locator.Action{action}, nil
	case !slices.Contains(append(presses, locator.Hover, locator.Fill, locator.Select, locator.Wheel), action.Method):
		return nil, agent.Refuse("there is no such action")
	case aimless:
		return nil, agent.Refuse("give an element")
	}
	at, chain, err := k.target(ctx, p, a.Element, a.Locator)
	if err != nil {
		return nil, err
	}
	if why := explore.Forbidden(p.Screen, at, p.Intent); why != "" && slices.Contains(presses, action.Method) {
		return nil, agent.Refuse("darn does not try that element, since %s", why)
	}
	if action.Method == locator.Wheel {
		return []locator.Action{{Chain: chain, Method: locator.Hover}, action}, nil
	}
	action.Chain = chain
	return []locator.Action{action}, nil
}

// target returns the one element that a number or a locator names, and a locator for it.
func (k *Kit) target(ctx context.Context, p *Page, number int, text string) (at int, _ locator.Chain, err error) {
	if text != "" {
		chain, hits, err := resolve(ctx, p, text)
		if err == nil && (len(hits) != 1 || hits[0].Index < 0) {
			err = agent.Refuse("the locator matches %d elements", len(hits))
		}
		if err != nil {
			return -1, nil, err
		}
		return hits[0].Index, chain, nil
	}
	if at, err = k.Element(p, number); err != nil {
		return -1, nil, err
	}
	chains, err := locators(ctx, p, at)
	if err != nil {
		return -1, nil, err
	}
	return at, chains[0], nil
}
