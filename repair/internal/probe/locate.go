package probe

import (
	"context"
	"time"

	"github.com/darn-ci/darn/repair/internal/runner"
)

// locate waits for the step's element, and heals the chain link by link. It returns nil when the
// step can go ahead.
func (s *stop) locate(ctx context.Context) *Finding {
	resolves := func() bool { return s.resolves(ctx, s.chain()) }
	usual := s.usualWait()
	var first *Finding
	var healed bool
	for range 2*len(beginnings(s.step.Chain)) + 2 {
		found, settled := s.until(ctx, longestWait+usual, resolves, s.settled(usual))
		if _, fixes := s.patched(s.step.Chain); found && len(fixes) == 0 && (s.seen == nil || s.step.Kind != runner.Act) && !s.mayFallThrough() {
			return nil
		}
		if !settled && !s.mode.Impatient && !s.lingered {
			s.trail.with(func() { s.trail.again = true })
			return s.stillLoading()
		}
		if err := s.look(ctx); err != nil {
			if found {
				return nil
			}
			return unreadable(err)
		}
		// A modal dialog hides the page from some locators, which are not broken for that.
		if !found && s.environment() == nil && s.shutOut(ctx) && s.clearWay(ctx, new(Finding)) {
			s.resume()
			continue
		}
		p, finding := s.examine(ctx, s.step.Chain, true)
		if p == nil && finding == nil {
			return nil
		}
		if finding != nil && (finding.Cause == Environment || s.lingered || found) {
			// What was there at first says more than what is left after a message has faded.
			s.trail.with(func() { s.trail.again = s.trail.again || healed })
			return firstOf(first, finding)
		}
		if !s.lingered && !found {
			if s.lingered = true; s.linger(ctx, p != nil, usual) {
				continue
			}
			s.trail.with(func() { s.trail.again = s.trail.again || (p != nil && s.elapsed() > restless) })
		}
		s.lingered = true
		if first = finding; p != nil {
			s.enter(p)
			healed = true
		}
	}
	return first
}

// usualWait is how long the step waited on the base deployment, with a margin. It covers what a page's activity does
// not show, such as a message on its way through a socket.
func (s *stop) usualWait() time.Duration {
	if s.seen == nil {
		return 0
	}
	return s.seen.waited * 3 / 2
}

// linger reports whether the step's element was only late. A look-alike must not win because it came first.
func (s *stop) linger(ctx context.Context, lookAlike bool, usual time.Duration) bool {
	resolves := func() bool { return s.resolves(ctx, s.chain()) }
	if lookAlike {
		arrived, _ := s.until(ctx, sureWait+usual, resolves, s.idle(usual+time.Second))
		return arrived
	}
	here := s.situation()
	if _, inVain := s.misses.waited.Load(here); inVain {
		return false
	}
	arrived, _ := s.until(ctx, longestWait+usual, resolves, s.idle(usual+time.Second))
	// Where the wait has brought other controls, one of them may be the counterpart, and the next test needs it too.
	if !arrived && s.look(ctx) == nil && s.situation() == here {
		s.misses.waited.Store(here, true)
	}
	return arrived
}

func firstOf(a, b *Finding) *Finding {
	if a != nil && b.Cause != Environment && a.talk == nil && b.talk == nil {
		a.lost = b.lost
		return a
	}
	return b
}
