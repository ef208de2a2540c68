package source

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/darn-ci/darn/repair/internal/locator"
)

func stringValue(n *node) string {
	if !n.Is("string") || n.End-n.Start < 2 {
		return ""
	}
	return decode(n.File.Source[n.Start+1 : n.End-1])
}

// decode returns the value of the inside of a string or template.
func decode(raw string) string {
	var b strings.Builder
	for raw != "" {
		text, size := decodeFirst(raw)
		b.WriteString(text)
		raw = raw[size:]
	}
	return b.String()
}

func decodeFirst(raw string) (text string, size int) {
	switch {
	case strings.HasPrefix(raw, "\r\n"):
		return "\n", 2
	case raw[0] != '\\' || len(raw) == 1:
		_, size = utf8.DecodeRuneInString(raw)
		return raw[:size], size
	case strings.HasPrefix(raw, "\\\r\n"):
		return "", 3
	case raw[1] == '\n':
		return "", 2
	}
	if i := strings.IndexByte("nrtbfv0", raw[1]); i >= 0 {
		return "\n\r\t\b\f\v\x00"[i : i+1], 2
	}
	r, size := codePoint(raw)
	if size == 0 {
		_, size = utf8.DecodeRuneInString(raw[1:])
		return raw[1 : 1+size], 1 + size
	}
	if low, more := codePoint(raw[size:]); utf16.IsSurrogate(r) && utf16.IsSurrogate(low) {
		return string(utf16.DecodeRune(r, low)), size + more
	}
	return string(r), size
}

// codePoint reads \xNN, \uNNNN or \u{N}. The size is 0 if raw starts with none of them.
func codePoint(raw string) (r rune, size int) {
	var digits string
	switch {
	case strings.HasPrefix(raw, `\u{`) && strings.Contains(raw, "}"):
		size = strings.IndexByte(raw, '}') + 1
		digits = raw[3 : size-1]
	case strings.HasPrefix(raw, `\u`) && len(raw) >= 6:
		digits, size = raw[2:6], 6
	case strings.HasPrefix(raw, `\x`) && len(raw) >= 4:
		digits, size = raw[2:4], 4
	}
	n, err := strconv.ParseInt(digits, 16, 32)
	if err != nil {
		return 0, 0
	}
	return rune(n), size
}

// plainPattern drops the escapes that a regular expression has only because it stands between slashes.
func plainPattern(source string) string {
	return strings.NewReplacer(`\\`, `\\`, `\/`, `/`).Replace(source)
}

// literalPattern is the reverse of plainPattern. It also escapes line breaks.
func literalPattern(pattern string) string {
	if pattern == "" {
		return "(?:)"
	}
	return strings.NewReplacer(`\\`, `\\`, `\/`, `\/`, `/`, `\/`, "\\\n", `\n`, "\n", `\n`, "\\\r", `\r`, "\r", `\r`,
		"\u2028", `\u2028`, "\u2029", `\u2029`).Replace(pattern)
}

// Plain returns a value's text as a Text holds it, so that equal patterns compare equal.
func Plain(v locator.Value) string {
	if v.Kind == locator.Regexp {
		return plainPattern(v.Text)
	}
	return v.Text
}

func isConcat(n *node) bool { return n.Is("binary_expression") && n.Get("operator").Is("+") }

// shape reads an expression that spells out a value: a literal, a template, a concatenation or new
// RegExp(...). The parts that are not literal have only their expression set. It returns nil for others.
func shape(n *node) *Form {
	f := &Form{node: n, Kind: locator.String}
	switch {
	case n.Is("number", "true", "false"), n.Is("unary_expression") && n.Get("operator").Is("-") && n.Get("argument").Is("number"):
		f.Kind = locator.Literal
		f.Parts = []Part{{Literal: n.Text(), node: n, start: n.Start, end: n.End}}
	case n.Is("regex") && n.Get("pattern") != nil:
		pattern := n.Get("pattern")
		f.Kind, f.Flags = locator.Regexp, n.Get("flags").Text()
		f.Parts = []Part{{Literal: plainPattern(pattern.Text()), node: n, start: pattern.Start, end: pattern.End}}
	case n.Is("new_expression") && n.Get("constructor").Text() == "RegExp":
		args := arguments(n)
		if len(args) == 0 || len(args) > 2 || len(args) == 2 && !args[1].Is("string") {
			return nil
		}
		f.Kind, f.Flags, f.Parts = locator.Regexp, stringValue(argument(n, 1)), partsOf(args[0])
	case n.Is("string", "template_string") && n.Field != "arguments", isConcat(n) && !isSum(n):
		f.Parts = partsOf(n)
	default:
		return nil
	}
	return f
}

func isSum(n *node) bool {
	left, right := n.Get("left"), n.Get("right")
	isText := func(n *node) bool { return n.Is("string", "template_string") || isConcat(n) && !isSum(n) }
	return (left.Is("number") || right.Is("number")) && !isText(left) && !isText(right)
}

func partsOf(n *node) []Part {
	literal := func(start, end int) Part {
		return Part{Literal: decode(n.File.Source[start:end]), node: n, start: start, end: end}
	}
	switch {
	case n.Broken:
	case n.Is("string"):
		return []Part{literal(n.Start+1, n.End-1)}
	case n.Is("template_string"):
		var parts []Part
		start := n.Start + 1
		for _, child := range n.Children {
			if child.Is("template_substitution") {
				parts = append(parts, literal(start, child.Start), Part{Hole: &Text{expr: child.Item(0)}})
				start = child.End
			}
		}
		return append(parts, literal(start, n.End-1))
	case isConcat(n) && !isSum(n):
		return append(partsOf(n.Get("left")), partsOf(n.Get("right"))...)
	}
	return []Part{{Hole: &Text{expr: n}}}
}

// formAround returns the outermost spelled-out expression that n is directly a part of, or nil.
func formAround(n *node) *node {
	var found *node
	for {
		parent := n.Up()
		switch {
		case parent.Is("template_substitution"), parent.Is("arguments") && parent.Item(0) == n && parent.Parent.Is("new_expression"):
			if found != nil && parent.Is("template_substitution") {
				return found
			}
			parent = parent.Parent
		case !isConcat(parent):
			return found
		}
		if shape(parent) == nil {
			return found
		}
		found, n = parent, parent
	}
}
