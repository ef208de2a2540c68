package heal

import (
	"context"
	"fmt"
	"slices"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/match"
)

func droppable(b *Break, f *Failure) bool {
	return f.lost != nil && slices.Contains([]string{"click", "dblclick", "tap", "hover"}, b.Step.Action)
}

// dropNeedless drops a click whose control is gone, where the baseline shows that the click only
// brought about what is now so without it.
func dropNeedless(_ context.Context, s *pausedStep, f *Failure) bool {
	was := s.was(s.Step.Chain)
	then, now := s.Base, s.trace()
	// A test with no other action is about this one.
	if !droppable(s.Break, f) || len(was) == 0 || !s.Seen.Followed || s.Seen.Action < 0 || len(then.Actions) < 2 {
		return false
	}
	name := explore.Name(s.Old.Subject(was[0]))
	layers := explore.Layers(s.Old)
	layer := slices.IndexFunc(layers, func(i int) bool { return s.Old.Within(was[0], i) })
	vanished := layer >= 0 && len(explore.Layers(s.Screen)) < len(layers)
	sent := observe.Writes(then.During(s.Seen.Action))
	_, acted := now.Last()
	var why string
	switch {
	case len(sent) > 0 && acted && len(observe.Without(sent, observe.Writes(now.Lately()))) == 0:
		why = "the step before it now sends its request"
	case vanished && explore.Dismisses(name) && !explore.Troubled(s.Old, layers[layer]):
		why = "the notice that it put away no longer comes up"
	case len(sent) == 0 && s.alreadyDone():
		why = "what it used to bring up is there without it"
	default:
		return false
	}
	return enterDrop(s, &Fix{
		By: BySearch, Reason: fmt.Sprintf("%s is gone, and %s, so the step is dropped",
			s.Old.Describe(was[0]), why),
	}, name)
}

// alreadyDone reports whether the test's next element, which this step used to bring, is on the screen already.
func (b *Break) alreadyDone() bool {
	next := b.Seen.Next
	if next == nil {
		return false
	}
	then, err := next.Screen()
	hits := next.Hits[next.Locator]
	if err != nil || len(hits) == 0 {
		return false
	}
	count := func(screen *page.Screen, like func(a, b match.Element) bool) (n int) {
		for _, e := range screen.Elements {
			n += flag(explore.Shown(e) && slices.ContainsFunc(hits, func(i int) bool { return like(e, then.Elements[i]) }))
		}
		return n
	}
	reads := func(a, b match.Element) bool {
		return a.Tag == b.Tag && wordsOf(a) == wordsOf(b) && (wordsOf(a) != "" || a.ID+a.Name+a.Class == b.ID+b.Name+b.Class)
	}
	kin := func(a, b match.Element) bool { return a.Tag == b.Tag && a.Class == b.Class }
	if count(b.Old, reads) == 0 {
		return count(b.Screen, reads) > 0
	}
	// The step may have thinned out a list, as a filter does.
	return next.List && count(b.Old, kin) != count(then, kin) && count(b.Screen, kin) == count(then, kin)
}

// dropUnknown suggests dropping a click that, by its words, only got something out of the way.
func dropUnknown(_ context.Context, s *pausedStep, f *Failure) bool {
	words := s.Step.Chain[len(s.Step.Chain)-1:].Words()
	if !droppable(s.Break, f) || s.Seen != nil || len(words) == 0 ||
		(!explore.Dismisses(words[0].Plain()) && !lexicon.Onward.MatchString(words[0].Plain())) {
		return false
	}
	fix := &Fix{
		By:     BySearch,
		Reason: fmt.Sprintf("%s matches nothing, and the test passes without it, so the step is dropped", s.Step.Chain),
	}
	return enterDrop(s, fix, words[0].Plain())
}

// enterDrop enters a fix that drops the step, and reports whether the test can go on from the page as it is.
func enterDrop(s *pausedStep, fix *Fix, label string) bool {
	fix.Before, fix.stepChange = s.call(), &stepChange{when: instead}
	p := s.here(s.particular(s.Step, label, nil))
	p.edit = func(site locator.Site) ([]patch.Edit, error) { return s.Code.DropStep(site) }
	if !addSteps(s, fix, p) {
		return false
	}
	if s.disturbed {
		s.testRun.rerun()
	}
	return !s.disturbed
}

func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}
