package heal

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/live"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// Not finding a repair says nothing against the app. A redesign changes words, markup and the order of steps, so a
// failure is the app's only where darn has seen it misbehave at that step.

// weighEvidence gives the failure of a step its verdict, and quotes what that rests on.
func weighEvidence(ctx context.Context, s *pausedStep, f *Failure) {
	if f.Cause == reason.Environment || s.Old == nil || s.Screen == nil || f.Kind == reason.Deleted {
		return
	}
	now := s.trace()
	last, acted := now.Last()
	faults := slices.DeleteFunc(observe.NewFaults(s.Base, now, now.Lately()), observe.Tolerable)
	mayBeApps := slices.Contains([]*reason.Kind{
		reason.Crashed, reason.Hidden, reason.NotShown, reason.WrongValue, reason.WrongCount, reason.WrongState,
	}, f.Kind)
	switch fresh := newControl(s.Break, last); {
	case mayBeApps && acted && len(faults) > 0:
		f.As(reason.AsBug).With(fmt.Sprintf("the %s ended in a fault that the base deployment does not have", last.What))
	case f.Kind == reason.NotFound && leftItsContainer(s.Break, f.lost):
		f.With("the page has as many of it as before, but none is where the test looks")
	case f.Kind == reason.NotFound && f.searched && !gainsControl(s.Break):
		f.Reason = reason.New(reason.Vanished, f.Particulars[0], f.Particulars[1]).With(f.Evidence...)
	case f.Kind == reason.WrongValue && f.Cause == reason.Broken && fresh >= 0 && !s.Screen.Nodes[fresh].Missing &&
		!s.Screen.Within(fresh, explore.Layers(s.Screen)...):
		// Only a question or a field that is left open can explain another number.
	case fresh >= 0 && (f.Cause == reason.Broken || mayBeApps):
		f.As(reason.AsOpen).With(s.Screen.Describe(fresh) + " is new, so the test may need another step")
	case !mayBeApps || f.Cause == reason.Broken:
	case acted && missedControl(last) != "":
		f.With(missedControl(last))
		f.Next = reason.ClickTheControl
	case acted && !s.disturbed && didNothing(ctx, s, now):
		f.As(reason.AsBug).With(fmt.Sprintf("the %s did nothing", last.What))
	case f.Kind == reason.WrongValue || f.Kind == reason.WrongCount:
		if evidence := wrongData(ctx, s, now); evidence != "" {
			f.As(reason.AsBug).With(evidence)
		}
	}
}

// missedControl says that a click on a box used to land on a control in its middle, and now lands beside that. If it
// does not, it returns "".
func missedControl(a observe.Action) string {
	if a.Step.Action != "click" || a.Screen == nil || a.Base == nil {
		return ""
	}
	old, hits := observe.Use{Step: a.Step, Seen: a.Base}.Shown()
	if len(hits) != 1 || old.Control(hits[0]) >= 0 {
		return ""
	}
	if was := controlInTheMiddle(old, old.Elements[hits[0]]); was >= 0 && controlInTheMiddle(a.Screen, a.Element) < 0 &&
		slices.ContainsFunc(a.Screen.Elements, func(e match.Element) bool {
			return !e.Hidden && e.Tag == old.Elements[was].Tag && strings.HasPrefix(e.XPath, a.Element.XPath+"/")
		}) {
		return fmt.Sprintf("the %s used to land on %s, and now lands beside it", a.What, old.Describe(was))
	}
	return ""
}

// controlInTheMiddle returns a control or a label that lies in a box and under its centre, or -1.
func controlInTheMiddle(screen *page.Screen, box match.Element) int {
	x, y := box.X+box.Width/2, box.Y+box.Height/2
	for i, e := range screen.Elements {
		if (screen.Control(i) == i || e.Tag == "label") && strings.HasPrefix(e.XPath, box.XPath+"/") &&
			e.X <= x && x < e.X+e.Width && e.Y <= y && y < e.Y+e.Height {
			return i
		}
	}
	return -1
}

// newControl returns a control that the base deployment lacks, and that has come with the last action or asks to be
// filled in, or -1.
func newControl(b *Break, last observe.Action) int {
	var brought []int
	if last.Screen != nil {
		brought = explore.Gained(last.Screen, b.Screen)
	}
	// Where the action used to lead to another page, that page says nothing of what is new on this one.
	old := b.Old
	if last.Base != nil && observe.Path(old.URL) != observe.Path(b.Screen.URL) {
		if before, err := last.Base.Screen(); err == nil && observe.Path(before.URL) == observe.Path(b.Screen.URL) {
			old = before
		}
	}
	for _, i := range explore.Gained(old, b.Screen) {
		if b.Screen.Control(i) == i && !b.Screen.InData(i) && explore.Find(old, b.Screen.Elements[i]) < 0 &&
			(slices.Contains(brought, i) || b.Screen.Nodes[i].Missing) {
			return i
		}
	}
	return -1
}

// leftItsContainer reports whether a named element that a link misses within its scope is on the page all the same.
func leftItsContainer(b *Break, m *missing) bool {
	if m == nil || m.q.at == 0 || len(m.q.was) == 0 {
		return false
	}
	old := b.Old.Elements[m.q.was[0]]
	count := func(screen *page.Screen) (n int) {
		for _, e := range screen.Elements {
			if !e.Hidden && e.Role == old.Role && e.Tag == old.Tag && wordsOf(e) == wordsOf(old) {
				n++
			}
		}
		return n
	}
	return wordsOf(old) != "" && count(b.Screen) >= max(count(b.Old), 1)
}

// gainsControl reports whether the screen has anything to act on that the base deployment's does not.
func gainsControl(b *Break) bool {
	return slices.ContainsFunc(usable(b.Screen), func(i int) bool {
		e := b.Screen.Elements[i]
		return !b.Screen.Nodes[i].Scrolls && !slices.ContainsFunc(b.Old.Elements, func(old match.Element) bool {
			return old.Role == e.Role && wordsOf(old) == wordsOf(e) && (wordsOf(e) != "" || old.ID+old.Class == e.ID+e.Class)
		})
	})
}

// wrongData says what shows that a check fails on the app's data and not on its wording, or returns "".
func wrongData(ctx context.Context, s *pausedStep, now observe.Trace) string {
	hits, was := live.Known(live.Indexes(s.hits(ctx, s.Step.Chain))), s.was(s.Step.Chain)
	if len(was) == 0 || s.Step.Kind == runner.Act {
		return ""
	}
	old, expected := s.Old.Elements[was[0]], strings.Join(s.Step.Expected, ", ")+strings.Join(s.Step.Chain.Tokens(), " ")
	shown := ""
	if len(hits) > 0 {
		shown = s.Screen.Elements[hits[0]].Text
	}
	last, _ := now.Last()
	readsText := strings.Contains(strings.ToLower(s.Step.Action), "text") || len(s.Step.Expected) == 0
	switch {
	case slices.ContainsFunc(now.Typed, func(typed string) bool {
		return len(typed) > 1 && strings.Contains(expected, typed) && !strings.Contains(shown, typed)
	}):
		return "what the test typed is not there"
	case s.Step.Action == "to.have.count" && len(hits) > 0 && s.Old.Control(was[0]) < 0:
		return "the page has another number of them"
	case shown != "" && readsText && s.listed(shown, old):
		return "that text is another item's, and no new wording"
	case s.Old.InData(was[0]) && s.Old.Control(was[0]) < 0 && old.Role != "columnheader" &&
		!s.Step.Chain.Demands().Position &&
		(s.Step.List || strings.Contains(strings.ToLower(s.Step.Action), "text")):
		return "that is data in a list, and not the app's own wording"
	case readsText && len(hits) > 0 && last.Screen != nil && last.Base != nil && s.turned(old, last.Base) &&
		!slices.ContainsFunc(explore.Gained(last.Screen, s.Screen), func(i int) bool { return s.Screen.Control(i) == i }) &&
		slices.ContainsFunc(last.Screen.Elements, func(e match.Element) bool {
			return e.XPath == s.Screen.Elements[hits[0]].XPath && e.Text == shown
		}):
		return fmt.Sprintf("the %s used to change that, and now leaves it as it was", last.What)
	}
	return ""
}

// listed reports whether the base deployment had a text in its data, or in another element like a given one.
func (b *Break) listed(text string, like match.Element) bool {
	for i, e := range b.Old.Elements {
		if e.Text == text && !e.Hidden && (b.Old.InData(i) || e.Class != "" && e.Tag == like.Tag && e.Class == like.Class) {
			return true
		}
	}
	return false
}

// turned reports whether, on the base deployment, an element had another text before an action.
func (b *Break) turned(old match.Element, action *observe.Step) bool {
	before, err := action.Screen()
	return err == nil && slices.ContainsFunc(before.Elements, func(e match.Element) bool {
		return e.XPath == old.XPath && e.Text != old.Text
	})
}
