// Package llm asks a model which element a test meant. The model only ever picks a number.
package llm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	openai "github.com/sashabaranov/go-openai"
)

const (
	maxCalls    = 60 // in one heal
	callTimeout = 2 * time.Minute
	maxReply    = 1 << 20
	retryAfter  = 2 * time.Second
)

// Client talks to one OpenAI-compatible endpoint. After a failure it makes no more calls.
type Client struct {
	api    *openai.Client
	model  string
	redact func(string) string

	mu            sync.Mutex
	calls, tokens int
	down          error
}

// New returns a client that passes everything it sends through redact.
func New(url, model, key string, redact func(string) string) *Client {
	config := openai.DefaultConfig(key)
	config.BaseURL, config.HTTPClient = url, capped{&http.Client{Timeout: callTimeout}}
	return &Client{api: openai.NewClientWithConfig(config), model: model, redact: redact}
}

// capped reads no more of a response than maxReply.
type capped struct{ client *http.Client }

func (c capped) Do(req *http.Request) (*http.Response, error) {
	resp, err := c.client.Do(req)
	if err == nil {
		resp.Body = struct {
			io.Reader
			io.Closer
		}{io.LimitReader(resp.Body, maxReply), resp.Body}
	}
	return resp, err
}

// Usage returns the calls that were answered, and the tokens of their prompts.
func (c *Client) Usage() (calls, promptTokens int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.calls, c.tokens
}

// Down returns why the client has stopped making calls, with the remedy, or nil.
func (c *Client) Down() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.down
}

func (c *Client) complete(ctx context.Context, messages []openai.ChatCompletionMessage) (string, error) {
	if err := c.Down(); err != nil {
		return "", err
	}
	// No temperature, token cap or response format is sent: none works with every provider.
	request := openai.ChatCompletionRequest{Model: c.model}
	for _, m := range messages {
		m.Content = c.redact(m.Content)
		request.Messages = append(request.Messages, m)
	}
	reply, err := c.api.CreateChatCompletion(ctx, request)
	if code := status(err); code == http.StatusTooManyRequests || code >= 500 {
		select {
		case <-time.After(retryAfter):
			reply, err = c.api.CreateChatCompletion(ctx, request)
		case <-ctx.Done():
		}
	}
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if err == nil && len(reply.Choices) == 0 {
		err = errors.New("its reply was empty")
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil {
		c.down = fmt.Errorf("the model %s did not answer (%.200s); check DARN_LLM_URL, DARN_LLM_MODEL and DARN_LLM_KEY, and run again", c.model, c.redact(err.Error()))
		return "", c.down
	}
	c.tokens += reply.Usage.PromptTokens
	if c.calls++; c.calls >= maxCalls {
		c.down = fmt.Errorf("the limit of %d model calls is used up; apply this patch, and run again for the rest", maxCalls)
	}
	return reply.Choices[0].Message.Content, nil
}

func status(err error) int {
	if e, ok := errors.AsType[*openai.RequestError](err); ok {
		return e.HTTPStatusCode
	}
	if e, ok := errors.AsType[*openai.APIError](err); ok {
		return e.HTTPStatusCode
	}
	return 0
}
