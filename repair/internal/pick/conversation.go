// Package pick is the short form of a repair, for a model with a small context: it picks the new element of a broken
// step by its number, and darn writes the code.
package pick

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/darn-ci/darn/internal/chat"
	"github.com/darn-ci/darn/repair/internal/llm"
	"github.com/darn-ci/darn/repair/internal/prompt"
)

const (
	// maxFailures is how many picks may fail for one broken step, since each takes a run of the test.
	maxFailures = 3
	// A model whose context is under fullWindow gets prompts of half the length.
	fullWindow = 4096
)

// ErrExhausted is returned by Ask once a conversation is over.
var ErrExhausted = errors.New("the model's attempts are used up")

// Conversation is about one broken step. The zero value is ready to use. It is not safe for concurrent use.
type Conversation struct {
	failed []attempt
	// current is the pick that was last handed out, until it fails.
	current *attempt
	used    chat.Usage
	began   time.Time
	// ended is why there are no more turns.
	ended error
}

type attempt struct {
	// said describes the pick to the model. id tells it from every other, one of a twin element too.
	said, id string
	log      string
}

// Open reports whether the model may be asked again.
func (c *Conversation) Open() bool { return c.ended == nil }

// Failed gives the last pick its error log, or why darn refused it. It does nothing if there has been no pick since the
// last call.
func (c *Conversation) Failed(log string) {
	if c.current == nil {
		return
	}
	again := slices.ContainsFunc(c.failed, func(a attempt) bool { return essence(a.log) == essence(log) })
	c.current.log = log
	c.failed, c.current = append(c.failed, *c.current), nil
	switch {
	case c.ended != nil:
	case again:
		c.ended = errors.New("the model's attempts failed twice in the same way")
	case len(c.failed) >= maxFailures:
		c.ended = fmt.Errorf("%d attempts of the model failed", maxFailures)
	}
}

// timing matches what differs between two logs of one failure.
var timing = regexp.MustCompile(`\d+(\.\d+)? ?(ms\b|s\b|×)|\s+`)

func essence(log string) string { return timing.ReplaceAllString(log, "") }

// Ask returns the model's next answer. Bug, Gone and every error end the conversation, except that
// of a cancelled context. Errors are worded for a person; Client.Down tells if one concerns the whole job.
func (c *Conversation) Ask(ctx context.Context, client *llm.Client, q Question) (Answer, error) {
	if !c.Open() {
		return Answer{}, ErrExhausted
	}
	if c.began.IsZero() {
		c.began = time.Now()
	}
	q = q.scrubbed(client.Scrub)
	answer, err := c.obtain(ctx, client, q)
	if err == nil && answer.Kind == Pick {
		err = c.take(answer.Element, q)
	}
	if err != nil {
		if ctx.Err() == nil {
			c.ended = err
		}
		return Answer{}, err
	}
	if c.ended = client.OverBudget(ctx, c.used, c.began); answer.Kind != Pick {
		c.ended = errors.New("the model found nothing to repair")
	}
	return answer, nil
}

// obtain asks until a reply is valid. It grants one correction of form, one of a reason that does
// not fit the element, and one shorter prompt.
func (c *Conversation) obtain(ctx context.Context, client *llm.Client, q Question) (Answer, error) {
	history, question := c.history(client.Scrub), llm.Message{Role: llm.User}
	if history != "" && q.Screenshot != nil && client.TakesImages() {
		question.Image, _ = q.Screenshot(ctx) // the question can do without
	}
	var correction string
	var corrected, questioned bool
	for short := client.Window(ctx) < fullWindow; ; {
		if err := client.OverBudget(ctx, c.used, c.began); err != nil {
			return Answer{}, err
		}
		text, shown := compose(q, history, short)
		question.Text = text + correction
		reply, used, err := client.Chat(ctx, llm.Request{
			Test: q.TestID, Topic: q.Step, Rules: rules, Messages: []llm.Message{question}, Schema: json.RawMessage(schema),
		})
		if c.used.Add(used); errors.Is(err, llm.ErrOverflow) && !short {
			short = true
			continue
		} else if err != nil {
			return Answer{}, err
		}
		answer, name, fault := parse(reply.Text, shown)
		answer.Reason = client.Sentence(answer.Reason)
		malformed := fault != ""
		if !malformed {
			fault = mismatch(answer, name, q, shown)
		}
		switch {
		case fault == "":
			return answer, nil
		case malformed && corrected:
			return Answer{}, errors.New("the model gave no usable answer")
		case malformed:
			corrected = true
		case questioned:
			return Answer{}, errors.New("the model's reason did not fit the element that it chose")
		default:
			questioned = true
		}
		correction += "\nYour last reply was not accepted: " + fault + " Answer again, with the JSON object only."
	}
}

// take makes a pick the current one, unless it has failed before.
func (c *Conversation) take(element int, q Question) error {
	item, twins := q.Screen[element], 0
	for _, other := range q.Screen[:element] {
		if fmt.Sprint(other) == fmt.Sprint(item) {
			twins++
		}
	}
	picked := attempt{said: "pick " + item.line(25), id: fmt.Sprint(item, twins)}
	if slices.ContainsFunc(c.failed, func(a attempt) bool { return a.id == picked.id }) {
		return fmt.Errorf("the model repeated an answer that had failed: %s", picked.said)
	}
	c.current = &picked
	return nil
}

// history sums up the earlier picks. Only the latest keeps more than the start of its log.
func (c *Conversation) history(scrub func(string) string) string {
	var lines []string
	for i, a := range c.failed {
		room := 30
		if i == len(c.failed)-1 {
			room = 150
		}
		lines = append(lines, fmt.Sprintf("Failed and undone: %s. Error: %s", a.said, prompt.Log(scrub(a.log), room)))
	}
	return strings.Join(lines, "\n")
}
