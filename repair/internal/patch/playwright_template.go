package patch

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/source"
)

// hole is an expression that may stand for its value in a new text.
type hole struct {
	*source.Text
	before, after string       // what stood around it in the old text
	kind          locator.Kind // of the old text
}

func holesOf(f *source.Form) []hole {
	var holes []hole
	for i, part := range f.Parts {
		if part.Hole != nil {
			holes = append(holes, hole{part.Hole, valueOf(f.Parts[:i]), valueOf(f.Parts[i+1:]), f.Kind})
		}
	}
	return holes
}

func valueOf(parts []source.Part) string {
	var b strings.Builder
	for _, part := range parts {
		if part.Hole != nil {
			b.WriteString(part.Hole.Value)
		}
		b.WriteString(part.Literal)
	}
	return b.String()
}

// constant reports whether the expression has the same value for every caller.
func constant(t *source.Text) bool {
	return !t.Param && t.Form != nil &&
		!slices.ContainsFunc(t.Form.Holes(), func(h *source.Text) bool { return !constant(h) })
}

// compose spells a value with holes wherever their values stand in it, and notes those it used.
func compose(v locator.Value, holes []hole, used map[string]bool) *source.Form {
	type place struct {
		hole
		at, fit int
	}
	text := source.Plain(v)
	var places []place
	for _, h := range holes {
		var best []place
		for at := 0; h.Value != "" && at < len(text); at++ {
			fit := h.fit(v.Kind, text, at)
			if fit > 0 && (best == nil || fit > best[0].fit) {
				best = nil
			}
			if fit > 0 && (best == nil || fit == best[0].fit) {
				best = append(best, place{h, at, fit})
			}
		}
		if len(best) == 1 || !short(h.Value) {
			places = append(places, best...)
		}
	}
	// Longer values and better fits choose first.
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Or(len(b.Value)-len(a.Value), b.fit-a.fit) })
	var taken []place
	for _, p := range places {
		if !slices.ContainsFunc(taken, func(t place) bool { return p.at < t.at+len(t.Value) && t.at < p.at+len(p.Value) }) {
			taken = append(taken, p)
		}
	}
	slices.SortFunc(taken, func(a, b place) int { return a.at - b.at })

	f, done := &source.Form{Kind: v.Kind, Flags: v.Flags}, 0
	for _, p := range taken {
		f.Parts = append(f.Parts, source.Part{Literal: text[done:p.at]}, source.Part{Hole: p.Text})
		done, used[p.Code()] = p.at+len(p.Value), true
	}
	f.Parts = append(f.Parts, source.Part{Literal: text[done:]})
	return f
}

// short reports whether a value could well occur in a text by accident.
func short(value string) bool {
	return utf8.RuneCountInString(value) < 3 || !strings.ContainsFunc(value, unicode.IsLetter)
}

// fit says how surely the text has the hole's value, and no look-alike, at an offset. 0 means not.
func (h hole) fit(kind locator.Kind, text string, at int) int {
	after, found := strings.CutPrefix(text[at:], h.Value)
	before := text[:at]
	whole := before == "" && after == ""
	switch {
	// Text would turn into a pattern, or a pattern into text.
	case !found, kind != h.kind && (kind != locator.String || h.kind != locator.Literal) ||
		h.Kind == locator.Regexp && !whole:
		return 0
	case whole:
		return 1000
	}
	left, right := sharedEnd(h.before, before), sharedStart(h.after, after)
	l, _ := utf8.DecodeLastRuneInString(before)
	r, _ := utf8.DecodeRuneInString(after)
	first, _ := utf8.DecodeRuneInString(h.Value)
	last, _ := utf8.DecodeLastRuneInString(h.Value)
	joins := func(a, b rune) bool {
		return isWordChar(a) && (isWordChar(b) || constant(h.Text) && (b == '-' || b == '_'))
	}
	if left == 0 && joins(first, l) || right == 0 && joins(last, r) {
		return 0
	}
	if before == "" && h.before == "" {
		left++
	}
	if after == "" && h.after == "" {
		right++
	}
	fit := 1 + min(left, 40) + min(right, 40)
	quoted := l == r && (l == '"' || l == '\'')
	if quoted {
		fit += 3
	}
	// Within a name such as row-1 or row_1, the separator is evidence enough.
	suffix := (l == '-' || l == '_') && strings.TrimRight(h.before, "-_") != h.before && !isWordChar(r) && r != '-'
	if short(h.Value) && !quoted && !suffix && (left == 0 || right == 0) {
		return 0
	}
	return fit
}

func isWordChar(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func sharedStart(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func sharedEnd(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

// lost returns a hole that was not used, or nil. An empty value cannot be found, so it is lost too.
func lost(holes []hole, used map[string]bool) *source.Text {
	for _, h := range holes {
		if !used[h.Code()] {
			return h.Text
		}
	}
	return nil
}

// inPlace spells a value as the form does, if only one stretch between its holes differs. This holds
// even where the holes' values are empty or too short to be searched for.
func inPlace(f *source.Form, v locator.Value) *source.Form {
	var found *source.Form
	for i, part := range f.Parts {
		middle, ok := cutAround(source.Plain(v), f.Parts, i)
		if !ok || part.Hole != nil || f.Kind != v.Kind {
			continue
		}
		keepsLeft := i == 0 || sharedStart(part.Literal, middle) > 0 ||
			!isWordChar(firstRune(middle)) && !strings.ContainsAny(middle[:min(1, len(middle))], "-_")
		keepsRight := i == len(f.Parts)-1 || sharedEnd(part.Literal, middle) > 0
		if keepsLeft && keepsRight && found == nil {
			found = &source.Form{Kind: v.Kind, Flags: v.Flags, Parts: slices.Clone(f.Parts)}
			found.Parts[i] = source.Part{Literal: middle}
		}
	}
	return found
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

// cutAround returns what the part at index i would have to be for the parts to spell a text.
func cutAround(text string, parts []source.Part, i int) (string, bool) {
	rest, starts := strings.CutPrefix(text, valueOf(parts[:i]))
	rest, ends := strings.CutSuffix(rest, valueOf(parts[i+1:]))
	return rest, starts && ends
}
