package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/darn-ci/darn/internal/chat"
	"github.com/darn-ci/darn/repair/internal/llm"
)

const (
	// maxCalls is how many calls of one reply are made.
	maxCalls = 12
	// maxIdle is how many turns in a row may call no tool, or repeat the turn before.
	maxIdle = 2
)

// Conversation is a model's work on one thing, within the budget of one repair.
type Conversation struct {
	Model *llm.Client
	// Test, Topic and Rules are as in llm.Request.
	Test, Topic, Rules string
	Tools              []Tool

	history history
}

// Run has the model call tools until one of them ends the conversation. Otherwise it returns why that is over, in words
// for a person.
func (c *Conversation) Run(ctx context.Context, opening Answer) error {
	var used chat.Usage
	var last string
	c.history = history{{Message: llm.Message{Role: llm.User}, answer: &opening}}
	for began, idle := time.Now(), 0; idle < maxIdle; {
		if err := c.Model.OverBudget(ctx, used, began); err != nil {
			return err
		}
		reply, took, err := c.ask(ctx)
		if used.Add(took); err != nil {
			return err
		}
		turn, ended, err := c.answer(ctx, reply)
		if ended || err != nil {
			return err
		}
		if idle++; turn != last && len(reply.Calls) > 0 {
			idle = 0
		}
		last = turn
	}
	return errors.New("the model called no tool, or kept making the same call")
}

// ask fits the history into the model's context, a second time if the server has a smaller one than was known.
func (c *Conversation) ask(ctx context.Context) (reply llm.Message, took chat.Usage, err error) {
	request := llm.Request{Test: c.Test, Topic: c.Topic, Rules: c.Rules}
	fixed := chat.Tokens(c.Rules)
	for _, t := range c.Tools {
		request.Functions = append(request.Functions, t.Function)
		fixed += chat.Tokens(t.Description + string(t.Parameters))
	}
	for range 2 {
		request.Messages = c.history.fit(c.Model.Window(ctx)*3/4-fixed, c.Model.Scrub)
		if reply, took, err = c.Model.Chat(ctx, request); !errors.Is(err, llm.ErrOverflow) {
			break
		}
	}
	return reply, took, err
}

// answer makes the calls of a reply in their order, until one is refused. It returns the whole turn as a text.
func (c *Conversation) answer(ctx context.Context, reply llm.Message) (turn string, ended bool, err error) {
	reply.Calls = reply.Calls[:min(len(reply.Calls), maxCalls)]
	c.history.addReply(reply)
	if len(reply.Calls) == 0 {
		c.history.add(llm.Message{Role: llm.User}, Say("Answer by calling a tool."))
	}
	var pictures []Answer
	refused := false
	for _, call := range reply.Calls {
		a := Say("Not made, since a call before it was refused.")
		if !refused {
			a, err = c.call(ctx, call)
		}
		if refusal, is := errors.AsType[Refusal](err); is {
			a.Text, refused, err = "Refused: "+string(refusal), true, nil
		}
		if err != nil || a.Ends {
			return "", a.Ends, err
		}
		// Only the user's messages can hold a picture.
		if a.Image != nil {
			pictures, a.Image = append(pictures, Answer{Text: "The screenshot:", Image: a.Image}), nil
		}
		c.history.add(llm.Message{Role: llm.Tool, CallID: call.ID}, a)
		turn += fmt.Sprintln(call.Name, call.Arguments, a.Text, a.Sections)
	}
	for _, picture := range pictures {
		c.history.add(llm.Message{Role: llm.User}, picture)
	}
	return turn, false, nil
}

func (c *Conversation) call(ctx context.Context, call llm.Call) (Answer, error) {
	at := slices.IndexFunc(c.Tools, func(t Tool) bool { return t.Name == call.Name })
	if at < 0 {
		return Answer{}, Refuse("there is no such tool")
	}
	return c.Tools[at].Run(ctx, call.Arguments)
}
