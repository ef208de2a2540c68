package webdriver

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/darn-ci/darn/repair/internal/locator"
)

//go:embed find.js
var findScript string

// Element is the protocol's reference to an element.
type Element struct {
	ID string `json:"element-6066-11e4-a52e-4f735466cecf"`
}

// Hit is an element that a locator finds.
type Hit struct {
	Element Element
	// Index is its number in the latest snapshot, or -1.
	Index          int
	Visible, Clear bool
}

// Find returns what each chain hits now, in the frame that the session is in. The hits have their Element only with refer set.
func (s *Session) Find(ctx context.Context, refer bool, chains ...locator.Chain) ([][]Hit, error) {
	if _, err := s.Page(); err != nil {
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
	hits, err := ask[[][]Hit](ctx, s, http.MethodPost, "execute/sync", map[string]any{"script": script, "args": []any{all, refer}})
	if err == nil && len(hits) != len(chains) {
		err = errors.New("the page did not resolve every locator")
	}
	return hits, err
}

// Text returns what an element shows.
func (s *Session) Text(ctx context.Context, e Element) (string, error) {
	return ask[string](ctx, s, http.MethodGet, "element/"+e.ID+"/text", nil)
}

func run[T any](ctx context.Context, s *Session, script string, args ...any) (T, error) {
	return ask[T](ctx, s, http.MethodPost, "execute/sync", map[string]any{"script": script, "args": args})
}

// Obstacle returns why a pointer cannot act on an element, in Playwright's words, or "".
func (s *Session) Obstacle(ctx context.Context, e Element) (string, error) {
	return run[string](ctx, s, findScript+"\nreturn obstacle(arguments[0]);", e)
}

var keys = map[string]string{
	"Enter": "\uE007", "Escape": "\uE00C", "Tab": "\uE004", "Space": " ", "Home": "\uE011", "End": "\uE010", "PageUp": "\uE00E", "PageDown": "\uE00F",
	"ArrowLeft": "\uE012", "ArrowUp": "\uE013", "ArrowRight": "\uE014", "ArrowDown": "\uE015",
}

// Act carries out an action, and tries it again until limit while its element is not ready.
func (s *Session) Act(ctx context.Context, a locator.Action, limit time.Duration) error {
	for began := time.Now(); ; {
		err := s.try(ctx, a)
		if err == nil || len(a.Chain) == 0 || time.Since(began) > limit {
			return err
		}
		select {
		case <-time.After(50 * time.Millisecond):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *Session) try(ctx context.Context, a locator.Action) error {
	type fields = map[string]any
	post := func(path string, body fields) error {
		_, err := ask[any](ctx, s, http.MethodPost, path, body)
		return err
	}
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
	} else if _, err := s.Page(); err != nil {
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
		option, err := run[Element](ctx, s, `return [...arguments[0].options].find((o) => o.label === arguments[1])`, e, a.Value)
		return errors.Join(err, post("element/"+option.ID+"/click", nil))
	case locator.Reveal:
		_, err := run[any](ctx, s, `arguments[0].scrollIntoView()`, e)
		return err
	case locator.Press:
		return input("key", fields{"type": "keyDown", "value": keys[a.Value]}, fields{"type": "keyUp", "value": keys[a.Value]})
	case locator.Wheel:
		pixels, _ := strconv.Atoi(a.Value) // no number is no turn
		_, err := run[any](ctx, s, `scrollBy(0, arguments[0])`, pixels)
		return err
	case locator.Back:
		return post("back", nil)
	}
	return fmt.Errorf("%s is not a step for WebDriver", a.Method)
}
