package llm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"github.com/darn-ci/darn/internal/chat"
)

const (
	maxRetries = 3
	firstWait  = time.Second // doubles with each retry
	// A server that asks for a longer wait counts as down, since a test is held open meanwhile.
	longestWait = time.Minute
)

// These failures concern one request, and leave the model up.
var (
	// ErrOverflow is returned once Window has become smaller.
	ErrOverflow = errors.New("the question does not fit the model's context; set DARN_LLM_CONTEXT to its size")
	errRefused  = errors.New("the model's provider refused the question")
)

// call is the requests that it takes to get one reply.
type call struct {
	*Client
	request Request
	form    dialect
	took    chat.Usage
	// response is the server's last, which has more than the library passes on.
	response *chat.Response
}

func (c *call) run(ctx context.Context) (Message, error) {
	for retries := 0; ; {
		choice, err := c.send(ctx)
		wait := firstWait << retries
		f, failed := errors.AsType[*failure](err)
		switch {
		case err == nil && (choice.Message.Refusal != "" || choice.FinishReason == openai.FinishReasonContentFilter),
			failed && f.filtered():
			return Message{}, errRefused
		case err == nil && c.Down() == nil && c.adapt(ctx, choice):
			continue
		case err == nil:
			return c.reply(choice), nil
		case failed && f.overflow():
			c.shrink(cmp.Or(f.window(), chat.Tokens(c.request.text())))
			return Message{}, ErrOverflow
		case failed && c.form.giveWay(f, c.request), c.form.obey(err):
			continue
		case failed && f.passing():
			wait = f.wait(wait)
		case failed, errors.Is(err, context.DeadlineExceeded), errors.Is(err, chat.ErrTooLarge):
			return Message{}, err
		}
		retries++
		if retries > maxRetries || wait > longestWait {
			return Message{}, err
		}
		if err := c.sleep(ctx, wait); err != nil {
			return Message{}, err
		}
	}
}

// adapt changes the dialect if a reply shows that it has to, and reports whether it did.
func (c *call) adapt(ctx context.Context, choice openai.ChatCompletionChoice) bool {
	reply := c.reply(choice)
	if choice.FinishReason == openai.FinishReasonLength {
		// What little there is of the reply cannot have used up the cap, so thinking has.
		return chat.Tokens(reply.written()) < c.form.cap(c.request)/2 && c.form.thinkLonger(c.Window(ctx))
	}
	c.form.hasTools = c.form.hasTools || len(choice.Message.ToolCalls) > 0
	ignored := len(c.request.Functions) > 0 && len(reply.Calls) == 0 && !c.form.hasTools && !c.form.noTools
	c.form.noTools = c.form.noTools || ignored
	return ignored
}

func (c *call) reply(choice openai.ChatCompletionChoice) Message {
	m, id := Message{Role: Assistant, Text: withoutThinking(choice.Message.Content)}, len(c.request.Messages)
	for i, made := range choice.Message.ToolCalls {
		m.Calls = append(m.Calls, Call{
			cmp.Or(made.ID, fmt.Sprintf("call_%d_%d", id, i)), made.Function.Name, made.Function.Arguments,
		})
	}
	if len(m.Calls) == 0 && len(c.request.Functions) > 0 {
		if m.Calls = writtenCalls(m.Text, id); len(m.Calls) > 0 {
			m.Text = ""
		}
	}
	return m
}

// send makes one request, and accounts for it.
func (c *call) send(ctx context.Context) (choice openai.ChatCompletionChoice, err error) {
	config := openai.DefaultConfig("") // the model adds its key
	config.BaseURL, config.HTTPClient, c.response = c.model.URL, c, nil
	start := time.Now()
	completion, err := openai.NewClientWithConfig(config).CreateChatCompletion(ctx, c.form.encode(c.model.Name, c.request))
	if c.response == nil {
		return choice, err
	}
	var used chat.Usage
	defer func() { c.record(start, c.reply(choice), used, err) }()
	if c.response.Status == 0 {
		return choice, err
	}
	if f := failureIn(*c.response, err == nil); f != nil {
		return choice, f
	}
	choice = completion.Choices[0]
	used = c.model.Usage(c.response.Body, c.request.text(), choice.Message.Content+fmt.Sprint(choice.Message.ToolCalls))
	c.took.Add(used)
	c.charge(c.request.Test, used)
	return choice, nil
}

// Do sends a request of the library's.
func (c *call) Do(request *http.Request) (*http.Response, error) {
	response, err := c.model.Send(request)
	if c.response = &response; err != nil {
		response.Status = 0
		return nil, err
	}
	return &http.Response{StatusCode: response.Status, Body: io.NopCloser(bytes.NewReader(response.Body))}, nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
