package vcs

import (
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/google/go-github/v60/github"
)

// The errors that callers tell apart.
var (
	ErrCredentials = errors.New("GitHub does not accept the App's id and key")
	ErrExpired     = errors.New("the artifact has expired")
	ErrTooLarge    = errors.New("it is too large")
	ErrDamaged     = errors.New("its content does not match its digest")
	ErrMoved       = errors.New("someone has pushed meanwhile")
)

// RetryAfter reports whether err is one of GitHub's rate limits, and how long to wait.
func RetryAfter(err error) (time.Duration, bool) {
	if primary, ok := errors.AsType[*github.RateLimitError](err); ok {
		return max(time.Until(primary.Rate.Reset.Time), time.Second), true
	}
	limit, limited := errors.AsType[rateLimited](err)
	return max(time.Until(limit.until), time.Second), limited
}

// mutationRefused holds the errors in an answer of the GraphQL API, whose status is 200 all the same.
type mutationRefused string

func (m mutationRefused) Error() string { return string(m) }

// Refusal returns GitHub's own words if it refused a request in a way that trying again will not
// change, such as for a missing permission.
func Refusal(err error) (string, bool) {
	if words, ok := errors.AsType[mutationRefused](err); ok {
		return string(words), true
	}
	failure, ok := errors.AsType[*github.ErrorResponse](err)
	code := status(err)
	if !ok || (code != http.StatusForbidden && code != http.StatusUnprocessableEntity) {
		return "", false
	}
	words := []string{failure.Response.Request.Method + " " + failure.Response.Request.URL.Path, failure.Message}
	for _, detail := range failure.Errors {
		if detail.Message != "" {
			words = append(words, detail.Message)
		}
	}
	return strings.Join(words, ": "), true
}

// status returns the HTTP status behind an error of the API, or 0.
func status(err error) int {
	if failure, ok := errors.AsType[*github.ErrorResponse](err); ok && failure.Response != nil {
		return failure.Response.StatusCode
	}
	return 0
}
