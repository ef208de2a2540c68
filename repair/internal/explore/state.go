package explore

import (
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/match"
)

// Shown reports whether an element is drawn, and not pushed off the left of the page as a drawer is.
func Shown(e match.Element) bool { return !e.Hidden && e.X+e.Width > 0 }

// identity is what stays the same of an element while things open and close around it.
func identity(e match.Element) string {
	if name := Name(e); name != "" {
		return e.Tag + "\x00" + e.Role + "\x00" + name + "\x00" + e.Section
	}
	return e.Tag + "\x00" + e.XPath
}

func alike(a, b match.Element) bool { return identity(a) == identity(b) }

// Find returns the shown element that stands for one of another screen, or -1. The screens may be
// of two versions of the app, so a name is enough.
func Find(s *page.Screen, e match.Element) int {
	best, least := -1, 0
	for i, c := range s.Elements {
		named := Name(e) != "" && Name(c) != "" && match.Relabelled(Name(e), Name(c)) == match.Kept &&
			(c.Tag == e.Tag || s.Control(i) == i)
		fit := 0
		for weight, holds := range []bool{
			named, alike(c, e), c.XPath == e.XPath && c.Class == e.Class && Name(c) == Name(e),
		} {
			if holds {
				fit += 1 << weight
			}
		}
		if Shown(c) && fit > least {
			best, least = i, fit
		}
	}
	return best
}

// Gained returns the elements with a name or a role that are shown now, and were not before.
func Gained(before, now *page.Screen) (gained []int) {
	had := map[string]int{}
	for _, e := range before.Elements {
		if Shown(e) {
			had[identity(e)]++
		}
	}
	for i, e := range now.Elements {
		if id := identity(e); Shown(e) {
			if had[id]--; had[id] < 0 && (e.Role != "" || Name(e) != "") {
				gained = append(gained, i)
			}
		}
	}
	return gained
}

// controls keeps the elements that are controls.
func controls(s *page.Screen, elements []int) []int {
	return slices.DeleteFunc(slices.Clone(elements), func(i int) bool { return s.Control(i) != i })
}

// Record reports whether an element is part of a row of the app's data, and not of a list that is a menu.
func Record(s *page.Screen, i int) bool {
	return s.InData(i) && rowOf(s, i) != ""
}

// rowOf returns the XPath of the row of data around an element, or "".
func rowOf(s *page.Screen, i int) string {
	row := s.Closest(i, func(at int) bool {
		e := s.Elements[at]
		return e.Row != "" && e.Row == e.Text && (s.Nodes[at].Parent < 0 || s.Elements[s.Nodes[at].Parent].Row != e.Row)
	})
	if row < 0 {
		return ""
	}
	parent := s.Nodes[row].Parent
	if parent >= 0 && lexicon.PopupName.MatchString(s.Elements[parent].Class+" "+s.Elements[parent].ID) {
		return rowOf(s, parent)
	}
	return s.Elements[row].XPath
}

// repeats reports whether several shown elements have the same name and role.
func repeats(s *page.Screen, e match.Element) bool {
	return slices.ContainsFunc(s.Elements, func(c match.Element) bool {
		return c.XPath != e.XPath && Shown(c) && c.Role == e.Role && Name(c) == Name(e)
	})
}

// within reports whether one XPath is another, or lies under it.
func within(xpath, container string) bool {
	return xpath != "" && container != "" && strings.HasPrefix(xpath+"/", container+"/")
}
