package probe

import (
	"context"
	"slices"
	"time"

	"github.com/darn-ci/darn/internal/clock"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
)

const (
	pollEvery = 50 * time.Millisecond
	// A page has settled when it loads nothing and its document has not changed for quiet.
	// One that keeps changing, as a clock does, counts as settled after restless.
	quiet    = 300 * time.Millisecond
	restless = 2 * time.Second
	// longestWait caps a step's wait for requests and timers, whatever its own timeout.
	longestWait = 10 * time.Second
	// sureWait caps the wait for timers once a sure counterpart is on the screen.
	sureWait = 4 * time.Second
	// briefMS is the timeout of a step that is only run to raise the framework's own error.
	briefMS = 250
)

// watch waits on behalf of one step.
type watch struct {
	step    *runner.Step
	live    runner.Live
	started time.Time
}

func newWatch(step *runner.Step, live runner.Live) watch { return watch{step, live, time.Now()} }

func (w watch) elapsed() time.Duration { return time.Since(w.started) }

// usable reports whether the step can go ahead with these hits.
func (w watch) usable(hits []runner.Hit) bool {
	return len(hits) > 0 && (!w.step.Strict || len(hits) == 1) && (!w.step.Visible || hits[0].Visible)
}

// resolves reports whether the step can go ahead with the chain now.
func (w watch) resolves(ctx context.Context, chain locator.Chain) bool {
	hits, err := w.live.Resolve(ctx, chain)
	return err == nil && w.usable(hits[0])
}

// until polls until the goal is reached or the page's activity shows that it will not be. It
// reports which, if either, came before the step had taken limit or its own timeout.
func (w watch) until(ctx context.Context, limit time.Duration, goal func() bool, over func(page.Activity) bool) (reached, ended bool) {
	for {
		if goal() {
			return true, true
		}
		activity, err := w.live.Activity(ctx)
		if err != nil || over(activity) {
			return err == nil && goal(), true
		}
		if w.elapsed() > min(limit, w.step.Timeout()) || !clock.Sleep(ctx, pollEvery) {
			return false, false
		}
	}
}

// settled returns a test for a page that has stopped loading and changing, after at least least.
func (w watch) settled(least time.Duration) func(page.Activity) bool {
	return func(a page.Activity) bool {
		calm := int64(a.QuietMS) >= quiet.Milliseconds() || w.elapsed() > restless
		return a.Requests == 0 && !a.Busy && calm && w.elapsed() >= min(max(least, quiet), w.step.Timeout())
	}
}

// idle is settled, with no timer left that could bring a late element.
func (w watch) idle(least time.Duration) func(page.Activity) bool {
	settled := w.settled(least)
	return func(a page.Activity) bool { return a.TimerMS == 0 && settled(a) }
}

func never() bool { return false }

// indexes returns the hits' places in the snapshot, where -1 stands for a newer element.
func indexes(hits []runner.Hit) []int {
	all := make([]int, len(hits))
	for i, h := range hits {
		all[i] = h.Index
	}
	return all
}

func known(indexes []int) []int {
	return slices.DeleteFunc(slices.Clone(indexes), func(i int) bool { return i < 0 })
}

func setOf(indexes []int) map[int]bool {
	set := make(map[int]bool, len(indexes))
	for _, i := range indexes {
		set[i] = true
	}
	return set
}

func sameSet(a, b []int) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}
