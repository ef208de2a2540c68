package webdriver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
)

const (
	// freshFor is how long a page source is taken for current. Reading one takes a device up to seconds.
	freshFor = 40 * time.Millisecond
	// A phone does not tell what it is waiting for. So after an action darn expects more for as long as the
	// test's implicit wait, within these bounds.
	leastSuspense, mostSuspense = 1200 * time.Millisecond, 4 * time.Second
	// maxPlaced is how many of the device's own hits are looked up in the page source.
	maxPlaced = 20
)

// device is the Surface of a session on a phone. It knows the screen by its page source.
type device struct {
	session *Session

	mu       sync.Mutex
	source   string
	current  *page.Hierarchy
	snapshot *page.Hierarchy
	// answers holds what the device itself has found on the current screen, by the queries.
	answers map[string][]int
	// missed holds the queries that have scrolled in vain since the last action that was no scrolling.
	missed []string
	// read is when the source was last read, changed when it last differed, and acted when the last action ended.
	read, changed, acted time.Time
	app                  string // that was in front at first
	gone                 bool   // it has crashed or closed
	area                 image.Rectangle
}

// touched notes that the screen may have changed.
func (d *device) touched(onlyScrolled bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.read, d.acted = time.Time{}, time.Now()
	if !onlyScrolled {
		d.missed = nil
	}
}

var homeScreen = regexp.MustCompile(`(?i)launcher|springboard`)

// look returns the screen as it is now. The caller holds the lock.
func (d *device) look(ctx context.Context) (*page.Hierarchy, error) {
	if time.Since(d.read) < freshFor {
		return d.current, nil
	}
	source, err := ask[string](ctx, d.session, http.MethodGet, "source", nil)
	if err != nil {
		return nil, fmt.Errorf("read the page source: %w", err)
	}
	if source != d.source {
		h, err := page.ReadHierarchy([]byte(source))
		if err != nil {
			return nil, err
		}
		d.source, d.current, d.changed, d.answers, d.app = source, h, time.Now(), map[string][]int{}, cmp.Or(d.app, h.App)
		gone := h.Crashed || h.App != d.app && homeScreen.MatchString(h.App)
		if gone && !d.gone {
			event := page.Event{Kind: page.Crash, Text: page.AppClosed}
			if h.Crashed {
				event.Text = page.AppStopped
			}
			d.session.proxy.Watch(event)
		}
		d.gone = gone
	}
	d.read = time.Now()
	return d.current, nil
}

func (d *device) Snapshot(ctx context.Context, _ bool) (*page.Screen, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	h, err := d.look(ctx)
	if err != nil {
		return nil, err
	}
	d.snapshot = h
	return h.Screen, nil
}

func (d *device) Activity(ctx context.Context) (page.Activity, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	h, err := d.look(ctx)
	if err != nil {
		return page.Activity{}, err
	}
	left := min(max(d.session.Implicit(), leastSuspense), mostSuspense) - time.Since(d.acted)
	return page.Activity{
		Busy: h.Busy, QuietMS: int(time.Since(d.changed).Milliseconds()), TimerMS: int(max(left, 0).Milliseconds()),
	}, nil
}

// Fetched returns nothing: darn does not see a phone's requests.
func (d *device) Fetched() []string { return nil }

func (d *device) Sources(context.Context) (page.Sources, error) {
	return page.Sources{}, errors.New("a phone does not show an app's sources")
}

// Fence does nothing, for the same reason.
func (d *device) Fence(page.Fence) ([]string, error) { return nil, nil }

// Obstacle finds none. What a dialog covers is not in the page source.
func (d *device) Obstacle(context.Context, Element) (Obstacle, error) { return Obstacle{}, nil }

func (d *device) Find(ctx context.Context, refer bool, chains ...locator.Chain) ([][]Hit, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	all := make([][]Hit, len(chains))
	for i, chain := range chains {
		if _, err := d.look(ctx); err != nil {
			return nil, err
		}
		queries, _ := chain.Queries() // one that cannot be written hits nothing
		var elements []Element
		found, evaluated := d.evaluate(queries)
		// The device has the last word on a locator that the test has, and on one that only it can read.
		if own := len(chain) > 0 && len(chain[len(chain)-1].Stack) > 0; refer || len(found) == 0 && (own || !evaluated) {
			var err error
			if found, elements, err = d.inquire(ctx, queries, found, refer); err != nil {
				return nil, err
			}
		}
		for n, at := range found {
			hit := Hit{Index: d.inSnapshot(at), Visible: at < 0 || !d.current.Screen.Elements[at].Hidden, Clear: true}
			if refer {
				hit.Element = elements[n]
			}
			all[i] = append(all[i], hit)
		}
		d.read = time.Now() // the rest are for the same screen
	}
	return all, nil
}

// evaluate returns what queries find in the page source. It reports false if only the device can tell.
func (d *device) evaluate(queries []locator.Query) (found []int, evaluated bool) {
	for i, q := range queries {
		from, path := append(found, -1)[0], q.Path()
		var err error
		switch {
		case i > 0 && from < 0:
			return nil, true
		case q.Using == "index":
			found = pick(found, q.Value)
		case path == "":
			return nil, false
		default:
			if found, err = d.current.Select(path, from); err != nil {
				return nil, false
			}
		}
	}
	return found, true
}

// pick returns the item at an index, which counts from the end if it is negative.
func pick[T any](items []T, index string) []T {
	if n, _ := strconv.Atoi(index); n >= -len(items) && n < len(items) {
		return []T{items[(n+len(items))%len(items)]}
	}
	return nil
}

// inquire has the device find elements, and returns their places in the page source, which are expected to be the given
// ones.
func (d *device) inquire(
	ctx context.Context, queries []locator.Query, expected []int, refer bool,
) (found []int, elements []Element, err error) {
	key := fmt.Sprint(queries)
	if found, known := d.answers[key]; (known || slices.Contains(d.missed, key)) && !refer {
		return found, nil, nil
	}
	elements = d.elements(ctx, queries)
	if slices.ContainsFunc(queries, locator.Query.Scrolls) {
		// A search in vain ends at the bottom, and what took the element's place may be above.
		for range maxTurns {
			if len(elements) > 0 || d.turn(ctx, "up") != nil {
				break
			}
		}
		d.read = time.Time{}
		if len(elements) == 0 {
			d.missed = append(d.missed, key)
		}
		if _, err := d.look(ctx); err != nil {
			return nil, nil, err
		}
		expected, _ = d.evaluate(queries)
	}
	if found = expected; len(found) != len(elements) {
		found = slices.Repeat([]int{-1}, len(elements))
		for i, e := range elements[:min(len(elements), maxPlaced)] {
			found[i] = d.place(ctx, e)
		}
	}
	d.answers[key] = found
	return found, elements, ctx.Err()
}

// elements returns what the device finds now, without its implicit wait.
func (d *device) elements(ctx context.Context, queries []locator.Query) (elements []Element) {
	if implicit := d.session.Implicit(); implicit > 0 {
		_ = d.session.post(ctx, "timeouts", fields{"implicit": 0}) // then it only takes longer
		defer func() { _ = d.session.post(ctx, "timeouts", fields{"implicit": implicit.Milliseconds()}) }()
	}
	for i, q := range queries {
		switch {
		case q.Using == locator.ByCSS && q.Value == "html":
			q = locator.Query{Using: locator.ByXPath, Value: "/*/*"} // any element will do
		case q.Using == locator.ByCSS, i > 0 && len(elements) == 0:
			return nil
		case q.Using == "index":
			elements = pick(elements, q.Value)
			continue
		}
		path := "elements"
		if i > 0 {
			path = "element/" + elements[0].ID + "/elements"
		}
		// A locator that it refuses hits nothing.
		elements, _ = ask[[]Element](ctx, d.session, http.MethodPost, path, fields{"using": q.Using, "value": q.Value})
	}
	return elements
}

// place returns the innermost view that has an element's bounds, or -1.
func (d *device) place(ctx context.Context, e Element) int {
	r, err := ask[struct{ X, Y, Width, Height float64 }](ctx, d.session, http.MethodGet, "element/"+e.ID+"/rect", nil)
	for i := len(d.current.Screen.Elements) - 1; i > 0 && err == nil; i-- {
		if d.current.Bounds(i) == image.Rect(int(r.X), int(r.Y), int(r.X+r.Width), int(r.Y+r.Height)) {
			return i
		}
	}
	return -1
}

// inSnapshot returns the number that an element of the current screen had in the latest snapshot, or -1.
func (d *device) inSnapshot(at int) int {
	switch {
	case d.snapshot == nil || at < 0:
		return -1
	case d.snapshot == d.current:
		return at
	}
	now := d.current.Screen.Elements[at]
	for i, e := range d.snapshot.Screen.Elements {
		if e.XPath == now.XPath && e.ID == now.ID && e.Label == now.Label && e.Section == now.Section {
			return i
		}
	}
	return -1
}

func (d *device) Picture(ctx context.Context, screen *page.Screen, masked []int, outlined int) (page.Picture, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if h, err := d.look(ctx); err != nil || h.Screen != screen {
		return page.Picture{}, cmp.Or(err, errors.New("the screen has changed since it was read"))
	}
	data, err := ask[[]byte](ctx, d.session, http.MethodGet, "screenshot", nil)
	// A dialog's page source does not show how wide the display is.
	window, windowErr := ask[struct{ Width float64 }](ctx, d.session, http.MethodGet, "window/rect", nil)
	p := page.Picture{Data: data, Width: int(window.Width)}
	for _, i := range masked {
		p.Masks = append(p.Masks, d.current.Bounds(i))
	}
	if outlined >= 0 {
		p.Outline = d.current.Bounds(outlined)
	}
	return p, cmp.Or(err, windowErr)
}
