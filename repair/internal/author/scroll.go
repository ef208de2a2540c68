package author

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/darn-ci/darn/internal/clock"
	"github.com/darn-ci/darn/repair/internal/agent"
	"github.com/darn-ci/darn/repair/internal/compose"
	"github.com/darn-ci/darn/repair/internal/live"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
)

// maxScreens is how far a list is scrolled. The written step has the time for about as many.
const maxScreens = 150

// scroll goes down a list, which may draw only the rows in view, until a text is there.
func (s *session) scroll(ctx context.Context, value string, at int) error {
	t := compose.Step{Kind: locator.ScrollTo}
	words, err := s.bind(&t, value)
	if err != nil {
		return err
	}
	if t.Variable == "" && wordsIn(s.part.Text, words) == "" {
		return agent.Refusal("the text to scroll to must be in the part")
	}
	list := s.byTag("html")
	at = s.Screen.Closest(at, func(i int) bool { return s.Screen.Nodes[i].Scrolls })
	if at >= 0 && s.Screen.Elements[at].Tag != "html" {
		if list, err = s.locate(ctx, at, true); err != nil {
			return err
		}
		t.Within = list
	}
	for screens, ends := 0, 0; screens <= maxScreens && ends < 2; screens++ {
		for _, i := range texts(s.Screen) {
			if text := s.Screen.Elements[i].Text; wordsIn(text, words) != "" && (at < 0 || s.Screen.Within(i, at)) {
				return s.arrive(ctx, t, i, wordsIn(text, words))
			}
		}
		effect, err := s.Act(ctx, locator.Action{Chain: list, Method: locator.ScrollDown}, live.PollEvery*10)
		ends++
		if effect.OK {
			ends = 0
		}
		if err == nil && !effect.OK {
			err = s.look(ctx) // it may be loading more
		} else if err == nil && clock.Sleep(ctx, live.PollEvery) {
			err = s.glance(ctx)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	if at < 0 && slices.ContainsFunc(s.Screen.Nodes[1:], func(n page.Node) bool { return n.Scrolls }) {
		return agent.Refusal("the page does not have it; name the list that scrolls")
	}
	return fmt.Errorf("%q is not in the list, as far as its end or %d screens down", words, maxScreens)
}

// arrive keeps a scroll that has come to some words in element i.
func (s *session) arrive(ctx context.Context, t compose.Step, i int, words string) error {
	t.Value = ""
	t.Variable = ""
	t.Target = s.byText(words, words == s.Screen.Elements[i].Text)
	hits, err := s.Resolve(ctx, t.Target)
	if err == nil && len(hits[0]) != 1 {
		err = errors.New("no sound locator singles out the row that was scrolled to")
	}
	if err == nil {
		s.keep(t, s.Screen, i)
	}
	return err
}
