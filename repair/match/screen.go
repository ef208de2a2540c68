package match

import (
	"slices"
	"strings"
)

// node is an element in its tree. A recording may leave ancestors out; they get nodes with no element.
type node struct {
	*Element
	traits
	index    int // in the caller's slice; -1 if the element was not recorded
	path     string
	shape    string // see the function shape
	parent   *node
	children []*node
	pre, end int // the subtree is order[pre:end]
	unit     *unit
	operable bool // there is a control in the subtree
}

// contains reports whether other is n or lies within it.
func (n *node) contains(other *node) bool { return n.pre <= other.pre && other.pre < n.end }

// step returns the last step of the node's path, such as /li[2].
func (n *node) step() string { return n.path[max(strings.LastIndexByte(n.path, '/'), 0):] }

// unit is the nodes that a user sees as one thing: a control with its icon, caption and wrappers.
type unit struct {
	head    *node   // the control or, if there is none, the innermost node
	members []*node // in document order
	number  int     // in screen.units
	// before and after are the nearest texts outside the unit, and around is their words.
	before, after *phrase
	around        bag
	captioned     bool // the text before it is a name, and the only other text in its parent
}

// top returns the outermost node.
func (u *unit) top() *node { return u.members[0] }

// screen is a list of elements with its tree, its units and the counts of its tokens.
type screen struct {
	nodes  []*node // by index
	order  []*node // all nodes in document order; the first is a root above the document
	byPath map[string]*node
	units  []*unit
	whole  bool // it is a full recording, not a sample of elements
	counts [fieldCount]census
	looks  map[look]int // the number of visible units that have each
}

func newScreen(elements []Element, v *vocabulary) *screen {
	s := &screen{nodes: make([]*node, len(elements)), byPath: make(map[string]*node, len(elements)+1)}
	root := &node{index: -1}
	s.byPath[""] = root
	store := make([]node, len(elements))
	for i := range elements {
		e := &elements[i]
		n := s.byPath[e.XPath]
		if n == nil || n == root || n.Element != nil {
			n = &store[i]
			n.path = e.XPath
			s.attach(n)
		}
		n.Element, n.index, s.nodes[i] = e, i, n
		n.traits = describe(e, v)
	}
	s.number(root)
	attached := 0
	for _, n := range s.nodes {
		if n.parent.Element != nil {
			attached++
		}
	}
	s.whole = attached*4 >= len(elements)*3
	s.formUnits()
	s.readSurroundings(v)
	s.count()
	return s
}

// attach links n to its parent, and makes the ancestors that are missing.
func (s *screen) attach(n *node) {
	for {
		if s.byPath[n.path] == nil {
			s.byPath[n.path] = n
		}
		above := n.path[:max(strings.LastIndexByte(n.path, '/'), 0)]
		parent, known := s.byPath[above]
		if !known {
			parent = &node{index: -1, path: above}
		}
		n.parent, parent.children = parent, append(parent.children, n)
		if known {
			return
		}
		n = parent
	}
}

func (s *screen) number(n *node) {
	n.pre = len(s.order)
	s.order = append(s.order, n)
	for _, child := range n.children {
		s.number(child)
	}
	n.end = len(s.order)
}

// formUnits gives every recorded node its unit.
func (s *screen) formUnits() {
	heads := make([]*node, len(s.order))  // by pre: the head of the node's unit
	within := make([]*node, len(s.order)) // by pre: the nearest control above
	for _, n := range slices.Backward(s.order[1:]) {
		n.operable = n.operable || n.kind != plain
		n.parent.operable = n.parent.operable || n.operable
	}
	for _, n := range s.order[1:] {
		within[n.pre] = within[n.parent.pre]
		if n.parent.kind != plain {
			within[n.pre] = n.parent
		}
		if control := within[n.pre]; n.Element != nil && control != nil && !n.operable && decorates(n, control) {
			heads[n.pre] = control
		}
	}
	for _, n := range slices.Backward(s.order) {
		if n.Element == nil || heads[n.pre] != nil {
			continue
		}
		heads[n.pre] = n
		if child := wrapped(n); child != nil {
			heads[n.pre] = heads[child.pre]
		}
	}
	for _, n := range s.order {
		if head := heads[n.pre]; head != nil {
			if head.unit == nil {
				head.unit = &unit{head: head, number: len(s.units)}
				s.units = append(s.units, head.unit)
			}
			n.unit = head.unit
			n.unit.members = append(n.unit.members, n)
		}
	}
	for _, u := range s.units {
		u.shareTraits()
	}
}

// decorates reports whether n is only the caption or the icon of the control above it.
// An icon in a tab or a tree item is not: it often closes or unfolds it.
func decorates(n, control *node) bool {
	if n.text.key != "" {
		return n.text.key == control.text.key || n.Native() && n.text.key == control.label.key
	}
	if control.text.key == "" {
		return true
	}
	return control.kind == pressable && (n.Title == "" && n.AriaLabel == "" || n.label.key == control.label.key)
}

// wrapped returns the one node that n merely wraps, or nil.
func wrapped(n *node) *node {
	if n.kind != plain {
		return nil
	}
	var only *node
	for _, child := range n.children {
		for child.Element == nil && len(child.children) == 1 {
			child = child.children[0]
		}
		switch {
		case child.Element == nil:
			return nil
		case child.Hidden != n.Hidden, len(n.children) > 1 && child.text.key == "" && !child.operable:
		case only != nil:
			return nil
		default:
			only = child
		}
	}
	if only == nil || only.text.key != n.text.key && (n.text.key != "" || only.kind != editable) {
		return nil
	}
	return only
}

// readSurroundings finds the texts next to each unit. A hidden text surrounds nothing.
func (s *screen) readSurroundings(v *vocabulary) {
	var texts []*unit
	for _, u := range s.units {
		if h := u.head; !h.Hidden && h.text.key != "" && !h.container && h.kind != editable {
			texts = append(texts, u)
		}
	}
	from := func(pre int) int {
		i, _ := slices.BinarySearchFunc(texts, pre, func(u *unit, pre int) int { return u.top().pre - pre })
		return i
	}
	for _, u := range s.units {
		u.before, u.after = v.phrase(""), v.phrase("")
		i := from(u.top().pre) - 1
		for i >= 0 && texts[i].top().contains(u.head) {
			i--
		}
		if i >= 0 {
			u.before = texts[i].head.text
			line := u.top().parent
			u.captioned = line.contains(texts[i].head) && texts[i].head.kind == plain && !u.before.numeric() &&
				len(line.children) == 2
		}
		if j := from(u.top().end); j < len(texts) {
			u.after = texts[j].head.text
		}
		u.around = union(u.before.bag, u.after.bag)
	}
}

// look is what a user tells units apart by: the label or, with none, the tag and the names.
type look struct {
	label string
	names uint64
}

func lookOf(n *node) look {
	if n.label.key != "" {
		return look{label: n.label.key}
	}
	return look{n.Tag, n.bags[nameField].hash()}
}

// repeats reports whether several visible units look like that of n.
func (s *screen) repeats(n *node) bool { return s.looks[lookOf(n.unit.head)] > 1 }

func (s *screen) count() {
	rows := map[*phrase]bool{}
	s.looks = map[look]int{}
	for _, u := range s.units {
		if !u.head.Hidden {
			s.looks[lookOf(u.head)]++
		}
		var all [fieldCount]bag
		for _, n := range u.members {
			for f := range rowField {
				if !slices.Equal(all[f], n.bags[f]) {
					all[f] = union(all[f], n.bags[f])
				}
			}
		}
		if u.head.container {
			all[labelField] = nil
		}
		if !rows[u.head.row] {
			rows[u.head.row], all[rowField] = true, u.head.row.bag
		}
		for f, b := range all {
			s.counts[f].add(b)
		}
	}
}
