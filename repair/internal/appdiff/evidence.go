package appdiff

import (
	"iter"
	"slices"
	"strings"
	"sync"
)

// Rename says that New stands on an added line where Old stood on the removed line before it.
type Rename struct {
	Old, New string
	At       Line // the added line
}

// pairsWith yields the pairs of every block that has a removed line that passes a test.
func (d *Diff) pairsWith(test func(line) bool) iter.Seq[pair] {
	return func(yield func(pair) bool) {
		for i := 0; d != nil && i < len(d.blocks); i++ {
			if b := d.blocks[i]; len(b.added) > 0 && slices.ContainsFunc(b.removed, test) {
				for _, p := range b.pairs() {
					if !yield(p) {
						return
					}
				}
			}
		}
	}
}

// Renames returns what an id, class, test id, attribute name or text became, once for each new value.
func (d *Diff) Renames(token string) []Rename { return d.renames(token, false) }

func (d *Diff) renames(token string, onlyWording bool) []Rename {
	wanted := textSide(token)
	if len(wanted.tokens) == 0 {
		return nil
	}
	var renames []Rename
	for p := range d.pairsWith(func(l line) bool { return strings.Contains(l.plain, wanted.tokens[0]) }) {
		for _, at := range p.old.find(wanted) {
			if onlyWording && !p.old.isWording(at) {
				continue
			}
			p, at := p.narrow(at)
			if at+len(wanted.tokens) > len(p.old.tokens) {
				continue
			}
			from, to := p.successor(at, at+len(wanted.tokens))
			text := p.new.slice(from, to)
			if text != "" && !slices.Equal(p.new.tokens[from:to], wanted.tokens) &&
				!slices.ContainsFunc(renames, func(r Rename) bool { return r.New == text }) {
				renames = append(renames, Rename{token, text, p.new.lines[from]})
			}
		}
	}
	return renames
}

// narrow cuts a pair down to the attribute that holds an old token, if each side has it once, since
// attributes may change places. It returns the token's new index.
func (p pair) narrow(at int) (pair, int) {
	name := textSide(p.old.attribute(at) + "=")
	olds, news := p.old.find(name), p.new.find(name)
	if p.old.attribute(at) == "" || len(olds) != 1 || len(news) != 1 {
		return p, at
	}
	cut := func(s side, from int) side {
		to := min(from+3, len(s.tokens))
		for to < len(s.tokens) && s.tokens[to] != strings.Replace(s.tokens[from+2], "{", "}", 1) {
			to++
		}
		to = min(to+1, len(s.tokens))
		return side{s.text, s.tokens[from:to], s.spans[from:to], s.lines[from:to]}
	}
	return pair{cut(p.old, olds[0]), cut(p.new, news[0])}, at - olds[0]
}

// successor returns the range of new tokens that stands in place of a range of old ones. It is empty
// if there is none, or no telling which.
func (p pair) successor(from, to int) (int, int) {
	match := p.align()
	g := p.around(match, from, to)
	// New markup beside the text, such as an icon or another attribute, is not part of it.
	if !slices.ContainsFunc(p.old.tokens[g.from:g.to], isMarkup) {
		g.newFrom, g.newTo = p.firstWording(g.newFrom, g.newTo, p.old.tokens[from:to])
	}
	unchanged := !slices.Contains(match[from:to], -1) && match[to-1]-match[from] == to-from-1
	switch {
	case unchanged && (strings.HasPrefix(p.old.attribute(from), "class") || g.from != from || g.to != to ||
		!p.isWholeText(from, to)):
		return 0, 0
	case g.from == from && g.to == to:
		return g.newFrom, g.newTo
	case g.to-g.from == g.newTo-g.newFrom:
		return g.newFrom + from - g.from, g.newFrom + to - g.from
	}
	return 0, 0
}

// firstWording narrows a range of new tokens to a stretch without markup: the first that shares a
// token with old, or else the last that is text between tags, or else the first.
func (p pair) firstWording(from, to int, old []string) (int, int) {
	best, bestScore := [2]int{from, from}, 0
	for start := from; start < to; start++ {
		end := start
		for end < to && !isMarkup(p.new.tokens[end]) {
			end++
		}
		score := 1
		switch {
		case slices.ContainsFunc(p.new.tokens[start:end], func(t string) bool { return slices.Contains(old, t) }):
			score = 3
		case start > 0 && p.new.tokens[start-1] == ">":
			score = 2
		}
		if end > start && score > bestScore {
			best, bestScore = [2]int{start, end}, score
		}
		start = end
	}
	return best[0], best[1]
}

// isWholeText reports whether a range of old tokens fills a string, an element or a line.
func (p pair) isWholeText(from, to int) bool {
	edge := func(i int) bool {
		return i < 0 || i >= len(p.old.tokens) || strings.Contains("<>\"'`", p.old.tokens[i])
	}
	return edge(from-1) && edge(to)
}

// Deleted returns the removed line on which a token stood, if nothing took its place and it was not
// added elsewhere. An attribute that is taken off an element that stays does not count.
func (d *Diff) Deleted(token string) (Line, bool) {
	wanted := textSide(token)
	has := func(l line) bool { return l.has(wanted) }
	if d == nil || slices.ContainsFunc(d.blocks, func(b block) bool { return slices.ContainsFunc(b.added, has) }) ||
		len(d.Renames(token)) > 0 {
		return Line{}, false
	}
	var found []Line
	for _, b := range d.blocks {
		pairs := sync.OnceValue(b.pairs)
		for _, l := range b.removed {
			if !has(l) {
				continue
			}
			if b.survives(pairs(), l, wanted) {
				return Line{}, false
			}
			found = append(found, l.Line)
		}
	}
	if len(found) == 0 {
		return Line{}, false
	}
	return found[0], true
}

// survives reports whether the thing that had the token on a removed line is still there.
func (b block) survives(pairs []pair, l line, wanted side) bool {
	for _, p := range pairs {
		for _, at := range p.old.find(wanted) {
			if p.old.lines[at] != l.Line {
				continue
			}
			g := p.around(p.align(), at, at+len(wanted.tokens))
			gone := p.old.slice(g.from, g.to)
			whole := strings.Contains(gone, "<") || !strings.Contains(gone, "=") && strings.ContainsAny(gone, `"'`)
			return g.newFrom < g.newTo || !whole
		}
	}
	tokens := sideOf(l).tokens
	isAttribute := len(tokens) > 1 && tokens[1] == "=" && !strings.Contains(l.plain, " = ")
	return isAttribute && !slices.ContainsFunc(b.removed, func(l line) bool { return strings.Contains(l.plain, "<") })
}

// Cite returns the line that best explains why what had the old tokens now has the new ones: a line
// that swaps one for another, or else one that adds a new token or removes an old one.
func (d *Diff) Cite(oldTokens, newTokens []string) (Line, bool) {
	if d == nil {
		return Line{}, false
	}
	only := func(tokens, others []string) (sides []side) {
		for _, t := range tokens {
			if !slices.Contains(others, t) {
				sides = append(sides, textSide(t))
			}
		}
		return sides
	}
	olds, news := only(oldTokens, newTokens), only(newTokens, oldTokens)
	var best Line
	bestScore := 0
	// A longer token is better evidence. One that both sides of a block have is none.
	weigh := func(l line, tokens []side, opposite []line) (score int) {
		for _, t := range tokens {
			if l.has(t) && !slices.ContainsFunc(opposite, func(o line) bool { return o.has(t) }) {
				score += 10 + min(len(t.text), 30)
			}
		}
		return score
	}
	for _, b := range d.blocks {
		removedScore := 0
		for _, l := range b.removed {
			score := weigh(l, olds, b.added)
			removedScore = max(removedScore, score)
			if score > bestScore {
				best, bestScore = l.Line, score
			}
		}
		for _, l := range b.added {
			score := weigh(l, news, b.removed)
			if score > 0 && removedScore > 0 {
				score += removedScore + 100
			}
			if score > bestScore {
				best, bestScore = l.Line, score
			}
		}
	}
	return best, bestScore > 0
}
