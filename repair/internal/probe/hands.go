package probe

import (
	"context"
	"slices"
	"time"

	"github.com/darn-ci/darn/internal/clock"
	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// tryLimit is how long a step that is only tried may wait for its element.
const tryLimit = 1200 * time.Millisecond

// hands is a paused test's page, as a search uses it.
type hands struct {
	*stop
	arrived func(context.Context, []explore.Move) bool
}

func (h hands) Look(ctx context.Context) *page.Screen {
	if h.settle(ctx); h.look(ctx) != nil {
		return nil
	}
	return h.screen
}

func (h hands) Locate(ctx context.Context, element int) locator.Chain {
	if chains := h.locators(ctx, element); len(chains) > 0 {
		return chains[0]
	}
	return nil
}

func (h hands) Act(ctx context.Context, action locator.Action) bool {
	h.disturbed = true
	effect, err := h.live.Act(ctx, action, tryLimit)
	return err == nil && effect.OK
}

func (h hands) Glance(ctx context.Context, element string) (found bool, content string) {
	clock.Sleep(ctx, pollEvery)
	if h.resolves(ctx, h.chain()) {
		return true, ""
	}
	root := h.screen
	if h.look(ctx) != nil {
		return false, ""
	}
	// A phone's list drops the rows that have been passed, so one with a new name has to be noticed on the way.
	if root.Platform() != "" && h.arrival(ctx, root) >= 0 {
		return true, ""
	}
	for _, e := range slices.Backward(h.screen.Elements) {
		if e.Text != "" && len(e.XPath) > len(element) && e.XPath[:len(element)] == element && len(content) < 1000 {
			content += e.Text
		}
	}
	return false, content
}

func (h hands) Arrived(ctx context.Context, moves []explore.Move) bool { return h.arrived(ctx, moves) }

// locators returns those that single out an element of the last look on the live page, best first.
func (s *stop) locators(ctx context.Context, element int) (right []locator.Chain) {
	params := s.params(s.step)
	for _, word := range s.step.Chain.Words() {
		params = append(params, word.Plain())
	}
	for _, round := range locator.For(s.step.Chain[0].Dialect, s.screen, element, params) {
		if right = s.hitting(ctx, round, element); len(right) > 0 {
			break
		}
	}
	return right
}

// hitting returns the chains that single out an element of the last look.
func (s *stop) hitting(ctx context.Context, chains []locator.Chain, element int) (right []locator.Chain) {
	chains = slices.DeleteFunc(chains, func(c locator.Chain) bool { return s.Secrets.In(c.String()) })
	all, _ := s.live.Resolve(ctx, chains...) // a page that is gone has no locators
	for i, hits := range all {
		if len(hits) == 1 && hits[0].Index >= 0 && (hits[0].Index == element || s.screen.Control(hits[0].Index) == element) {
			right = append(right, chains[i])
		}
	}
	return right
}

// settle waits until what an action has set going is over.
func (w watch) settle(ctx context.Context) {
	const (
		least     = 100 * time.Millisecond
		most      = 3 * time.Second
		animation = 600 * time.Millisecond // any longer, and it is no answer to the action
	)
	for began := time.Now(); clock.Sleep(ctx, pollEvery) && time.Since(began) < most; {
		a, err := w.live.Activity(ctx)
		stirring := a.Moving || int64(a.QuietMS) < least.Milliseconds() || (a.TimerMS > 0 && int64(a.TimerMS) < animation.Milliseconds())
		if err != nil || (time.Since(began) >= least && a.Requests == 0 && !a.Busy && (!stirring || time.Since(began) > animation)) {
			return
		}
	}
}

// fenced runs try while the page can neither write to a server nor leave its origin. It returns the requests that
// were stopped. What the page does meanwhile is no evidence about the test.
func (s *stop) fenced(ctx context.Context, try func()) (stopped []string) {
	mark := len(s.trail.past().events)
	if _, err := s.live.Fence(ctx, true); err != nil {
		return nil
	}
	try()
	stopped, _ = s.live.Fence(ctx, false) // a page that is gone needs no fence
	s.trail.with(func() { s.trail.events = s.trail.events[:mark] })
	return slices.DeleteFunc(stopped, telemetry.MatchString)
}

// abort ends the test at this step.
func (w watch) abort(ctx context.Context) {
	nothing := locator.Chain{{Method: "locator", Arg: locator.Text(":not(*)")}}
	_, _ = w.live.Perform(ctx, runner.Plan{Chain: nothing, TimeoutMS: 1}) // the failure is the point
}
