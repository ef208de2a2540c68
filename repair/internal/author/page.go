package author

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/darn-ci/darn/internal/clock"
	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
)

const (
	// patience is how long an action waits for its element, and a check for its value.
	patience  = 4 * time.Second
	pollEvery = 50 * time.Millisecond
)

// look reads the screen once what an action has set going is over.
func (s *session) look(ctx context.Context) error {
	const quiet, longestTimer = 100, 1000 // milliseconds
	for began := time.Now(); clock.Sleep(ctx, pollEvery) && time.Since(began) < patience; {
		a, err := s.live.Activity(ctx)
		stirring := (a.Moving || a.QuietMS < quiet || a.TimerMS > 0 && a.TimerMS < longestTimer) && time.Since(began) < time.Second
		if err != nil || a.Requests == 0 && !a.Busy && !stirring {
			break
		}
	}
	return s.glance(ctx)
}

func (s *session) glance(ctx context.Context) error {
	screen, err := s.live.Snapshot(ctx, false)
	if err != nil && clock.Sleep(ctx, 10*pollEvery) {
		screen, err = s.live.Snapshot(ctx, false) // it may have been between two documents
	}
	if err != nil {
		return err
	}
	if at, err := url.Parse(screen.URL); err != nil || at.Scheme != s.URL.Scheme || at.Host != s.URL.Host {
		return fmt.Errorf("the browser is at %s, outside the deployment", strings.SplitN(screen.URL, "?", 2)[0])
	}
	s.screen = screen
	if len(s.seen) < maxSeen {
		for _, i := range texts(screen) {
			s.seen[screen.Elements[i].Text] = true
		}
	}
	return nil
}

// maxSeen bounds the texts that are kept of earlier screens.
const maxSeen = 20_000

func (s *session) act(ctx context.Context, action locator.Action) error {
	effect, err := s.live.Act(ctx, action, patience)
	if err == nil && !effect.OK {
		line, _, _ := strings.Cut(effect.Error, "\n")
		return refusal("the element is covered, disabled or of another kind (" + line + ")")
	}
	return err
}

// texts returns the shown elements that have text of their own.
func texts(screen *page.Screen) (own []int) {
	inner := make([]int, len(screen.Elements))
	length := func(i int) int { return len(strings.ReplaceAll(screen.Elements[i].Text, " ", "")) }
	for i, node := range screen.Nodes {
		if node.Parent >= 0 {
			inner[node.Parent] += length(i)
		}
	}
	for i, e := range screen.Elements {
		if explore.Shown(e) && length(i) > inner[i] && !screen.Nodes[i].Editable {
			own = append(own, i)
		}
	}
	return own
}

// path is the address without its origin and its query.
func path(screen *page.Screen) string {
	at, _ := url.Parse(screen.URL) // it has been checked
	return at.Path + strings.TrimSuffix("#"+strings.SplitN(at.Fragment, "?", 2)[0], "#")
}

// change says what a step has changed on the screen, or "" if nothing.
func change(was, now *page.Screen) string {
	var parts []string
	if path(was) != path(now) {
		parts = append(parts, "the page is now "+path(now))
	}
	for _, side := range []struct {
		verb     string
		from, to *page.Screen
	}{{"appeared", was, now}, {"went", now, was}} {
		var names []string
		own := texts(side.to)
		for _, i := range explore.Gained(side.from, side.to) {
			if name := side.to.Describe(i); len(names) < 4 && (side.to.Control(i) == i || slices.Contains(own, i)) {
				names = append(names, name)
			}
		}
		if len(names) > 0 {
			parts = append(parts, side.verb+": "+strings.Join(names, ", "))
		}
	}
	return strings.Join(parts, "; ")
}
