package pick

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/darn-ci/darn/internal/chat"
)

func TestATurnTellsOfTheFailedPickAndDropsTheOldScreen(t *testing.T) {
	s, c := script(t, chat.Model{}, pickFirst, reply(Pick, 2, "More")), new(Conversation)
	s.ask(t, c, question)
	c.Failed("Received: \"file 0\"\n    at run (a.ts:1:2)")
	if answer := s.ask(t, c, question); answer != (Answer{Kind: Pick, Element: 1, Reason: "it fits"}) {
		t.Errorf("got %+v", answer)
	}
	holds(t, s.Prompts[0], `link "Archive"`, `2. button "More"`)
	holds(t, s.Prompts[1], `pick button "Download". Error: Received: "file 0"`)
	lacks(t, s.Prompts[1], "Archive", "a.ts")
}

func TestAConversationEnds(t *testing.T) {
	picks := []string{pickFirst, reply(Pick, 2, "More"), reply(Pick, 3, "Download all")}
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
		holds(t, fmt.Sprint(c.ended), why)
		if _, err := c.Ask(t.Context(), s.client, question); !errors.Is(err, ErrExhausted) || len(s.Prompts) != len(logs) {
			t.Errorf("%s: got %v after %d requests", why, err, len(s.Prompts))
		}
	}
	for _, kind := range []Kind{Bug, Gone} {
		var c Conversation
		if move := script(t, chat.Model{}, reply(kind, 3, "x")).ask(t, &c, question); move != (Answer{Kind: kind, Element: -1, Reason: "it fits"}) || c.Open() {
			t.Errorf("got %+v", move)
		}
	}
}

func TestAMoveThatLedNowhereIsNotHandedOutAgain(t *testing.T) {
	s, c := script(t, chat.Model{}, pickFirst), new(Conversation)
	s.ask(t, c, question)
	c.Failed("wrong file")
	s.refused(t, c, question, "repeated")
}

func TestATwinIsNoRepeat(t *testing.T) {
	s, c := script(t, chat.Model{}, reply(Pick, 1, "Edit"), reply(Pick, 2, "Edit")), new(Conversation)
	for i := range 2 {
		if answer := s.ask(t, c, Question{Screen: []Item{{Role: "button", Name: "Edit"}, {Role: "button", Name: "Edit"}}}); answer.Element != i {
			t.Errorf("got %+v", answer)
		}
		c.Failed(fmt.Sprint("row ", i))
	}
}

func TestEachKindOfFaultGetsOneCorrection(t *testing.T) {
	wrongName := reply(Pick, 1, "More")
	s := script(t, chat.Model{}, "the first one", wrongName, pickFirst)
	if move := s.ask(t, new(Conversation), question); move.Element != 0 {
		t.Errorf("got %+v", move)
	}
	holds(t, s.Prompts[1], "no JSON object")
	holds(t, s.Prompts[2], "chose element 1, but gave the name of element 2")

	for answer, why := range map[string]string{"the first one": "no usable answer", wrongName: "did not fit"} {
		s := script(t, chat.Model{}, answer)
		if s.refused(t, new(Conversation), question, why); len(s.Prompts) != 2 || s.client.Down() != nil {
			t.Errorf("%s: %d requests, %v", answer, len(s.Prompts), s.client.Down())
		}
	}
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
		s, q, c, taken := script(t, chat.Model{Images: tc.allowed}, pickFirst, reply(Gone, 0, "")), question, new(Conversation), 0
		q.Screenshot = func(context.Context) (picture []byte, _ error) {
			if taken++; tc.err == nil {
				picture = []byte("\xff\xd8\xff")
			}
			return picture, tc.err
		}
		s.ask(t, c, q)
		c.Failed("wrong")
		if s.ask(t, c, q); taken != tc.taken || (s.Images == 1) != tc.sent {
			t.Errorf("%s: %d taken, %d sent", name, taken, s.Images)
		}
	}
}
