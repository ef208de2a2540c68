package isolate

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/darn-ci/darn/config"
)

func relayTo(t *testing.T, allowed budget, model http.HandlerFunc) *relay {
	t.Helper()
	server := httptest.NewServer(model)
	t.Cleanup(server.Close)
	r, err := startRelay(t.Context(), config.Model{URL: server.URL, Name: "small", Key: "sk-hunter2"}, allowed)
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

func chat(t *testing.T, r *relay, token, body string) answer {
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
	r := relayTo(t, jobBudget, func(w http.ResponseWriter, req *http.Request) { _, _ = io.Copy(w, req.Body) })
	got := chat(t, r, r.token, `{"model":"huge","models":["huge"],"n":100,"stream":true,"messages":[{"content":"hi"}],"max_tokens":5}`)
	if want := `{"max_tokens":5,"messages":[{"content":"hi"}],"model":"small"}`; got.body != want {
		t.Errorf("the model was sent %s", got.body)
	}
	if got := chat(t, r, "guess", "{}"); got.status != http.StatusUnauthorized {
		t.Errorf("with another token: %+v", got)
	}
	if got := chat(t, r, r.token, "[]"); got.status != http.StatusBadRequest {
		t.Errorf("with no object: %+v", got)
	}
	r.close()
	if got := chat(t, r, r.token, "{}"); got.status != 0 {
		t.Errorf("after the job: %+v", got)
	}
}

func TestTheRelayHoldsAJobToItsBudget(t *testing.T) {
	for name, tc := range map[string]struct {
		allowed budget
		reply   string
	}{
		"calls":            {budget{calls: 2, tokens: 1000}, "{}"},
		"tokens":           {budget{calls: 100, tokens: 1000}, `{"usage":{"total_tokens":600}}`},
		"estimated tokens": {budget{calls: 100, tokens: 1000}, strings.Repeat(" ", 2400)},
	} {
		r := relayTo(t, tc.allowed, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, tc.reply) })
		var statuses []int
		for range 3 {
			statuses = append(statuses, chat(t, r, r.token, "{}").status)
		}
		if !slices.Equal(statuses, []int{200, 200, 402}) {
			t.Errorf("%s: %v", name, statuses)
		}
	}
}

func TestTheModelsErrorsReachTheJobWithoutTheKey(t *testing.T) {
	for status, words := range map[int]string{401: "wrong key sk-hunt***", 429: "slow down, sk-hunter2"} {
		r := relayTo(t, jobBudget, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "7")
			http.Error(w, words, status)
		})
		if got := chat(t, r, r.token, "{}"); got.status != status || strings.Contains(got.body, "sk-") || (status == 429 && got.retryAfter != "7") {
			t.Errorf("got %+v", got)
		}
	}
}
