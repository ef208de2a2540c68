package isolate

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
)

// maxOutcome has room for a result, a transcript and their escapes.
const maxOutcome = 3 * maxResult

// outcome is what a pod hands back: a result or a failure.
type outcome struct {
	Result     json.RawMessage `json:",omitempty"`
	Failure    *Failure        `json:",omitempty"`
	Transcript string
}

// grant is what one job's token is good for.
type grant struct {
	order order
	relay *relay
	// fetched and answered are set by the one request of each kind that is served.
	fetched, answered atomic.Bool
	outcome           chan outcome
}

// callback is the server that pods talk to. It has no other routes than a job needs.
type callback struct {
	// grants is keyed by the hash of a token, so that the time of a lookup tells nothing.
	grants sync.Map
}

// admit makes a grant's token good until the returned function is called.
func (c *callback) admit(t *grant) func() {
	key := sha256.Sum256([]byte(t.relay.token))
	c.grants.Store(key, t)
	return func() { c.grants.Delete(key) }
}

func (c *callback) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	found, ok := c.grants.Load(sha256.Sum256([]byte(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))))
	if !ok {
		refuse(w, http.StatusUnauthorized, "invalid_api_key", "this is not the token of a running job")
		return
	}
	switch t, route := found.(*grant), r.Method+" "+r.URL.Path; {
	case route == "GET /alive":
	case route == "GET /inputs" && !t.fetched.Swap(true):
		if err := writeBundle(w, t.order); err != nil {
			panic(http.ErrAbortHandler) // so that the pod does not take a part for the whole
		}
	case route == "POST /v1/chat/completions" && t.order.Model.Name != "":
		t.relay.chat(w, r)
	case route == "POST /result" && !t.answered.Swap(true):
		var o outcome
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxOutcome)).Decode(&o); err != nil {
			o = outcome{Failure: unreadable(fmt.Errorf("it is not JSON of at most %d MiB", maxOutcome>>20), nil)}
		}
		t.outcome <- o
	default:
		http.NotFound(w, r)
	}
}
