package match

import "slices"

// probe is an old node, with all that can be worked out before looking at a candidate.
type probe struct {
	*node
	m             *Matcher
	blind         bool
	record        bool // its row is a table row, a list item or an article, not just a repeated box
	lone          bool // that row has no siblings
	restyled      bool // none of its classes is on the current screen
	home          *node
	places        []point // where it would be, had it moved as the landmarks near it did
	before, after int     // see landmarks.flanks
	around        bag
	names         bag
	rare          []string // see Matcher.rareNames
	renames       []Rename
	wordings      map[*phrase]wording
}

func (m *Matcher) probe(n *node, blind bool) *probe {
	p := &probe{
		node: n, m: m, blind: blind, home: m.old.home(n.unit), before: -1, after: -1, wordings: map[*phrase]wording{},
	}
	p.around = n.neighbours.bag
	if m.old.whole {
		p.before, p.after = m.flanks(n.unit)
		p.around = n.unit.around
	}
	for at := n; at.Element != nil && at.row == n.row; at = at.parent {
		if at.Role == "row" || at.Role == "listitem" || at.Role == "item" ||
			at.Role == "article" && len(at.parent.children) > 1 {
			p.record, p.lone = true, len(at.parent.children) == 1
		}
	}
	p.restyled = !slices.ContainsFunc(n.bags[classField], func(class int32) bool {
		return m.current.counts[classField].of(class) > 0
	})
	at := p.anchor(n)
	for _, shift := range m.shifts(n, at) {
		p.places = append(p.places, point{at.x + shift.x, at.y + shift.y})
	}
	p.names = n.bags[nameField]
	if len(n.label.words) <= maxLabelWords {
		p.names = union(p.names, n.label.bag)
	}
	p.rare, p.renames = m.rareNames(n, m.old.screen), m.renamesOf(n)
	return p
}

// anchor returns the point by which a node's place is judged. The width of an asserted element
// follows from its text, so only its corner counts.
func (p *probe) anchor(n *node) point {
	if p.blind {
		return point{float64(n.X), float64(n.Y)}
	}
	return centre(n.Element)
}
