package match

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// Matcher answers searches on one pair of screens.
type Matcher struct {
	current []Element
	owner   map[int]string
}

// New pairs up the elements that did not change.
func New(old, current []Element, _ ...Rename) *Matcher {
	m := &Matcher{current: current, owner: map[int]string{}}
	key := func(e Element) string { return e.Tag + "|" + e.Label + "|" + e.Text + "|" + e.Row }
	olds, news := map[string][]int{}, map[string][]int{}
	for i, e := range old {
		olds[key(e)] = append(olds[key(e)], i)
	}
	for i, e := range current {
		news[key(e)] = append(news[key(e)], i)
	}
	for k, is := range olds {
		if len(is) == 1 && len(news[k]) == 1 {
			m.owner[news[k][0]] = old[is[0]].XPath
		}
	}
	return m
}

func overlap(a, b string) float64 {
	split := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	x, y := strings.FieldsFunc(strings.ToLower(a), split), strings.FieldsFunc(strings.ToLower(b), split)
	n := 0.0
	for _, w := range x {
		if slices.Contains(y, w) {
			n++
		}
	}
	return n / float64(max(len(x), len(y), 1))
}

// Find ranks the counterparts of target.
func (m *Matcher) Find(t Element, o Options) Ranking {
	var r Ranking
	total := math.Exp(7)
	for i, e := range m.current {
		if p, ok := m.owner[i]; !o.allows(i) || ok && p != t.XPath {
			continue
		}
		s := 4*overlap(t.ID, e.ID) + 4*overlap(t.TestID, e.TestID) + 3*overlap(t.Name, e.Name) + 2*overlap(t.Class, e.Class) +
			2*overlap(t.Tag, e.Tag) + overlap(t.Role, e.Role) + 2*overlap(t.NeighborText, e.NeighborText) + 2*overlap(t.XPath, e.XPath)
		if !o.Blind {
			s += 4*overlap(t.Label, e.Label) + 3*overlap(t.Text, e.Text) + 3*overlap(t.Row, e.Row)
		}
		total += math.Exp(s)
		r.Candidates = append(r.Candidates, Candidate{Index: i, Probability: math.Exp(s), Why: []string{"similar attributes"}})
	}
	slices.SortStableFunc(r.Candidates, func(a, b Candidate) int { return int(math.Copysign(1, b.Probability-a.Probability)) })
	r.Candidates = r.Candidates[:min(len(r.Candidates), maxCandidates)]
	for i := range r.Candidates {
		r.Candidates[i].Probability /= total
	}
	r.None = math.Exp(7) / total
	r.Sure = len(r.Candidates) > 0 && r.Candidates[0].Probability > 0.85
	return r
}

// FindAll ranks the counterparts of a list.
func (m *Matcher) FindAll(targets []Element, o Options) Ranking {
	if len(targets) == 0 {
		return Ranking{None: 1}
	}
	return m.grouped(m.Find(targets[0], o), o)
}

func (m *Matcher) grouped(r Ranking, o Options) Ranking {
	for k, c := range r.Candidates {
		for i, e := range m.current {
			if first := m.current[c.Index]; o.allows(i) && e.Tag == first.Tag && e.Class == first.Class {
				r.Candidates[k].Group = append(r.Candidates[k].Group, i)
			}
		}
	}
	return r
}

// Infer ranks the elements that a clue may mean.
func (m *Matcher) Infer(c Clue, o Options) Ranking {
	if c.List {
		return m.grouped(m.Find(c.Element, o), o)
	}
	return m.Find(c.Element, o)
}

// Same reports whether the current element at index is evidently still target.
func (m *Matcher) Same(target Element, index int) bool {
	e := m.current[index]
	return e.Label == target.Label && e.Text == target.Text
}
