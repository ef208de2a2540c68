package llm

import (
	"bytes"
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
	model.URL, model.Name, model.Key = server.URL+model.URL, "m", key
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

func reply(kind Kind, element int, name, value string) string {
	text, _ := json.Marshal(map[string]any{"reason": "it fits", "action": kind, "element": element, "name": name, "value": value})
	return string(text)
}

var (
	question = Question{
		Test: "test('exports', async ({ page }) => {\n  await page.getByText('Export').click();\n});", Step: "getByText('Export').click()",
		Target: &Item{Role: "button", Name: "Export"}, Old: []Item{{Role: "link", Name: "Archive"}},
		Screen: []Item{{Role: "button", Name: "Download"}, {Role: "button", Name: "More"}, {Role: "button", Name: "Download all"}, {Role: "button"}, {Role: "textbox", Name: "City"}},
	}
	pickFirst = reply(Pick, 1, "Download", "")
	openMenu  = reply(Click, 2, "More", "")
)

func (s *standIn) ask(t *testing.T, c *Conversation, q Question) Move {
	t.Helper()
	move, err := c.Ask(t.Context(), s.Client, q)
	if err != nil {
		t.Fatal(err)
	}
	return move
}

func (s *standIn) refused(t *testing.T, c *Conversation, q Question, why string) {
	t.Helper()
	if move, err := c.Ask(t.Context(), s.Client, q); err == nil || !strings.Contains(err.Error(), why) || c.Open() {
		t.Errorf("got %+v, %v; want an end with %q", move, err, why)
	}
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}
