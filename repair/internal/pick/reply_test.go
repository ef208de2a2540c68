package pick

import (
	"testing"
)

func unchanged(text string) string { return text }

func TestValidReplies(t *testing.T) {
	for text, want := range map[string]Answer{
		"Sure {of course}:\n```json\n{\"action\": \"Pick\", \"element\": \"2\"}\n``` Bye.": {Kind: Pick, Element: 1},
		`{"move": {"action": "pick", "element": 5, "code": "x"}}`:                          {Kind: Pick, Element: 4},
		`{"action": "gone", "element": 9, "reason": "no need"}`:                            {Kind: Gone, Element: -1, Reason: "no need"},
	} {
		if got, _, fault := parse(text, 5); got != want || fault != "" {
			t.Errorf("%s: got %+v, %s", text, got, fault)
		}
	}
}

func TestInvalidReplies(t *testing.T) {
	for _, text := range []string{
		"", `{"locator": "#b"}`, `{"action": "pick", "element": 1`, `{"action": "pick"}`, `{"action": "pick", "element": 1.5}`,
		reply(Pick, 0, ""), reply(Pick, 6, ""), reply("click", 1, ""),
	} {
		if got, _, fault := parse(text, 5); fault == "" {
			t.Errorf("%s was taken as %+v", text, got)
		}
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
		if fault := mismatch(Answer{Kind: Pick, Element: tc.element, Reason: tc.reason}, tc.name, question, len(question.Screen)); (fault == "") != tc.fits {
			t.Errorf("%+v: %q", tc, fault)
		}
	}
}
