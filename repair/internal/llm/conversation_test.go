package llm

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/darn-ci/darn/internal/chat"
)

func TestEachTurnTellsTheEffectAndShowsOnlyTheNewScreen(t *testing.T) {
	s := script(t, chat.Model{}, openMenu, reply(Pick, 1, "As PDF", ""), openMenu, reply(Pick, 2, "As CSV", ""))
	menu := question
	menu.Screen = []Item{{Role: "menuitem", Name: "As PDF"}, {Role: "menuitem", Name: "As CSV"}}
	var c Conversation
	for attempt := range 2 {
		if move := s.ask(t, &c, question); move != (Move{Kind: Click, Element: 1, Reason: "it fits"}) {
			t.Fatalf("got %+v", move)
		}
		c.Report("a menu opened")
		if move := s.ask(t, &c, menu); move.Kind != Pick || move.Element != attempt {
			t.Fatalf("got %+v", move)
		}
		c.Failed(fmt.Sprintf("Received: \"file %d\"\n    at run (a.ts:1:2)", attempt))
	}
	holds(t, s.requests[0].text(), `link "Archive"`, `2. button "More"`)
	holds(t, s.requests[1].text(), `Done: click button "More". Effect: a menu opened`, `2. menuitem "As CSV"`)
	lacks(t, s.requests[1].text(), "Archive", "Download")
	holds(t, s.requests[2].text(), `click button "More", then pick menuitem "As PDF". Error: Received: "file 0"`)
	lacks(t, s.requests[2].text(), "Done:", "a.ts")
}

func TestAConversationEnds(t *testing.T) {
	picks := []string{pickFirst, reply(Pick, 2, "More", ""), reply(Pick, 3, "Download all", "")}
	for why, logs := range map[string][]string{
		"twice in the same way": {"timeout after 5012ms, 9 × retried", "timeout after 5003ms, 10 × retried"},
		"3 attempts":            {"got 1", "got 2", "got 3"},
	} {
		s := script(t, chat.Model{}, picks...)
		var c Conversation
		for _, log := range logs {
			s.ask(t, &c, question)
			c.Failed(log)
			c.Failed(log) // a second test that shares the pick
		}
		holds(t, fmt.Sprint(c.Ended()), why)
		if _, err := c.Ask(t.Context(), s.Client, question); !errors.Is(err, ErrExhausted) || len(s.requests) != len(logs) {
			t.Errorf("%s: got %v after %d requests", why, err, len(s.requests))
		}
	}
	for _, kind := range []Kind{Bug, Gone} {
		var c Conversation
		if move := script(t, chat.Model{}, reply(kind, 3, "x", "y")).ask(t, &c, question); move != (Move{Kind: kind, Element: -1, Reason: "it fits"}) || c.Open() {
			t.Errorf("got %+v", move)
		}
	}
}

func TestAMoveThatLedNowhereIsNotHandedOutAgain(t *testing.T) {
	s, c := script(t, chat.Model{}, pickFirst), new(Conversation)
	s.ask(t, c, question)
	c.Failed("wrong file")
	s.refused(t, c, question, "repeated")

	s, c = script(t, chat.Model{}, openMenu), new(Conversation)
	s.ask(t, c, question)
	c.Report("nothing changed")
	s.refused(t, c, question, "repeated")
}

func TestATwinOrANewScreenIsNoRepeat(t *testing.T) {
	s, c := script(t, chat.Model{}, reply(Pick, 1, "Edit", ""), reply(Pick, 2, "Edit", ""), reply(Scroll, 0, "", "down")), new(Conversation)
	q := Question{Screen: []Item{{Role: "button", Name: "Edit"}, {Role: "button", Name: "Edit"}}}
	for i := range 2 {
		s.ask(t, c, q)
		c.Failed(fmt.Sprint("row ", i))
	}
	s.ask(t, c, q)
	if move := s.ask(t, c, question); move.Kind != Scroll {
		t.Errorf("got %+v", move)
	}
}

func TestEachKindOfFaultGetsOneCorrection(t *testing.T) {
	wrongName := reply(Pick, 1, "More", "")
	s := script(t, chat.Model{}, "the first one", wrongName, pickFirst)
	if move := s.ask(t, new(Conversation), question); move.Element != 0 {
		t.Errorf("got %+v", move)
	}
	holds(t, s.requests[1].text(), "no JSON object")
	holds(t, s.requests[2].text(), "chose element 1, but gave the name of element 2")

	for answer, why := range map[string]string{"the first one": "no usable answer", wrongName: "did not fit"} {
		s := script(t, chat.Model{}, answer)
		if s.refused(t, new(Conversation), question, why); len(s.requests) != 2 || s.Down() != nil {
			t.Errorf("%s: %d requests, %v", answer, len(s.requests), s.Down())
		}
	}
}

const png = "\x89PNG\r\n\x1a\n"

// secondTurn takes a step and asks again, with a screenshot on offer.
func (s *standIn) secondTurn(t *testing.T, screenshot string, err error) (taken int) {
	t.Helper()
	q, c := question, new(Conversation)
	q.Screenshot = func(context.Context) ([]byte, error) {
		taken++
		return []byte(screenshot), err
	}
	s.ask(t, c, q)
	q.Screen = q.Screen[:3]
	s.ask(t, c, q)
	return taken
}

func TestScreenshotsGoFromTheSecondTurnIfAllowed(t *testing.T) {
	for name, tc := range map[string]struct {
		allowed, sent bool
		err           error
		taken         int
	}{
		"off":    {},
		"on":     {allowed: true, sent: true, taken: 1},
		"failed": {allowed: true, err: errors.New("the page closed"), taken: 1},
	} {
		s := script(t, chat.Model{Images: tc.allowed}, openMenu)
		if taken := s.secondTurn(t, png, tc.err); taken != tc.taken || s.requests[0].has("image_url") || s.requests[1].has("image_url") != tc.sent {
			t.Errorf("%s: %d taken, and then %s", name, taken, s.requests[1].body)
		}
	}
}
