package match

import (
	"slices"
	"strings"
)

// spellings returns the strings of an element that a Rename can name.
func spellings(e *Element) []string {
	out := strings.Fields(e.Class)
	for _, s := range [...]string{
		e.ID, e.TestID, e.Name, e.Href, e.Label, e.AriaLabel, e.Text, e.Placeholder, e.Title, e.Alt,
	} {
		if s != "" {
			out = append(out, s)
		}
	}
	for name, value := range e.Attrs {
		out = append(out, name)
		if value != "" {
			out = append(out, value)
		}
	}
	return out
}

// renaming holds the app's renames, and the current units that bear each new spelling.
type renaming struct {
	to      map[string][]string
	bearers map[string]map[*unit]bool
}

func newRenaming(renames []Rename, current *screen) renaming {
	r := renaming{to: map[string][]string{}, bearers: map[string]map[*unit]bool{}}
	for _, rename := range renames {
		if rename.Old != "" && rename.New != "" && rename.Old != rename.New {
			r.to[rename.Old] = append(r.to[rename.Old], rename.New)
			r.bearers[rename.New] = map[*unit]bool{}
		}
	}
	if len(r.to) == 0 {
		return r
	}
	for _, n := range current.nodes {
		for _, s := range spellings(n.Element) {
			if bearers := r.bearers[s]; bearers != nil {
				bearers[n.unit] = true
			}
		}
	}
	return r
}

// renamesOf returns the renames of the strings of an old node and of its control.
func (r renaming) renamesOf(n *node) []Rename {
	if len(r.to) == 0 {
		return nil
	}
	var out []Rename
	for _, s := range append(spellings(n.Element), spellings(n.unit.head.Element)...) {
		for _, to := range r.to[s] {
			out = append(out, Rename{s, to})
		}
	}
	return out
}

// renamed returns how far a rename leads from the target to c: 1 if to c alone, less if to others too.
func (p *probe) renamed(c *node) (share float64) {
	for _, rename := range p.renames {
		if bearers := p.m.bearers[rename.New]; bearers[c.unit] {
			share = max(share, 1/float64(len(bearers)))
		}
	}
	return share
}

// renamedItself reports whether the app's diff gave c the target's label, or its id, test id or name.
// A renamed class or attribute name says less: a new control in the same place would have it too.
func (p *probe) renamedItself(c *node) bool {
	h := p.unit.head
	return slices.ContainsFunc(p.renames, func(r Rename) bool {
		bearers := p.m.bearers[r.New]
		return bearers[c.unit] && (r.Old == p.label.raw && r.New == c.label.raw ||
			len(bearers) == 1 && slices.Contains([]string{p.ID, p.TestID, p.Name, h.ID, h.TestID, h.Name}, r.Old))
	})
}
