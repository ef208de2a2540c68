package repair

import (
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/darn-ci/darn/internal/chat"
	"github.com/darn-ci/darn/repair/internal/repairtest"
)

var converse = flag.Bool("converse", false, "ask the model that DARN_LLM_* name, and save its conversations in testdata/model")

// recalling returns a model that gives the replies of a transcript, each once and in its turn.
func recalling(t *testing.T, file string) chat.Model {
	type entry struct {
		System, Reply string
		Turn          int
	}
	text, err := os.ReadFile(file)
	must(t, err)
	var (
		mu   sync.Mutex
		left []entry
	)
	for line := range strings.Lines(string(text)) {
		var e entry
		must(t, json.Unmarshal([]byte(line), &e))
		left = append(left, e)
	}
	t.Cleanup(func() {
		if len(left) > 0 && !t.Skipped() {
			t.Errorf("darn did not ask for %d of the replies; if that is meant, run this test with -converse", len(left))
		}
	})
	return scriptModel(t, func(all, _ string) string {
		mu.Lock()
		defer mu.Unlock()
		// The first words tell the kinds of conversation apart, so the rest of the rules may change.
		at := slices.IndexFunc(left, func(e entry) bool {
			return strings.HasPrefix(all, e.System[:12]) && e.Turn == repairtest.Turn(all)+1
		})
		if at < 0 {
			t.Errorf("the transcript has no reply to this; if darn is meant to ask it, run this test with -converse:\n%s", all)
			return ""
		}
		reply := left[at].Reply
		left = slices.Delete(left, at, at+1)
		return reply
	}).Capable()
}

// The replies are those of a large model, and the pages and the tools are live.
func TestRealConversations(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]struct {
		verdicts map[string]string
		patch    string
	}{
		"instructing": {map[string]string{"renames a note": "repaired strong"}, "dblclick()"},
		"notice":      {map[string]string{"shows the sales": "repaired strong"}, "click()"},
		"orders": {map[string]string{
			"a sends an order": "repaired weak", "b sends another": "repaired weak", "c prints": "unrepaired", "d prints again": "unrepaired",
		}, "Dispatch"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o, head := consulted(t, name)
			outside := serve(t, nil)
			head.Elsewhere = outside.URL
			file := "testdata/model/" + name + ".jsonl"
			if o.AcceptAll = true; *converse {
				transcript, err := os.Create(file)
				must(t, err)
				defer transcript.Close()
				o.Transcript = transcript
				o.Model = chat.Model{
					URL: os.Getenv("DARN_LLM_URL"), Name: os.Getenv("DARN_LLM_MODEL"), Key: os.Getenv("DARN_LLM_KEY"), Timeout: 20 * time.Minute,
				}
			} else {
				o.Model = recalling(t, file)
			}
			r := healed(t, o)
			for title, verdict := range want.verdicts {
				wantTest(t, r, title, verdict, "")
			}
			holds(t, r.Patch, want.patch)
			if calls := slices.Concat(head.Calls(), outside.Calls()); len(calls) > 0 {
				t.Errorf("the servers were sent %v", calls)
			}
		})
	}
}
