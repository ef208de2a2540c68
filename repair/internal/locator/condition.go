package locator

import (
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/match"
)

// Condition is something that a link asks of an attribute of its element.
type Condition struct {
	Attribute string
	Value     string // empty if the attribute need only be there
	// Has is what the element has for the attribute, and Set whether it has it at all.
	Has string
	Set bool
}

// Unmet returns the conditions on attributes that e does not meet. Words and positions are not among them.
func (l Link) Unmet(e match.Element) (unmet []Condition) {
	var mentions []mention
	switch compounds := l.compounds(); {
	case len(compounds) > 0:
		mentions = compounds[len(compounds)-1].mentions
	case l.Method == "getByTestId" && l.Arg.Kind == String:
		mentions = []mention{{about: "data-testid", op: "=", value: l.Arg.Text}}
	case l.Method == "getByRole":
		mentions = []mention{{about: "role", op: "=", value: l.Arg.Text}}
	}
	for _, m := range mentions {
		if !strings.HasPrefix(m.about, "<") && !m.holds(e) {
			has, set := attribute(e, m.about)
			unmet = append(unmet, Condition{m.about, m.value, has, set})
		}
	}
	return unmet
}

// Deserted returns an element that the link names as a container, if element i is not in that but in
// its twin, as a card is in another column. Otherwise it returns -1.
func (l Link) Deserted(s *page.Screen, i int) int {
	compounds := l.compounds()
	for _, c := range compounds[:max(len(compounds)-1, 0)] {
		named := func(at int) bool {
			return !slices.ContainsFunc(c.mentions, func(m mention) bool { return !m.holds(s.Elements[at]) })
		}
		if s.Closest(i, named) >= 0 {
			continue
		}
		for at, e := range s.Elements {
			twin := func(other int) bool {
				return s.Nodes[other].Parent == s.Nodes[at].Parent && s.Elements[other].Tag == e.Tag &&
					firstClass(s.Elements[other]) == firstClass(e)
			}
			if !e.Hidden && named(at) && s.Closest(s.Nodes[i].Parent, twin) >= 0 &&
				(e.Tag != "div" || e.Class != "" || s.InData(i)) {
				return at
			}
		}
	}
	return -1
}

func firstClass(e match.Element) string {
	class, _, _ := strings.Cut(e.Class, " ")
	return class
}
