package heal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/llm"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/match"
)

const maxViewed = 40

// elementsForModel returns the elements that the model may choose from: the candidates, then what is new or in
// the way, then what opens something, and then the other controls.
func elementsForModel(b *Break, r match.Ranking, fresh []int, steps bool) (elements []int) {
	for _, c := range r.Candidates {
		if !steps || (len(elements) < 5 &&
			(c.Probability >= plausibly || b.Screen.Control(c.Index) >= 0 || b.Screen.Nodes[c.Index].Pointer)) {
			elements = append(elements, c.Index)
		}
	}
	if !steps {
		return elements
	}
	layers := explore.Layers(b.Screen)
	interest := func(i int) int {
		return 4*flag(slices.Contains(fresh, i) || b.Screen.Within(i, layers...) || b.Screen.Nodes[i].Missing) +
			2*flag(b.Old != nil && explore.Find(b.Old, b.Screen.Elements[i]) < 0) + flag(explore.Opens(b.Screen, i) != 0)
	}
	others, interests := slices.DeleteFunc(usable(b.Screen), func(i int) bool {
		return slices.Contains(elements, i)
	}), map[int]int{}
	others = others[:min(len(others), 10*maxViewed)]
	for _, i := range others {
		interests[i] = interest(i)
	}
	slices.SortStableFunc(others, func(a, b int) int { return interests[b] - interests[a] })
	return append(elements, others[:min(len(others), maxViewed)]...)
}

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
func surroundings(screen *page.Screen, of int) (items []llm.Item) {
	near := slices.DeleteFunc(usable(screen), func(i int) bool { return screen.Within(of, i) })
	distance := func(i int) int { return max(i-of, of-i) }
	slices.SortStableFunc(near, func(a, b int) int { return distance(a) - distance(b) })
	most := 8
	if screen.Platform() != "" {
		most = 24 // a phone's screen is small enough to give whole
	}
	for _, i := range near[:min(len(near), most)] {
		item := present(screen, []int{i})
		items = append(items, llm.Item{Role: item.Role, Name: item.Name})
	}
	return items
}

// present describes an element, or the first of a list, to the model. Field values are never part of it.
func present(screen *page.Screen, elements []int) llm.Item {
	e, subject, node := screen.Elements[elements[0]], screen.Subject(elements[0]), screen.Nodes[elements[0]]
	item := llm.Item{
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

// effectOn says for the model what a step has changed on the screen, or "" if nothing.
func effectOn(was, now *page.Screen) string {
	var parts []string
	if observe.Path(was.URL) != observe.Path(now.URL) {
		parts = append(parts, "the page is now "+observe.Path(now.URL))
	}
	for _, side := range []struct {
		verb     string
		from, to *page.Screen
	}{{"appeared", was, now}, {"went", now, was}} {
		var names []string
		for _, i := range slices.Backward(explore.Gained(side.from, side.to)) {
			if name := side.to.Describe(i); len(names) < 5 && !slices.Contains(names, name) && !side.to.Nodes[i].Editable {
				names = append(names, name)
			}
		}
		if slices.Reverse(names); len(names) > 0 {
			parts = append(parts, side.verb+": "+strings.Join(names, ", "))
		}
	}
	return strings.Join(parts, "; ")
}
