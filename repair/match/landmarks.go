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
	// paired counts the landmarks, changed the visible controls that are none, and named the units
	// that have a label to be paired by.
	paired, changed, named tally
}

// tally gives, for each place in document order, how many units of some sort come earlier.
type tally []int

// in returns the number of those units in the subtree of n.
func (t tally) in(n *node) int { return t[n.end] - t[n.pre] }

func (s *side) tally(counts func(head *node, paired bool) bool) tally {
	t := make(tally, len(s.order)+1)
	for i, n := range s.order {
		t[i+1] = t[i]
		if n.unit != nil && n.unit.head == n && counts(n, s.partner[n.unit.number] != nil) {
			t[i+1]++
		}
	}
	return t
}

// home returns the nearest ancestor that holds a landmark outside the unit, or else the root.
func (s *side) home(u *unit) *node {
	n := u.top()
	own := s.paired.in(n)
	for n.parent != nil && s.paired.in(n) == own {
		n = n.parent
	}
	return n
}

// signature is what must be equal for two units to be paired in one pass.
type signature struct {
	label, link, class, row, section, before, id string
	attributes                                   uint64
	kind                                         kind
	hidden, container, anyKind                   bool
}

// unchanged is the signature of all that a unit says of itself.
func unchanged(n *node) (signature, bool) {
	s := signature{label: n.label.key, class: n.Class, row: n.row.key, section: n.section.key, attributes: n.attributes}
	if n.ID != "" && !counterID.MatchString(n.ID) {
		s.id = n.ID
	}
	s.attributes += n.bags[nameField].hash() // they include the name of an icon inside it
	return s, n.label.key != "" || n.Type != "" || len(n.bags[keyField])+len(n.bags[nameField]) > 0
}

// passes give signatures, from the strictest to the loosest. A unit for which one returns false sits it out.
var passes = []func(n *node) (signature, bool){
	unchanged,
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
	func(n *node) (signature, bool) {
		return signature{label: n.label.key, anyKind: true}, named(n) && n.kind != editable && n.role != "heading"
	},
}

func named(n *node) bool { return n.label.key != "" && !n.label.numeric() }

func pairUp(old, current *screen, v *vocabulary) *landmarks {
	l := &landmarks{
		old:     side{screen: old, partner: make([]*unit, len(old.units))},
		current: side{screen: current, partner: make([]*unit, len(current.units))},
		inside:  map[*node][]int{},
	}
	for _, pass := range passes {
		l.pairBy(pass, false)
	}
	l.pairByToken(keyField, func(n *node) bag { return n.firm })
	l.pairByToken(nameField, func(n *node) bag {
		if named(n) || n != n.unit.head {
			return nil
		}
		return slices.DeleteFunc(slices.Clone(n.bags[nameField]), func(word int32) bool { return sortWords[v.tokens[word]] })
	})
	l.pairBy(unchanged, old.whole)
	for _, s := range []*side{&l.old, &l.current} {
		s.paired = s.tally(func(_ *node, paired bool) bool { return paired })
		s.changed = s.tally(func(n *node, paired bool) bool { return !paired && n.kind != plain && !n.Hidden })
		s.named = s.tally(func(n *node, paired bool) bool {
			return paired || !n.container && !n.Hidden && named(n) && !s.repeats(n)
		})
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
	numbers := map[signature]int{}
	var groups [][2][]*unit
	for i, s := range []*side{&l.old, &l.current} {
		for _, u := range s.units {
			if s.partner[u.number] != nil {
				continue
			}
			key, ok := sign(u.head)
			if !ok {
				continue
			}
			key.hidden = u.head.Hidden
			if !key.anyKind {
				key.kind, key.container = u.head.kind, u.head.container
			}
			at, known := numbers[key]
			if !known && i == 0 {
				at, known, groups = len(groups), true, append(groups, [2][]*unit{})
				numbers[key] = at
			}
			if known {
				groups[at][i] = append(groups[at][i], u)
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

// pairByToken pairs the free units that alone have some token on their screens. Of the words in
// names, the current unit must have all that were the old one's own.
func (l *landmarks) pairByToken(f field, tokens func(*node) bag) {
	holders := map[int32]*unit{}
	for _, n := range l.current.nodes {
		if l.current.partner[n.unit.number] == nil {
			for _, token := range tokens(n) {
				holders[token] = n.unit
			}
		}
	}
	for _, n := range l.old.nodes {
		if l.old.partner[n.unit.number] != nil {
			continue
		}
		own := tokens(n)
		for _, token := range own {
			u := holders[token]
			if u == nil || !l.unique(f, token) || (u.head.kind == plain) != (n.unit.head.kind == plain) {
				continue
			}
			if f == keyField ||
				!slices.ContainsFunc(own, func(t int32) bool { return l.old.counts[f].of(t) == 1 && holders[t] != u }) {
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
func (l *landmarks) sharing(old, current *node) float64 {
	shared := l.shared(old, current)
	return float64(shared) / float64(max(l.old.paired.in(old)+l.current.paired.in(current)-shared, 1))
}

// contents returns the share of what an old container held that a current one holds, less for
// each landmark that the current one holds besides.
func (l *landmarks) contents(old, current *node) float64 {
	return l.sharing(old, current) * float64(l.shared(old, current)) / float64(max(l.old.named.in(old), 1))
}

func (l *landmarks) shared(old, current *node) int {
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
	return to - from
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

// shifts returns how the landmarks nearest to an old node, which is at place, have moved.
func (l *landmarks) shifts(n *node, place point) []point {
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
		m := move{a.distance(place), point{b.x - a.x, b.y - a.y}}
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
