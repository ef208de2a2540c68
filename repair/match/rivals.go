package match

import (
	"cmp"
	"slices"
)

// Bounds on the joint assignment, which keep its cost linear in the size of the screen.
const (
	maxContested = 4  // options checked for rivals
	maxSuspects  = 12 // old units scored against each
	maxRivals    = 3  // of those, how many have their other options weighed
)

// yieldToRivals lowers the odds of the best options by the claims that other changed elements of the
// old screen have on them, and sorts the options again. A rival's claim is its odds for the option
// over its odds for everything else, so one that has a better counterpart elsewhere claims little.
// This is one round of belief propagation on the assignment of old units to current ones.
func (p *probe) yieldToRivals(options []option, ours func(*unit) bool) {
	total := totalOdds(options)
	alternatives := map[*unit][]option{}
	for i := range options[:min(len(options), maxContested)] {
		o := &options[i]
		if o.odds < total/1000 {
			break
		}
		var claims float64
		for _, rival := range p.rivals(o.best, ours) {
			theirs, ok := alternatives[rival.unit]
			if !ok {
				theirs = rival.options(func(c *node) bool { return !p.m.taken(rival.node, c) })
				alternatives[rival.unit] = theirs
			}
			if at := slices.IndexFunc(theirs, func(t option) bool { return t.best.unit == o.best.unit }); at >= 0 {
				claims += theirs[at].odds / max(totalOdds(theirs)-theirs[at].odds, 1)
			}
		}
		o.odds /= 1 + claims
	}
	sortOptions(options)
}

// rivals returns the old units, neither paired nor ours, that fit c best.
func (p *probe) rivals(c *node, ours func(*unit) bool) []*probe {
	type suspect struct {
		head  *node
		probe *probe
		score float64
	}
	m := p.m
	var suspects []suspect
	for _, u := range m.old.units {
		h := u.head
		if m.old.partner[u.number] != nil || ours(u) || h.contains(p.node) || p.contains(h) {
			continue
		}
		score := 1/(1+centre(h.Element).distance(centre(c.Element))/nearScale) + flag(h.Tag == c.Tag)/2
		for f := range fieldCount {
			score += m.rarity[f].dice(h.bags[f], c.bags[f])
		}
		suspects = append(suspects, suspect{head: h, score: score})
	}
	best := func(n int) {
		slices.SortStableFunc(suspects, func(a, b suspect) int { return cmp.Compare(b.score, a.score) })
		suspects = suspects[:min(len(suspects), n)]
	}
	best(maxSuspects)
	for i, s := range suspects {
		rival := m.probe(s.head, p.blind)
		suspects[i].probe, suspects[i].score = rival, max(rival.odds(c), rival.odds(c.unit.head))
	}
	best(maxRivals)
	var out []*probe
	for _, s := range suspects {
		if s.score > 0.1 {
			out = append(out, s.probe)
		}
	}
	return out
}
