package live

import (
	"context"
	"time"

	"github.com/darn-ci/darn/internal/clock"
	"github.com/darn-ci/darn/repair/internal/page"
)

// PollEvery is how often a page is asked while darn waits.
const PollEvery = 50 * time.Millisecond

// Calm is the rule for when a page has settled: it loads nothing, and has stopped changing. Each wait has its own figures.
type Calm struct {
	// Least is how long the wait takes in any case, and Quiet how long the document must not have changed.
	Least, Quiet time.Duration
	// Restless is when a page that keeps changing, as a clock does, counts as settled all the same.
	Restless time.Duration
	// Motion has animations, and timers that end before Restless, count as changes.
	Motion bool
	// Timers has the wait go on while any timer could still bring an element.
	Timers bool
}

// Holds reports whether a page has settled, at some time into a wait.
func (c Calm) Holds(a page.Activity, elapsed time.Duration) bool {
	changing := int64(a.QuietMS) < c.Quiet.Milliseconds() ||
		c.Motion && (a.Moving || a.TimerMS > 0 && int64(a.TimerMS) < c.Restless.Milliseconds())
	return a.Requests == 0 && !a.Busy && elapsed >= c.Least && (!changing || elapsed > c.Restless) &&
		(!c.Timers || a.TimerMS == 0)
}

// Settle waits until what an action has set going is over, for 3 seconds at most.
func Settle(ctx context.Context, activity func(context.Context) (page.Activity, error)) {
	// What moves for longer than Restless is no answer to the action.
	calm := Calm{Least: 100 * time.Millisecond, Quiet: 100 * time.Millisecond, Restless: 600 * time.Millisecond, Motion: true}
	for began := time.Now(); clock.Sleep(ctx, PollEvery) && time.Since(began) < 3*time.Second; {
		if a, err := activity(ctx); err != nil || calm.Holds(a, time.Since(began)) {
			return
		}
	}
}
