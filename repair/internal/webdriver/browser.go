package webdriver

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
)

//go:embed find.js
var findScript string

// browser is the Surface of a session in Chromium.
type browser struct {
	session *Session
}

func (b *browser) Snapshot(ctx context.Context, sealed bool) (*page.Screen, error) {
	tab, err := b.session.page()
	if err != nil {
		return nil, err
	}
	return tab.Snapshot(ctx, sealed)
}

func (b *browser) Sources(ctx context.Context) (page.Sources, error) {
	tab, err := b.session.page()
	if err != nil {
		return page.Sources{}, err
	}
	return tab.Sources(ctx)
}

func (b *browser) Activity(context.Context) (page.Activity, error) {
	tab, err := b.session.page()
	if err != nil {
		return page.Activity{}, err
	}
	return tab.Activity()
}

func (b *browser) Fetched() []string {
	if tab, err := b.session.page(); err == nil {
		return tab.Fetched()
	}
	return nil
}

func (b *browser) Fence(fence page.Fence) ([]string, error) {
	tab, err := b.session.page()
	if err != nil {
		return nil, err
	}
	return tab.Fence(fence)
}

func (b *browser) Picture(ctx context.Context, screen *page.Screen, masked []int, outlined int) (page.Picture, error) {
	tab, err := b.session.page()
	if err != nil {
		return page.Picture{}, err
	}
	return tab.Picture(ctx, screen, masked, outlined)
}

// Find looks in the frame that the session is in.
func (b *browser) Find(ctx context.Context, refer bool, chains ...locator.Chain) ([][]Hit, error) {
	s := b.session
	if _, err := s.page(); err != nil {
		return nil, err
	}
	all, expressions := make([][]locator.Query, len(chains)), ""
	for i, chain := range chains {
		all[i], _ = chain.Queries() // one that cannot be written hits nothing
		for _, q := range all[i] {
			if q.Using == "dom" {
				expressions += fmt.Sprintf("[%s]: () => (%s\n),", Answer(q.Value).Value, strings.TrimRight(q.Value, "; "))
			}
		}
	}
	script := findScript + "\nreturn find(arguments[0], arguments[1], {" + expressions + "});"
	hits, err := ask[[][]Hit](ctx, s, http.MethodPost, "execute/sync",
		map[string]any{"script": script, "args": []any{all, refer}})
	if err == nil && len(hits) != len(chains) {
		err = errors.New("the page did not resolve every locator")
	}
	return hits, err
}

func run[T any](ctx context.Context, s *Session, script string, args ...any) (T, error) {
	return ask[T](ctx, s, http.MethodPost, "execute/sync", map[string]any{"script": script, "args": args})
}

func (b *browser) Obstacle(ctx context.Context, e Element) (Obstacle, error) {
	return run[Obstacle](ctx, b.session, findScript+"\nreturn obstacle(arguments[0]);", e)
}

var keys = map[string]string{
	"Enter": "\uE007", "Escape": "\uE00C", "Tab": "\uE004", "Space": " ", "Home": "\uE011", "End": "\uE010",
	"PageUp": "\uE00E", "PageDown": "\uE00F",
	"ArrowLeft": "\uE012", "ArrowUp": "\uE013", "ArrowRight": "\uE014", "ArrowDown": "\uE015",
}

func (b *browser) Try(ctx context.Context, a locator.Action) error {
	s := b.session
	post := func(path string, body fields) error { return s.post(ctx, path, body) }
	input := func(device string, actions ...fields) error {
		return post("actions", fields{"actions": []fields{{"type": device, "id": "darn-" + device, "actions": actions}}})
	}
	var e Element
	if len(a.Chain) > 0 {
		hits, err := s.Find(ctx, true, a.Chain)
		if err != nil {
			return err
		}
		if len(hits[0]) == 0 || !hits[0][0].Visible {
			return fmt.Errorf("%s finds nothing that is shown", a.Chain)
		}
		e = hits[0][0].Element
	} else if _, err := s.page(); err != nil {
		return err
	}
	element, move := "element/"+e.ID, fields{"type": "pointerMove", "origin": e, "x": 0, "y": 0}
	down, up := fields{"type": "pointerDown", "button": 0}, fields{"type": "pointerUp", "button": 0}
	switch a.Method {
	case locator.Click, locator.Check:
		return post(element+"/click", nil)
	case locator.DoubleClick:
		return input("pointer", move, down, up, down, up)
	case locator.Hover:
		return input("pointer", move)
	case locator.Fill:
		return errors.Join(post(element+"/clear", nil), post(element+"/value", fields{"text": a.Value}))
	case locator.Select:
		option, err := run[Element](ctx, s,
			`return [...arguments[0].options].find((o) => o.label === arguments[1])`, e, a.Value)
		return errors.Join(err, post("element/"+option.ID+"/click", nil))
	case locator.Reveal:
		_, err := run[any](ctx, s, `arguments[0].scrollIntoView()`, e)
		return err
	case locator.ScrollDown:
		moved, err := run[bool](ctx, s,
			`const e = arguments[0].matches('html') ? document.scrollingElement : arguments[0], from = e.scrollTop;
			e.scrollBy({top: e.clientHeight, behavior: 'instant'}); return e.scrollTop !== from`, e)
		if err == nil && !moved {
			return errors.New("it is at its end")
		}
		return err
	case locator.Goto:
		return post("url", fields{"url": a.Value})
	case locator.Press:
		if e.ID != "" {
			return post(element+"/value", fields{"text": keys[a.Value]})
		}
		return input("key", fields{"type": "keyDown", "value": keys[a.Value]},
			fields{"type": "keyUp", "value": keys[a.Value]})
	case locator.Wheel:
		pixels, _ := strconv.Atoi(a.Value) // no number is no turn
		_, err := run[any](ctx, s, `scrollBy(0, arguments[0])`, pixels)
		return err
	case locator.Back:
		return post("back", nil)
	}
	return fmt.Errorf("%s is not a step for WebDriver", a.Method)
}
