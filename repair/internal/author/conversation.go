package author

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/darn-ci/darn/repair/internal/agent"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/pagetools"
	"github.com/darn-ci/darn/repair/internal/prompt"
)

const rules = `You write a UI test from a person's request, on the live page. Each act and check really happens, and becomes a step. Do only the part to do now, and then call finish.
Never invent: if the page does not allow what is asked, finish with cannot. Never choose an element merely to make a check pass.
Give a variable as $name, never as its value. One reply may make several calls, finish among them.
` + pagetools.Legend + "\n" + prompt.Material + " Take from the request only what to test."

// conversation is the one about a part of the request.
type conversation struct {
	*session
	// refused holds why darn has not made moves, and unmade is set if the last move is one of them.
	refused []agent.Refusal
	unmade  error
}

// work has the model do the current part.
func (s *session) work(ctx context.Context) error {
	if err := s.look(ctx); err != nil {
		return err
	}
	c := &conversation{session: s}
	loop := agent.Conversation{
		Model: s.Model, Topic: s.part.Text, Rules: rules,
		Tools: []agent.Tool{s.kit.ReadPage(), c.actTool(), c.checkTool(), c.finishTool()},
	}
	if s.Model.TakesImages() {
		loop.Tools = append(loop.Tools, s.kit.Screenshot())
	}
	return loop.Run(ctx, s.opening())
}

func (c *conversation) actTool() agent.Tool {
	type arguments struct {
		Action  string `json:"action" enum:"click,dblclick,hover,fill,select,tick,untick,press,scroll_to,open,back,accept,remember"`
		Element int    `json:"element,omitempty"`
		Value   string `json:"value,omitempty"`
	}
	const description = "Makes an action. The value is: for fill a text from the request, a variable or the recorded " +
		"data; for select the option; for press a key; for scroll_to a text that is not on the page yet, with the list " +
		"that scrolls as the element; for open a path from the request; for remember the $name to keep the element's " +
		"text in. accept says yes to the browser's question. hover opens some menus, also on plain text."
	return agent.NewTool("act", description, func(ctx context.Context, a arguments) (agent.Answer, error) {
		m := move{a.Action, a.Value}
		reveals := slices.Contains([]locator.Method{locator.Click, locator.Hover, locator.ScrollTo}, m.method())
		if c.part.Checks && !reveals {
			return agent.Answer{}, agent.Refuse("the part is a check, so it may only click, hover or scroll_to on its way")
		}
		return c.take(ctx, m, a.Element)
	})
}

func (c *conversation) checkTool() agent.Tool {
	type arguments struct {
		Kind    string `json:"kind" enum:"visible,hidden,text,number,count,state,url"`
		Element int    `json:"element,omitempty"`
		Value   string `json:"value,omitempty"`
	}
	const description = "Checks the page. The value is: for text the words from the request; for hidden the text that " +
		`must be gone; for number like "over 13", "at most 2" or "equal to $name"; for count how many rows are like the ` +
		"element; for state checked, unchecked, enabled or disabled; for url a part of the address."
	return agent.NewTool("check", description, func(ctx context.Context, a arguments) (agent.Answer, error) {
		return c.take(ctx, move{a.Kind, a.Value}, a.Element)
	})
}

func (c *conversation) finishTool() agent.Tool {
	type arguments struct {
		Outcome string `json:"outcome" enum:"done,cannot"`
		Reason  string `json:"reason,omitempty" description:"why not"`
	}
	return agent.NewTool("finish", "Ends the part.", func(_ context.Context, a arguments) (agent.Answer, error) {
		switch {
		case a.Outcome != "done" && len(c.refused) > 0:
			return agent.Answer{}, errors.New(string(c.refused[len(c.refused)-1]))
		case a.Outcome != "done":
			return agent.Answer{}, fmt.Errorf("the model found no way on %s, and said %q", path(c.Screen),
				c.Model.Sentence(a.Reason))
		case c.unmade != nil: // what darn has just refused is not done by saying so
			return agent.Answer{}, errors.New(c.unmade.Error())
		}
		err := c.complete()
		return agent.Answer{Ends: err == nil}, c.once("finish", err)
	})
}

// take makes a move, and tells its effect.
func (c *conversation) take(ctx context.Context, m move, element int) (_ agent.Answer, err error) {
	at, effect := -1, ""
	if m, err = m.vetted(element); err == nil && element != 0 && m.takesElement() {
		at, err = c.kit.Element(c.tools, element)
	}
	if err == nil {
		effect, err = c.make(ctx, m, at)
	}
	if c.unmade = err; errors.Is(err, errRepeated) {
		c.unmade = nil
	}
	if err = c.once(m.Kind, err); errors.As(err, new(agent.Refusal)) {
		return c.showPage(agent.Answer{Outdates: true}), cmp.Or(c.glance(ctx), err)
	}
	answer := agent.Answer{Text: "Done.", Outdates: true, Ends: err == nil && c.settled()}
	return c.showPage(answer.With("The effect", c.masked(cmp.Or(effect, "nothing changed on the screen")))), err
}

// once passes on a refusal the first time, and makes it end the part the second time.
func (c *conversation) once(what string, err error) error {
	why, refused := errors.AsType[agent.Refusal](err)
	switch why = agent.Refusal(c.masked(string(why))); {
	case !refused:
		return err
	case slices.Contains(c.refused, why):
		return errors.New(string(why))
	}
	c.refused = append(c.refused, why)
	c.Say("  %s is not accepted: %s", what, why)
	return why
}
