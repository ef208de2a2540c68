package match

import (
	"math"
	"slices"
)

// landmarks pairs the units that evidently did not change.
type landmarks struct {
	old, current side
	// inside holds, for an old node, the sorted places in the current screen of the landmarks within it.
	inside map[*node][]int
}

// side is one screen's half of the pairing.
type side struct {
	*screen
	partner []*unit // by unit number
	before  []int   // by pre: how many landmarks come earlier
}

// count returns the number of landmarks in the subtree of n.
func (s *side) count(n *node) int { return s.before[n.end] - s.before[n.pre] }

// home returns the nearest ancestor that holds a landmark outside the unit, or else the root.
func (s *side) home(u *unit) *node {
	n := u.top()
	own := s.count(n)
	for n.parent != nil && s.count(n) == own {
		n = n.parent
	}
	return n
}

// signature is what must be equal for two units to be paired in one pass.
type signature struct {
	label, link, class, row, section, before, id string
	attributes                                   uint64
	kind                                         kind
	hidden                                       bool
}

// passes give signatures, from the strictest to the loosest. A unit for which one returns false sits it out.
var passes = []func(n *node) (signature, bool){
	func(n *node) (signature, bool) {
		s := signature{label: n.label.key, class: n.Class, row: n.row.key, section: n.section.key, attributes: n.attributes}
		if !counterID.MatchString(n.ID) {
			s.id = n.ID
		}
		return s, n.label.key != "" || len(n.bags[keyField])+len(n.bags[nameField]) > 0
	},
	func(n *node) (signature, bool) {
		return signature{label: n.label.key, row: n.row.key, section: n.section.key, attributes: n.attributes}, named(n)
	},
	func(n *node) (signature, bool) {
		return signature{label: n.label.key, row: n.row.key, section: n.section.key}, named(n)
	},
	func(n *node) (signature, bool) {
		return signature{label: n.label.key, link: n.link}, named(n) && n.link != ""
	},
	func(n *node) (signature, bool) {
		return signature{label: n.label.key, before: n.unit.before.key}, n.label.key != "" && n.unit.before.key != ""
	},
	func(n *node) (signature, bool) { return signature{label: n.label.key}, named(n) },
}

func named(n *node) bool { return n.label.key != "" && !n.label.numeric() }

func pairUp(old, current *screen) *landmarks {
	l := &landmarks{
		old:     side{screen: old, partner: make([]*unit, len(old.units))},
		current: side{screen: current, partner: make([]*unit, len(current.units))},
		inside:  map[*node][]int{},
	}
	for i, pass := range passes {
		l.pairBy(pass, i == 0 && old.whole)
	}
	l.pairByKey()
	for _, s := range []*side{&l.old, &l.current} {
		s.before = make([]int, len(s.order)+1)
		for i, n := range s.order {
			s.before[i+1] = s.before[i]
			if n.unit != nil && n.unit.head == n && s.partner[n.unit.number] != nil {
				s.before[i+1]++
			}
		}
	}
	return l
}

func (l *landmarks) pair(old, current *unit) {
	if l.old.partner[old.number] == nil && l.current.partner[current.number] == nil {
		l.old.partner[old.number], l.current.partner[current.number] = current, old
	}
}

// pairBy pairs the free units whose signature occurs once on each screen. With inOrder it also
// pairs runs of twins, if both screens have equally many.
func (l *landmarks) pairBy(sign func(*node) (signature, bool), inOrder bool) {
	groups := map[signature]*[2][]*unit{}
	for i, s := range []*side{&l.old, &l.current} {
		for _, u := range s.units {
			if s.partner[u.number] != nil {
				continue
			}
			key, ok := sign(u.head)
			if !ok {
				continue
			}
			key.kind, key.hidden = u.head.kind, u.head.Hidden
			if key.kind == selectable {
				key.kind = pressable
			}
			group := groups[key]
			if group == nil && i == 0 {
				group = new([2][]*unit)
				groups[key] = group
			}
			if group != nil {
				group[i] = append(group[i], u)
			}
		}
	}
	for _, group := range groups {
		if len(group[0]) == len(group[1]) && (inOrder || len(group[0]) == 1) {
			for i, u := range group[0] {
				l.pair(u, group[1][i])
			}
		}
	}
}

// pairByKey pairs the free units that alone have some id, test id or name on their screens.
func (l *landmarks) pairByKey() {
	holders := map[int32]*unit{}
	for _, n := range l.current.nodes {
		for _, key := range n.firm {
			holders[key] = n.unit
		}
	}
	for _, n := range l.old.nodes {
		for _, key := range n.firm {
			if u := holders[key]; u != nil && l.unique(keyField, key) && (u.head.kind == plain) == (n.unit.head.kind == plain) {
				l.pair(n.unit, u)
			}
		}
	}
}

// unique reports whether no two units of one screen have the token.
func (l *landmarks) unique(f field, token int32) bool {
	return l.old.counts[f].of(token) <= 1 && l.current.counts[f].of(token) <= 1
}

// taken reports whether the candidate was on the old screen as something other than the target.
// What now merely wraps a landmark may be its old container, and a part of a landmark its old part.
func (l *landmarks) taken(target, candidate *node) bool {
	owner := l.current.partner[candidate.unit.number]
	switch {
	case owner == nil || owner == target.unit:
		return false
	case target.contains(owner.head):
		return candidate.unit.head.contains(candidate) && (candidate != candidate.unit.head || !candidate.container)
	case owner.head.contains(target):
		return candidate.contains(candidate.unit.head)
	default:
		return true
	}
}

// sharing returns how far an old and a current subtree hold the same landmarks, from 0 to 1.
// The landmarks that are the roots themselves count only with roots set.
func (l *landmarks) sharing(old, current *node, roots bool) float64 {
	places, ok := l.inside[old]
	if !ok {
		for _, n := range l.old.order[old.pre:old.end] {
			if n.unit != nil && n.unit.head == n && l.old.partner[n.unit.number] != nil {
				places = append(places, l.old.partner[n.unit.number].head.pre)
			}
		}
		slices.Sort(places)
		l.inside[old] = places
	}
	from, _ := slices.BinarySearch(places, current.pre)
	to, _ := slices.BinarySearch(places, current.end)
	shared, all := to-from, len(places)+l.current.count(current)-(to-from)
	if !roots && old.unit != nil && l.old.partner[old.unit.number] == current.unit && shared > 0 {
		shared, all = shared-1, all-1
	}
	if shared == 0 {
		return 0
	}
	return float64(shared) / float64(all)
}

// flanks returns the current places of the landmarks just before and after an old unit; -1 if there is none.
func (l *landmarks) flanks(u *unit) (before, after int) {
	find := func(from, step int) int {
		for i := from; i >= 0 && i < len(l.old.order); i += step {
			n := l.old.order[i]
			if n.unit != nil && n.unit.head == n && !n.container && !n.contains(u.head) && l.old.partner[n.unit.number] != nil {
				return l.old.partner[n.unit.number].head.pre
			}
		}
		return -1
	}
	return find(u.top().pre-1, -1), find(u.top().end, 1)
}

// shifts returns how the landmarks nearest to an old node have moved.
func (l *landmarks) shifts(n *node) []point {
	const nearest = 3
	type move struct {
		distance float64
		by       point
	}
	var moves []move
	for i, partner := range l.old.partner {
		from := l.old.units[i].head
		if partner == nil || from.unit == n.unit || from.container || from.Width == 0 || partner.head.Width == 0 {
			continue
		}
		a, b := centre(from.Element), centre(partner.head.Element)
		m := move{a.distance(centre(n.Element)), point{b.x - a.x, b.y - a.y}}
		at := len(moves)
		for at > 0 && m.distance < moves[at-1].distance {
			at--
		}
		if at < nearest {
			moves = slices.Insert(moves, at, m)
			moves = moves[:min(len(moves), nearest)]
		}
	}
	if len(moves) == 0 {
		return []point{{}}
	}
	out := make([]point, len(moves))
	for i, m := range moves {
		out[i] = m.by
	}
	return out
}

type point struct{ x, y float64 }

func centre(e *Element) point {
	return point{float64(e.X) + float64(e.Width)/2, float64(e.Y) + float64(e.Height)/2}
}

func (p point) distance(q point) float64 { return math.Sqrt((p.x-q.x)*(p.x-q.x) + (p.y-q.y)*(p.y-q.y)) }
