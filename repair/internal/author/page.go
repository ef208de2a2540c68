package author

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/darn-ci/darn/internal/clock"
	"github.com/darn-ci/darn/repair/internal/agent"
	"github.com/darn-ci/darn/repair/internal/compose"
	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/live"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// patience is how long an action waits for its element, and a check for its value.
const patience = 4 * time.Second

// tab is the live page, which has to stay on the deployment.
type tab struct {
	live.Page
	deployment *url.URL
	// seen holds the texts of all screens so far.
	seen map[string]bool
}

// look reads the screen once what an action has set going is over.
func (p *tab) look(ctx context.Context) error {
	calm := live.Calm{Quiet: 100 * time.Millisecond, Restless: time.Second, Motion: true}
	calm.Await(ctx, p.Activity, live.PollEvery, patience)
	return p.glance(ctx)
}

func (p *tab) glance(ctx context.Context) error {
	err := p.Look(ctx)
	if err != nil && clock.Sleep(ctx, 10*live.PollEvery) {
		err = p.Look(ctx) // it may have been between two documents
	}
	if err != nil {
		return err
	}
	screen := p.Screen
	if at, err := url.Parse(screen.URL); err != nil || at.Scheme != p.deployment.Scheme || at.Host != p.deployment.Host {
		return fmt.Errorf("the browser is at %s, outside the deployment", strings.SplitN(screen.URL, "?", 2)[0])
	}
	if len(p.seen) < maxSeen {
		for _, i := range texts(screen) {
			p.seen[screen.Elements[i].Text] = true
		}
	}
	return nil
}

// maxSeen bounds the texts that are kept of earlier screens.
const maxSeen = 20_000

func (p *tab) act(ctx context.Context, action locator.Action) error {
	effect, err := p.Act(ctx, action, patience)
	if err == nil && !effect.OK {
		return agent.Refusal("the element is covered, disabled or of another kind (" + reason.FirstLine(effect.Error) + ")")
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

// eventually tries the element that a step's locator finds until test returns nil, as the written check will.
func (p *tab) eventually(ctx context.Context, t compose.Step, test func(hits []runner.Hit) error) error {
	for began := time.Now(); ; {
		hits, err := p.Resolve(ctx, t.Target)
		if err != nil {
			return err
		}
		if err = test(hits[0]); err == nil || time.Since(began) > patience/2 || !clock.Sleep(ctx, 4*live.PollEvery) {
			return err
		}
		if err := p.glance(ctx); err != nil {
			return err
		}
	}
}

// read is eventually for a test of one element.
func (p *tab) read(ctx context.Context, t compose.Step, test func(i int) error) error {
	return p.eventually(ctx, t, func(hits []runner.Hit) error {
		if len(hits) != 1 || hits[0].Index < 0 {
			return untrue("%s has gone", t.Target)
		}
		return test(hits[0].Index)
	})
}

func (p *tab) hitting(
	ctx context.Context, chains []locator.Chain, right func([]runner.Hit) bool,
) (found []locator.Chain, err error) {
	all, err := p.Resolve(ctx, chains...)
	for n, hits := range all {
		if right(hits) {
			found = append(found, chains[n])
		}
	}
	return found, err
}
