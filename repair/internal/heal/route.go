package heal

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// doubtRoute returns why a person must accept a way to the target.
func doubtRoute(
	ctx context.Context, s *pausedStep, root *page.Screen, moves []explore.Move, target int,
) *reason.Reason {
	first, was := moves[0], s.was(s.Step.Chain)
	by := func(kinds ...explore.Kind) bool {
		return slices.ContainsFunc(moves, func(m explore.Move) bool { return slices.Contains(kinds, m.Kind) })
	}
	e := s.Screen.Subject(target)
	sameKind := func(c match.Element) bool { return !c.Hidden && c.Row != "" && c.Tag == e.Tag && c.Class == e.Class }
	switch {
	case s.Step.Kind != runner.Act && s.Seen == nil:
		return reason.New(reason.MayBeMissing)
	case by(explore.Scrolling) && len(was) > 0 && explore.Record(s.Old, was[0]) && inSight(s.Old, was[0]):
		return reason.New(reason.RowMoved)
	case by(explore.Section, explore.Navigation) && explore.Record(s.Screen, target) &&
		(first.Known || slices.ContainsFunc(root.Elements, sameKind)):
		return reason.New(reason.RowElsewhere)
	case first.Reused && slices.ContainsFunc(explore.Layers(s.Screen),
		func(i int) bool { return s.Screen.Elements[i].Role == "dialog" && s.Screen.Within(target, i) }):
		return reason.New(reason.DialogCloses)
	case s.Seen != nil, first.Reused:
		return nil
	case by(explore.Backing), by(explore.Menu, explore.Navigation) &&
		(s.hit(ctx) != target || len(s.anywhere().chain.Words()) > 0 && s.anywhere().link().Method != "getByRole"):
		return reason.New(reason.OtherWay)
	case (by(explore.Navigation) || first.Element.Role == "tab") && match.Generic(explore.Name(e)) &&
		len(s.Step.Chain.Words()) > 0:
		return reason.New(reason.CommonName)
	}
	return nil
}

// inSight reports whether an element needs no scrolling.
func inSight(screen *page.Screen, i int) bool {
	const viewport = 720
	bottom := viewport
	at := screen.Closest(i, func(at int) bool { return screen.Nodes[at].Scrolls && screen.Elements[at].Tag != "html" })
	if at >= 0 {
		bottom = screen.Elements[at].Y + screen.Elements[at].Height
	}
	return screen.Elements[i].Y < bottom
}

// reroute enters a fix whose actions have brought the target onto the screen.
func reroute(ctx context.Context, s *pausedStep, fix *Fix, target int) bool {
	f, label := fix.stepChange, explore.Name(s.Screen.Subject(target))
	if fix.Reason == "" {
		fix.Reason = fmt.Sprintf("%s %s", f.route.target, whereNow(f.route.moves))
	}
	if redirect(ctx, s, fix) {
		return true
	}
	if len(f.route.moves) > 0 && f.route.moves[0].Kind == explore.Backing {
		return openInstead(s, fix)
	}
	particular := s.particular(s.Step, label, f.actions)
	p, failure := examine(ctx, s, s.Step.Chain, true)
	if (failure == nil && (p == nil || !s.particular(s.Step, label, nil))) || s.Step.Action != "click" {
		return failure == nil && addSteps(s, fix, s.here(particular))
	}
	// The element has left the container that its locator names, or the helper's other controls have not changed with it.
	click := locator.Action{Chain: s.locator(ctx, target), Method: locator.Click}
	f.when, f.actions, fix.Before = instead, append(f.actions, click), s.call()
	placing := s.here(particular)
	placing.edit = func(site locator.Site) ([]patch.Edit, error) {
		dropped, err := s.Code.DropStep(site)
		if err != nil {
			return nil, err
		}
		added, err := s.Code.AddSteps(site, patch.Before, f.actions)
		return append(added, dropped...), err
	}
	s.opened = click.Chain != nil && addSteps(s, fix, placing)
	return s.opened
}

// redirect has the test's last click open the menu or tab that now holds the target, in place of the one that did.
func redirect(ctx context.Context, s *pausedStep, fix *Fix) bool {
	now, was, moves := s.trace(), s.was(s.Step.Chain), fix.stepChange.route.moves
	last, ok := now.Last()
	if !ok || len(moves) != 1 || moves[0].Reused || last.Opens != moves[0].Kind ||
		last.Element.Role != moves[0].Element.Role ||
		last.Screen == nil || explore.Find(last.Screen, moves[0].Element) < 0 ||
		!slices.Equal(now.Previous, last.Step.Stack) ||
		len(was) == 0 || !s.revealed(was[0], now) || s.hit(ctx) < 0 {
		return false
	}
	at := len(last.Step.Chain) - 1
	l := last.Step.Chain[at]
	definition, err := s.Code.Define(l)
	words := locator.Chain{l}.Words()
	if other, _ := s.fixSet.touching(l); err != nil || other != nil || len(words) != 1 {
		return false
	}
	renamed := locator.Chain{l.Renamed(words[0].Plain(), explore.Name(moves[0].Element))}
	forms, _ := s.write(l, []locator.Chain{renamed})
	// The edit must be this test's alone: to the others, the old menu is still the right one.
	test := s.Test
	forms = slices.DeleteFunc(forms, func(f form) bool {
		for _, t := range s.Tests {
			if (t.File != test.File || t.Line != test.Line) && f.revised.Reaches(t.File, t.Line) {
				return true
			}
		}
		return false
	})
	_, tried := s.memory.tried.add(fmt.Sprint(l.Stack, renamed.String()), true)
	if tried || len(forms) == 0 || len(s.hits(ctx, last.Step.Chain.Replace(at, renamed))) != 1 {
		return false
	}
	fix.stepChange.actions, fix.stepChange.anchor, fix.onTrial = nil, s.Step.Stack, true
	fix.Site, fix.Before, fix.forms = cmp.Or(s.siteOf(forms[0].edits[0]), definition.Site), l.String(), forms[:1]
	fix.Reason = fmt.Sprintf("%s has moved from %q to %q, so the test opens that", fix.stepChange.route.target,
		explore.Name(last.Element), explore.Name(moves[0].Element))
	s.enter(&Proposal{fix, l})
	s.testRun.markPageDirty()
	return true
}

// whereNow says for a person where moves lead.
func whereNow(moves []explore.Move) string {
	var names []string
	for _, m := range moves {
		names = append(names, page.Describe(m.Element))
	}
	way := strings.Join(names, ", then ")
	switch last := moves[len(moves)-1]; {
	case last.Kind == explore.Backing:
		return "is no longer behind " + way + " but in plain sight, so that step is dropped"
	case moves[0].Kind == explore.Backing:
		return "has moved from behind " + names[0] + " to behind " + strings.Join(names[1:], ", then ") +
			", so the test opens that"
	case len(moves) > 1:
		return "is now reached through " + way + ", so those steps are added"
	case last.Kind == explore.Scrolling:
		return "is now drawn only after scrolling, so a step is added that scrolls"
	case last.Kind == explore.Hovering:
		return "now shows only while the pointer is on " + way + ", so a step is added that hovers"
	case last.Reused:
		return "is out of sight since " + way + " has closed, so a step is added that opens it again"
	}
	return "is now behind " + way + ", so a step is added that clicks it"
}
