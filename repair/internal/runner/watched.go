package runner

import (
	"context"

	"github.com/darn-ci/darn/repair/internal/page"
)

// maxWatched is how many tabs are watched at once. The oldest has long been closed.
const maxWatched = 20

// watchedLive is the Live of a shim that has its framework to resolve and to act, while darn watches the tab itself.
type watchedLive struct {
	*pausedStep
	watcher *page.Watcher
}

// Activity first lets a shim in Python's sync API answer the requests that its test routes.
func (l watchedLive) Activity(ctx context.Context) (page.Activity, error) {
	_, _ = ask[any](ctx, l.pausedStep, "attend", nil) // it has nothing to say
	return l.watcher.Activity()
}

func (l watchedLive) Fetched(context.Context) ([]string, error) { return l.watcher.Fetched(), nil }

func (l watchedLive) Sources(ctx context.Context) (page.Sources, error) {
	return l.watcher.Sources(ctx)
}

func (l watchedLive) Fence(_ context.Context, fence page.Fence) ([]string, error) {
	return l.watcher.Fence(fence)
}

func (c *interceptor) watch(ctx context.Context, tab page.Tab) {
	w, err := tab.Watch(ctx, c.tell)
	if err != nil {
		return // the tab has been closed, and its steps run as they are
	}
	c.with(func() {
		if c.watchers = append(c.watchers, w); len(c.watchers) > maxWatched {
			c.watchers[0].Close()
			c.watchers = c.watchers[1:]
		}
	})
}

func (c *interceptor) watched(shim *pausedStep) (live watchedLive, ok bool) {
	c.with(func() {
		for _, w := range c.watchers {
			if w.Target == shim.tab.Target {
				live, ok = watchedLive{shim, w}, true
			}
		}
	})
	return live, ok
}

// Step takes one that a shim has described in full.
func (c *interceptor) Step(ctx context.Context, step *Step, shim Live) {
	paused := shim.(*pausedStep)
	watched, ok := c.watched(paused)
	live := Live(watched)
	if b := c.bundles.Load(); b != nil {
		b.read(step)
		paused.tab, live = b.tab(paused.tab), framedLive{watched}
	}
	if ok && len(step.Stack) > 0 {
		step.Test, step.Scope = c.current()
		c.Observer.Step(ctx, step, live)
	}
}

// Event is never called, since these shims tell of no events.
func (c *interceptor) Event(string, page.Event) {}
