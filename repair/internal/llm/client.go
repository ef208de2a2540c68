// Package llm is the transport to a model: the forms that servers need, retries, the job's budget and the transcript.
package llm

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/darn-ci/darn/internal/chat"
	"github.com/darn-ci/darn/repair/internal/prompt"
)

// Client talks to one model on behalf of one job. It is safe for concurrent use. Once the model has
// failed, or the job's budget is used up, it makes no more calls.
type Client struct {
	model      chat.Model
	redact     func(string) string
	transcript io.Writer
	sleep      func(context.Context, time.Duration) error

	// line is held for a whole call. So no two calls overdraw the budget or ask the same question,
	// and a local server, which answers one at a time, does not make the others time out.
	line    chan struct{}
	answers map[[sha256.Size]byte]answered
	sized   sync.Once

	mu      sync.Mutex
	dialect dialect
	window  int
	used    chat.Usage
	byTest  map[string]chat.Usage
	prompts []int
	down    error
}

type answered struct {
	reply Message
	used  chat.Usage
}

// New returns a client that knows secrets by redact. If transcript is not nil, each request is written to it as a line
// of JSON; its errors are left to its owner.
func New(model chat.Model, redact func(string) string, transcript io.Writer) *Client {
	return &Client{
		model: model, redact: redact, transcript: transcript, sleep: sleep, line: make(chan struct{}, 1),
		answers: map[[sha256.Size]byte]answered{}, byTest: map[string]chat.Usage{}, dialect: dialect{noImages: !model.Images},
	}
}

// Scrub makes a text fit to send to the model, or one from the model fit to show.
func (c *Client) Scrub(text string) string { return prompt.Scrub(c.redact, text) }

// Sentence is Scrub for words of the model's that go into a result. It makes them one short line.
func (c *Client) Sentence(text string) string { return prompt.Cut(prompt.Flat(c.Scrub(text)), 100) }

// Window returns the size of the model's context in tokens. The first call may ask the server.
func (c *Client) Window(ctx context.Context) int {
	c.sized.Do(func() { c.shrink(c.model.Window(ctx)) })
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.window
}

// Small reports whether the model's context is too small for a repair with tools.
func (c *Client) Small(ctx context.Context) bool { return c.Window(ctx) < chat.SmallWindow }

func (c *Client) shrink(window int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.window == 0 || window < c.window {
		c.window = window
	}
}

// OverBudget returns an error once a conversation that began at some time has used up what one repair may.
func (c *Client) OverBudget(ctx context.Context, used chat.Usage, began time.Time) error {
	model := c.model
	model.Context = c.Window(ctx)
	model = model.WithDefaults()
	err := model.Repair.Check(used, "DARN_LLM_REPAIR")
	if err == nil && time.Since(began) >= model.RepairTime {
		err = fmt.Errorf("DARN_LLM_REPAIR_TIME (%s) is reached", model.RepairTime)
	}
	if err != nil {
		return fmt.Errorf("the model's budget for this repair is used up: %w", err)
	}
	return nil
}

// Spent returns what the answered calls took, and the tokens of the median prompt.
func (c *Client) Spent() (used chat.Usage, medianPrompt int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.prompts) > 0 {
		medianPrompt = slices.Sorted(slices.Values(c.prompts))[len(c.prompts)/2]
	}
	return c.used, medianPrompt
}

// SpentOn returns what the calls about one test took.
func (c *Client) SpentOn(test string) chat.Usage {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.byTest[test]
}

// Down returns why the client has stopped making calls, with the remedy, or nil.
func (c *Client) Down() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.down
}

// Up reports whether there is a client, and it still makes calls.
func (c *Client) Up() bool { return c != nil && c.Down() == nil }

// TakesImages reports whether the model may be sent one.
func (c *Client) TakesImages() bool { return !c.speaks().noImages && c.Up() }

func (c *Client) speaks() dialect {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.dialect
}

// Chat returns the model's reply and what it took. A request that was made before gets the same reply with no call,
// and the same usage, so a conversation ends at the same turn either way. Errors are worded for a person.
func (c *Client) Chat(ctx context.Context, r Request) (Message, chat.Usage, error) {
	select {
	case c.line <- struct{}{}:
		defer func() { <-c.line }()
	case <-ctx.Done():
		return Message{}, chat.Usage{}, ctx.Err()
	}
	// Two screenshots of one screen seldom have the same bytes, so images are no part of the key.
	key := sha256.Sum256([]byte(r.text()))
	if a, ok := c.answers[key]; ok {
		return a.reply, a.used, nil
	}
	if err := c.Down(); err != nil {
		return Message{}, chat.Usage{}, err
	}
	call := call{Client: c, request: r, form: c.speaks()}
	reply, err := call.run(ctx)

	c.mu.Lock()
	defer c.mu.Unlock()
	c.dialect = call.form
	switch {
	case err == nil:
		c.answers[key] = answered{reply, call.took}
	case ctx.Err() != nil:
		err = ctx.Err()
	case !errors.Is(err, ErrOverflow) && !errors.Is(err, errRefused) && c.down == nil:
		c.down = c.explain(err)
		err = c.down
	}
	return reply, call.took, err
}

// Ask puts one question, and returns the first complete JSON object in the reply.
func Ask[T any](ctx context.Context, c *Client, r Request, question string, complete func(T) bool) (T, error) {
	r.Messages = []Message{{Role: User, Text: question}}
	reply, _, err := c.Chat(ctx, r)
	answer, found := Find(c.redact(reply.Text), complete)
	if err == nil && !found {
		err = errors.New("its reply held no JSON object of the form asked for")
	}
	return answer, err
}

// charge counts an answered call against the job's budget.
func (c *Client) charge(test string, used chat.Usage) {
	c.mu.Lock()
	defer c.mu.Unlock()
	own := c.byTest[test]
	own.Add(used)
	c.used.Add(used)
	c.byTest[test], c.prompts = own, append(c.prompts, used.PromptTokens)
	if err := c.model.WithDefaults().Job.Check(c.used, "DARN_LLM_JOB"); err != nil {
		c.down = fmt.Errorf("the model's budget for this job is used up: %w; raise it, "+
			"or apply this patch and run again for the rest", err)
	}
}

func (c *Client) explain(err error) error {
	remedy := "check DARN_LLM_URL, DARN_LLM_MODEL and DARN_LLM_KEY, and run again"
	if f, ok := errors.AsType[*failure](err); ok && f.outOfCredit() {
		remedy = "add credit or raise the quota, and run again"
	} else if ok && f.passing() {
		remedy = "run again later"
	} else if errors.Is(err, context.DeadlineExceeded) {
		remedy = fmt.Sprintf("if it needs more than %s, raise DARN_LLM_TIMEOUT", c.model.WithDefaults().Timeout)
	}
	return fmt.Errorf("the model %s did not answer (%.200s); %s", c.model.Name, prompt.Flat(c.Scrub(err.Error())), remedy)
}
