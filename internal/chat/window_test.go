package chat

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestTheWindowIsTheSettingOrWhatTheServerTells(t *testing.T) {
	const loaded = `{"models":[{"name":"other","context_length":9},{"name":"m:latest","context_length":32768}]}`
	for name, tc := range map[string]struct {
		answers       map[string]string
		setting, want int
	}{
		"the setting":      {map[string]string{"/props": `{"default_generation_settings":{"n_ctx":1}}`}, 8000, 8000},
		"OpenRouter":       {map[string]string{"/v1/models": `{"data":[{"id":"a","context_length":1},{"id":"m","context_length":200000}]}`}, 0, 200_000},
		"vLLM":             {map[string]string{"/v1/models": `{"data":[{"id":"m","max_model_len":8192}]}`}, 0, 8192},
		"llama.cpp":        {map[string]string{"/v1/models": `{"data":[{"id":"m"}]}`, "/props": `{"default_generation_settings":{"n_ctx":2048}}`}, 0, 2048},
		"Ollama":           {map[string]string{"/api/ps": loaded}, 0, 32768},
		"Ollama, unloaded": {map[string]string{"/api/ps": `{"models":[]}`, "after a question": loaded}, 0, 32768},
		"Ollama, silent":   {map[string]string{"/api/ps": `{"models":[]}`, "after a question": `{"models":[]}`}, 0, 4096},
		"no word":          {map[string]string{"/props": "<html>"}, 0, 128_000},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				tc.answers["/api/ps"] = tc.answers["after a question"]
			} else if answer, known := tc.answers[r.URL.Path]; known {
				_, _ = io.WriteString(w, answer)
			} else {
				http.NotFound(w, r)
			}
		}))
		if got := (Model{URL: server.URL + "/v1", Name: "m", Context: tc.setting}).Window(t.Context()); got != tc.want {
			t.Errorf("%s: got %d, want %d", name, got, tc.want)
		}
		server.Close()
	}
}
