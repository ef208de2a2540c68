package probe

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/match"
)

var onward = regexp.MustCompile(`(?i)^(next|continue|proceed)$`)

func (s *stop) droppable(f *Finding) bool {
	return f.lost != nil && slices.Contains([]string{"click", "dblclick", "tap", "hover"}, s.step.Action)
}

// dropNeedless drops a click whose control is gone, where the baseline shows that the click only
// brought about what is now so without it.
func (s *stop) dropNeedless(_ context.Context, f *Finding) bool {
	was := s.was(s.step.Chain)
	then, now := s.baseline.trails.of(s.step.Test).past(), s.trail.past()
	// A test with no other action is about this one.
	if !s.droppable(f) || len(was) == 0 || !s.seen.followed || s.seen.action < 0 || len(then.actions) < 2 {
		return false
	}
	name := explore.Name(s.old.Subject(was[0]))
	layers := explore.Layers(s.old)
	layer := slices.IndexFunc(layers, func(i int) bool { return s.old.Within(was[0], i) })
	vanished := layer >= 0 && len(explore.Layers(s.screen)) < len(layers)
	sent := writes(then.during(s.seen.action))
	last, acted := now.last()
	var why, doubt string
	switch {
	case len(sent) > 0 && acted && len(without(sent, writes(now.lately()))) == 0:
		why = "the step before it now sends its request"
	case vanished && explore.Dismisses(name) && !explore.Troubled(s.old, layers[layer]):
		why = "the notice that it put away no longer comes up"
	case len(sent) == 0 && s.forestalled():
		why = "what it used to bring up is there without it"
	default:
		return false
	}
	if vanished && acted && explore.Harmful(last.intent(), "") {
		doubt = "the app no longer asks before it does something destructive"
	}
	if vanished {
		doubt = cmp.Or(doubt, s.asksAboutIt())
	}
	if title := s.Tests[s.step.Test].Title; name != "" && !match.Generic(name) && match.Overlap(name, title) == 1 {
		doubt = cmp.Or(doubt, "by its title, the test may be about that very step")
	}
	return s.drop(&Fix{By: BySearch, Doubt: doubt, Reason: fmt.Sprintf("%s is gone, and %s, so the step is dropped", s.old.Describe(was[0]), why)}, name)
}

// forestalled reports whether the test's next element, which this step used to bring, is on the screen already.
func (s *stop) forestalled() bool {
	next := s.seen.next
	if next == nil {
		return false
	}
	then, err := next.unpack()
	hits := next.hits[next.locator]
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
	if count(s.old, reads) == 0 {
		return count(s.screen, reads) > 0
	}
	// The step may have thinned out a list, as a filter does.
	return next.list && count(s.old, kin) != count(then, kin) && count(s.screen, kin) == count(then, kin)
}

// dropUnknown suggests dropping a click that, by its words, only got something out of the way.
func (s *stop) dropUnknown(_ context.Context, f *Finding) bool {
	words := s.step.Chain[len(s.step.Chain)-1:].Words()
	if !s.droppable(f) || s.seen != nil || len(words) == 0 || (!explore.Dismisses(words[0].Plain()) && !onward.MatchString(words[0].Plain())) {
		return false
	}
	fix := &Fix{
		By: BySearch, Doubt: "there is no baseline to show what the step was for",
		Reason: fmt.Sprintf("%s matches nothing, and the test passes without it, so the step is dropped", s.step.Chain),
	}
	return s.drop(fix, words[0].Plain())
}

// drop enters a fix that drops the step, and reports whether the test can go on from the page as it is.
func (s *stop) drop(fix *Fix, label string) bool {
	fix.Before, fix.flow = s.call(), &flow{when: instead}
	p := s.here(s.particular(s.step, label, nil))
	p.edit = func(site locator.Site) ([]patch.Edit, error) { return s.Project.DropStep(site) }
	if !s.addFlow(fix, p) {
		return false
	}
	if s.disturbed {
		s.trail.rerun()
	}
	return !s.disturbed
}

func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}
