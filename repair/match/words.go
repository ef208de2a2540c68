package match

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/darn-ci/darn/repair/internal/lexicon"
)

// maxWords bounds the words read from one text, so that a long one costs no more than a short one.
const maxWords = 40

// words splits prose into lower-case stems.
func words(s string) []string { return split(s, false) }

// nameWords splits an identifier into lower-case stems, at separators, humps and digits.
func nameWords(s string) []string { return split(s, true) }

func split(s string, humps bool) []string {
	out := make([]string, 0, min(len(s)/4+1, maxWords))
	start, last := -1, rune(0)
	flush := func(end int) {
		if start >= 0 {
			out = append(out, stem(strings.ToLower(s[start:end])))
		}
		start = -1
	}
	for i, r := range s {
		if len(out) >= maxWords {
			return out
		}
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r):
			flush(i)
		case start < 0:
			start = i
		case r >= 0x2E80 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana),
			unicode.IsDigit(r) != unicode.IsDigit(last),
			humps && unicode.IsUpper(r) && unicode.IsLower(last):
			flush(i)
			start = i
		}
		last = r
	}
	flush(len(s))
	return out
}

// stem drops an English plural ending.
func stem(w string) string {
	switch n := len(w); {
	case n < 4 || w[n-1] != 's' || w == "news":
		return w
	case n > 4 && strings.HasSuffix(w, "ies"):
		return w[:n-3] + "y"
	case strings.HasSuffix(w, "sses"), strings.HasSuffix(w, "xes"), strings.HasSuffix(w, "ches"):
		return w[:n-2]
	case w[n-2] == 's' || w[n-2] == 'u' || w[n-2] == 'i':
		return w
	default:
		return w[:n-1]
	}
}

func isNumber(w string) bool { return w != "" && w[0] >= '0' && w[0] <= '9' }

func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }

// wordSet is a constant set of stems.
type wordSet map[string]bool

func setOf(list string) wordSet {
	set := wordSet{}
	for w := range strings.FieldsSeq(list) {
		set[stem(w)] = true
	}
	return set
}

func (s wordSet) any(ws []string) bool {
	return slices.ContainsFunc(ws, func(w string) bool { return s[w] })
}

// without returns the words of a that b lacks.
func without(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(w string) bool { return slices.Contains(b, w) })
}

var (
	// counterID matches ids that a framework hands out in render order, so that equal ones mean nothing.
	counterID = regexp.MustCompile(`[:«_]r_?[0-9a-z]{1,4}[:»_]|[-_:]\d+$|^(ember|ext-gen|yui|gwt-uid|id|el)\d+`)
	// utilityClass matches classes that set one style.
	utilityClass = regexp.MustCompile(
		`[:\[/]|^(inline|block|flex|grid|relative|absolute|fixed|border|rounded|shadow|clearfix|truncate)$|` +
			`^(bg|font|justify|rounded|shadow|leading|tracking|opacity|overflow|cursor|inline|float|pull)-|` +
			`^-?([mp][trblxyse]?|[whzd]|gap|col|text|flex|grid|items|align|border|space|min|max|ring)(-[a-z]+)?-` +
			`([\d.]+|\d?x[sl]|sm|md|lg|auto|full|none|center|start|end|left|right|flex|block|col|row|wrap|white|black|muted)$`)
	stateWords  = setOf(lexicon.StateWords)
	fillerWords = setOf(lexicon.IdentifierFiller)
)

// hashed reports whether a part of an identifier looks made by a tool, like 1q2j1fr or fjdHpX.
func hashed(part string) bool {
	turns, vowels := 0, 0
	var last rune
	for i, r := range part {
		if i > 0 && (unicode.IsDigit(r) != unicode.IsDigit(last) || unicode.IsUpper(r) && unicode.IsLower(last)) {
			turns++
		}
		if r > unicode.MaxASCII || strings.ContainsRune("aeiouyAEIOUY", r) {
			vowels++
		}
		last = r
	}
	return turns >= 2 && (len(part) < 3*(turns+1) || hasDigit(part) && vowels*4 < len(part))
}

// tellingWords returns the words of an identifier that a person chose and that describe the element.
func tellingWords(identifier string) []string {
	if strings.HasPrefix(identifier, "css-") || strings.HasPrefix(identifier, "sc-") {
		return nil
	}
	var out []string
	for part := range strings.FieldsFuncSeq(identifier, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}) {
		if hashed(part) {
			continue
		}
		for _, w := range nameWords(part) {
			if len(w) > 1 && !isNumber(w) && !fillerWords[w] && !stateWords[w] {
				out = append(out, w)
			}
		}
	}
	return out
}
