// Package pagetools has the tools with which a model looks into a live page: for a repair, a new test and darn mcp.
package pagetools

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/darn-ci/darn/repair/internal/agent"
	"github.com/darn-ci/darn/repair/internal/live"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/view"
)

// Page is a live one, and what is known about it.
type Page struct {
	*live.Page
	// Alive ends when the page is closed.
	Alive   context.Context
	Dialect locator.Dialect
	// Mask takes the secrets out of a text, and Photograph returns a picture of the last look without them.
	Mask       func(string) string
	Photograph func(context.Context) ([]byte, error)
	// Base is the same page on the base deployment, or nil. Used holds what the step hit there.
	Base *page.Screen
	Used []int
	// Intent holds the words of what the test does. No other destructive control is tried.
	Intent string
}

// Kit makes the tools for one conversation.
type Kit struct {
	// Open returns the page that a tool is to work on.
	Open func(context.Context) (*Page, error)
	// Room is that of one view, in tokens.
	Room int

	numbers view.Numbers
}

// LargestRoom is enough for any model, since each view is sent again with every turn.
const LargestRoom = 1600

// RoomFor returns the Room that suits a model's context.
func RoomFor(window int) int { return min(max(window/8, 500), LargestRoom) }

// Legend tells a model how to read a view.
const Legend = `A page is shown as an outline: [number] role "name" tag#id.class attributes.`

// View returns one of a page's last look, in which the elements have their numbers.
func (k *Kit) View(p *Page, o view.Options) string {
	o.Mask, o.Numbers = p.Mask, &k.numbers
	if o.Room == 0 {
		o.Room = k.Room
	}
	return Heading(p.Screen) + cmp.Or(view.Of(p.Screen, o), nothingFound)
}

// Heading returns the line that gives a screen's address, without its origin and its query, and its title.
func Heading(s *page.Screen) string {
	_, address, _ := strings.Cut(s.URL, "://")
	_, address, _ = strings.Cut(address, "/")
	address, _, _ = strings.Cut(address, "?")
	return strings.TrimSpace("/"+address+" "+s.Title) + "\n"
}

// Element returns the one of the last look that has a number.
func (k *Kit) Element(p *Page, number int) (int, error) {
	at := k.numbers.Find(p.Screen, number)
	if at < 0 {
		return -1, agent.Refuse("the page has no element %d now; read it again", number)
	}
	return at, nil
}

// tool returns one that works on the page as it is now.
func tool[A any](k *Kit, name, description string, run func(context.Context, *Page, A) (agent.Answer, error)) agent.Tool {
	return agent.NewTool(name, description, func(outer context.Context, given A) (agent.Answer, error) {
		p, err := k.Open(outer)
		if err != nil {
			return agent.Answer{}, err
		}
		ctx, cancel := context.WithCancel(outer)
		defer cancel()
		defer context.AfterFunc(p.Alive, cancel)()
		var answer agent.Answer
		if err = p.Look(ctx); err == nil {
			answer, err = run(ctx, p, given)
		}
		if _, refused := errors.AsType[agent.Refusal](err); err != nil && !refused && outer.Err() == nil {
			err = agent.Refuse("the page does not answer: %v", err)
		}
		return answer, err
	})
}
