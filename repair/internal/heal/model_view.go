package heal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/pick"
	"github.com/darn-ci/darn/repair/internal/reason"
)

// usable returns the shown elements that a person could act on.
func usable(screen *page.Screen) (all []int) {
	for i, e := range screen.Elements {
		if explore.Shown(e) &&
			(screen.Control(i) == i || explore.Pressable(screen, i) || screen.Nodes[i].Scrolls && e.Tag != "html") {
			all = append(all, i)
		}
	}
	return all
}

// surroundings presents the controls nearest to an element of a screen.
func surroundings(screen *page.Screen, of int) (items []pick.Item) {
	near := slices.DeleteFunc(usable(screen), func(i int) bool { return screen.Within(of, i) })
	distance := func(i int) int { return max(i-of, of-i) }
	slices.SortStableFunc(near, func(a, b int) int { return distance(a) - distance(b) })
	most := 8
	if screen.Platform() != "" {
		most = 24 // a phone's screen is small enough to give whole
	}
	for _, i := range near[:min(len(near), most)] {
		item := present(screen, []int{i})
		items = append(items, pick.Item{Role: item.Role, Name: item.Name})
	}
	return items
}

// present describes an element, or the first of a list, to the model. Field values are never part of it.
func present(screen *page.Screen, elements []int) pick.Item {
	e, subject, node := screen.Elements[elements[0]], screen.Subject(elements[0]), screen.Nodes[elements[0]]
	item := pick.Item{
		Role: cmp.Or(subject.Role, page.Kind(subject)), Name: reason.Shorten(cmp.Or(subject.Label, subject.Text), 60),
	}
	if node.Editable {
		item.Name = subject.AriaLabel // its text is what was typed
	}
	_, disabled := e.Attrs["disabled"]
	for _, state := range []struct {
		name  string
		holds bool
	}{
		{fmt.Sprintf("first of %d", len(elements)), len(elements) > 1}, {"required", node.Missing}, {"empty", node.Empty},
		{"disabled", disabled},
		{"collapsed", e.Attrs["aria-expanded"] == "false"}, {"expanded", e.Attrs["aria-expanded"] == "true"},
		{"selected", e.Attrs["aria-selected"] == "true"}, {"scrolls", node.Scrolls},
	} {
		if state.holds {
			item.Facts = append(item.Facts, state.name)
		}
	}
	for _, fact := range [][2]string{
		{"in", e.Section}, {"testid", e.TestID}, {"id", e.LocalID()}, {"name", e.Name}, {"row", e.Row},
		{"href", strings.Split(e.Href, "?")[0]},
		{"type", e.Type}, {"class", e.Class}, {"near", e.NeighborText},
	} {
		if fact[1] != "" {
			item.Facts = append(item.Facts, fmt.Sprintf("%s=%q", fact[0], reason.Shorten(fact[1], 40)))
		}
	}
	return item
}
