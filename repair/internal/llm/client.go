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

	mu      sync.Mutex
	dialect dialect
	used    chat.Usage
	prompts []int
	down    error
}

type answered struct {
	reply string
	used  chat.Usage
}

// New returns a client that passes every text to and from the model through redact. If transcript
// is not nil, each request is written to it as a line of JSON; its errors are left to its owner.
func New(model chat.Model, redact func(string) string, transcript io.Writer) *Client {
	return &Client{
		model: model.WithDefaults(), redact: redact, transcript: transcript, sleep: sleep,
		line: make(chan struct{}, 1), answers: map[[sha256.Size]byte]answered{}, dialect: dialect{noImages: !model.Images},
	}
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

// Down returns why the client has stopped making calls, with the remedy, or nil.
func (c *Client) Down() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.down
}

func (c *Client) takesImages() bool { return !c.speaks().noImages && c.Down() == nil }

func (c *Client) isCramped() bool { return c.speaks().cramped }

func (c *Client) speaks() dialect {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.dialect
}

// complete returns the model's reply and what it took. A question that was asked before gets the
// same reply with no call, and the same usage, so a conversation ends at the same turn either way.
func (c *Client) complete(ctx context.Context, r request) (string, chat.Usage, error) {
	select {
	case c.line <- struct{}{}:
		defer func() { <-c.line }()
	case <-ctx.Done():
		return "", chat.Usage{}, ctx.Err()
	}
	// Two screenshots of one screen seldom have the same bytes, so the image is no part of the key.
	key := sha256.Sum256([]byte(r.system + r.user))
	if a, ok := c.answers[key]; ok {
		return a.reply, a.used, nil
	}
	if err := c.Down(); err != nil {
		return "", chat.Usage{}, err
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
	case !errors.Is(err, errOverflow) && !errors.Is(err, errRefused) && c.down == nil:
		c.down = c.explain(err)
		err = c.down
	}
	return reply, call.took, err
}

// charge counts an answered call against the job's budget.
func (c *Client) charge(used chat.Usage) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.used.Add(used)
	c.prompts = append(c.prompts, used.PromptTokens)
	if err := c.model.Job.Check(c.used, "DARN_LLM_JOB"); err != nil {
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
		remedy = fmt.Sprintf("if it needs more than %s, raise DARN_LLM_TIMEOUT", c.model.Timeout)
	}
	return fmt.Errorf("the model %s did not answer (%.200s); %s", c.model.Name, flat(scrub(c.redact, err.Error())), remedy)
}
