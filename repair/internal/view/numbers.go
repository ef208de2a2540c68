package view

import (
	"slices"

	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/match"
)

// Numbers names elements from one screen to the next, for as long as each stays what and where it is. The zero value
// is ready.
type Numbers struct {
	known []identity
	index map[identity]int
}

// identity has an element's row in it, so that a number never passes to the row that takes its place.
type identity struct{ path, tag, label, row string }

func identify(e match.Element) identity { return identity{e.XPath, e.Tag, e.Label, e.Row} }

// Of returns the number of an element, from 1.
func (n *Numbers) Of(s *page.Screen, i int) int {
	id := identify(s.Elements[i])
	if n.index == nil {
		n.index = map[identity]int{}
	}
	if n.index[id] == 0 {
		n.known = append(n.known, id)
		n.index[id] = len(n.known)
	}
	return n.index[id]
}

// Find returns the element of a screen that has a number, or -1.
func (n *Numbers) Find(s *page.Screen, number int) int {
	if number < 1 || number > len(n.known) {
		return -1
	}
	return slices.IndexFunc(s.Elements, func(e match.Element) bool { return identify(e) == n.known[number-1] })
}
