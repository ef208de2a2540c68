package pick

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"
	"testing"

	"github.com/darn-ci/darn/internal/chat"
	"github.com/darn-ci/darn/repair/internal/llm"
	"github.com/darn-ci/darn/repair/internal/repairtest"
	"github.com/darn-ci/darn/repair/internal/secret"
)

type standIn struct {
	*repairtest.Model
	client *llm.Client
	log    bytes.Buffer
}

// script answers with each reply in turn, and then with the last.
func script(t *testing.T, settings chat.Model, replies ...string) *standIn {
	s, secrets := new(standIn), new(secret.Set)
	s.Model = repairtest.ScriptModel(t, func(string, string) string { return replies[min(len(s.Prompts), len(replies))-1] })
	model := s.Model.Model
	model.Images, model.Context = settings.Images, cmp.Or(settings.Context, model.Context)
	secrets.Add("hunter2")
	s.client = llm.New(model, secrets.Redact, &s.log)
	return s
}

func reply(kind Kind, element int, name string) string {
	text, _ := json.Marshal(map[string]any{"reason": "it fits", "action": kind, "element": element, "name": name})
	return string(text)
}

var (
	question = Question{
		Test: "test('exports', async ({ page }) => {\n  await page.getByText('Export').click();\n});", Step: "getByText('Export').click()",
		Target: &Item{Role: "button", Name: "Export"}, Old: []Item{{Role: "link", Name: "Archive"}},
		Screen: []Item{{Role: "button", Name: "Download"}, {Role: "button", Name: "More"}, {Role: "button", Name: "Download all"}, {Role: "button"}, {Role: "textbox", Name: "City"}},
	}
	pickFirst = reply(Pick, 1, "Download")
)

func (s *standIn) ask(t *testing.T, c *Conversation, q Question) Answer {
	t.Helper()
	answer, err := c.Ask(t.Context(), s.client, q)
	repairtest.Must(t, err)
	return answer
}

func (s *standIn) refused(t *testing.T, c *Conversation, q Question, why string) {
	t.Helper()
	if answer, err := c.Ask(t.Context(), s.client, q); err == nil || !strings.Contains(err.Error(), why) || c.Open() {
		t.Errorf("got %+v, %v; want an end with %q", answer, err, why)
	}
}

var holds, lacks = repairtest.Holds, repairtest.Lacks
