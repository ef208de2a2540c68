package repairtest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/darn-ci/darn/internal/chat"
)

// Model speaks the chat protocol, and keeps what it is sent.
type Model struct {
	chat.Model

	mu      sync.Mutex
	Prompts []string
	Images  int
}

// ScriptModel starts a model. script gets the whole conversation and its last message.
func ScriptModel(t *testing.T, script func(all, last string) string) *Model {
	m := new(Model)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Connection", "close") // an idle connection would stop the clock of a replay
		var request struct {
			Messages []struct{ Content json.RawMessage }
		}
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil || r.Header.Get("Authorization") != "Bearer "+m.Key {
			http.Error(w, "bad request", http.StatusBadRequest)
			return
		}
		var all, last string
		m.mu.Lock()
		for _, message := range request.Messages {
			var parts []struct{ Text string }
			if json.Unmarshal(message.Content, &last) != nil && json.Unmarshal(message.Content, &parts) == nil {
				last, m.Images = parts[0].Text, m.Images+strings.Count(string(message.Content), "data:image/jpeg")
			}
			all += last + "\n"
		}
		m.Prompts = append(m.Prompts, all)
		m.mu.Unlock()
		reply := script(all, last)
		_ = json.NewEncoder(w).Encode(map[string]any{
			"choices": []any{map[string]any{"message": map[string]string{"role": "assistant", "content": reply}}},
			"usage":   map[string]int{"prompt_tokens": 100, "completion_tokens": 20},
		})
	}))
	t.Cleanup(server.Close)
	m.Model = chat.Model{URL: server.URL, Name: "scripted", Key: "sk-scripted-0123456789"}
	return m
}
