package replay

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// Record returns a suite that runs as the given one does, and adds all that it tells to the recording. Its tests
// should run one at a time, or a replay may see them in another order.
func (r *Recording) Record(suite runner.Suite) runner.Suite {
	return &recorder{suite: suite, to: r, screens: map[string]int{}}
}

type recorder struct {
	suite runner.Suite

	mu      sync.Mutex
	to      *Recording
	screens map[string]int
}

func (r *recorder) with(do func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do()
}

func (r *recorder) List(ctx context.Context, files ...string) (_ []runner.Test, err error) {
	r.to.Tests, err = r.suite.List(ctx, files...)
	return r.to.Tests, err
}

func (r *recorder) Run(ctx context.Context, asked runner.Run) (*runner.Outcome, error) {
	kept := &run{Request: request(asked)}
	r.to.Runs = append(r.to.Runs, kept)
	if asked.Observer != nil {
		asked.Observer = recordingObserver{r, kept, asked.Observer, time.Now()}
	}
	outcome, err := r.suite.Run(ctx, asked)
	if err == nil {
		kept.Outcome = *outcome
	}
	return outcome, err
}

type recordingObserver struct {
	*recorder
	run      *run
	observer runner.Observer
	began    time.Time
}

func (o recordingObserver) Event(test string, e page.Event) {
	o.with(func() { o.run.Events = append(o.run.Events, event{time.Since(o.began), test, e}) })
	o.observer.Event(test, e)
}

func (o recordingObserver) Step(ctx context.Context, s *runner.Step, live runner.Live) {
	kept := &step{At: time.Since(o.began), Step: *s}
	o.with(func() { o.run.Steps = append(o.run.Steps, kept) })
	o.observer.Step(ctx, s, recordingLive{o, kept, live})
	kept.End = time.Since(o.began)
}

type recordingLive struct {
	recordingObserver
	step *step
	live runner.Live
}

func (l recordingLive) keep(c call, err error) {
	if c.End = time.Since(l.began); err != nil {
		c.Error = err.Error()
	}
	l.step.Calls = append(l.step.Calls, c)
}

func (l recordingLive) Snapshot(ctx context.Context, sealed bool) (*page.Screen, error) {
	screen, err := l.live.Snapshot(ctx, sealed)
	c := call{Question: fmt.Sprint("snapshot ", sealed)}
	if err == nil {
		key := c.Question + text(screen)
		l.with(func() {
			if l.screens[key] == 0 {
				l.to.Screens = append(l.to.Screens, copyOf(screen))
				l.screens[key] = len(l.to.Screens)
			}
			c.Screen = l.screens[key]
		})
	}
	l.keep(c, err)
	return screen, err
}

func (l recordingLive) Resolve(ctx context.Context, chains ...locator.Chain) ([][]runner.Hit, error) {
	all, err := l.live.Resolve(ctx, chains...)
	for i, chain := range chains {
		c := call{Question: resolving(chain)}
		if err == nil {
			c.Hits = all[i]
		}
		l.keep(c, err)
	}
	return all, err
}

func (l recordingLive) Activity(ctx context.Context) (page.Activity, error) {
	activity, err := l.live.Activity(ctx)
	l.keep(call{Question: "activity", Activity: activity}, err)
	return activity, err
}

func (l recordingLive) Fetched(ctx context.Context) ([]string, error) {
	bodies, err := l.live.Fetched(ctx)
	l.keep(call{Question: "fetched", Texts: bodies}, err)
	return bodies, err
}

func (l recordingLive) Sources(ctx context.Context) (page.Sources, error) {
	sources, err := l.live.Sources(ctx)
	l.keep(call{Question: "sources", Texts: []string{sources.Code, sources.Styles}}, err)
	return sources, err
}

func (l recordingLive) Act(ctx context.Context, action locator.Action, limit time.Duration) (runner.Effect, error) {
	effect, err := l.live.Act(ctx, action, limit)
	l.keep(call{Question: "act " + action.String(), Changes: true, Effect: effect}, err)
	return effect, err
}

func (l recordingLive) Fence(ctx context.Context, fence page.Fence) ([]string, error) {
	stopped, err := l.live.Fence(ctx, fence)
	l.keep(call{Question: "fence " + string(fence), Changes: true, Texts: stopped}, err)
	return stopped, err
}

func (l recordingLive) Picture(
	ctx context.Context, screen *page.Screen, masked []int, outlined int,
) (page.Picture, error) {
	picture, err := l.live.Picture(ctx, screen, masked, outlined)
	l.keep(call{Question: fmt.Sprint("picture ", masked, outlined), Picture: picture}, err)
	return picture, err
}

func (l recordingLive) Perform(ctx context.Context, plan runner.Plan) (runner.Effect, error) {
	effect, err := l.live.Perform(ctx, plan)
	l.keep(call{Question: "perform " + text(plan), Changes: acts(l.step, plan), Effect: effect}, err)
	return effect, err
}

func acts(s *step, plan runner.Plan) bool { return s.Step.Kind == runner.Act && !plan.Trial }

func copyOf(screen *page.Screen) *page.Screen {
	packed, _ := screen.Pack() // it is plain, and goes into memory
	copied, _ := packed.Unpack()
	return copied
}
