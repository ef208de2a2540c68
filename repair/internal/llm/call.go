package llm

import (
	"context"
	"errors"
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

// These failures concern one question, and leave the model up.
var (
	errOverflow = errors.New("the question does not fit the model's context; give it 4,096 tokens or more")
	errRefused  = errors.New("the model's provider refused the question")
)

// call is the requests that it takes to get one reply.
type call struct {
	*Client
	request request
	form    dialect
	took    chat.Usage
}

func (c *call) run(ctx context.Context) (string, error) {
	for retries := 0; ; {
		choice, err := c.send(ctx)
		wait := firstWait << retries
		f, failed := errors.AsType[*failure](err)
		switch {
		case err == nil && (choice.Message.Refusal != "" || choice.FinishReason == openai.FinishReasonContentFilter),
			failed && f.filtered():
			return "", errRefused
		case err == nil && stillThinking(choice) && !c.form.thinks && !c.form.newCapField && c.Down() == nil:
			c.form.thinks = true
			continue
		case err == nil:
			return choice.Message.Content, nil
		case failed && f.overflow():
			c.form.cramped = true
			return "", errOverflow
		case failed && c.form.giveWay(f, c.request):
			continue
		case failed && f.passing():
			wait = f.wait(wait)
		case failed, errors.Is(err, context.DeadlineExceeded), errors.Is(err, chat.ErrTooLarge):
			return "", err
		}
		retries++
		if retries > maxRetries || wait > longestWait {
			return "", err
		}
		if err := c.sleep(ctx, wait); err != nil {
			return "", err
		}
	}
}

// stillThinking reports whether the cap on tokens was reached before the answer began.
func stillThinking(choice openai.ChatCompletionChoice) bool {
	return choice.FinishReason == openai.FinishReasonLength && withoutThinking(choice.Message.Content) == ""
}

// send makes one request, and accounts for it.
func (c *call) send(ctx context.Context) (choice openai.ChatCompletionChoice, err error) {
	var used chat.Usage
	defer func(start time.Time) { c.record(start, choice.Message.Content, used, err) }(time.Now())
	body, err := c.form.encode(c.model.Name, c.request)
	if err != nil {
		return choice, err
	}
	response, err := c.model.Post(ctx, body)
	if err != nil {
		return choice, err
	}
	choice, f := decode(response)
	if f != nil {
		return choice, f
	}
	used = c.model.Usage(response.Body, c.request.system+c.request.user, choice.Message.Content)
	c.took.Add(used)
	c.charge(used)
	return choice, nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
