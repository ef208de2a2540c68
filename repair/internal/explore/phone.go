package explore

import (
	"context"
	"slices"

	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/match"
)

// leadsOn reports whether a phone's row may lead to a screen with the target. Nothing in the page source
// tells such a row from one that does something, so it has to be new or to share a word with the target.
// One row of data is never the way to another.
func (l Lead) leadsOn(s *page.Screen, i int) bool {
	e := s.Elements[i]
	isNew := l.Old != nil && Find(l.Old, e) < 0
	return s.Platform() != "" && (e.Role == "menuitem" || e.Role == "item" && l.Target.Role != "item") &&
		!lexicon.Changing.MatchString(Name(e)) && !match.Generic(Name(e)) &&
		(isNew && e.Role == "menuitem" || max(match.Overlap(Name(e), l.Words), match.Overlap(l.Intent, e.Text)) > 0)
}

// Return goes back from the screen that some moves have led to from another, until the page has arrived. It returns the
// actions that took.
func Return(ctx context.Context, p Page, now, from *page.Screen, moves []Move) []locator.Action {
	w := walk{Page: p, screen: now}
	moves = slices.DeleteFunc(slices.Clone(moves), func(m Move) bool { return m.Kind == Backing })
	return w.retreat(ctx, from, moves, func() bool { return p.Arrived(ctx, nil) })
}

// retreat undoes moves on a phone until it is done: by the tab that was selected, or else by going back.
func (w *walk) retreat(
	ctx context.Context, root *page.Screen, moves []Move, done func() bool,
) (actions []locator.Action) {
	for i, m := range slices.Backward(moves) {
		action := locator.Action{Method: locator.Back}
		switch {
		case m.Kind == Scrolling:
			continue
		case m.Element.Role == "tab" && i > 0:
			continue
		case m.Element.Role == "tab", m.Kind == Backing:
			at := selectedTab(root, w.screen, m)
			if m.Kind == Backing {
				at = Find(w.screen, m.Element)
			}
			if at < 0 {
				return actions
			}
			action = locator.Action{Chain: w.Locate(ctx, at), Method: locator.Click}
		}
		// Going back from the first screen would close the app.
		if action.Method == locator.Back && sameScreen(root, w.screen) || !w.Act(ctx, action) || !w.look(ctx) {
			return actions
		}
		if actions = append(actions, action); done() {
			break
		}
	}
	return actions
}

// sameScreen reports whether most of the controls of root can be used on a screen.
func sameScreen(root, now *page.Screen) bool {
	all := controls(root, Gained(new(page.Screen), root))
	covered := slices.ContainsFunc(controls(now, Gained(root, now)), func(i int) bool {
		return now.Closest(i, func(at int) bool {
			e := now.Elements[at]
			return (e.Role == "navigation" || e.Role == "dialog") &&
				!slices.ContainsFunc(root.Elements, func(was match.Element) bool { return was.Role == e.Role && Shown(was) })
		}) >= 0
	})
	return !covered && root.Title == now.Title && 2*len(controls(root, Gained(now, root))) <= len(all)
}
