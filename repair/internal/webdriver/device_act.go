package webdriver

import (
	"context"
	"errors"
	"fmt"
	"image"
	"net/http"
	"strconv"
	"time"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
)

// maxTurns is how many screenfuls darn scrolls back at most.
const maxTurns = 30

var errEnd = errors.New("it scrolls no further")

// Try carries out an action. A phone has no pointer, so to hover only chooses what is scrolled next.
func (d *device) Try(ctx context.Context, a locator.Action) error {
	var hit Hit
	if len(a.Chain) > 0 {
		hits, err := d.Find(ctx, true, a.Chain)
		if err != nil {
			return err
		}
		if len(hits[0]) == 0 || !hits[0][0].Visible {
			return fmt.Errorf("%s finds nothing that is shown", a.Chain)
		}
		hit = hits[0][0]
	}
	defer d.touched(a.Method == locator.Wheel || a.Method == locator.Hover)
	d.mu.Lock()
	defer d.mu.Unlock()
	element := "element/" + hit.Element.ID
	switch a.Method {
	case locator.Click, locator.Check:
		d.area = image.Rectangle{}
		return d.session.post(ctx, element+"/click", nil)
	case locator.Fill:
		return errors.Join(d.session.post(ctx, element+"/clear", nil),
			d.session.post(ctx, element+"/value", fields{"text": a.Value}))
	case locator.Back:
		return d.session.post(ctx, "back", nil)
	case locator.Reveal:
		return nil // its locator has done that
	case locator.Hover:
		if hit.Index >= 0 && d.snapshot.Screen.Nodes[hit.Index].Scrolls {
			d.area = d.snapshot.Bounds(hit.Index)
			return nil
		}
	case locator.Wheel:
		screenfuls, _ := strconv.Atoi(a.Value) // no number is no turn
		direction := "down"
		if screenfuls < 0 {
			direction, screenfuls = "up", -screenfuls
		}
		for range screenfuls {
			if err := d.turn(ctx, direction); err != nil && !errors.Is(err, errEnd) {
				return err
			}
		}
		return nil
	}
	return fmt.Errorf("%s is not a step for a phone", a.Method)
}

// turn scrolls by most of a screenful. The caller holds the lock.
func (d *device) turn(ctx context.Context, direction string) error {
	d.read = time.Time{}
	h, err := d.look(ctx)
	if err != nil {
		return err
	}
	script, args, area := "mobile: scroll", fields{"direction": direction}, d.area
	if h.Screen.Platform() == page.Android {
		for i := 0; area.Empty() && i < len(h.Screen.Nodes); i++ {
			if h.Screen.Nodes[i].Scrolls {
				area = h.Bounds(i)
			}
		}
		if area.Empty() {
			return errEnd
		}
		// A swipe from the very edge is the system's.
		area = area.Inset(min(area.Dx(), area.Dy()) / 10)
		script, args = "mobile: scrollGesture", fields{
			"direction": direction, "percent": 0.8, "left": area.Min.X, "top": area.Min.Y, "width": area.Dx(),
			"height": area.Dy(),
		}
	}
	more, err := ask[*bool](ctx, d.session, http.MethodPost, "execute/sync", fields{"script": script, "args": []any{args}})
	if err == nil && more != nil && !*more {
		return errEnd
	}
	return err
}
