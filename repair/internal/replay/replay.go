package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// Suite returns one that does what the recorded one did. darn may look at a page more or less often than it did then,
// and in another order. A run fails if darn asks for another, acts in another way, or asks what it never did.
func (r *Recording) Suite() runner.Suite { return &player{Recording: r} }

type player struct {
	*Recording
	played int
}

func (p *player) List(context.Context, ...string) ([]runner.Test, error) { return p.Tests, nil }

func (p *player) Run(ctx context.Context, asked runner.Run) (*runner.Outcome, error) {
	if p.played++; p.played > len(p.Runs) {
		return nil, fmt.Errorf("the recording has no run of %s", request(asked))
	}
	r, began := p.Runs[p.played-1], time.Now()
	if r.Request != request(asked) {
		return nil, fmt.Errorf("run %d is of %s, and the recorded one of %s", p.played, request(asked), r.Request)
	}
	var all sync.WaitGroup
	all.Go(func() {
		for _, e := range r.Events {
			time.Sleep(time.Until(began.Add(e.At)))
			asked.Observer.Event(e.Test, e.Event)
		}
	})
	var lives []*replayedLive
	for _, s := range r.Steps {
		for _, earlier := range lives {
			if earlier.step.End <= s.At {
				<-earlier.done
			}
		}
		time.Sleep(time.Until(began.Add(s.At)))
		live := &replayedLive{Recording: p.Recording, step: s, began: began, done: make(chan struct{})}
		lives = append(lives, live)
		all.Go(func() {
			defer close(live.done)
			asked.Observer.Step(ctx, new(s.Step), live)
		})
	}
	all.Wait()
	for _, live := range lives {
		if err := live.divergence(); err != nil {
			return nil, fmt.Errorf("in run %d, at %s %v: %w", p.played, live.step.Step.Chain, live.step.Step.Stack, err)
		}
	}
	return &r.Outcome, nil
}

type replayedLive struct {
	*Recording
	step  *step
	began time.Time
	done  chan struct{}
	next  int // the call that is due
	err   error
}

func (l *replayedLive) divergence() error {
	if at := slices.IndexFunc(l.step.Calls[l.next:], func(c call) bool { return c.Changes }); at >= 0 && l.err == nil {
		return fmt.Errorf("darn leaves out %s", l.step.Calls[l.next+at].Question)
	}
	return l.err
}

// answer returns the next recorded answer to a question, or else the last. Neither lies past a change of the page.
func (l *replayedLive) answer(question string) (call, error) {
	calls, found := l.step.Calls, -1
	for i := l.next; i < len(calls) && found < 0; i++ {
		if calls[i].Question == question {
			found, l.next = i, i+1
		} else if calls[i].Changes {
			break
		}
	}
	for i := l.next - 1; i >= 0 && found < 0 && !calls[i].Changes; i-- {
		if calls[i].Question == question {
			found = i
		}
	}
	if found < 0 {
		if l.err == nil {
			l.err = fmt.Errorf("the recording has no answer to %s", question)
		}
		return call{}, l.err
	}
	c := calls[found]
	if time.Sleep(time.Until(l.began.Add(c.End))); c.Error != "" {
		return c, errors.New(c.Error)
	}
	return c, nil
}

func (l *replayedLive) Snapshot(_ context.Context, sealed bool) (*page.Screen, error) {
	c, err := l.answer(fmt.Sprint("snapshot ", sealed))
	if err != nil {
		return nil, err
	}
	return copyOf(l.Screens[c.Screen-1]), nil
}

func (l *replayedLive) Resolve(_ context.Context, chains ...locator.Chain) (all [][]runner.Hit, failed error) {
	for _, chain := range chains {
		c, err := l.answer(resolving(chain))
		if all = append(all, slices.Clone(c.Hits)); err != nil {
			failed = err
		}
	}
	if failed != nil {
		return nil, failed
	}
	return all, nil
}

func (l *replayedLive) Activity(context.Context) (page.Activity, error) {
	c, err := l.answer("activity")
	return c.Activity, err
}

func (l *replayedLive) Fetched(context.Context) ([]string, error) {
	c, err := l.answer("fetched")
	return slices.Clone(c.Texts), err
}

func (l *replayedLive) Sources(context.Context) (page.Sources, error) {
	c, err := l.answer("sources")
	if err != nil {
		return page.Sources{}, err
	}
	return page.Sources{Code: c.Texts[0], Styles: c.Texts[1]}, nil
}

func (l *replayedLive) Act(_ context.Context, action locator.Action, _ time.Duration) (runner.Effect, error) {
	c, err := l.answer("act " + action.String())
	return c.Effect, err
}

func (l *replayedLive) Fence(_ context.Context, fence page.Fence) ([]string, error) {
	c, err := l.answer("fence " + string(fence))
	return slices.Clone(c.Texts), err
}

func (l *replayedLive) Picture(_ context.Context, _ *page.Screen, masked []int, outlined int) (page.Picture, error) {
	c, err := l.answer(fmt.Sprint("picture ", masked, outlined))
	return c.Picture, err
}

func (l *replayedLive) Perform(_ context.Context, plan runner.Plan) (runner.Effect, error) {
	c, err := l.answer("perform " + text(plan))
	return c.Effect, err
}
