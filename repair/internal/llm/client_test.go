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

	"github.com/darn-ci/darn/internal/chat"
)

func TestIdenticalQuestionsAreAskedOnce(t *testing.T) {
	s := script(t, chat.Model{Job: chat.Budget{Calls: 1}}, pickFirst)
	var askers sync.WaitGroup
	for range 8 {
		askers.Go(func() {
			if move, err := new(Conversation).Ask(t.Context(), s.Client, question); err != nil || move.Kind != Pick {
				t.Errorf("got %+v, %v", move, err)
			}
		})
	}
	askers.Wait()
	if used, _ := s.Spent(); len(s.requests) != 1 || used.Calls != 1 {
		t.Errorf("%d requests, %+v", len(s.requests), used)
	}
}

func TestEachCapStopsTheCalls(t *testing.T) {
	screen := func(i int) Question { return Question{Screen: []Item{{Role: "row", Name: fmt.Sprint(i)}}} }
	for setting, budget := range map[string]chat.Budget{"CALLS": {Calls: 2}, "TOKENS": {Tokens: 200}, "COST": {Cost: 0.15}} {
		s, c := script(t, chat.Model{Repair: budget, PriceIn: 1000}, reply(Scroll, 0, "", "")), new(Conversation)
		s.ask(t, c, screen(0))
		s.ask(t, c, screen(1))
		holds(t, fmt.Sprint(c.Ended()), "DARN_LLM_REPAIR_"+setting)
		s.ask(t, new(Conversation), screen(2))

		s = script(t, chat.Model{Job: budget, PriceIn: 1000}, reply(Scroll, 0, "", ""))
		s.ask(t, new(Conversation), screen(0))
		s.ask(t, new(Conversation), screen(1))
		if s.refused(t, new(Conversation), screen(2), "DARN_LLM_JOB_"+setting); len(s.requests) != 2 || s.Down() == nil {
			t.Errorf("%s: %d requests, %v", setting, len(s.requests), s.Down())
		}
	}
}

func TestUsageIsReportedPricedOrEstimated(t *testing.T) {
	usages := []string{
		`{"prompt_tokens":2000,"completion_tokens":100,"cost":0.5}`, `{"prompt_tokens":1000,"completion_tokens":50,"total_tokens":1100}`, "null",
	}
	s := serve(t, chat.Model{PriceIn: 2, PriceOut: 10}, func(w http.ResponseWriter, r seen) {
		_, _ = fmt.Fprintf(w, `{"choices":[{"message":{"content":%q}}],"usage":%s}`, pickFirst, usages[r.n])
	})
	var steps []chat.Usage
	for i := range usages {
		q := question
		q.Hint = fmt.Sprint(i)
		s.ask(t, new(Conversation), q)
		used, _ := s.Spent()
		steps = append(steps, used)
	}
	if _, median := s.Spent(); steps[0].Cost != 0.5 || math.Abs(steps[1].Cost-0.503) > 1e-9 || steps[1].CompletionTokens != 200 ||
		steps[2].PromptTokens < 3200 || steps[2].CompletionTokens <= 200 || median != 1000 {
		t.Errorf("got %+v, median %d", steps, median)
	}
}

func TestTheTranscriptHoldsEachRequest(t *testing.T) {
	s := serve(t, chat.Model{}, func(w http.ResponseWriter, r seen) {
		if r.n == 0 {
			http.Error(w, `{"error":"`+key+` is busy"}`, http.StatusServiceUnavailable)
			return
		}
		say(w, pickFirst)
	})
	s.ask(t, new(Conversation), question)
	var got []string
	for line := range strings.Lines(s.log.String()) {
		var e map[string]any
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatal(err)
		}
		holds(t, s.requests[0].text(), fmt.Sprint(e["system"], "\n", e["prompt"]))
		got = append(got, fmt.Sprintln(e["schema"], e["step"], e["error"], e["reply"] == pickFirst, e["prompt_tokens"]))
	}
	if want := "1 getByText('Export').click() status 503: *** is busy false <nil>\n1 getByText('Export').click() <nil> true 100\n"; strings.Join(got, "") != want {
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
	var c Conversation
	if _, err := c.Ask(ctx, s.Client, question); !errors.Is(err, context.Canceled) || !c.Open() || s.Down() != nil {
		t.Errorf("got %v; open: %v; down: %v", err, c.Open(), s.Down())
	}
}
