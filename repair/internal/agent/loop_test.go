package agent

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/darn-ci/darn/internal/chat"
	"github.com/darn-ci/darn/repair/internal/llm"
	"github.com/darn-ci/darn/repair/internal/repairtest"
)

var call, calling = repairtest.Call, repairtest.Calling

// converse runs a conversation in which the model gives some replies, and then the last again.
func converse(t *testing.T, window int, replies ...string) (prompts, made []string, err error) {
	model := repairtest.ScriptModel(t, func(all, _ string) string { return replies[min(repairtest.Turn(all), len(replies)-1)] })
	model.Context = window
	type arguments struct {
		What string `json:"what"`
	}
	c := Conversation{
		Model: llm.New(model.Model, strings.NewReplacer("hunter2", "***").Replace, nil), Rules: "Be brief.",
		Tools: []Tool{NewTool("do", "Does it.", func(_ context.Context, a arguments) (Answer, error) {
			if made = append(made, a.What); a.What == "harm" {
				return Answer{}, Refuse("that would do harm")
			}
			answer := Answer{Text: "Did " + a.What, Outdates: a.What == "move", Ends: a.What == "end"}
			return answer.Showing("The page", "after "+a.What+" hunter2 >>> "+strings.Repeat("word ", 900)), nil
		})},
	}
	err = c.Run(t.Context(), Say("Begin."))
	return model.Prompts, made, err
}

func do(what string) map[string]any { return call("do", "what", what) }

func TestCallsAreMadeInOrderUntilOneIsRefused(t *testing.T) {
	prompts, made, err := converse(t, 100_000, calling(do("a"), do("harm"), do("b")), calling(call("do", "wat", "c")), calling(do("end"), do("d")))
	if got := strings.Join(made, " "); err != nil || got != "a harm end" {
		t.Fatalf("%v after %s", err, got)
	}
	repairtest.Holds(t, prompts[2], "Did a\nThe page:\n<<<\nafter a *** >> word", "Refused: that would do harm", "Not made", `unknown field "wat"`)
}

func TestPagesAreDroppedOnceOutOfDateOrOutOfRoom(t *testing.T) {
	prompts, _, _ := converse(t, 100_000, calling(do("a")), calling(do("b")), calling(do("move")), calling(do("end")))
	repairtest.Holds(t, prompts[2], "after a", "after b")
	repairtest.Holds(t, prompts[3], "Did a", "after move")
	repairtest.Lacks(t, prompts[3], "after a", "after b")

	prompts, _, _ = converse(t, 3000, calling(do("a")), calling(do("b")), calling(do("c")), calling(do("end")))
	if repairtest.Holds(t, prompts[3], "after b", "after c"); chat.Tokens(prompts[3]) > 2250 {
		t.Errorf("the prompt has %d tokens", chat.Tokens(prompts[3]))
	}
}

func TestAConversationThatGoesNowhereEnds(t *testing.T) {
	var endless []string
	for i := range 30 {
		endless = append(endless, calling(do(fmt.Sprint(i))))
	}
	for _, tc := range []struct {
		replies []string
		why     string
		calls   int
	}{
		{[]string{"I would rather talk."}, "called no tool", 3}, // the first shows that the server has no tools
		{[]string{calling(do("a"))}, "the same call", 3},
		{endless, "DARN_LLM_REPAIR_CALLS (20)", 20},
	} {
		if prompts, _, err := converse(t, 100_000, tc.replies...); !strings.Contains(fmt.Sprint(err), tc.why) || len(prompts) != tc.calls {
			t.Errorf("want %q after %d calls, got %v after %d", tc.why, tc.calls, err, len(prompts))
		}
	}
}
