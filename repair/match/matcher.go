package match

import (
	"reflect"
	"slices"
)

// Matcher answers searches on one pair of screens. It is not safe for concurrent use.
type Matcher struct {
	*landmarks
	renaming
	elements   []Element // of the old screen
	vocabulary *vocabulary
	rarity     [fieldCount]rarity
	links      map[string]int // the most visible units of one screen that have each link
	weights    weights
}

// New pairs up the elements that did not change. old is the whole old screen, a few of its elements,
// or nil if there is no baseline. Neither slice may change while the Matcher is in use.
func New(old, current []Element, renames ...Rename) *Matcher {
	m := &Matcher{vocabulary: newVocabulary(), weights: shipped()}
	screen := newScreen(current, m.vocabulary)
	m.renaming = newRenaming(renames, screen)
	m.pairWith(old, screen)
	return m
}

func (m *Matcher) pairWith(old []Element, current *screen) {
	m.elements = old
	m.landmarks = pairUp(newScreen(old, m.vocabulary), current, m.vocabulary)
	for f := range fieldCount {
		steepness := 0.5
		if f == rowField {
			steepness = 1.5 // what several rows say tells none of them apart
		}
		m.rarity[f] = newRarity(len(m.vocabulary.tokens), m.old.counts[f], current.counts[f], steepness)
	}
	for token, word := range m.vocabulary.tokens {
		if isNumber(word) {
			m.rarity[rowField][token] *= 0.3 // amounts and dates change while the record stays
		}
	}
	m.links = map[string]int{}
	for _, s := range []*screen{m.old.screen, current} {
		counts := map[string]int{}
		for _, u := range s.units {
			if link := u.head.link; link != "" && !u.head.Hidden {
				counts[link]++
				m.links[link] = max(m.links[link], counts[link])
			}
		}
	}
}

// view returns the matcher to search with, and the targets' nodes in it. That is m itself, unless a
// target must be added to the old screen or its text be struck from it.
func (m *Matcher) view(targets []Element, blind bool) (*Matcher, []*node) {
	old := slices.Clip(m.elements)
	indexes := make([]int, len(targets))
	for i, target := range targets {
		if n := m.old.byPath[target.XPath]; n != nil && n.Element != nil {
			indexes[i] = n.index
		} else if indexes[i] = slices.IndexFunc(old,
			func(e Element) bool { return e.XPath == "" && reflect.DeepEqual(e, target) }); indexes[i] < 0 {
			indexes[i], old = len(old), append(old, target)
		}
	}
	nodesIn := func(m *Matcher) []*node {
		nodes := make([]*node, len(indexes))
		for i, index := range indexes {
			nodes[i] = m.old.nodes[index]
		}
		return nodes
	}
	with := func(old []Element) *Matcher {
		view := *m
		view.pairWith(old, m.current.screen)
		return &view
	}
	if len(old) > len(m.elements) {
		m = with(old)
	}
	if blind {
		m = with(blinded(m.old.screen, nodesIn(m)))
	}
	return m, nodesIn(m)
}

// Same reports whether the current element at index is evidently still target: the same control, or
// the same holder of a value, whatever that now is.
func (m *Matcher) Same(target Element, index int) bool {
	if index < 0 || index >= len(m.current.nodes) {
		return false
	}
	m, targets := m.view([]Element{target}, false)
	t, c := targets[0], m.current.nodes[index]
	switch partner := m.old.partner[t.unit.number]; {
	case partner == c.unit:
		return true
	case m.taken(t, c), partner != nil && !t.container && !c.contains(partner.head):
		return false
	}
	p := m.probe(t, false)
	if t.unit.head.kind != plain || c.unit.head.kind != plain {
		return doubtOf(p, c) == "" &&
			(p.labelled() || identified(p, c) || t.attributes == c.attributes && (!t.Native() || p.inItsPlace(c)))
	}
	if like, known := p.likeRow(c); known && like < sameRow {
		return false
	}
	return identified(p, c) || p.labelled() && p.wording(c) >= renumbered || m.contents(t, c) >= 0.5 ||
		t.attributes == c.attributes && t.Class == c.Class && (t.path == c.path || t.unit.before.key == c.unit.before.key)
}
