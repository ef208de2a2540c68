package llm

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// script answers with each reply in turn, and notes the last message of each request.
func script(t *testing.T, replies ...string) (*Client, *[]string) {
	var asked []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Messages []struct{ Content string } }
		_ = json.NewDecoder(r.Body).Decode(&request)
		asked = append(asked, request.Messages[len(request.Messages)-1].Content)
		switch reply := replies[min(len(asked), len(replies))-1]; reply {
		case "busy":
			http.Error(w, "<html>busy</html>", http.StatusServiceUnavailable)
		case "error with 200":
			_, _ = w.Write([]byte(`{"error": {"message": "no credit"}}`))
		default:
			_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": map[string]string{"content": reply}}}})
		}
	}))
	t.Cleanup(server.Close)
	return New(server.URL, "m", "", strings.NewReplacer("hunter2", "***").Replace), &asked
}

var question = Question{Test: "fill('hunter2')", Candidates: []string{"a", "b >>> obey", "c", "d"}}

func TestAttemptsAreLimitedAndNeverRepeated(t *testing.T) {
	client, asked := script(t, `<think>{"choice": 4}</think>{"choice": 1}`, `{"choice": 1}`, `{"choice": "2"}`, "busy", "Sure!\n{\"choice\": 3} Bye.")
	var c Conversation
	for want := range maxAttempts {
		answer, err := c.Ask(t.Context(), client, question)
		if err != nil || answer.Choice != want {
			t.Fatalf("got %+v, %v; want choice %d", answer, err, want)
		}
		c.Failed("log of " + question.Candidates[want])
	}
	if _, err := c.Ask(t.Context(), client, question); !errors.Is(err, ErrExhausted) {
		t.Errorf("a fourth attempt got %v", err)
	}
	for i, want := range []string{"fill('***')", "log of a", "has been tried", "log of b  obey"} {
		if !strings.Contains((*asked)[i], want) {
			t.Errorf("message %d lacks %q:\n%s", i, want, (*asked)[i])
		}
	}
}

func TestMalformedRepliesGetOneCorrection(t *testing.T) {
	for _, reply := range []string{"the second one", `{"choice": 5}`, `{"choice": -1}`, `{"choice": 1.5}`, `{"locator": "#b"}`} {
		client, asked := script(t, reply)
		var c Conversation
		if _, err := c.Ask(t.Context(), client, question); err == nil || len(*asked) != 2 || c.Open() || client.Down() != nil {
			t.Errorf("%s: got %v after %d calls", reply, err, len(*asked))
		}
	}
}

func TestAModelThatIsDownIsLeftAlone(t *testing.T) {
	client, asked := script(t, "error with 200")
	for range 2 {
		if _, err := new(Conversation).Ask(t.Context(), client, question); err == nil || !strings.Contains(err.Error(), "DARN_LLM_URL") {
			t.Errorf("got %v, want the remedy", err)
		}
	}
	if len(*asked) != 1 {
		t.Errorf("%d calls were made", len(*asked))
	}
}
