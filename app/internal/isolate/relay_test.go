package isolate

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/internal/chat"
)

func relayTo(t *testing.T, allowed chat.Budget, model http.HandlerFunc) *relay {
	t.Helper()
	server := httptest.NewServer(model)
	t.Cleanup(server.Close)
	r, err := startRelay(t.Context(), config.Model{URL: server.URL, Name: "small", Key: "sk-hunter2-0123", PriceIn: 1000, Job: allowed})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.close)
	return r
}

type answer struct {
	status           int
	body, retryAfter string
}

func post(t *testing.T, r *relay, token, body string) answer {
	t.Helper()
	req, _ := http.NewRequest(http.MethodPost, r.url+"/chat/completions", strings.NewReader(body))
	req.Header.Set("Authorization", "Bearer "+token)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return answer{}
	}
	defer resp.Body.Close()
	data, _ := io.ReadAll(resp.Body)
	return answer{resp.StatusCode, string(data), resp.Header.Get("Retry-After")}
}

func TestTheRelayServesOneJobAndOneModel(t *testing.T) {
	r := relayTo(t, chat.Budget{}, func(w http.ResponseWriter, req *http.Request) { _, _ = io.Copy(w, req.Body) })
	got := post(t, r, r.token, `{"model":"huge","models":["huge"],"n":100,"stream":true,"messages":[{"content":"hi"}],"max_tokens":5}`)
	if want := `{"max_tokens":5,"messages":[{"content":"hi"}],"model":"small"}`; got.body != want {
		t.Errorf("the model was sent %s", got.body)
	}
	if got := post(t, r, "guess", "{}"); got.status != http.StatusUnauthorized {
		t.Errorf("with another token: %+v", got)
	}
	if got := post(t, r, r.token, "[]"); got.status != http.StatusBadRequest {
		t.Errorf("with no object: %+v", got)
	}
	r.close()
	if got := post(t, r, r.token, "{}"); got.status != 0 {
		t.Errorf("after the job: %+v", got)
	}
}

func TestTheRelayHoldsAJobToItsBudget(t *testing.T) {
	for name, tc := range map[string]struct {
		allowed chat.Budget
		reply   string
	}{
		"calls":            {chat.Budget{Calls: 2}, "{}"},
		"tokens":           {chat.Budget{Tokens: 1000}, `{"usage":{"total_tokens":600}}`},
		"estimated tokens": {chat.Budget{Tokens: 1000}, strings.Repeat("a", 2400)},
		"priced cost":      {chat.Budget{Cost: 1}, `{"usage":{"prompt_tokens":600}}`},
		"reported cost":    {chat.Budget{Cost: 1}, `{"usage":{"prompt_tokens":1,"cost":0.6}}`},
	} {
		r := relayTo(t, tc.allowed, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, tc.reply) })
		var statuses []int
		for range 3 {
			statuses = append(statuses, post(t, r, r.token, "{}").status)
		}
		if !slices.Equal(statuses, []int{200, 200, 402}) {
			t.Errorf("%s: %v", name, statuses)
		}
	}
}

func TestTheModelsErrorsReachTheJobWithoutTheKey(t *testing.T) {
	for status, words := range map[int]string{401: "wrong key sk-hunt***", 429: "slow down, sk-hunter2-0123", 200: `{"error":"sk-hunter2-0123 has no credit"}`} {
		r := relayTo(t, chat.Budget{}, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "7")
			http.Error(w, words, status)
		})
		if got := post(t, r, r.token, "{}"); got.status != status || strings.Contains(got.body, "sk-") || (status == 429 && got.retryAfter != "7") {
			t.Errorf("got %+v", got)
		}
	}
}

func TestRefusedRequestsHaveALimitOfTheirOwn(t *testing.T) {
	r := relayTo(t, chat.Budget{Calls: 1}, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadRequest) })
	for i := range spareRequests {
		if got := post(t, r, r.token, "{}"); got.status != http.StatusBadRequest {
			t.Fatalf("request %d: %+v", i, got)
		}
	}
	if got := post(t, r, r.token, "{}"); got.status != http.StatusPaymentRequired {
		t.Errorf("got %+v", got)
	}
}

func TestTheRelayCarriesASchemaAndAnImageToAzure(t *testing.T) {
	r := relayTo(t, chat.Budget{Tokens: 1000}, func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		_, _ = fmt.Fprintln(w, req.URL.RawQuery, req.Header.Get("Api-Key") != "", strings.Contains(string(body), `{"z":1,"a":2}`), len(body) > 1<<20)
	})
	r.model.APIVersion = "2024-10-21"
	question := `{"response_format":{"z":1,"a":2},"messages":[{"content":[{"image_url":{"url":"data:image/png;base64,` + strings.Repeat("A", 1<<20) + `"}}]}]}`
	for range 2 {
		if got := post(t, r, r.token, question); got.body != "api-version=2024-10-21 true true true\n" {
			t.Errorf("got %+v", got)
		}
	}
}
