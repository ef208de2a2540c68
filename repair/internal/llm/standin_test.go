package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/darn-ci/darn/internal/chat"
	"github.com/darn-ci/darn/repair/internal/repairtest"
	"github.com/darn-ci/darn/repair/internal/secret"
)

const key = "key-0123456789"

// standIn is a model's server, and a client of it that notes its waits instead of waiting.
type standIn struct {
	*Client
	log   bytes.Buffer
	waits []time.Duration

	lock     sync.Mutex
	requests []seen
}

// seen is a request as the server got it. n counts from 0.
type seen struct {
	*http.Request
	n    int
	body string
}

func (s seen) has(field string) bool { return strings.Contains(s.body, `"`+field+`":`) }

// text returns all that the model reads.
func (s seen) text() string {
	var request struct{ Messages []struct{ Content any } }
	_ = json.Unmarshal([]byte(s.body), &request)
	return fmt.Sprint(request.Messages[0].Content, "\n", request.Messages[1].Content)
}

func serve(t *testing.T, model chat.Model, handle func(http.ResponseWriter, seen)) *standIn {
	s := new(standIn)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.lock.Lock()
		request := seen{r, len(s.requests), string(body)}
		s.requests = append(s.requests, request)
		s.lock.Unlock()
		handle(w, request)
	}))
	t.Cleanup(server.Close)
	model.URL, model.Name, model.Key = server.URL+model.URL, cmp.Or(model.Name, "m"), key
	model.Context = cmp.Or(model.Context, 100_000)
	secrets := new(secret.Set)
	secrets.Add(key)
	secrets.Add("hunter2")
	s.Client = New(model, secrets.Redact, &s.log)
	s.sleep = func(_ context.Context, d time.Duration) error {
		s.waits = append(s.waits, d)
		return nil
	}
	return s
}

// script answers with each reply in turn, and then with the last.
func script(t *testing.T, model chat.Model, replies ...string) *standIn {
	return serve(t, model, func(w http.ResponseWriter, r seen) { say(w, replies[min(r.n, len(replies)-1)]) })
}

func say(w io.Writer, reply string) {
	content, _ := json.Marshal(reply)
	_, _ = fmt.Fprintf(w, `{"choices":[{"message":{"content":%s},"finish_reason":"stop"}],"usage":{"prompt_tokens":100,"completion_tokens":10}}`, content)
}

const yes = `{"answer": "yes"}`

// about returns a question that has every optional part, and differs by its text.
func about(text string) Request {
	return Request{
		Test: "t1", Topic: "the export", Rules: "Be brief.", Schema: json.RawMessage(`{"type":"object"}`),
		Messages: []Message{{Role: User, Text: text, Image: []byte("\x89PNG\r\n\x1a\n")}},
	}
}

func (s *standIn) ask(t *testing.T, r Request) Message {
	t.Helper()
	reply, _, err := s.Chat(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func (s *standIn) refused(t *testing.T, r Request, why string) {
	t.Helper()
	if reply, _, err := s.Chat(t.Context(), r); err == nil || !strings.Contains(err.Error(), why) {
		t.Errorf("got %+v, %v; want an error with %q", reply, err, why)
	}
}

// cap returns the one on the reply, in either field.
func (s seen) cap() int {
	var request struct {
		Old int `json:"max_tokens"`
		New int `json:"max_completion_tokens"`
	}
	_ = json.Unmarshal([]byte(s.body), &request)
	return request.Old + request.New
}

var holds, lacks = repairtest.Holds, repairtest.Lacks
