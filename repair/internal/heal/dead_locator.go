package heal

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/mention"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/match"
)

// reviveLocator gives a check for absence the new names of what it looks for. The screen has no such element, so they
// come from the app's diff, from the screens before, or from the page's sources.
func reviveLocator(ctx context.Context, s *pausedStep) {
	var sources *page.Sources
	read := func() page.Sources {
		if sources == nil {
			all, _ := s.page.Sources(ctx) // without them, nothing is found in them
			sources = &all
		}
		return *sources
	}
	for _, l := range s.Step.Chain {
		if fix, _ := s.fixSet.touching(l); fix != nil {
			continue
		}
		renamed, fix := l, &Fix{Before: l.String(), By: ByMatch, Confidence: 1}
		var why []string
		for _, token := range (locator.Chain{l}).Tokens() {
			if successor, evidence := s.successor(ctx, token, read, fix); successor != "" {
				renamed = renamed.Renamed(token, successor)
				why = append(why, fmt.Sprintf("%q is now %q %s", token, successor, evidence))
			}
		}
		definition, err := s.Code.Define(l)
		if err != nil || why == nil {
			continue
		}
		if fix.forms, _ = s.write(l, []locator.Chain{{renamed}}); len(fix.forms) > 0 {
			fix.Site = definition.Site
			fix.Reason = "the check for absence would find nothing whatever the page shows: " + strings.Join(why, ", and ")
			s.enter(&Proposal{fix, l})
		}
	}
}

// successor returns what a name that the app has dropped has become, and where that shows. It notes on the fix a line
// of the app's diff that does.
func (s *pausedStep) successor(
	ctx context.Context, token string, sources func() page.Sources, fix *Fix,
) (name, evidence string) {
	var recent []observe.Action
	s.testRun.with(func() { recent = slices.Clone(s.testRun.recent) })
	recent = slices.DeleteFunc(recent, func(a observe.Action) bool { return a.Screen == nil })
	if slices.ContainsFunc(recent, func(a observe.Action) bool { return len(bearers(a.Screen, token)) > 0 }) {
		return "", ""
	}
	if renames := s.Diff.Renames(token); len(renames) == 1 && !mention.InCode(mention.Of(sources(), token)) {
		fix.By, fix.Cause = ByDiff, &renames[0].At
		return renames[0].New, "in the app's change"
	}
	for _, a := range slices.Backward(recent) {
		if name := renamedOn(a, token); name != "" {
			return name, "on the page before the " + a.What
		}
	}
	if s.Seen == nil || len(s.Seen.Mentions[token]) == 0 || strings.Contains(token, " ") {
		return "", ""
	}
	if was := s.Seen.Mentions[token]; mention.Gone(was, mention.Of(sources(), token)) {
		if name := mention.Successor(sources(), token, was); name != "" || s.look(ctx) != nil {
			return name, "in the page's sources"
		}
		for _, name := range s.names().ByFamily(token) {
			if mention.InCode(mention.Of(sources(), name)) {
				return name, "in the page's sources, as with other names like it"
			}
		}
	}
	return "", ""
}

// marks returns an element's classes, its id and its test id, kind by kind.
func marks(e match.Element) [][]string {
	return [][]string{strings.Fields(e.Class), strings.Fields(e.LocalID()), strings.Fields(e.TestID)}
}

// bearers returns the elements that have a name.
func bearers(s *page.Screen, name string) (all []int) {
	for i, e := range s.Elements {
		if slices.Contains(slices.Concat(marks(e)...), name) {
			all = append(all, i)
		}
	}
	return all
}

// renamedOn returns the name that has taken the place of another on the screen before an action, or "".
func renamedOn(a observe.Action, token string) string {
	if a.Base == nil {
		return ""
	}
	old, err := a.Base.Screen()
	if err != nil || len(bearers(old, token)) == 0 {
		return ""
	}
	was := bearers(old, token)[0]
	r := match.New(old.Elements, a.Screen.Elements).Find(old.Elements[was], match.Options{})
	if !r.Sure {
		return ""
	}
	return nameInPlace(old, was, a.Screen, nodes(r.Candidates[0]), token)
}

// nameInPlace returns the name that an element has in the place of one that it had, or "". The old screen does not have
// that name. Of several, it is the one that as many elements have, and then the most alike.
func nameInPlace(old *page.Screen, was int, screen *page.Screen, now []int, token string) string {
	kind := slices.IndexFunc(marks(old.Elements[was]), func(names []string) bool { return slices.Contains(names, token) })
	if kind < 0 {
		return ""
	}
	place := slices.Index(marks(old.Elements[was])[kind], token)
	var best string
	most := 0.0
	for _, i := range now {
		for n, name := range marks(screen.Elements[i])[kind] {
			asMany := len(bearers(screen, name)) == len(bearers(old, token))
			fit := float64(4*flag(asMany)+flag(n == place)) + 5*match.Overlap(token, name)
			if len(bearers(old, name)) == 0 && fit > most {
				best, most = name, fit
			}
		}
	}
	return best
}
