package match

import "slices"

// sameRow is the likeness from which two rows are taken to show the same record.
const sameRow = 0.6

// likeRow compares the rows around two nodes by the words that tell rows apart.
// It is known only if both are in rows that say more than the nodes themselves, and the row matters:
// it is a record, or the label alone does not tell one element from another.
func (p *probe) likeRow(c *node) (like float64, known bool) {
	if p.row.key == "" || c.row.key == "" || p.row.key == p.text.key || c.row.key == c.text.key {
		return 0, false
	}
	if !p.record && !p.m.old.repeats(p.node) && !p.m.current.repeats(c) {
		return 0, false
	}
	if p.row == c.row {
		return 1, true
	}
	rest := func(n *node, buffer bag) bag {
		return slices.DeleteFunc(append(buffer, n.row.bag...), func(word int32) bool {
			return n.unit.head.text.bag.has(word) || n.kind != pressable && n.label.bag.has(word)
		})
	}
	var x, y [maxWords + 1]int32
	a, b := rest(p.node, x[:0]), rest(c, y[:0])
	return p.m.likeRecord(a, b), len(a) > 0 && len(b) > 0
}

// likeRecord compares the words of two rows. Rows that share only what other rows say too are unlike.
func (m *Matcher) likeRecord(a, b bag) float64 {
	dice, shared := m.rarity[rowField].overlap(a, b)
	if dice == 0 {
		return 0
	}
	_, rarest := m.rarity[rowField].overlap(a, a)
	return dice * shared / rarest
}
