package enrich

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/darn-ci/darn/repair/internal/source/syntax"
)

// literal is a string, a pattern or a whole number.
type literal struct {
	node *syntax.Node
	// text is its value if it is plain, and otherwise its source.
	text string
	// plain is set if darn can write it anew: it is no template, pattern, raw string or bytes.
	plain, number bool
}

func isString(n *syntax.Node) bool {
	return n.Is("string", "string_literal", "template_string", "regex") && n.Named
}

func isNumber(n *syntax.Node) bool {
	return n.Is("integer", "decimal_integer_literal", "number") && n.Named && whole.MatchString(n.Text())
}

var (
	whole  = regexp.MustCompile(`^(0|[1-9]\d{0,8})$`)
	escape = regexp.MustCompile(`(?s)(?:\\u[0-9a-fA-F]{4})+|\\(?:x[0-9a-fA-F]{2}|U[0-9a-fA-F]{8}|.)`)
	simple = map[string]string{
		`\n`: "\n", `\r`: "\r", `\t`: "\t", `\b`: "\b", `\f`: "\f", `\v`: "\v", `\\`: `\`, `\'`: `'`, `\"`: `"`,
	}
)

func literalsIn(n *syntax.Node) (all []literal) {
	n.Walk(func(n *syntax.Node) bool {
		found := isString(n) || isNumber(n)
		if found {
			all = append(all, read(n))
		}
		return !found
	})
	return all
}

func read(n *syntax.Node) literal {
	source := n.Text()
	if isNumber(n) {
		return literal{n, source, true, true}
	}
	plain := len(source) >= 2 && (source[0] == '"' || source[0] == '\'') &&
		!strings.HasPrefix(source, strings.Repeat(source[:1], 3)) && utf8.ValidString(source) &&
		!n.Up().Is("concatenated_string", "jsx_attribute")
	if !plain {
		return literal{node: n, text: source}
	}
	text := escape.ReplaceAllStringFunc(source[1:len(source)-1], func(e string) string {
		if len(e) <= 2 || !strings.Contains("xuU", e[1:2]) || e[1] == 'U' && !isPython(n.File) {
			plain = plain && simple[e] != ""
			return simple[e]
		}
		var units []uint16
		for _, digits := range strings.Split(e, e[:2])[1:] {
			code, _ := strconv.ParseUint(digits, 16, 32) // the pattern has only such digits
			units = append(units, uint16(code))
			if code > 0xffff {
				return string(rune(code))
			}
		}
		return string(utf16.Decode(units))
	})
	if !plain || strings.ContainsRune(text, utf8.RuneError) {
		return literal{node: n, text: source}
	}
	return literal{n, text, true, false}
}

// with returns the source of the literal with another value. It is in ASCII, which reads the same in any encoding.
func (l literal) with(text string) string {
	if l.number {
		return text
	}
	quote := rune(l.node.Text()[0])
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == quote || r == '\\':
			b.WriteString(`\` + string(r))
		case r == '\n' || r == '\r' || r == '\t': // Java reads \u000a as a real line break
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		case r < unicode.MaxASCII && unicode.IsPrint(r):
			b.WriteRune(r)
		case r > 0xffff && isPython(l.node.File):
			fmt.Fprintf(&b, `\U%08x`, r)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&b, `\u%04x`, unit)
			}
		}
	}
	return string(quote) + b.String() + string(quote)
}

// swap puts one value in place of another, throughout a test.
type swap struct {
	from, to string
	number   bool
}

// swapped returns a literal's value after swaps. A text follows them where it holds a swapped value as a whole word,
// also in upper or lower case, or trimmed.
func (l literal) swapped(swaps []swap) string {
	var forms []swap
	for _, form := range []func(string) string{
		strings.Clone, strings.TrimSpace, strings.ToLower, strings.ToUpper, func(s string) string {
			return strings.ToLower(strings.TrimSpace(s))
		},
	} {
		for _, s := range swaps {
			if from := form(s.from); from == l.text && s.number == l.number {
				return form(s.to)
			} else if len(from) >= shortestPart && !l.number {
				forms = append(forms, swap{from: from, to: form(s.to)})
			}
		}
	}
	var b strings.Builder
	for at := 0; at < len(l.text); {
		best := swap{}
		for _, s := range forms {
			end := at + len(s.from)
			if len(s.from) > len(best.from) && strings.HasPrefix(l.text[at:], s.from) && !inWord(l.text, at) &&
				!inWord(l.text, end) {
				best = s
			}
		}
		if best.from == "" {
			best.from, best.to = l.text[at:at+1], l.text[at:at+1]
		}
		b.WriteString(best.to)
		at += len(best.from)
	}
	return b.String()
}

// shortestPart is the length under which a text is within another by chance.
const shortestPart = 3

func inWord(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return unicode.In(before, unicode.Letter, unicode.Digit) && unicode.In(after, unicode.Letter, unicode.Digit)
}
