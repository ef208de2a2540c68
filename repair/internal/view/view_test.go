package view

import (
	"fmt"
	"strings"
	"testing"

	"github.com/darn-ci/darn/internal/chat"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/repairtest"
	"github.com/darn-ci/darn/repair/match"
)

// table returns a page with a heading, many rows that each have a checkbox, and a frame with a button.
func table(rows int) (s *page.Screen, checkboxes []int, button int) {
	s = new(page.Screen)
	add := func(parent int, e match.Element) int {
		if e.Width, e.XPath = 10, fmt.Sprintf("/%s[%d]", e.Tag, len(s.Elements)); parent >= 0 {
			e.XPath = s.Elements[parent].XPath + e.XPath
		}
		s.Elements, s.Nodes = append(s.Elements, e), append(s.Nodes, page.Node{Parent: parent, Empty: true})
		return len(s.Elements) - 1
	}
	body := add(-1, match.Element{Tag: "body"})
	add(body, match.Element{Tag: "h1", Role: "heading", Label: "Keys: hunter2", Text: "Keys: hunter2"})
	list := add(body, match.Element{Tag: "table", Role: "table"})
	for i := range rows {
		text := fmt.Sprint("Invoice ", i)
		row := add(list, match.Element{Tag: "tr", Role: "row", Label: text, Text: text, Row: text})
		checkboxes = append(checkboxes, add(row, match.Element{Tag: "input", Role: "checkbox", Type: "checkbox", Row: text}))
	}
	frame := add(body, match.Element{Tag: "iframe", ID: "pay"})
	return s, checkboxes, add(add(frame, match.Element{Tag: "div"}), match.Element{Tag: "button", Role: "button", Label: "Pay", Class: "go"})
}

func mask(text string) string { return strings.ReplaceAll(text, "hunter2", "***") }

func TestAViewKeepsWhatItIsAboutWithItsRowAndItsFrame(t *testing.T) {
	s, checkboxes, button := table(2000)
	got := Of(s, Options{Room: 300, Mask: mask, Numbers: new(Numbers), Marked: checkboxes[1500:1501], Focus: []int{button}})
	repairtest.Holds(t, got, "row \"Invoice 1500\" tr\n  [", "checkbox input <- this one", "iframe#pay\n [", `button "Pay" .go`, "more are left out")
	if repairtest.Lacks(t, got, "hunter2"); chat.Tokens(got) > 330 {
		t.Errorf("it has %d tokens:\n%s", chat.Tokens(got), got)
	}
}

func TestASearchFindsAnyElementAndNoSecret(t *testing.T) {
	s, _, _ := table(2000)
	search := func(word string) string {
		return Of(s, Options{Room: 300, Mask: mask, Words: []string{word}, OnlyMatches: true})
	}
	repairtest.Holds(t, search("invoice 1999"), "row \"Invoice 1999\" tr\n  checkbox")
	if got := search("hunter"); got != "" {
		t.Errorf("a search for a part of a secret finds\n%s", got)
	}
}

func TestANumberDoesNotPassToTheRowThatTakesItsPlace(t *testing.T) {
	s, checkboxes, _ := table(2)
	var numbers Numbers
	first, second := numbers.Of(s, checkboxes[0]), numbers.Of(s, checkboxes[1])
	s.Elements[checkboxes[0]].Row = "Invoice 7"
	if numbers.Find(s, first) != -1 || numbers.Find(s, second) != checkboxes[1] || numbers.Find(s, 9) != -1 {
		t.Errorf("the numbers name %d and %d", numbers.Find(s, first), numbers.Find(s, second))
	}
}
