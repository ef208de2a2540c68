// Package llm asks a model what a broken test step, or the next step of a new test, should do. The model chooses among
// numbered elements and a few kinds of step; it never writes code.
package llm

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/internal/chat"
)

// maxFailures is how many attempts may fail for one broken step, since each takes a run of the test.
const maxFailures = 3

// ErrExhausted is returned by Ask once a conversation is over.
var ErrExhausted = errors.New("the model's attempts are used up")

// Conversation is about one broken step. It is a series of attempts, each of which starts at that
// step: any number of steps, and then a Pick or a Drop. The zero value is ready to use. It is not
// safe for concurrent use.
type Conversation struct {
	failed  []attempt
	current attempt
	used    chat.Usage
	// ended is why there are no more turns.
	ended error
}

type attempt struct {
	turns []turn
	log   string
}

// turn is a move that was handed out.
type turn struct {
	kind Kind
	// said describes the move to the model. id tells it from every other, one on a twin element too.
	said, id string
	screen   string
	effect   string
}

// Open reports whether the model may be asked again.
func (c *Conversation) Open() bool { return c.ended == nil }

// Ended returns why the conversation is over, for a person, or nil while it is open.
func (c *Conversation) Ended() error { return c.ended }

// Report records what the last step really did, or why it was not performed. The next Ask passes
// that on, and goes on with the same attempt.
func (c *Conversation) Report(effect string) {
	if n := len(c.current.turns); n > 0 {
		c.current.turns[n-1].effect = effect
	}
}

// Failed ends the current attempt with its error log, or with why darn refused it. The next Ask
// starts a new attempt. It does nothing if there has been no move since the last call.
func (c *Conversation) Failed(log string) {
	if len(c.current.turns) == 0 {
		return
	}
	again := slices.ContainsFunc(c.failed, func(a attempt) bool { return essence(a.log) == essence(log) })
	c.failed = append(c.failed, attempt{c.current.turns, log})
	c.current = attempt{}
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

// Ask returns the model's next move. Bug, Gone and every error end the conversation, except that
// of a cancelled context. Errors are worded for a person; Client.Down tells if one concerns the whole job.
func (c *Conversation) Ask(ctx context.Context, client *Client, q Question) (Move, error) {
	if !c.Open() {
		return Move{}, ErrExhausted
	}
	if n := len(c.current.turns); n > 0 && !c.current.turns[n-1].kind.isStep() {
		c.current = attempt{} // it reached its end and did not fail, so the step is met afresh
	}
	q = q.scrubbed(client.redact)
	move, err := c.obtain(ctx, client, q)
	if err == nil {
		err = c.take(move, q)
	}
	if err != nil {
		if ctx.Err() == nil {
			c.ended = err
		}
		return Move{}, err
	}
	c.ended = c.overBudget(client)
	if move.Kind == Bug || move.Kind == Gone {
		c.ended = errors.New("the model found nothing to repair")
	}
	return move, nil
}

func (c *Conversation) overBudget(client *Client) error {
	if err := client.model.Repair.Check(c.used, "DARN_LLM_REPAIR"); err != nil {
		return fmt.Errorf("the model's budget for this repair is used up: %w", err)
	}
	return nil
}

// obtain asks until a reply is valid. It grants one correction of form, one of a reason that does
// not fit the element, and one shorter prompt.
func (c *Conversation) obtain(ctx context.Context, client *Client, q Question) (Move, error) {
	history := c.history(client.redact)
	r := request{kinds: q.kinds(), step: cut(flat(q.Step), 60)}
	if history != "" && q.Screenshot != nil && client.takesImages() {
		r.image = picture(ctx, q.Screenshot)
	}
	var correction string
	var corrected, questioned bool
	for short := client.isCramped(); ; {
		if err := c.overBudget(client); err != nil {
			return Move{}, err
		}
		p := compose(q, history, short)
		r.system, r.user = p.system, p.user+correction
		reply, used, err := client.complete(ctx, r)
		c.used.Add(used)
		if errors.Is(err, errOverflow) && !short {
			short = true
			continue
		}
		if err != nil {
			return Move{}, err
		}
		move, name, fault := parse(reply, q.kinds(), p.shown, client.redact)
		malformed := fault != ""
		if !malformed {
			fault = mismatch(move, name, q, p.shown)
		}
		switch {
		case fault == "":
			return move, nil
		case malformed && corrected:
			return Move{}, errors.New("the model gave no usable answer")
		case malformed:
			corrected = true
		case questioned:
			return Move{}, errors.New("the model's reason did not fit the element that it chose")
		default:
			questioned = true
		}
		correction += "\nYour last reply was not accepted: " + fault + " Answer again, with the JSON object only."
	}
}

// take adds a move to the current attempt, unless it is known to lead nowhere.
func (c *Conversation) take(move Move, q Question) error {
	t := turn{kind: move.Kind, said: string(move.Kind), screen: fmt.Sprint(q.Screen)}
	if move.Element >= 0 {
		item, twins := q.Screen[move.Element], 0
		for _, other := range q.Screen[:move.Element] {
			if fmt.Sprint(other) == fmt.Sprint(item) {
				twins++
			}
		}
		t.said += " " + item.line(25)
		t.id = fmt.Sprint(item, twins)
	}
	if move.Value != "" {
		t.said += fmt.Sprintf(" with %q", move.Value)
	}
	t.id += t.said
	path := append(slices.Clone(c.current.turns), t)
	if q.Writing != nil {
		c.current.turns = path // a person may ask for the same thing twice
		return nil
	}
	same := func(a, b turn) bool { return a.id == b.id }
	if slices.ContainsFunc(c.failed, func(a attempt) bool { return slices.EqualFunc(a.turns, path, same) }) ||
		slices.ContainsFunc(c.current.turns, func(old turn) bool { return same(old, t) && old.screen == t.screen }) {
		return fmt.Errorf("the model repeated a move that had failed: %s", t.said)
	}
	c.current.turns = path
	return nil
}

// history sums up the earlier turns. Only the latest failure keeps more than the start of its log.
func (c *Conversation) history(redact func(string) string) string {
	var lines []string
	for i, a := range c.failed {
		var moves []string
		for _, t := range a.turns {
			moves = append(moves, t.said)
		}
		room := 30
		if i == len(c.failed)-1 {
			room = 150
		}
		lines = append(lines, fmt.Sprintf("Failed and undone: %s. Error: %s", cut(strings.Join(moves, ", then "), 60),
			trimLog(scrub(redact, a.log), room)))
	}
	for _, t := range c.current.turns {
		line := "Done: " + t.said
		if t.effect != "" {
			line += ". Effect: " + cut(flat(scrub(redact, t.effect)), 50)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
