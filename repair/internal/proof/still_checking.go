package proof

import (
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// stillChecking finds the checks that can no longer fail: one that is gone, one that an action used to make true and
// that is now true before it, and one for the absence of something that the app no longer has a name for.
func stillChecking(t *traces) (all []Finding) {
	for i, p := range t.pairs {
		switch {
		case p.was == nil || p.was.acts():
		case p.now == nil:
			all = append(all, fails(p.was.Step, reason.New(reason.NoLongerChecked, where(p.was.Step))))
		case p.was.Negated != p.now.Negated || p.was.Action != p.now.Action && p.now.OnlyPresence() && !p.presence():
			all = append(all, fails(p.now.Step, reason.New(reason.OtherCheck, where(p.now.Step), p.now.Action, p.was.Action)))
		case p.now.absent():
			all = append(all, t.judgeAbsence(i))
		case t.deadDenial(p) != "":
			all = append(all, fails(p.now.Step, reason.New(reason.DeadName, where(p.now.Step), t.deadDenial(p), onlyOnBase)))
		default:
			all = append(all, t.judgeTurn(i)...)
		}
	}
	return all
}

// judgeTurn finds nothing for a check that is true all along on the base deployment.
func (t *traces) judgeTurn(i int) []Finding {
	p := t.pairs[i]
	at := t.turn(i, func(p pair) *step { return p.was })
	dropsName := distinct(p.now.Chain.Demands().Names) < distinct(p.was.Chain.Demands().Names) && p.presence()
	if p.was.screen == nil && dropsName {
		at = t.lastAction(i) // with no baseline, that name may well be what the action brought about
	}
	if at < 0 {
		return nil
	}
	action := t.pairs[at].now
	held, known := p.now.heldAt(action)
	switch {
	case !known:
		return []Finding{cannotTell(p.now.Step, "darn cannot follow %s on an earlier page", called(p.now.Step))}
	case !held && p.was.screen == nil:
		return nil
	case held && p.was.screen == nil:
		why := reason.New(reason.TrueBefore, where(p.now.Step), called(action.Step))
		return []Finding{fails(p.now.Step, why.As(reason.AsBlind))}
	case held && (p.changed || t.turn(i, func(p pair) *step { return p.now }) < 0):
		why := reason.New(reason.TrueAllAlong, where(p.now.Step), called(action.Step))
		// The app may now start out that way, unless the locator has dropped the very state that turned.
		if dropsName {
			why.As(reason.AsBlind)
		}
		return []Finding{fails(p.now.Step, why)}
	}
	return []Finding{holds(p.now.Step, "%s is false until the test has acted, as before", called(p.now.Step))}
}

func distinct(names []string) int { return len(slices.Compact(slices.Sorted(slices.Values(names)))) }

// turn returns the last action before which a check was false in one of the runs, or -1.
func (t *traces) turn(check int, side func(pair) *step) int {
	for at := t.lastAction(check); at >= 0; at = t.lastAction(at) {
		if held, known := side(t.pairs[check]).heldAt(side(t.pairs[at])); known && !held {
			return at
		}
	}
	return -1
}

// heldAt reports whether a step would have gone through on the screen of an earlier one. That is known only if darn
// can follow its locator, and gets the framework's own result with it.
func (s *step) heldAt(earlier *step) (held, known bool) {
	if s.screen == nil || earlier.screen == nil {
		return false, false
	}
	own, followed := s.Chain.On(s.screen)
	hits, _ := s.Chain.On(earlier.screen)
	if !followed || !slices.Equal(own, s.hits) {
		return false, false
	}
	switch {
	case s.absent():
		return len(s.present(earlier.screen, hits)) == 0, true
	case len(hits) == 0 || len(s.hits) == 0 || s.List && len(hits) != len(s.hits):
		return len(hits) == len(s.hits), true
	case s.acts() || s.OnlyPresence():
		return len(s.present(earlier.screen, hits)) > 0, true
	}
	for n := range min(len(hits), len(s.hits)) {
		if !s.reads(earlier.screen, hits[n], s.hits[n]) {
			return false, true
		}
	}
	return true, true
}

// present keeps the hits that count for a step: the shown ones, unless it counts them all.
func (s *step) present(screen *page.Screen, hits []int) []int {
	all := s.List || strings.HasSuffix(s.Action, "tached") || s.Kind == runner.Assert && !s.Visible
	return slices.DeleteFunc(slices.Clone(hits), func(i int) bool { return !all && screen.Elements[i].Hidden })
}

// reads reports whether an element of an earlier screen has what the step reads from its own.
func (s *step) reads(earlier *page.Screen, then, own int) bool {
	text := earlier.Elements[then].Text
	if strings.Contains(strings.ToLower(s.Action), "text") {
		return text == s.screen.Elements[own].Text ||
			len(s.Expected) == 1 && !s.Negated && s.screen.Elements[own].Text != s.Expected[0] &&
				strings.Contains(text, s.Expected[0])
	}
	return text == s.screen.Elements[own].Text && state(earlier, then) == state(s.screen, own)
}
