package llm

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/darn-ci/darn/internal/chat"
)

func fail(w http.ResponseWriter, status int, body string) {
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
}

func TestTheFirstRequestSuitsLocalServers(t *testing.T) {
	s := script(t, chat.Model{URL: "/v1"}, pickFirst)
	q := question
	q.PickOnly = true
	s.ask(t, new(Conversation), q)
	r := s.requests[0]
	holds(t, r.body, `"max_tokens":256`, `"temperature":0`, `"strict":true`, `"properties":{"reason"`, `"enum":["pick","bug","gone"]`)
	if got := r.URL.String() + " " + r.Header.Get("Authorization"); got != "/v1/chat/completions Bearer "+key {
		t.Errorf("got %s", got)
	}
}

func TestAzuresDatedEndpointsTakeTheVersionAndTheirOwnHeader(t *testing.T) {
	s := script(t, chat.Model{URL: "/openai/deployments/m", APIVersion: "2024-10-21"}, pickFirst)
	s.ask(t, new(Conversation), question)
	r := s.requests[0]
	if r.URL.String() != "/openai/deployments/m/chat/completions?api-version=2024-10-21" || r.Header.Get("Api-Key") != key || r.Header.Get("Authorization") != "" {
		t.Errorf("got %s %v", r.URL, r.Header)
	}
}

func TestARefusedFieldIsDroppedOnceForTheJob(t *testing.T) {
	for name, tc := range map[string]struct {
		field  string
		status int
		body   string
	}{
		"OpenAI cap":         {"max_tokens", 400, `{"error":{"message":"Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."}}`},
		"OpenAI temperature": {"temperature", 400, `{"error":{"message":"Unsupported value: 'temperature' does not support 0 with this model.","code":"unsupported_value"}}`},
		"Azure schema":       {"response_format", 400, `{"error":{"code":"BadRequest","message":"response_format value as json_schema is enabled only for api versions 2024-08-01-preview and later"}}`},
		"unexplained schema": {"response_format", 422, "no"},
		"OpenRouter image":   {"image_url", 404, `{"error":{"code":404,"message":"No endpoints found that support image input"}}`},
		"llama.cpp image":    {"image_url", 500, `{"error":{"code":500,"message":"image input is not supported - hint: if this is unexpected, you may need to provide the mmproj"}}`},
		"unexplained image":  {"image_url", 400, "no"},
	} {
		s := serve(t, chat.Model{Images: true}, func(w http.ResponseWriter, r seen) {
			if r.has(tc.field) {
				fail(w, tc.status, tc.body)
				return
			}
			say(w, openMenu)
		})
		s.secondTurn(t, png, nil)
		last := s.requests[len(s.requests)-1]
		if len(s.requests) != 3 || len(s.waits) > 0 {
			t.Errorf("%s: %d requests, waits %v", name, len(s.requests), s.waits)
		}
		for _, field := range []string{"max_tokens", "temperature", "response_format", "image_url"} {
			if field != tc.field && !last.has(field) || field == "max_tokens" && last.has(field) == last.has("max_completion_tokens") {
				t.Errorf("%s: %s is wrong in %s", name, field, last.body)
			}
		}
	}
}

func TestAModelThatThinksGetsMoreRoom(t *testing.T) {
	for _, content := range []string{"null", `"<think>Let me see"`} {
		s := serve(t, chat.Model{}, func(w http.ResponseWriter, r seen) {
			if strings.Contains(r.body, `"max_tokens":256`) {
				_, _ = fmt.Fprintf(w, `{"choices":[{"message":{"content":%s},"finish_reason":"length"}]}`, content)
				return
			}
			say(w, pickFirst)
		})
		s.ask(t, new(Conversation), question)
		if used, _ := s.Spent(); used.Calls != 2 {
			t.Errorf("%s: %+v", content, used)
		}
	}
}

func TestPassingFailuresAreRetried(t *testing.T) {
	s := serve(t, chat.Model{}, func(w http.ResponseWriter, r seen) {
		switch r.n {
		case 0:
			w.Header().Set("Retry-After", "7")
			fail(w, 429, `{"error":{"message":"Rate limit reached"}}`)
		case 1:
			fail(w, 200, `{"error":{"code":502,"message":"Provider returned error"}}`)
		case 2:
			panic(http.ErrAbortHandler)
		default:
			say(w, pickFirst)
		}
	})
	s.ask(t, new(Conversation), question)
	if want := []time.Duration{7 * time.Second, 2 * time.Second, 4 * time.Second}; !slices.Equal(s.waits, want) {
		t.Errorf("waited %v", s.waits)
	}
}

func TestAModelThatIsDownIsLeftAlone(t *testing.T) {
	for name, tc := range map[string]struct {
		status            int
		body, header, why string
		requests          int
	}{
		"wrong key":       {401, `{"error":{"message":"Incorrect API key: ` + key + `"}}`, "", "API key: ***); check DARN_LLM_URL", 1},
		"no such model":   {404, `{"error":"model 'm' not found"}`, "", "model 'm' not found", 1},
		"quota":           {429, `{"error":{"message":"You exceeded your quota","code":"insufficient_quota"}}`, "", "add credit", 1},
		"credit with 200": {200, `{"error":{"code":402,"message":"Insufficient credits"}}`, "", "add credit", 1},
		"error in choice": {200, `{"choices":[{"message":{"content":"{"},"error":{"code":503,"message":"gone away"}}]}`, "", "gone away", 4},
		"outage":          {503, "<html>busy</html>", "", "run again later", 4},
		"long wait":       {429, "", "Retry-After: 3600", "run again later", 1},
		"distant date":    {429, "", "Retry-After: Fri, 01 Jan 2100 00:00:00 GMT", "run again later", 1},
		"a web page":      {200, "<html>hello</html>", "", "not a chat completion", 1},
		"redirect":        {307, "", "Location: /elsewhere", "status 307", 1},
		"too large":       {200, strings.Repeat(" ", 2<<20), "", "over 1 MiB", 1},
	} {
		s := serve(t, chat.Model{}, func(w http.ResponseWriter, _ seen) {
			if header, value, ok := strings.Cut(tc.header, ": "); ok {
				w.Header().Set(header, value)
			}
			fail(w, tc.status, tc.body)
		})
		for range 2 {
			s.refused(t, new(Conversation), question, tc.why)
		}
		if len(s.requests) != tc.requests || s.Down() == nil {
			t.Errorf("%s: %d requests, %v", name, len(s.requests), s.Down())
		}
	}
}

func TestASilentServerTimesOut(t *testing.T) {
	s := serve(t, chat.Model{Timeout: time.Millisecond}, func(_ http.ResponseWriter, r seen) { <-r.Context().Done() })
	if s.refused(t, new(Conversation), question, "DARN_LLM_TIMEOUT"); len(s.waits) > 0 {
		t.Errorf("it was retried after %v", s.waits)
	}
}

const overflow = `{"error":{"code":400,"message":"the request exceeds the available context size","type":"exceed_context_size_error","n_ctx":2048}}`

func TestAPromptThatOverflowsIsShortened(t *testing.T) {
	s := serve(t, chat.Model{}, func(w http.ResponseWriter, r seen) {
		if chat.Tokens(r.text()) > 1200 {
			fail(w, 400, overflow)
			return
		}
		say(w, reply(Gone, 0, "", ""))
	})
	s.ask(t, new(Conversation), huge("some words"))
	s.ask(t, new(Conversation), huge("other words"))
	if len(s.requests) != 3 {
		t.Errorf("%d requests", len(s.requests))
	}
}

func TestAFailureOfOneQuestionLeavesTheModelUp(t *testing.T) {
	for _, tc := range []struct {
		status    int
		body, why string
	}{
		{400, overflow, "context"},
		{400, `{"error":{"code":"content_filter","message":"The response was filtered"}}`, "refused"},
		{403, `{"error":{"code":403,"message":"m requires moderation, and your input was flagged"}}`, "refused"},
		{200, `{"choices":[{"message":{"content":null,"refusal":"I cannot"}}]}`, "refused"},
	} {
		s := serve(t, chat.Model{}, func(w http.ResponseWriter, _ seen) { fail(w, tc.status, tc.body) })
		if s.refused(t, new(Conversation), question, tc.why); s.Down() != nil {
			t.Errorf("%s: %v", tc.body, s.Down())
		}
	}
}
