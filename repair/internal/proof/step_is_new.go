package proof

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/match"
)

// stepIsNew asks of each added action that the app's change brought its control, and that it serves the test's own
// steps. No run can show that a dropped action is not missed.
func stepIsNew(t *traces) (all []Finding) {
	for i, p := range t.pairs {
		switch {
		case p.now == nil && p.was.acts():
			all = append(all, unproved(p.was.Step, reason.New(reason.Dropped, p.was.Action, where(p.was.Step))))
		case p.was == nil && p.now.acts():
			all = append(all, t.judgeAdded(i))
		}
	}
	return all
}

func (t *traces) judgeAdded(i int) Finding {
	added, last, next := t.pairs[i].now, t.lastAction(i), t.next(i)
	old := t.baseScreenAt(i)
	if old == nil || len(added.hits) == 0 {
		return unproved(added.Step, reason.New(reason.AddedBlind, where(added.Step)))
	}
	at, e := added.target()
	control := page.Describe(e)
	var after *step
	if i+1 < len(t.pairs) {
		after = t.pairs[i+1].now
	}
	switch {
	case last == i-1 && last >= 0 && t.pairs[last].was.Chosen != "" && t.pairs[last].now.Chosen == "":
		if t.pairs[last].chooses(e) {
			return holds(added.Step, "%s is the option that the test used to select", control)
		}
		return fails(added.Step, reason.New(reason.OtherOption, control, t.pairs[last].was.Chosen))
	case added.Action != "hover" && shows(old, e) && !t.cameWithLastStep(i, e):
		return fails(added.Step, reason.New(reason.WasThere, control))
	case added.Typed != "" || added.Chosen != "" || added.Action == "check":
		return holds(added.Step, "the base deployment does not have %s", control)
	case last >= 0 && t.cameWithLastStep(i, e) && t.completes(last, i, after):
		return holds(added.Step, "%s comes with the action before it, and finishes what that used to do", control)
	case added.Action != "hover" && after != nil && after.screen != nil && t.dismisses(i, at, after):
		notice := added.screen.Elements[putAway(added.screen, after.screen, at)]
		return fails(added.Step, reason.New(reason.Dismisses, control, reason.Clip(cmp.Or(notice.Text, words(notice)))))
	case next >= 0 && len(t.pairs[next].now.hits) > 0:
		_, wanted := t.pairs[next].now.target()
		if !shows(added.screen, wanted) || added.Action == "hover" {
			return holds(added.Step, "%s is a new way to %s", control, page.Describe(wanted))
		}
	}
	return unproved(added.Step, reason.New(reason.AddedInVain, control))
}

// baseScreenAt returns what the base deployment showed where a step is added, or nil.
func (t *traces) baseScreenAt(i int) *page.Screen {
	if next := t.next(i); next >= 0 {
		return t.pairs[next].was.screen
	}
	if last := t.lastAction(i); last >= 0 {
		return t.pairs[last].was.screen
	}
	return nil
}

// shows reports whether a screen has an element in sight that is called as e is, in the same row.
func shows(s *page.Screen, e match.Element) bool {
	return slices.ContainsFunc(s.Elements, func(other match.Element) bool {
		named := sameText(words(e), words(other)) ||
			words(e) == "" && words(other) == "" && (sharedMark(e, other) != "" || e.Class != "" && e.Class == other.Class)
		return named && explore.Shown(other) && (other.Role == e.Role || other.Tag == e.Tag) &&
			(e.Row == "" || other.Row == "" || likeness(e.Row, other.Row) >= 0.5)
	})
}

// cameWithLastStep reports whether the action before an added one brought up its control.
func (t *traces) cameWithLastStep(i int, e match.Element) bool {
	for _, p := range slices.Backward(t.pairs[:i]) {
		if p.now == nil || !p.now.acts() || p.now.screen == nil {
			continue
		}
		now := t.pairs[i].now.screen
		stayed := observe.Path(now.URL) == observe.Path(p.now.screen.URL)
		return stayed && slices.ContainsFunc(explore.Gained(p.now.screen, now), func(at int) bool {
			return now.Elements[at].XPath == e.XPath
		})
	}
	return false
}

// completes reports whether something that an action used to cause comes only with the step that is added after it.
func (t *traces) completes(action, added int, after *step) bool {
	c, own := t.changeAt(action), t.pairs[added].now
	var screen *page.Screen
	if after != nil {
		screen = after.screen
	}
	e := newEffects(own.Events, own.screen, screen)
	overlaps := func(a, b []string) bool { return len(observe.Without(a, b)) < len(a) }
	early := observe.Writes(t.pairs[action].now.Events)
	return overlaps(observe.Without(observe.Writes(c.was.events), early), observe.Writes(e.events)) ||
		c.from != "" && c.from == e.destination(own.screen) ||
		len(early) == 0 && (overlaps(c.was.appeared, e.appeared) || overlaps(c.was.vanished, e.vanished))
}

// dismisses reports whether an added action takes away its own control, other than by leading on from a menu that an
// added action has opened, or by a link on the page itself.
func (t *traces) dismisses(i, control int, after *step) bool {
	own := t.pairs[i].now
	e := own.screen.Elements[control]
	layered := own.screen.Closest(control, func(at int) bool {
		return own.screen.Nodes[at].Modal || strings.HasSuffix(own.screen.Elements[at].Role, "dialog")
	}) >= 0
	leads := (effects{events: own.Events}).destination(own.screen) != "" || own.screen.Platform() != ""
	fromMenu := i > 0 && t.pairs[i-1].was == nil && t.cameWithLastStep(i, e)
	_, toggles := e.Attrs["aria-expanded"]
	return !shows(after.screen, e) && !toggles && (layered || !leads && !fromMenu)
}

// putAway returns the largest part around a control that is gone on a later screen.
func putAway(before, after *page.Screen, control int) (part int) {
	for at := range before.Lineage(control) {
		e := before.Elements[at]
		if at != control && slices.ContainsFunc(after.Elements, func(other match.Element) bool {
			return other.XPath == e.XPath && other.Class == e.Class && !other.Hidden
		}) {
			break
		}
		part = at
	}
	return part
}

// chooses reports whether an element stands for the option that the step used to select, by its label or its value.
func (p pair) chooses(e match.Element) bool {
	label := p.was.Chosen
	if len(p.was.hits) > 0 {
		if at := explore.Option(p.was.screen, explore.Options(p.was.screen, p.was.hits[0]), label); at >= 0 {
			label = p.was.screen.Elements[at].Text
		}
	}
	return sameText(label, words(e)) || slices.Contains(names(e), p.was.Chosen)
}
