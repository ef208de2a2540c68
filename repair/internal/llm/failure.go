package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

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
		"prompt is too long", "exceeds the maximum number of tokens")
}

var statedWindow = regexp.MustCompile(`(?:"n_ctx": ?|context length is |tokens allowed \(|tokens (?:>|\\u003e) )(\d+)`)

// window returns the size of the context that an overflow states, or 0.
func (f *failure) window() (tokens int) {
	if m := statedWindow.FindStringSubmatch(f.body); m != nil {
		tokens, _ = strconv.Atoi(m[1]) // a number that large is none
	}
	return tokens
}

func (f *failure) filtered() bool { return f.says("content_filter", "moderation", "invalid_prompt") }

func (f *failure) outOfCredit() bool {
	return f.status == http.StatusPaymentRequired || f.says("insufficient_quota")
}

func (f *failure) passing() bool {
	return !f.outOfCredit() && (f.status == http.StatusRequestTimeout || f.status == http.StatusTooManyRequests ||
		f.status >= 500)
}

var retryDelay = regexp.MustCompile(`"retrydelay": ?"([\d.]+)s"`)

// wait returns the time that the server asks for, or else fallback. Retry-After has seconds or a date, and Gemini has
// seconds among the details of its error.
func (f *failure) wait(fallback time.Duration) time.Duration {
	asked := f.retryAfter
	if m := retryDelay.FindStringSubmatch(f.body); m != nil {
		asked = m[1]
	}
	if d, err := time.ParseDuration(asked + "s"); err == nil {
		return max(d, 0)
	}
	if date, err := http.ParseTime(asked); err == nil {
		return max(time.Until(date), 0)
	}
	return fallback
}

// failureIn returns that of a response, or nil. The library misses an error in a list, and one with status 200.
func failureIn(response chat.Response, decoded bool) *failure {
	type holder struct{ Error any }
	var body struct {
		holder
		Choices []holder
	}
	if json.Unmarshal(response.Body, &body) != nil {
		_ = json.Unmarshal(response.Body, &body.Choices) // as Gemini sends it; anything else has no message
	}
	if body.Error == nil && len(body.Choices) > 0 {
		if body.Error = body.Choices[0].Error; body.Error == nil && decoded && response.Status == http.StatusOK {
			return nil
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
	return f
}
