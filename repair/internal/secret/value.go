package secret

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// A shorter secret is all over any text by chance, so it is masked only where it stands alone between quotes.
	shortest = 4
	// A secret of letters alone may be a word of the page or the tests, as "admin" is. It is masked only as a whole word,
	// and only between quotes if it is as short as "test".
	shortestWord, longestWord = 5, 11
	// shortestCut is how much of a secret must show at a cut that no ellipsis marks.
	shortestCut = 10
	// Of a longer secret, the spellings of so much are known.
	longestSpelled = 4096
)

// value is one secret.
type value struct {
	text  string
	added int
	// stem is a part that every spelling has, which spares most texts the pattern.
	stem    string
	pattern *regexp.Regexp
	word    bool
}

var plainRun = regexp.MustCompile(`[A-Za-z0-9]+`)

func newValue(text string) *value {
	v := &value{text: text, added: 1}
	core := strings.ToValidUTF8(strings.TrimSpace(text[:min(len(text), longestSpelled)]), "")
	for _, run := range plainRun.FindAllString(core, -1) {
		if len(run) > len(v.stem) {
			v.stem = run
		}
	}
	var words []string
	for _, word := range strings.Fields(core) {
		var b strings.Builder
		for _, r := range word {
			b.WriteString(spellings(r))
		}
		words = append(words, b.String())
	}
	// A page, and darn's own reading of it, folds white space.
	pattern := strings.Join(words, `(?:[\s\p{Z}+]|\\+[nrt]|(?i:%(?:20|0[9AD]))|&nbsp;)+`)
	v.word = len(core) <= longestWord && !strings.ContainsFunc(core, func(r rune) bool { return !unicode.IsLetter(r) })
	switch {
	case len(core) < shortest, v.word && len(core) < shortestWord:
		pattern = `(?P<before>["'\x60])` + pattern + `(?P<after>\\?["'\x60])`
	case v.word:
		pattern = `(?P<before>^|\\[nt]|[^\pL\pN_/#.-])` + pattern + `(?P<after>$|[^\pL\pN_/.-]|\.(?:$|[^\pL\pN]))`
	}
	v.pattern = regexp.MustCompile(pattern)
	return v
}

// spellings returns a pattern for a character as it is, and as an address, markup, source or JSON has it.
func spellings(r rune) string {
	if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
		return string(r)
	}
	var percent string
	for _, b := range []byte(string(r)) {
		percent += fmt.Sprintf("%%(?:25)?%02x", b)
	}
	escape := fmt.Sprintf(`\\+[ux]\{?0*%x\}?`, r)
	if r > 0xffff {
		escape += `|(?:\\+ud[[:xdigit:]]{3}){2}`
	}
	return fmt.Sprintf(`(?:(?i:%s|%s)|&#?\w{2,8};|\\*%s)`, percent, escape, regexp.QuoteMeta(string(r)))
}

// in reports whether source or a locator gives the secret away. A word does that only as a text of its own.
func (v *value) in(text string) bool {
	if !strings.Contains(text, v.stem) {
		return false
	}
	if v.word {
		return text == v.text || strings.Contains(text, "'"+v.text+"'") || strings.Contains(text, `"`+v.text+`"`)
	}
	return v.pattern.MatchString(text)
}

func (v *value) mask(text string) string {
	if !strings.Contains(text, v.stem) {
		return text
	}
	if len(v.text) > longestSpelled {
		text = strings.ReplaceAll(text, v.text, Mask)
	}
	// Two in a row share the character between them.
	for range 2 {
		text = v.pattern.ReplaceAllString(text, "${before}"+Mask+"${after}")
	}
	return text
}

// maskCut masks the start of the secret where a text has been cut off in it, and its end where one begins in it.
func (v *value) maskCut(text string) string {
	if len(v.text) <= shortest || v.word {
		return text
	}
	head, tail := v.text[:shortest], v.text[len(v.text)-shortest:]
	for from := 0; ; from++ {
		at := strings.Index(text[from:], head)
		if at < 0 {
			break
		}
		from += at
		n := shortest
		for n < len(v.text) && from+n < len(text) && text[from+n] == v.text[n] {
			n++
		}
		rest := text[from+n:]
		if strings.HasPrefix(rest, "…") || strings.HasPrefix(rest, "...") ||
			n >= shortestCut && isEdge(rest[:min(len(rest), 1)]) {
			text = text[:from] + Mask + rest
		}
	}
	for to := len(text); to >= shortest; to-- {
		at := strings.LastIndex(text[:to], tail)
		if at < 0 {
			break
		}
		to = at + shortest
		n := shortest
		for n < len(v.text) && n < to && text[to-n-1] == v.text[len(v.text)-n-1] {
			n++
		}
		rest := text[:to-n]
		if strings.HasSuffix(rest, "…") || strings.HasSuffix(rest, "...") ||
			n >= shortestCut && isEdge(rest[max(len(rest)-1, 0):]) {
			text, to = rest+Mask+text[to:], len(rest)+1
		}
	}
	return text
}

// isEdge reports whether a character, or none, may be next to a cut.
func isEdge(char string) bool { return strings.Contains("\"'\n", char) }
