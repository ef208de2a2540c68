package repairtest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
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

// ScriptModel starts a small model. script gets the whole conversation and its last message.
func ScriptModel(t *testing.T, script func(all, last string) string) *Model {
	m := new(Model)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Connection", "close") // an idle connection would stop the clock of a replay
		var request struct {
			Messages []struct {
				Role    string
				Content json.RawMessage
			}
		}
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil || r.Header.Get("Authorization") != "Bearer "+m.Key {
			http.Error(w, "bad request", http.StatusBadRequest)
			return
		}
		var all, last string
		m.mu.Lock()
		for _, message := range request.Messages {
			var parts []struct{ Text string }
			if last = ""; json.Unmarshal(message.Content, &last) != nil && json.Unmarshal(message.Content, &parts) == nil {
				last, m.Images = parts[0].Text, m.Images+strings.Count(string(message.Content), "data:image/jpeg")
			}
			if all += last + "\n"; message.Role == "assistant" {
				all += replied
			}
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
	m.Model = chat.Model{URL: server.URL, Name: "scripted", Key: "sk-scripted-0123456789", Context: 4096}
	return m
}

// Capable returns the model with a context that is large enough for tools.
func (m *Model) Capable() chat.Model {
	model := m.Model
	model.Context = 100_000
	return model
}

// Call returns the use of a tool, with arguments as names and values.
func Call(name string, arguments ...any) map[string]any {
	given := map[string]any{}
	for pair := range slices.Chunk(arguments, 2) {
		given[pair[0].(string)] = pair[1]
	}
	return map[string]any{"name": name, "arguments": given}
}

// Calling returns a reply that makes some calls.
func Calling(calls ...map[string]any) string {
	text, _ := json.Marshal(map[string]any{"tool_calls": calls}) // they hold only texts and numbers
	return string(text)
}

// Numbered returns the number of the first element that fits a pattern, in the last view of a page that has one, or 0.
// A group in the pattern gives the number in its place.
func Numbered(conversation, pattern string) (number int) {
	line := regexp.MustCompile(`(?m)^ *\[(\d+)\] .*?(?:` + pattern + `)`)
	for _, section := range strings.Split(conversation, "<<<") {
		if m := line.FindStringSubmatch(section); m != nil {
			number, _ = strconv.Atoi(m[len(m)-1])
		}
	}
	return number
}

// replied stands in a conversation after each reply of the model's.
const replied = "(replied)\n"

// Turn returns how many replies a conversation has had.
func Turn(conversation string) int { return strings.Count(conversation, replied) }
