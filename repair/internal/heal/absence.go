package heal

import (
	"slices"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/observe"
)

// A check for absence never misses. Left with a name that the app has dropped, it would pass whatever
// the page showed, so it follows the fixes that the test's other locators get.

// followRenames gives the step the fixes of other locators with its names. Where the guard allows no
// such edit, the check is at least made as it was meant, with the chain that is returned.
func followRenames(s *pausedStep) (meant locator.Chain) {
	for i, l := range s.Step.Chain {
		if fix, _ := s.fixSet.touching(l); fix != nil {
			s.testRun.need(fix)
			continue
		}
		var copied Fix
		twin, f := s.fixSet.first(func(fix *Fix, f form) bool {
			copied = *fix
			return fix.foundIn == s.Test.File && fix.outdates(l, f)
		})
		if twin == nil {
			s.testRun.with(func() { s.testRun.checkedAbsent = append(s.testRun.checkedAbsent, l) })
			continue
		}
		links := copied.carriedTo(l, f)
		definition, err := s.Code.Define(l)
		if forms, _ := s.write(l, []locator.Chain{links}, f.edits...); err == nil && len(forms) > 0 {
			copied.Site, copied.Before, copied.forms = definition.Site, l.String(), forms
			s.enter(&Proposal{&copied, l})
			s.testRun.need(twin)
			continue
		}
		meant, _ = s.patched(s.Step.Chain.Replace(i, links))
	}
	return meant
}

// dropped returns the names and words that a form takes out of the fix's link.
func (fix *Fix) dropped(f form) []string {
	return observe.Without(locator.Chain{fix.link}.Tokens(), f.links.Tokens())
}

// outdates reports whether a link is the one that the fix replaces, or has just the names that it drops.
func (fix *Fix) outdates(l locator.Link, f form) bool {
	if f.links == nil || fix.narrows {
		return false
	}
	dropped := fix.dropped(f)
	return fix.Before == l.String() || (len(dropped) > 0 && len(observe.Without(dropped, locator.Chain{l}.Tokens())) == 0)
}

// carriedTo returns a link with the fix's change made in it.
func (fix *Fix) carriedTo(l locator.Link, f form) locator.Chain {
	dropped, added := fix.dropped(f), observe.Without(f.links.Tokens(), locator.Chain{fix.link}.Tokens())
	if len(dropped) == 1 && len(added) == 1 &&
		(locator.Chain{fix.link.Renamed(dropped[0], added[0])}).String() == f.links.String() {
		return locator.Chain{l.Renamed(dropped[0], added[0])}
	}
	links := slices.Clone(f.links)
	links[len(links)-1].Via = l.Via
	return links
}

// passedOver reports whether the test checked for the absence of something before its new name was known.
func (s *Session) passedOver(t *testRun) bool {
	fix, _ := s.fixSet.first(func(fix *Fix, f form) bool {
		return slices.Contains(t.needs, fix) &&
			slices.ContainsFunc(t.checkedAbsent, func(l locator.Link) bool { return fix.outdates(l, f) })
	})
	return fix != nil
}

// Dropped returns the ids and classes that the fix takes out of its locator.
func (fix *Fix) Dropped() []string {
	if fix.narrows || len((locator.Chain{fix.link}).Words()) > 0 {
		return nil
	}
	return fix.dropped(fix.forms[0])
}
