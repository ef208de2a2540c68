package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"github.com/darn-ci/darn/internal/chat"
)

// failure is a response that holds no reply.
type failure struct {
	status int
	// message is for a person. body is all that the server said, in lower case.
	message, body string
	retryAfter    string
}

func (f *failure) Error() string { return fmt.Sprintf("status %d: %s", f.status, f.message) }

func (f *failure) says(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(f.body, phrase) })
}

func (f *failure) overflow() bool {
	return f.says("exceed_context_size", "context_length_exceeded", "context length", "context size", "context window",
		"prompt is too long")
}

func (f *failure) filtered() bool { return f.says("content_filter", "moderation") }

func (f *failure) outOfCredit() bool {
	return f.status == http.StatusPaymentRequired || f.says("insufficient_quota")
}

func (f *failure) passing() bool {
	return !f.outOfCredit() && (f.status == http.StatusRequestTimeout || f.status == http.StatusTooManyRequests ||
		f.status >= 500)
}

// wait returns the time that Retry-After asks for, in seconds or as a date, or else fallback.
func (f *failure) wait(fallback time.Duration) time.Duration {
	if d, err := time.ParseDuration(f.retryAfter + "s"); err == nil {
		return max(d, 0)
	}
	if date, err := http.ParseTime(f.retryAfter); err == nil {
		return max(time.Until(date), 0)
	}
	return fallback
}

// decode returns the first choice of a response, or else its failure.
func decode(response chat.Response) (openai.ChatCompletionChoice, *failure) {
	var body struct {
		Error   any
		Choices []struct {
			openai.ChatCompletionChoice
			Error any
		}
	}
	err := json.Unmarshal(response.Body, &body)
	if body.Error == nil && len(body.Choices) > 0 {
		body.Error = body.Choices[0].Error
		if body.Error == nil && err == nil && response.Status == http.StatusOK {
			return body.Choices[0].ChatCompletionChoice, nil
		}
	}
	f := &failure{status: response.Status, body: strings.ToLower(string(response.Body)), retryAfter: response.RetryAfter}
	switch e := body.Error.(type) {
	case string:
		f.message = e
	case map[string]any:
		f.message, _ = e["message"].(string)
		// OpenRouter reports a failure after the start of generation with 200, and the true status here.
		if code, err := strconv.Atoi(fmt.Sprint(e["code"])); err == nil && f.status == http.StatusOK {
			f.status = code
		}
	}
	f.message = cmp.Or(f.message, "the response is not a chat completion")
	return openai.ChatCompletionChoice{}, f
}
