package llm

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"github.com/darn-ci/darn/internal/chat"
)

func fail(w http.ResponseWriter, status int, body string) {
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
}

func TestTheFirstRequestSuitsLocalServers(t *testing.T) {
	s := script(t, chat.Model{URL: "/v1"}, yes)
	s.ask(t, about("a"))
	r := s.requests[0]
	holds(t, r.body, `"max_tokens":256`, `"temperature":0.01`, `"strict":true`)
	lacks(t, r.body, "image_url")
	if got := r.URL.String() + " " + r.Header.Get("Authorization"); got != "/v1/chat/completions Bearer "+key {
		t.Errorf("got %s", got)
	}
}

func TestAzuresDatedEndpointsTakeTheVersionAndTheirOwnHeader(t *testing.T) {
	s := script(t, chat.Model{URL: "/openai/deployments/m", APIVersion: "2024-10-21"}, yes)
	s.ask(t, about("a"))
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
		"OpenRouter image":   {"image_url", 404, `{"error":{"code":404,"message":"No endpoints found that support image input"}}`},
		"llama.cpp image":    {"image_url", 500, `{"error":{"code":500,"message":"image input is not supported - hint: if this is unexpected, you may need to provide the mmproj"}}`},
		"unexplained image":  {"image_url", 400, "no"},
	} {
		s := serve(t, chat.Model{Images: true}, func(w http.ResponseWriter, r seen) {
			if r.has(tc.field) {
				fail(w, tc.status, tc.body)
				return
			}
			say(w, yes)
		})
		s.ask(t, about("a"))
		s.ask(t, about("b"))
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

func TestABadRequestThatBlamesNothingLosesItsOptionalPartsInTurn(t *testing.T) {
	s := serve(t, chat.Model{Images: true}, func(w http.ResponseWriter, r seen) {
		if r.has("response_format") {
			fail(w, 422, "no")
			return
		}
		say(w, yes)
	})
	if s.ask(t, about("a")); len(s.requests) != 3 || s.requests[1].has("image_url") {
		t.Errorf("%d requests", len(s.requests))
	}
}

func TestTheLibrarysRulesForAModelsNameCostNoRequest(t *testing.T) {
	for name, inText := range map[string]bool{"gpt-5-mini": false, "o3": false, openai.GPT6Astra: true} {
		s := script(t, chat.Model{Name: name}, `{"name": "look", "arguments": {}}`)
		s.ask(t, withTools())
		if r := s.requests[0]; len(s.requests) != 1 || r.has("max_tokens") || r.has("temperature") || r.has("tools") == inText {
			t.Errorf("%s: %d requests, the first %s", name, len(s.requests), r.body)
		}
	}
}

func TestAModelThatThinksGetsMoreRoomEachTime(t *testing.T) {
	for _, tc := range []struct {
		model, content string
		needs, calls   int
	}{
		{"m", "null", 4096, 2}, {"m", `"<think>Let me see"`, 16384, 3}, {"m", `"{\"answ"`, 4096, 2}, {"o3", "null", 16384, 2},
		{"m", `"` + strings.Repeat("on and ", 200) + `"`, 4096, 1}, // that is no thinking
		{"m", "null", 1 << 20, 3},                                  // the context has no room for more
	} {
		s := serve(t, chat.Model{Name: tc.model}, func(w http.ResponseWriter, r seen) {
			if r.cap() < tc.needs {
				_, _ = fmt.Fprintf(w, `{"choices":[{"message":{"content":%s},"finish_reason":"length"}]}`, tc.content)
				return
			}
			say(w, yes)
		})
		s.ask(t, about("a"))
		if used, _ := s.Spent(); used.Calls != tc.calls {
			t.Errorf("%.50v: %+v", tc, used)
		}
	}
}

func TestACapThatTheServerRefusesIsTakenBack(t *testing.T) {
	s := serve(t, chat.Model{}, func(w http.ResponseWriter, r seen) {
		if r.cap() > 8192 {
			fail(w, 400, `{"error":{"message":"max_tokens is too large: 16384"}}`)
			return
		}
		_, _ = io.WriteString(w, `{"choices":[{"message":{"content":null},"finish_reason":"length"}]}`)
	})
	if s.ask(t, about("a")); s.Down() != nil || s.requests[len(s.requests)-1].cap() != 4096 || !s.requests[3].has("response_format") {
		t.Errorf("%v after %d requests", s.Down(), len(s.requests))
	}
}

func withTools() Request {
	return Request{
		Rules: "Be brief.", Functions: []Function{{"look", "Looks.", json.RawMessage(`{"type":"object"}`)}},
		Messages: []Message{
			{Role: User, Text: "go"}, {Role: Assistant, Calls: []Call{{"a", "look", `{"at":1}`}, {"b", "look", `{"at":2}`}}},
			{Role: Tool, CallID: "a", Text: "one"}, {Role: Tool, CallID: "b", Text: "two"},
		},
	}
}

func TestToolsAreCalledInTheServersOwnWay(t *testing.T) {
	s := serve(t, chat.Model{}, func(w http.ResponseWriter, _ seen) {
		_, _ = io.WriteString(w, `{"choices":[{"message":{"tool_calls":[{"id":"c","type":"function","function":{"name":"look","arguments":"{}"}}]}}]}`)
	})
	if reply := s.ask(t, withTools()); !slices.Equal(reply.Calls, []Call{{"c", "look", "{}"}}) {
		t.Errorf("got %+v", reply)
	}
	holds(t, s.requests[0].body, `"description":"Looks."`, `"tool_call_id":"b"`)
}

func TestToolsAreCalledInJSONWhereAServerHasNone(t *testing.T) {
	for name, tc := range map[string]struct {
		status int
		body   string
	}{
		"Ollama":    {400, `{"error":{"message":"registry.ollama.ai/library/m does not support tools"}}`},
		"llama.cpp": {500, `{"error":{"code":500,"message":"tools param requires --jinja flag"}}`},
		"Gemini":    {400, `[{"error":{"code":400,"message":"Function call is missing a thought_signature in functionCall parts."}}]`},
		"ignored":   {200, `{"choices":[{"message":{"content":"I have no such thing."}}]}`},
	} {
		s := serve(t, chat.Model{}, func(w http.ResponseWriter, r seen) {
			if r.has("tools") {
				fail(w, tc.status, tc.body)
				return
			}
			say(w, "Sure:\n```json\n"+`{"tool_calls": [{"name": "look", "arguments": {"at": 3}}]}`+"\n```")
		})
		if reply := s.ask(t, withTools()); len(reply.Calls) != 1 || reply.Calls[0].Arguments != `{"at": 3}` || len(s.requests) != 2 {
			t.Fatalf("%s: got %+v after %d requests", name, reply, len(s.requests))
		}
		holds(t, s.requests[1].body, "look: Looks.", `{"role":"user","content":"one\ntwo"}`, `{\"name\": \"look\", \"arguments\": {\"at\":2}}`)
		lacks(t, s.requests[1].body, "tool_call_id")
	}
}

func TestGeminisErrorsComeInAListWithTheirOwnDelay(t *testing.T) {
	s := serve(t, chat.Model{}, func(w http.ResponseWriter, r seen) {
		fail(w, 429, `[{"error": {"code": 429, "message": "You exceeded your current quota", "status": "RESOURCE_EXHAUSTED",
			"details": [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "`+[]string{"37s", "1.5s", "600s"}[r.n]+`"}]}}]`)
	})
	if s.refused(t, about("a"), "You exceeded your current quota"); !slices.Equal(s.waits, []time.Duration{37 * time.Second, 1500 * time.Millisecond}) {
		t.Errorf("waited %v", s.waits)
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
			say(w, yes)
		}
	})
	s.ask(t, about("a"))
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
		"too large":       {200, strings.Repeat(" ", 5<<20), "", "over 4 MiB", 1},
	} {
		s := serve(t, chat.Model{}, func(w http.ResponseWriter, _ seen) {
			if header, value, ok := strings.Cut(tc.header, ": "); ok {
				w.Header().Set(header, value)
			}
			fail(w, tc.status, tc.body)
		})
		for range 2 {
			s.refused(t, about("a"), tc.why)
		}
		if len(s.requests) != tc.requests || s.Down() == nil {
			t.Errorf("%s: %d requests, %v", name, len(s.requests), s.Down())
		}
	}
}

func TestASilentServerTimesOut(t *testing.T) {
	s := serve(t, chat.Model{Timeout: time.Millisecond}, func(_ http.ResponseWriter, r seen) { <-r.Context().Done() })
	if s.refused(t, about("a"), "DARN_LLM_TIMEOUT"); len(s.waits) > 0 {
		t.Errorf("it was retried after %v", s.waits)
	}
}

const overflow = `{"error":{"code":400,"message":"the request exceeds the available context size","type":"exceed_context_size_error","n_ctx":2048}}`

func TestAnOverflowTellsTheWindow(t *testing.T) {
	for body, want := range map[string]int{
		overflow: 2048, `{"error":{"message":"This model's maximum context length is 8192 tokens."}}`: 8192,
		`{"error":{"message":"prompt is too long: 90000 tokens > 32000 maximum"}}`:                                      32000,
		`[{"error":{"message":"The input token count (40000) exceeds the maximum number of tokens allowed (32768)."}}]`: 32768,
	} {
		s := serve(t, chat.Model{}, func(w http.ResponseWriter, _ seen) { fail(w, 400, body) })
		if s.refused(t, about("a"), "DARN_LLM_CONTEXT"); s.Window(t.Context()) != want {
			t.Errorf("%s: the window is %d", body, s.Window(t.Context()))
		}
	}
}

func TestAFailureOfOneQuestionLeavesTheModelUp(t *testing.T) {
	for _, tc := range []struct {
		status    int
		body, why string
	}{
		{400, overflow, "context"},
		{400, `{"error":{"code":"content_filter","message":"The response was filtered"}}`, "refused"},
		{400, `{"error":{"code":"invalid_prompt","message":"Invalid prompt: your prompt was flagged"}}`, "refused"},
		{403, `{"error":{"code":403,"message":"m requires moderation, and your input was flagged"}}`, "refused"},
		{200, `{"choices":[{"message":{"content":null,"refusal":"I cannot"}}]}`, "refused"},
	} {
		s := serve(t, chat.Model{}, func(w http.ResponseWriter, _ seen) { fail(w, tc.status, tc.body) })
		if s.refused(t, about("a"), tc.why); s.Down() != nil {
			t.Errorf("%s: %v", tc.body, s.Down())
		}
	}
}
