package match

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// maskMark starts a text that stands in for one that must not be looked at. A mask has no words and
// equals only masks of the same text, so the tree keeps its units and containers.
const maskMark = "\x00"

func masked(text string) bool { return strings.HasPrefix(text, maskMark) }

// blinded returns the elements of a screen without the text of the targets, wherever it shows.
// The controls within a target keep their labels: they are its structure, not its value.
func blinded(s *screen, targets []*node) []Element {
	out := make([]Element, len(s.nodes))
	for i, n := range s.nodes {
		out[i] = *n.Element
	}
	masks, rows := map[string]string{"": ""}, map[*phrase]bool{}
	hide := func(n *node) {
		if _, ok := masks[n.text.key]; !ok {
			masks[n.text.key] = maskMark + strconv.Itoa(len(masks))
		}
		e := &out[n.index]
		if e.Label == e.Text || n.role == "row" {
			e.Label = ""
		}
		e.Text, rows[n.row] = masks[n.text.key], true
	}
	for _, t := range targets {
		if t.text.key == "" {
			continue
		}
		text := strings.ToLower(t.text.raw)
		strike := func(fields ...*string) {
			for _, f := range fields {
				if *f != "" && strings.Contains(strings.ToLower(*f), text) {
					*f = ""
				}
			}
		}
		for _, n := range s.order[t.pre:t.end] {
			if n.Element == nil {
				continue
			}
			if n.unit.head.kind == plain || n.text.key == t.text.key {
				hide(n)
			}
			e := &out[n.index]
			strike(&e.Label, &e.AriaLabel, &e.Title, &e.Alt, &e.Section)
			if n != t || !s.whole {
				strike(&e.NeighborText)
			}
			for name, value := range e.Attrs {
				if value == t.text.raw {
					e.Attrs = withoutAttribute(e.Attrs, name)
				}
			}
		}
		for n := t.parent; n != nil; n = n.parent {
			if n.Element != nil {
				hide(n)
				e := &out[n.index]
				strike(&e.Label, &e.AriaLabel, &e.Title, &e.Section)
			}
		}
	}
	for i, n := range s.nodes {
		if rows[n.row] {
			out[i].Row = ""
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

// doubtAmongTwins is doubt for an asserted element that only its text and place told from others.
func doubtAmongTwins(p *probe, c *node, o Options) string {
	was, now := twins(p.node, p.m.old.screen), twins(c, p.m.current.screen)
	// To follow a row to another rank would hide a wrong order.
	rank := slices.Index(was, p.node)
	if len(was) == len(now) && now[rank] != c && o.allows(now[rank].index) && now[rank].parent != c.parent {
		return "the order of its list has changed"
	}
	kind := p.unit.head.kind
	rivals := slices.DeleteFunc(now, func(n *node) bool { return !o.allows(n.index) })
	if (kind == pressable || kind == selectable) && len(was) > 1 && len(rivals) > 1 && !p.labelled() &&
		!identified(p, c) && !keepsRareName(p, c) {
		return "only its text told it from the controls beside it"
	}
	return ""
}
