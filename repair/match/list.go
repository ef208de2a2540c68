package match

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// maxSamples is the number of a list's members that are searched for.
const maxSamples = 6

// FindAll ranks the counterparts of a list. Each candidate is a group of elements of one kind, in
// document order. Its size does not count: how many there are is for the test to judge.
func (m *Matcher) FindAll(targets []Element, o Options) Ranking {
	if len(targets) == 0 {
		return Ranking{None: 1}.judged("", o)
	}
	r := m.findList(targets, o)
	if !r.Sure && !o.Blind {
		// The list may now show other data. One element alone could be a notice that it is empty.
		o.Blind = true
		blind := m.findList(targets, o)
		if blind.Sure && len(blind.Candidates[0].Group) > 1 && !m.controls(blind.Candidates[0]) {
			return blind
		}
	}
	return r
}

func (m *Matcher) controls(c Candidate) bool { return m.current.nodes[c.Index].unit.head.kind != plain }

// listSearch is one search for a list.
type listSearch struct {
	*Matcher
	targets []*node
	ours    map[*unit]bool
	options Options
	samples []sample
}

// sample is one member of the old list with its options.
type sample struct {
	*probe
	ranked []option
	total  float64
}

func (m *Matcher) findList(targets []Element, o Options) Ranking {
	view, nodes := m.view(targets, o.Blind)
	s := &listSearch{Matcher: view, targets: nodes, ours: map[*unit]bool{}, options: o}
	for _, t := range nodes {
		s.ours[t.unit] = true
	}
	for _, t := range s.spread() {
		p := view.probe(t, o.Blind)
		ranked := p.options(func(c *node) bool { return s.open(t, c) })
		p.yieldToRivals(ranked, func(u *unit) bool { return s.ours[u] || s.withinTarget(u.head) })
		s.samples = append(s.samples, sample{p, ranked, totalOdds(ranked)})
	}

	var r Ranking
	doubts := map[int]string{}
	grouped := map[*unit]bool{}
	for _, seed := range s.seeds() {
		if grouped[seed.best.unit] || len(r.Candidates) == maxCandidates {
			continue
		}
		members := slices.DeleteFunc(s.group(seed.probe.answer(seed.best, o)), func(n *node) bool { return grouped[n.unit] })
		c := Candidate{Index: members[0].index, Probability: s.support(members), Why: seed.probe.why(seed.best)}
		for _, n := range members {
			grouped[n.unit], c.Group = true, append(c.Group, n.index)
		}
		doubts[c.Index] = doubtOf(seed.probe, seed.best)
		r.Candidates = append(r.Candidates, c)
	}
	r.normalize(len(targets))
	if len(r.Candidates) == 0 {
		return r.judged("", o)
	}
	return r.judged(doubts[r.Candidates[0].Index], o)
}

// normalize gives None what the groups leave, and shares the rest among them. A group counts for
// more the more of the old list's members it could account for.
func (r *Ranking) normalize(members int) {
	var total, weighted float64
	for i, c := range r.Candidates {
		size := float64(min(len(c.Group), members))
		r.Candidates[i].Probability *= size * size
		total, weighted = total+c.Probability, weighted+r.Candidates[i].Probability
	}
	for i := range r.Candidates {
		r.Candidates[i].Probability *= min(total, 1) / weighted
	}
	r.None = max(1-total, 0)
	slices.SortStableFunc(r.Candidates, func(a, b Candidate) int { return cmp.Compare(b.Probability, a.Probability) })
}

// spread picks the samples evenly, from the targets that are landmarks if there are any.
func (s *listSearch) spread() []*node {
	pool := slices.DeleteFunc(slices.Clone(s.targets), func(t *node) bool { return s.old.partner[t.unit.number] == nil })
	if len(pool) == 0 {
		pool = s.targets
	}
	out := make([]*node, min(len(pool), maxSamples))
	for i := range out {
		out[i] = pool[i*len(pool)/len(out)]
	}
	return out
}

func (s *listSearch) withinTarget(n *node) bool {
	for ; n != nil; n = n.parent {
		if s.ours[n.unit] {
			return true
		}
	}
	return false
}

// open reports whether c may be the counterpart of t, or of another member of the list.
func (s *listSearch) open(t, c *node) bool {
	return s.options.allows(c.index) && (s.ours[s.current.partner[c.unit.number]] || !s.taken(t, c))
}

// free reports whether c may be a member of the new list.
func (s *listSearch) free(c *node) bool {
	owner := s.current.partner[c.unit.number]
	return s.options.allows(c.index) && (owner == nil || s.withinTarget(owner.head))
}

type seed struct {
	option
	probe *probe
}

// seeds returns the best options of all samples, the likeliest first, with probabilities for odds.
func (s *listSearch) seeds() []seed {
	var out []seed
	for _, sample := range s.samples {
		for _, o := range sample.ranked[:min(len(sample.ranked), maxCandidates)] {
			o.odds /= sample.total
			out = append(out, seed{o, sample.probe})
		}
	}
	slices.SortStableFunc(out, func(a, b seed) int { return cmp.Compare(b.odds, a.odds) })
	return out
}

// support returns the probability that the samples lead to the group. If it is smaller than the old
// list, the samples that lead nowhere are the members that it lost.
func (s *listSearch) support(members []*node) float64 {
	in := map[*unit]bool{}
	for _, n := range members {
		in[n.unit] = true
	}
	shares := make([]float64, len(s.samples))
	for i, sample := range s.samples {
		for _, o := range sample.ranked {
			shares[i] += flag(in[o.best.unit]) * o.odds / sample.total
		}
	}
	slices.Sort(shares)
	shares = shares[len(shares)-min(len(members), (len(shares)+1)/2):]
	var sum float64
	for _, share := range shares {
		sum += share
	}
	return sum / float64(len(shares))
}

// group returns the new list that seed is a member of.
func (s *listSearch) group(seed *node) []*node {
	level, regular := repeatLevel(s.targets)
	mixed := slices.ContainsFunc(s.targets, func(t *node) bool { return shape(t) != shape(s.targets[0]) })
	var alike []*node
	for _, n := range s.current.nodes {
		if n == seed || s.free(n) && n.Hidden == seed.Hidden && sameKind(seed, n, mixed) {
			alike = append(alike, n)
		}
	}
	if !regular {
		return alike
	}
	// The old members were one line of siblings, or one column. So are the new ones, at the level that
	// holds the most picks of the samples; failing that, at the old level.
	picked := map[*unit]bool{}
	for _, sample := range s.samples {
		if len(sample.ranked) > 0 && sample.ranked[0].odds > sample.total/2 {
			picked[sample.ranked[0].best.unit] = true
		}
	}
	lines, picks := map[int][]*node{}, map[int]int{}
	var strays []*node
	for _, n := range alike {
		if at, single := repeatLevel([]*node{seed, n}); single && n != seed {
			lines[at] = append(lines[at], n)
			picks[at] += int(flag(picked[n.unit]))
		} else if n != seed && picked[n.unit] {
			strays = append(strays, n)
		}
	}
	if len(strays) > 0 {
		return alike // the list was split into several
	}
	best := level
	gap := func(at int) int { return max(at-level, level-at) }
	for _, at := range slices.Sorted(maps.Keys(lines)) {
		if picks[at] > picks[best] || picks[at] == picks[best] && picks[at] > 0 && gap(at) < gap(best) {
			best = at
		}
	}
	if len(lines[best]) == 0 && len(lines) > 0 &&
		(len(s.targets) == 1 || len(seed.bags[classField]) > 0 && len(lines) == 1) {
		best = slices.Min(slices.Collect(maps.Keys(lines))) // the old list does not show where the new one repeats
	}
	members := append(lines[best], seed)
	slices.SortFunc(members, func(a, b *node) int { return a.pre - b.pre })
	return members
}

// sameKind reports whether two nodes look like members of one list. Unless the list is mixed,
// they must also sit equally deep under the same tags.
func sameKind(a, b *node, mixed bool) bool {
	x, y := a.bags[classField], b.bags[classField]
	shared := 0
	for _, class := range x {
		shared += int(flag(y.has(class)))
	}
	classes := shared*2 >= min(len(x), len(y)) && (shared > 0 || len(x)+len(y) == 0)
	if mixed && (shared > 0 || a.TestID != "") {
		return a.TestID == b.TestID && classes && !a.contains(b) && !b.contains(a)
	}
	return a.Tag == b.Tag && a.role == b.role && (classes || len(x) == 0 || len(y) == 0) && shape(a) == shape(b)
}

// shape returns a node's path without its indexes.
func shape(n *node) string {
	if n.shape == "" && n.parent != nil {
		n.shape = shape(n.parent) + tagOf(n.step())
	}
	return n.shape
}

// repeatLevel returns the one step, counted from the end, in which the paths of the nodes differ.
// It is not regular if they differ in several.
func repeatLevel(nodes []*node) (level int, regular bool) {
	first, found := strings.Split(nodes[0].path, "/"), false
	for _, n := range nodes[1:] {
		steps := strings.Split(n.path, "/")
		if len(steps) != len(first) {
			return 0, false
		}
		for i := range steps {
			if at := len(steps) - 1 - i; steps[i] != first[i] {
				if found && at != level {
					return 0, false
				}
				level, found = at, true
			}
		}
	}
	return level, true
}
