package match

import (
	"maps"
	"slices"
	"strings"
)

// blinded returns the elements of a screen without the text of the targets, wherever it shows.
// Nothing computed from them can follow that text. The controls within a target keep their labels:
// they are its structure, not its value.
func blinded(s *screen, targets []*node) []Element {
	out := make([]Element, len(s.nodes))
	for i, n := range s.nodes {
		out[i] = *n.Element
	}
	for _, t := range targets {
		if t.text.key == "" {
			continue
		}
		strike := func(fields ...*string) {
			for _, f := range fields {
				if strings.Contains(strings.ToLower(*f), strings.ToLower(t.text.raw)) {
					*f = ""
				}
			}
		}
		for _, n := range s.order[t.pre:t.end] {
			if n.Element == nil {
				continue
			}
			e := &out[n.index]
			if n.unit.head.kind == plain || n.text.key == t.text.key {
				if e.Label == e.Text {
					e.Label = ""
				}
				e.Text = ""
			}
			strike(&e.Label, &e.AriaLabel, &e.Title, &e.Alt, &e.Section, &e.NeighborText)
			e.Row = ""
			for name, value := range e.Attrs {
				if value == t.text.raw {
					e.Attrs = withoutAttribute(e.Attrs, name)
				}
			}
		}
		for n := t.parent; n != nil; n = n.parent {
			if n.Element != nil {
				e := &out[n.index]
				e.Text, e.Row = "", ""
				strike(&e.Label, &e.AriaLabel, &e.Title, &e.Section)
			}
		}
	}
	return out
}

func withoutAttribute(attributes map[string]string, name string) map[string]string {
	out := maps.Clone(attributes)
	delete(out, name)
	return out
}

// twins returns the nodes of a screen that differ from n in nothing but their place and text.
func twins(n *node, s *screen) []*node {
	var out []*node
	for _, other := range s.nodes {
		if other.Tag == n.Tag && other.Hidden == n.Hidden && other.TestID == n.TestID &&
			slices.Equal(other.bags[classField], n.bags[classField]) && shape(other) == shape(n) {
			out = append(out, other)
		}
	}
	return out
}

// reordered reports whether c has another rank among its twins than the target had among as many.
// To follow an asserted element there would hide a wrong order.
func (p *probe) reordered(c *node, o Options) bool {
	was, now := twins(p.node, p.m.old.screen), twins(c, p.m.current.screen)
	rank := slices.Index(was, p.node)
	return len(was) == len(now) && now[rank] != c && o.allows(now[rank].index) && now[rank].parent != c.parent
}
