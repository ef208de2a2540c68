package outline

import "slices"

// Change is one difference between two versions of a file: statements that are replaced, added or removed.
type Change struct {
	Before, After []*Statement
	// Own is set if one statement replaces another, and the differences in their blocks are changes of their own.
	Own bool
	// Around holds the statements of the old version that the change lies in, the outermost first.
	Around []*Statement
	// Previous and Next are the old statements on either side of added ones. Either may be nil.
	Previous, Next *Statement
}

// Compare returns the changes from one version to another, in order. A new variable that holds a text or a locator
// is read as its value wherever it is used, unless taken reports that its name has a meaning elsewhere. That alters
// after. A statement that differs in nothing else is still a change.
func Compare(before, after *File, taken func(name string) bool) []Change {
	c := comparison{taken: taken}
	c.blocks(before.Statements, after.Statements, nil)
	return c.changes
}

type comparison struct {
	taken   func(string) bool
	changes []Change
}

func (c *comparison) blocks(before, after, around []*Statement) {
	after = inlineNew(before, after, c.taken)
	i, j := 0, 0
	for _, pair := range append(align(before, after), [2]int{len(before), len(after)}) {
		gap := Change{Before: before[i:pair[0]], After: after[j:pair[1]], Around: around}
		if i > 0 {
			gap.Previous = before[i-1]
		}
		if i < len(before) {
			gap.Next = before[i]
		}
		c.unpaired(gap)
		if pair[0] < len(before) {
			c.paired(before[pair[0]], after[pair[1]], around)
		}
		i, j = pair[0]+1, pair[1]+1
	}
}

func (c *comparison) paired(before, after *Statement, around []*Statement) {
	if before.ownKey() != after.ownKey() || len(after.Inlined) > 0 {
		c.changes = append(c.changes,
			Change{Before: []*Statement{before}, After: []*Statement{after}, Own: true, Around: around})
	}
	for i := range before.Blocks {
		c.blocks(before.Blocks[i], after.Blocks[i], append(slices.Clip(around), before))
	}
}

// unpaired records the statements between two pairs. Those that have moved into or out of a block are one change.
func (c *comparison) unpaired(gap Change) {
	all := slices.Concat(gap.Before, gap.After)
	nests := slices.ContainsFunc(all, func(s *Statement) bool { return len(s.Blocks) > 0 })
	switch {
	case len(gap.Before) == 0 || len(gap.After) == 0 || len(Tests(all)) > 0:
	case len(all) == 2 && !nests:
		c.paired(all[0], all[1], gap.Around)
		return
	case nests:
		c.changes = append(c.changes, gap)
		return
	}
	for _, s := range gap.Before {
		c.changes = append(c.changes, Change{Before: []*Statement{s}, Around: gap.Around})
	}
	for _, s := range gap.After {
		c.changes = append(c.changes,
			Change{After: []*Statement{s}, Around: gap.Around, Previous: gap.Previous, Next: gap.Next})
	}
}

// maxAlignment bounds the product of the numbers of statements that are aligned. Past it, none in between is paired.
const maxAlignment = 1 << 20

// align returns the indexes of the statements that stand for each other, in order.
func align(before, after []*Statement) (pairs [][2]int) {
	first := 0
	for ; first < min(len(before), len(after)) && before[first].Key() == after[first].Key(); first++ {
		pairs = append(pairs, [2]int{first, first})
	}
	a, b := traitsOf(before[first:]), traitsOf(after[first:])
	if len(a)*len(b) > maxAlignment {
		return pairs
	}
	// best[i][j] is the greatest sum of likeness with which a[i:] and b[j:] can be paired.
	best := make([][]float64, len(a)+1)
	best[len(a)] = make([]float64, len(b)+1)
	for i := len(a) - 1; i >= 0; i-- {
		best[i] = make([]float64, len(b)+1)
		for j := len(b) - 1; j >= 0; j-- {
			best[i][j] = max(best[i+1][j], best[i][j+1], best[i+1][j+1]+a[i].likeness(b[j]))
		}
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch like := a[i].likeness(b[j]); {
		case like > 0 && best[i][j] == best[i+1][j+1]+like:
			pairs = append(pairs, [2]int{first + i, first + j})
			i, j = i+1, j+1
		case best[i][j] == best[i+1][j]:
			i++
		default:
			j++
		}
	}
	return pairs
}

// traits is what a statement is recognised by.
type traits struct {
	*Statement
	words map[string]bool
	call  string // the name of its last call
}

func traitsOf(statements []*Statement) (all []traits) {
	for _, s := range statements {
		t := traits{Statement: s, words: map[string]bool{}}
		Walk([]*Statement{s}, func(inner *Statement) bool {
			for _, token := range inner.Tokens {
				if token.Kind != Mark {
					t.words[token.Value] = true
				}
			}
			return true
		})
		for i, token := range s.Tokens {
			if i > 0 && token.Value == "(" {
				t.call = s.Tokens[i-1].Value
			}
		}
		all = append(all, t)
	}
	return all
}

// likeness is 0 for two statements that do not stand for each other. It only chooses the likeliest reading of a
// patch, which is then judged in full.
func (a traits) likeness(b traits) float64 {
	switch {
	case len(a.Blocks) != len(b.Blocks):
		return 0
	case a.Title != "" && a.Title == b.Title:
		return 4
	case a.Key() == b.Key():
		return 3
	}
	shared := 0
	for word := range a.words {
		if b.words[word] {
			shared++
		}
	}
	like := 2 * float64(shared) / float64(max(len(a.words)+len(b.words), 1))
	switch {
	case a.Name != "" && a.Name == b.Name:
		return like + 1
	case like < 0.4, a.Title+b.Title != "" && like < 0.8:
		return 0
	case a.call == b.call:
		return like + 0.5
	}
	return like
}
