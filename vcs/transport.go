package vcs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/google/go-github/v60/github"
	"golang.org/x/time/rate"

	"github.com/darn-ci/darn/internal/clock"
)

const (
	maxTries = 4
	// maxPause is the longest rate limit that a request sits out. A longer one is the caller's: see RetryAfter.
	maxPause = 5 * time.Second
)

// rateLimits holds what GitHub's rate limits ask of all the requests with one installation's tokens.
type rateLimits struct {
	// creations keeps to GitHub's 80 a minute. It is nil for the App's own requests.
	creations *rate.Limiter

	mu    sync.Mutex
	until time.Time
	// strikes counts the limits in a row that named no time.
	strikes int
}

func newRateLimits() *rateLimits { return &rateLimits{creations: rate.NewLimiter(1, 20)} }

// rateLimited is the error of a request that must wait.
type rateLimited struct{ until time.Time }

func (e rateLimited) Error() string {
	return fmt.Sprintf("GitHub's rate limit holds until %s", e.until.UTC().Format(time.TimeOnly))
}

// admit returns once a request may be sent.
func (m *rateLimits) admit(req *http.Request) error {
	m.mu.Lock()
	until := m.until
	m.mu.Unlock()
	if time.Until(until) > maxPause {
		return rateLimited{until}
	}
	if !clock.Sleep(req.Context(), time.Until(until)) {
		return req.Context().Err()
	}
	if req.Method != http.MethodPost || m.creations == nil {
		return nil
	}
	return m.creations.Wait(req.Context())
}

// record notes what an answer says of the limits. The error is a rateLimited if one made GitHub refuse the request.
func (m *rateLimits) record(resp *http.Response) error {
	refused := resp.StatusCode == http.StatusForbidden || resp.StatusCode == http.StatusTooManyRequests
	vague := resp.StatusCode == http.StatusTooManyRequests || (refused && bytes.Contains(peek(resp), []byte("rate limit")))
	seconds, noDelay := strconv.Atoi(resp.Header.Get("Retry-After"))
	reset, noReset := strconv.ParseInt(resp.Header.Get("X-RateLimit-Reset"), 10, 64)
	m.mu.Lock()
	defer m.mu.Unlock()
	var wait time.Duration
	switch {
	case refused && noDelay == nil:
		wait = time.Duration(seconds) * time.Second
	case noReset == nil && resp.Header.Get("X-RateLimit-Remaining") == "0":
		wait = time.Until(time.Unix(reset, 0))
	case vague:
		wait = time.Minute << min(m.strikes, 5)
		m.strikes++
	default:
		m.strikes = 0
		return nil
	}
	if until := time.Now().Add(min(max(wait, time.Second), 2*time.Hour)); until.After(m.until) {
		m.until = until
	}
	if !refused {
		return nil
	}
	return rateLimited{m.until}
}

// peek returns the start of an answer, and leaves it to be read again.
func peek(resp *http.Response) []byte {
	start, _ := io.ReadAll(io.LimitReader(resp.Body, 4<<10)) // the next reader meets the same error
	resp.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(start), resp.Body), resp.Body}
	return start
}

// retrying is a transport that keeps to the rate limits, and tries a request again where that cannot do anything twice.
type retrying struct {
	next   http.RoundTripper
	limits *rateLimits
}

func (t retrying) RoundTrip(req *http.Request) (*http.Response, error) {
	for try := 1; ; try++ {
		if err := t.limits.admit(req); err != nil {
			return nil, err
		}
		resp, err := t.send(req)
		if try == maxTries || !worthRepeating(req, resp, err) {
			return resp, err
		}
		if resp != nil {
			_ = resp.Body.Close()
		}
		if !clock.Sleep(req.Context(), time.Duration(try*try)*100*time.Millisecond) {
			return nil, req.Context().Err()
		}
	}
}

func (t retrying) send(req *http.Request) (resp *http.Response, err error) {
	fresh := req.Clone(req.Context())
	if req.GetBody != nil {
		if fresh.Body, err = req.GetBody(); err != nil {
			return nil, err
		}
	}
	if resp, err = t.next.RoundTrip(fresh); err != nil {
		return nil, err
	}
	if err := t.limits.record(resp); err != nil {
		_ = resp.Body.Close()
		return nil, err
	}
	return resp, nil
}

func worthRepeating(req *http.Request, resp *http.Response, err error) bool {
	if _, limited := errors.AsType[rateLimited](err); limited {
		return true
	}
	if _, noToken := errors.AsType[*github.ErrorResponse](err); noToken {
		return false
	}
	// A refused request did nothing, and the next gets a new token.
	if err == nil && resp.StatusCode < http.StatusInternalServerError {
		return resp.StatusCode == http.StatusUnauthorized || resp.StatusCode == http.StatusForbidden
	}
	// With no answer, or a server's error, it may have taken effect. A check run's annotations would add up.
	if req.Method == http.MethodPost {
		harmless := []string{"blobs", "trees", "commits", "graphql", "reactions", "labels", "access_tokens"}
		return slices.Contains(harmless, path.Base(req.URL.Path))
	}
	return req.Method != http.MethodPatch || !strings.Contains(req.URL.Path, "/check-runs/")
}
