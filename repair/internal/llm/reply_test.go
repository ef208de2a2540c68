package llm

import (
	"strings"
	"testing"
)

func unchanged(text string) string { return text }

func TestValidReplies(t *testing.T) {
	for text, want := range map[string]Move{
		"Sure {of course}:\n```json\n{\"action\": \"pick\", \"element\": \"2\"}\n``` Bye.":      {Kind: Pick, Element: 1},
		`<think>{"action": "bug"}</think>{"action": "Double-click", "element": 1, "code": "x"}`: {Kind: DoubleClick},
		`{"move": {"action": "fill", "element": 5, "value": 90100}}`:                            {Kind: Fill, Element: 4, Value: "90100"},
		`{"action": "select", "element": 1, "value": " Côte d'Ivoire "}`:                        {Kind: Select, Value: "Côte d'Ivoire"},
		`{"action": "key", "element": 0, "value": "escape"}`:                                    {Kind: Key, Element: -1, Value: "Escape"},
		`{"action": "scroll", "element": null, "value": null}`:                                  {Kind: Scroll, Element: -1, Value: "down"},
		`{"action": "hover", "element": 1, "value": "stray"}`:                                   {Kind: Hover},
		`{"action": "drop", "element": 9, "reason": "no\nneed\u001b[31m"}`:                      {Kind: Drop, Element: -1, Reason: "no need"},
	} {
		if got, _, fault := parse(text, allKinds, 5, unchanged); got != want || fault != "" {
			t.Errorf("%s: got %+v, %s", text, got, fault)
		}
	}
}

func TestInvalidReplies(t *testing.T) {
	for _, text := range []string{
		"", `{"locator": "#b"}`, `{"action": "pick", "element": 1`, `<think>perhaps {"action": "bug"}`, `{"action": "pick"}`, `{"action": "pick", "element": 1.5}`,
		reply(Pick, 0, "", ""), reply(Pick, 6, "", ""), reply(Click, -1, "", ""), reply("goto", 1, "", "/admin"),
		reply(Key, 0, "", "Control+W"), reply(Key, 0, "", "Delete"), reply(Key, 6, "", "Enter"),
		reply(Fill, 1, "", ""), reply(Fill, 1, "", "a\nb"), reply(Fill, 1, "", strings.Repeat("a", maxValue+1)),
		reply(Fill, 1, "", "<script>"), reply(Fill, 1, "", "${process.env.KEY}"), reply(Fill, 1, "", "***"), reply(Fill, 1, "", "a\u202eb"),
	} {
		if got, _, fault := parse(text, allKinds, 5, unchanged); fault == "" {
			t.Errorf("%s was taken as %+v", text, got)
		}
	}
	if got, _, fault := parse(openMenu, Question{PickOnly: true}.kinds(), 5, unchanged); fault == "" {
		t.Errorf("a step was taken where none is possible: %+v", got)
	}
}

func TestTheNameAndTheReasonMustFitTheElement(t *testing.T) {
	for _, tc := range []struct {
		element      int
		name, reason string
		fits         bool
	}{
		{0, "download", "Export was renamed", true},
		{0, `button "Download"`, "Download fits better than More", true},
		{0, `1. button "Download" in="Toolbar"`, "", true},
		{2, "Download all", "Download is now in its name", true},
		{3, "", "the icon", true},
		{3, "the arrow icon", "", true},
		{0, "Download all", "", false},
		{2, "Download", "", false},
		{0, "Export", "", false},
		{0, "", "", false},
		{3, "More", "", false},
		{0, "Download", "More holds the export", false},
	} {
		if fault := mismatch(Move{Kind: Pick, Element: tc.element, Reason: tc.reason}, tc.name, question, len(question.Screen)); (fault == "") != tc.fits {
			t.Errorf("%+v: %q", tc, fault)
		}
	}
}
