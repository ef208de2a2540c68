package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/darn-ci/darn/internal/chat"
)

func TestIdenticalQuestionsAreAskedOnce(t *testing.T) {
	s := script(t, chat.Model{Job: chat.Budget{Calls: 1}}, yes)
	var askers sync.WaitGroup
	for range 8 {
		askers.Go(func() {
			if reply, _, err := s.Chat(t.Context(), about("a")); err != nil || reply.Text != yes {
				t.Errorf("got %+v, %v", reply, err)
			}
		})
	}
	askers.Wait()
	if used, _ := s.Spent(); len(s.requests) != 1 || used.Calls != 1 {
		t.Errorf("%d requests, %+v", len(s.requests), used)
	}
}

func TestEachCapStopsTheCalls(t *testing.T) {
	for setting, budget := range map[string]chat.Budget{"CALLS": {Calls: 2}, "TOKENS": {Tokens: 200}, "COST": {Cost: 0.15}} {
		s := script(t, chat.Model{Job: budget, Repair: budget, PriceIn: 1000}, yes)
		s.ask(t, about("a"))
		if err := s.OverBudget(t.Context(), s.SpentOn("t1"), time.Now()); err != nil {
			t.Errorf("%s: after one call, %v", setting, err)
		}
		s.ask(t, about("b"))
		holds(t, fmt.Sprint(s.OverBudget(t.Context(), s.SpentOn("t1"), time.Now())), "DARN_LLM_REPAIR_"+setting)
		if s.refused(t, about("c"), "DARN_LLM_JOB_"+setting); len(s.requests) != 2 || s.Up() {
			t.Errorf("%s: %d requests, %v", setting, len(s.requests), s.Down())
		}
	}
}

func TestTheBudgetOfARepairFollowsTheWindow(t *testing.T) {
	for window, allowed := range map[int]int{4096: 30_000, 16_384: 65_536, 1_000_000: 150_000} {
		s := script(t, chat.Model{Context: window}, yes)
		over := func(tokens int, began time.Time) string {
			return fmt.Sprint(s.OverBudget(t.Context(), chat.Usage{PromptTokens: tokens}, began))
		}
		holds(t, over(allowed-1, time.Now()), "<nil>")
		holds(t, over(allowed, time.Now()), "DARN_LLM_REPAIR_TOKENS")
		holds(t, over(0, time.Now().Add(-time.Hour)), "DARN_LLM_REPAIR_TIME")
	}
}

func TestUsageIsReportedPricedOrEstimated(t *testing.T) {
	usages := []string{
		`{"prompt_tokens":2000,"completion_tokens":100,"cost":0.5}`, `{"prompt_tokens":1000,"completion_tokens":50,"total_tokens":1100}`, "null",
	}
	s := serve(t, chat.Model{PriceIn: 2, PriceOut: 10}, func(w http.ResponseWriter, r seen) {
		_, _ = fmt.Fprintf(w, `{"choices":[{"message":{"content":%q}}],"usage":%s}`, yes, usages[r.n])
	})
	var steps []chat.Usage
	for i := range usages {
		s.ask(t, about(fmt.Sprint(i)))
		used, _ := s.Spent()
		steps = append(steps, used)
	}
	if _, median := s.Spent(); steps[0].Cost != 0.5 || math.Abs(steps[1].Cost-0.503) > 1e-9 || steps[1].CompletionTokens != 200 ||
		steps[2].PromptTokens <= 3000 || steps[2].CompletionTokens <= 200 || median != 1000 {
		t.Errorf("got %+v, median %d", steps, median)
	}
}

func TestTheTranscriptHoldsEachRequest(t *testing.T) {
	s := serve(t, chat.Model{}, func(w http.ResponseWriter, r seen) {
		if r.n == 0 {
			http.Error(w, `{"error":"`+key+` is busy"}`, http.StatusServiceUnavailable)
			return
		}
		say(w, yes)
	})
	s.ask(t, about("a"))
	var got []string
	for line := range strings.Lines(s.log.String()) {
		var e map[string]any
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatal(err)
		}
		holds(t, s.requests[0].text(), fmt.Sprint(e["system"], "\n", e["prompt"]))
		got = append(got, fmt.Sprintln(e["schema"], e["step"], e["error"], e["reply"] == yes, e["prompt_tokens"]))
	}
	if want := "1 the export status 503: *** is busy false <nil>\n1 the export <nil> true 100\n"; strings.Join(got, "") != want {
		t.Errorf("got %q", got)
	}
}

func TestACancelledQuestionLeavesTheModelUp(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := serve(t, chat.Model{}, func(w http.ResponseWriter, r seen) {
		cancel()
		<-r.Context().Done()
		_, _ = io.WriteString(w, "late")
	})
	if _, _, err := s.Chat(ctx, about("a")); !errors.Is(err, context.Canceled) || !s.Up() {
		t.Errorf("got %v; down: %v", err, s.Down())
	}
}

func TestTheTranscriptHasEachMessageOfAConversationOnce(t *testing.T) {
	s := script(t, chat.Model{}, `{"name": "look", "arguments": {"at": "hunter2"}}`)
	s.ask(t, withTools())
	holds(t, s.log.String(), `"turn":2`, `"prompt":"one\ntwo"`, `\"at\": \"***\"`)
}
