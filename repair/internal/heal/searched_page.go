package heal

import (
	"context"
	"slices"
	"time"

	"github.com/darn-ci/darn/internal/clock"
	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/live"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
)

// tryLimit is how long a step that is only tried may wait for its element.
const tryLimit = 1200 * time.Millisecond

// searchedPage is a paused test's page, as a search uses it.
type searchedPage struct {
	*pausedStep
	arrived func(context.Context, []explore.Move) bool
}

func (h searchedPage) Look(ctx context.Context) *page.Screen {
	if h.page.Settle(ctx); h.look(ctx) != nil {
		return nil
	}
	return h.Screen
}

func (h searchedPage) Locate(ctx context.Context, element int) locator.Chain {
	return h.locator(ctx, element)
}

func (h searchedPage) Act(ctx context.Context, action locator.Action) bool {
	h.disturbed = true
	return h.page.Do(ctx, tryLimit, action)
}

func (h searchedPage) Glance(ctx context.Context, element string) (found bool, content string) {
	clock.Sleep(ctx, live.PollEvery)
	if h.resolves(ctx, h.chain()) {
		return true, ""
	}
	root := h.Screen
	if h.look(ctx) != nil {
		return false, ""
	}
	// A phone's list drops the rows that have been passed, so one with a new name has to be noticed on the way.
	if root.Platform() != "" && arrivedAt(ctx, h.pausedStep, root) >= 0 {
		return true, ""
	}
	for _, e := range slices.Backward(h.Screen.Elements) {
		if e.Text != "" && len(e.XPath) > len(element) && e.XPath[:len(element)] == element && len(content) < 1000 {
			content += e.Text
		}
	}
	return false, content
}

func (h searchedPage) Arrived(ctx context.Context, moves []explore.Move) bool {
	return h.arrived(ctx, moves)
}
