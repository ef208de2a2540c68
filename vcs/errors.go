package vcs

import (
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v60/github"
)

// The errors that callers tell apart.
var (
	ErrCredentials = errors.New("GitHub does not accept the App's id and key")
	ErrExpired     = errors.New("the artifact has expired")
	ErrTooLarge    = errors.New("the artifact is too large")
)

// RetryAfter reports whether err is one of GitHub's rate limits, and how long to wait.
func RetryAfter(err error) (time.Duration, bool) {
	if primary, ok := errors.AsType[*github.RateLimitError](err); ok {
		return max(time.Until(primary.Rate.Reset.Time), time.Second), true
	}
	if secondary, ok := errors.AsType[*github.AbuseRateLimitError](err); ok {
		if secondary.RetryAfter == nil {
			return time.Minute, true
		}
		return max(*secondary.RetryAfter, time.Second), true
	}
	// go-github gives no type to a 429, nor to a 403 that it does not recognise.
	failure, ok := errors.AsType[*github.ErrorResponse](err)
	code := status(err)
	if !ok || (code != http.StatusForbidden && code != http.StatusTooManyRequests) {
		return 0, false
	}
	header := failure.Response.Header
	if seconds, err := strconv.Atoi(header.Get("Retry-After")); err == nil {
		return time.Duration(max(seconds, 1)) * time.Second, true
	}
	if reset, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64); err == nil && header.Get("X-RateLimit-Remaining") == "0" {
		return max(time.Until(time.Unix(reset, 0)), time.Second), true
	}
	return time.Minute, code == http.StatusTooManyRequests || strings.Contains(failure.Message, "rate limit")
}

// Refusal returns GitHub's own words if it refused a request in a way that trying again will not
// change, such as for a missing permission.
func Refusal(err error) (string, bool) {
	failure, ok := errors.AsType[*github.ErrorResponse](err)
	code := status(err)
	if _, limited := RetryAfter(err); !ok || limited || (code != http.StatusForbidden && code != http.StatusUnprocessableEntity) {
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
