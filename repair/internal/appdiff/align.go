package appdiff

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// A token is a name such as btn-save, a word, a format verb, or any other single character.
	tokenPattern  = regexp.MustCompile(`%[sd]\b|[\pL\pM\pN_]+(?:(?:-+|['’])[\pL\pM\pN_]+)*|\S`)
	escapePattern = regexp.MustCompile(`\\u[0-9a-fA-F]{4}|\\['"]`)
)

// normalize spells text as it is shown: without escapes, entities or runs of space.
func normalize(text string) string {
	if strings.Contains(text, `\`) {
		text = escapePattern.ReplaceAllStringFunc(text, func(escape string) string {
			if n, err := strconv.ParseInt(escape[2:], 16, 32); err == nil {
				return string(rune(n))
			}
			return escape[1:]
		})
	}
	return strings.Join(strings.Fields(html.UnescapeString(text)), " ")
}

// side is one or more lines as tokens.
type side struct {
	text   string
	tokens []string
	spans  [][]int
	lines  []Line // of each token
}

func sideOf(lines ...line) side {
	var s side
	for _, l := range lines {
		for _, span := range tokenPattern.FindAllStringIndex(l.plain, -1) {
			s.tokens = append(s.tokens, l.plain[span[0]:span[1]])
			s.lines = append(s.lines, l.Line)
			s.spans = append(s.spans, []int{len(s.text) + span[0], len(s.text) + span[1]})
		}
		s.text += l.plain + " "
	}
	return s
}

func textSide(text string) side { return sideOf(line{plain: normalize(text)}) }

func (s side) slice(from, to int) string {
	if from >= to {
		return ""
	}
	return s.text[s.spans[from][0]:s.spans[to-1][1]]
}

// find returns each index at which the side has the tokens of another in a row.
func (s side) find(wanted side) []int {
	var found []int
	for i := 0; len(wanted.tokens) > 0 && i+len(wanted.tokens) <= len(s.tokens); i++ {
		if slices.Equal(s.tokens[i:i+len(wanted.tokens)], wanted.tokens) {
			found = append(found, i)
		}
	}
	return found
}

func (l line) has(wanted side) bool {
	return len(wanted.tokens) > 0 && strings.Contains(l.plain, wanted.tokens[0]) && len(sideOf(l).find(wanted)) > 0
}

// similarity is the share of their tokens that two sides have in common, from 0 to 1.
func similarity(a, b side) float64 {
	left := map[string]int{}
	for _, t := range a.tokens {
		left[t]++
	}
	shared := 0
	for _, t := range b.tokens {
		left[t]--
		if left[t] >= 0 {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(1, len(a.tokens)+len(b.tokens)))
}

// pair is removed text and the added text that took its place.
type pair struct{ old, new side }

const (
	minSimilarity = 0.5
	maxShift      = 40   // lines between a removed line's place in its block and its partner's
	maxTokens     = 1500 // on a side that is aligned
)

// pairs matches the lines of a block: the most alike first, then plain text by position, then what
// is left as a whole, since an element may have been spread over more lines or fewer.
func (b block) pairs() []pair {
	olds, news := make([]side, len(b.removed)), make([]side, len(b.added))
	for i, l := range b.removed {
		olds[i] = sideOf(l)
	}
	for j, l := range b.added {
		news[j] = sideOf(l)
	}
	type candidate struct {
		i, j  int
		score float64
	}
	var candidates []candidate
	for i := range olds {
		for j := max(0, i-maxShift); j < min(len(news), i+maxShift); j++ {
			if score := similarity(olds[i], news[j]); score >= minSimilarity {
				candidates = append(candidates, candidate{i, j, score})
			}
		}
	}
	shift := func(c candidate) int { return max(c.i-c.j, c.j-c.i) }
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), shift(a)-shift(b))
	})

	var pairs []pair
	removed, added := slices.Clone(b.removed), slices.Clone(b.added)
	whole := (pair{sideOf(removed[:min(len(removed), 1)]...), sideOf(added[:min(len(added), 20)]...)})
	if len(removed) == 1 &&
		(len(candidates) == 0 || similarity(whole.old, whole.new) > candidates[0].score) &&
		similarity(whole.old, whole.new) >= minSimilarity {
		return []pair{whole}
	}
	for _, c := range candidates {
		if removed[c.i].plain != "" && added[c.j].plain != "" {
			pairs = append(pairs, pair{olds[c.i], news[c.j]})
			removed[c.i].plain, added[c.j].plain = "", ""
		}
	}
	taken := func(l line) bool { return l.plain == "" }
	removed, added = slices.DeleteFunc(removed, taken), slices.DeleteFunc(added, taken)
	if len(removed) == len(added) {
		for i := range removed {
			if sameFrame(removed[i].plain, added[i].plain) {
				pairs = append(pairs, pair{sideOf(removed[i]), sideOf(added[i])})
				removed[i].plain, added[i].plain = "", ""
			}
		}
		removed, added = slices.DeleteFunc(removed, taken), slices.DeleteFunc(added, taken)
	}
	if len(removed) > 0 && len(added) > 0 && len(removed)+len(added) <= maxShift {
		if rest := (pair{sideOf(removed...), sideOf(added...)}); similarity(rest.old, rest.new) >= minSimilarity {
			pairs = append(pairs, rest)
		}
	}
	return pairs
}

// isMarkup reports whether a token bounds a stretch of wording in a template or in code.
func isMarkup(token string) bool {
	return len(token) == 1 && strings.Contains("<>{}\"'`=", token) || token == "%s" || token == "%d"
}

// sameFrame reports whether two lines have the same markup, whatever their words.
func sameFrame(a, b string) bool {
	frame := func(text string) []string {
		return slices.DeleteFunc(tokenPattern.FindAllString(text, -1), func(t string) bool { return !isMarkup(t) })
	}
	return slices.Equal(frame(a), frame(b))
}

// align returns, for each old token, the index of the same token in the new side, or -1.
func (p pair) align() []int {
	a, b := p.old.tokens, p.new.tokens
	match := slices.Repeat([]int{-1}, len(a))
	if len(a) > maxTokens || len(b) > maxTokens {
		return match
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
		match[len(a)] = len(b)
	}
	width := len(b) + 1
	longest := make([]uint16, (len(a)+1)*width)
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			longest[i*width+j] = max(longest[(i+1)*width+j], longest[i*width+j+1])
			if a[i] == b[j] {
				longest[i*width+j] = longest[(i+1)*width+j+1] + 1
			}
		}
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] == b[j]:
			match[i] = j
			i, j = i+1, j+1
		case longest[(i+1)*width+j] >= longest[i*width+j+1]:
			i++
		default:
			j++
		}
	}
	return match
}

// gap is a range of old tokens and the range of new ones between the same unchanged neighbours.
type gap struct{ from, to, newFrom, newTo int }

// around widens a range of old tokens up to the nearest unchanged ones.
func (p pair) around(match []int, from, to int) gap {
	g := gap{from, to, 0, len(p.new.tokens)}
	for g.from > 0 && match[g.from-1] < 0 {
		g.from--
	}
	for g.to < len(match) && match[g.to] < 0 {
		g.to++
	}
	if g.from > 0 {
		g.newFrom = match[g.from-1] + 1
	}
	if g.to < len(match) {
		g.newTo = match[g.to]
	}
	return g
}
