package appdiff

import (
	"regexp"
	"slices"
	"strings"
)

// stretch returns the index of the first token after the markup that precedes a token.
func (s side) stretch(at int) int {
	for at > 0 && !isMarkup(s.tokens[at-1]) {
		at--
	}
	return at
}

// attribute returns the name of the attribute whose value starts with a token's stretch, or "".
func (s side) attribute(at int) string {
	at = s.stretch(at)
	if at >= 3 && s.tokens[at-2] == "=" && strings.Contains("\"'{", s.tokens[at-1]) {
		return s.tokens[at-3]
	}
	return ""
}

var (
	technical = regexp.MustCompile(
		`(?i)^(?:id|class(?:name)?|style|href|src|to|for|htmlfor|key|ref|name|type|role|testid|data-(?:test|cy|qa).*)$`)
	comment = regexp.MustCompile(`^(?://|/\*|\* |<!--|\{/\*|# )`)
	code    = regexp.MustCompile(`\w\(|;$`)
)

// isWording reports whether a token may be text that a person sees, as opposed to code or a comment.
func (s side) isWording(at int) bool {
	if comment.MatchString(s.lines[at].Text) || technical.MatchString(s.attribute(at)) {
		return false
	}
	if start := s.stretch(at); start > 0 && s.tokens[start-1] != "=" {
		return s.tokens[start-1] != "<" && s.tokens[start-1] != "{"
	}
	return !code.MatchString(s.lines[at].Text)
}

// Shows returns the added line that changes wording as from changes into to. They may be whole
// sentences as rendered, of which the source has only parts, or a part of the source's sentence.
func (d *Diff) Shows(from, to string) (Line, bool) {
	old, wanted := textSide(from), textSide(to)
	if slices.Equal(old.tokens, wanted.tokens) {
		return Line{}, false
	}
	for _, r := range d.renames(from, true) {
		if slices.Equal(textSide(r.New).tokens, wanted.tokens) {
			return r.At, true
		}
	}
	mentions := func(l line) bool {
		return slices.ContainsFunc(old.tokens, func(t string) bool { return len(t) > 1 && strings.Contains(l.plain, t) })
	}
	var first Line
	current := old
	for p := range d.pairsWith(mentions) {
		for _, phrase := range p.phrases() {
			if slices.Equal(phrase.new.tokens, wanted.tokens) && len(phrase.old.find(old)) > 0 &&
				len(phrase.new.find(old)) == 0 {
				return phrase.new.lines[0], true
			}
			at := current.find(phrase.old)
			if len(at) == 0 || len(wanted.find(phrase.new)) == 0 {
				continue
			}
			if first.File == "" {
				first = phrase.new.lines[0]
			}
			current = side{
				tokens: slices.Concat(current.tokens[:at[0]], phrase.new.tokens, current.tokens[at[0]+len(phrase.old.tokens):]),
			}
			if slices.Equal(current.tokens, wanted.tokens) {
				return first, true
			}
		}
	}
	return Line{}, false
}

// phrases returns the changed stretches of wording between markup. They have only tokens and lines.
func (p pair) phrases() []pair {
	var found []pair
	match := p.align()
	bounds := func(tokens []string, i int) bool {
		return isMarkup(tokens[i]) || strings.Contains("$%#", tokens[i]) && i+1 < len(tokens) && tokens[i+1] == "{"
	}
	for from := 0; from < len(match); from++ {
		to := from
		for to < len(match) && !bounds(p.old.tokens, to) {
			to++
		}
		if to > from && p.old.isWording(from) {
			g := p.around(match, from, to)
			start, end := p.firstWording(g.newFrom, g.newTo, p.old.tokens[from:to])
			if g.from == from && g.to == to && start < end && !slices.Equal(p.old.tokens[from:to], p.new.tokens[start:end]) {
				found = append(found, pair{
					side{tokens: p.old.tokens[from:to]}, side{tokens: p.new.tokens[start:end], lines: p.new.lines[start:end]},
				})
			}
		}
		from = to
	}
	return found
}
