// Package view shows a screen to a model as an outline: roles and names, with the markup that a locator may use. It
// goes on through frames and shadow roots, and never has the value of a field.
package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/internal/chat"
	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/page"
)

// Options say what a view is about. Where a screen does not fit the room, the view keeps what is nearest to that.
type Options struct {
	// Room is in tokens.
	Room int
	// Mask takes the secrets out of a text.
	Mask func(string) string
	// Numbers, if set, gives each element one by which the model can name it.
	Numbers *Numbers

	// Marked elements are pointed out. Focus holds others that matter, the likeliest first, and Fresh those that are new.
	Marked, Focus, Fresh []int
	// Words are looked for in the elements' texts and attributes. With OnlyMatches, the view has just the elements with
	// one of them, and what surrounds those.
	Words       []string
	OnlyMatches bool
	// Inside, if not empty, limits the view to these elements and their content, hidden or not.
	Inside []int
	// Only, if not empty, limits it to these elements themselves, and the landmarks around them.
	Only []int
}

// mark follows a marked element.
const mark = " <- this one"

// Of returns the view of a screen.
func Of(s *page.Screen, o Options) string {
	v := &outline{Screen: s, Options: o, ownText: hasOwnText(s), lines: map[int]string{}}
	worth := v.weigh()
	order := make([]int, 0, len(worth))
	for i, w := range worth {
		if w > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(worth[b], worth[a]) })
	left, room, aimed := 0, o.Room, len(o.Marked)+len(o.Focus) > 0
	for _, i := range order {
		// In a view that is about something, the rest of the page gets no more than half the room.
		if room < leastLine || aimed && worth[i] <= unrelated && room < o.Room/2 || !v.take(i, &room) {
			left += flag(v.lines[i] == "")
		}
	}
	var b strings.Builder
	v.write(&b)
	if left > 0 && o.Numbers != nil {
		fmt.Fprintf(&b, "(%d more are left out)\n", left)
	}
	return b.String()
}

// leastLine is the room that a line takes at least: its number, its indentation and its end.
const leastLine = 4

// outline is a view in the making.
type outline struct {
	*page.Screen
	Options
	ownText []bool
	lines   map[int]string // of the elements that it has
}

// take adds an element and the landmarks around it, if they fit.
func (v *outline) take(i int, room *int) bool {
	added, cost := map[int]string{}, 0
	for at := range v.Lineage(i) {
		if v.lines[at] == "" && (at == i || v.landmark(at, i)) {
			added[at] = v.line(at)
			cost += leastLine + chat.Tokens(added[at])
		}
	}
	if cost > *room {
		return false
	}
	for at, line := range added {
		v.lines[at] = line
	}
	*room -= cost
	return true
}

// landmark reports whether a container is needed to tell where element i is.
func (v *outline) landmark(container, i int) bool {
	e := v.Elements[container]
	return v.IsFrame(container) || v.isRow(container) && e.Text != v.Elements[i].Text ||
		e.Role != "" && !slices.Contains([]string{"list", "listitem", "rowgroup", "cell", "gridcell"}, e.Role)
}

// isRow reports whether an element is a row of data, an item or a card, whose text says which one it is.
func (v *outline) isRow(i int) bool {
	e, parent := v.Elements[i], v.Nodes[i].Parent
	return e.Row != "" && e.Row == e.Text && (parent < 0 || v.Elements[parent].Row != e.Row) &&
		len(e.Text) < 3*textLength && v.InData(i)
}

func (v *outline) write(b *strings.Builder) {
	children := map[int][]int{}
	for i := range v.Elements {
		if v.lines[i] != "" {
			parent := v.Closest(v.Nodes[i].Parent, func(at int) bool { return v.lines[at] != "" })
			children[parent] = append(children[parent], i)
		}
	}
	var under func(parent int, indent string)
	under = func(parent int, indent string) {
		for _, i := range children[parent] {
			if b.WriteString(indent); v.Numbers != nil {
				fmt.Fprintf(b, "[%d] ", v.Numbers.Of(v.Screen, i))
			}
			if b.WriteString(v.lines[i]); slices.Contains(v.Marked, i) {
				b.WriteString(mark)
			}
			b.WriteString("\n")
			under(i, indent+" ")
		}
	}
	under(-1, "")
}

// Line returns one element as a view has it, without a number.
func Line(s *page.Screen, i int, mask func(string) string) string {
	return (&outline{Screen: s, Options: Options{Mask: mask, Marked: []int{i}}, ownText: hasOwnText(s)}).line(i)
}

// hasOwnText tells of each element whether it has text besides that of its children.
func hasOwnText(s *page.Screen) []bool {
	inner, own := make([]int, len(s.Elements)), make([]bool, len(s.Elements))
	length := func(i int) int { return len(strings.ReplaceAll(s.Elements[i].Text, " ", "")) }
	for i, node := range s.Nodes {
		if node.Parent >= 0 {
			inner[node.Parent] += length(i)
		}
	}
	for i := range own {
		own[i] = length(i) > inner[i]
	}
	return own
}

func flag(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// Text returns all that is shown inside an element, which may be more than the element's own Text holds.
func Text(s *page.Screen, container int) string {
	var parts []string
	own := hasOwnText(s)
	for i, e := range s.Elements {
		said := s.Closest(s.Nodes[i].Parent, func(at int) bool { return own[at] && s.Within(at, container) }) >= 0
		if own[i] && !said && explore.Shown(e) && s.Within(i, container) {
			parts = append(parts, e.Text)
		}
	}
	return strings.Join(parts, " ")
}
