package locator

import (
	"fmt"
	"strings"
	"unicode"
)

// String returns the chain as JavaScript, without the leading "page.", or else much as its dialect writes it.
// Recorded baselines know a locator by this text, so it must not change.
func (c Chain) String() string {
	calls := make([]string, len(c))
	for i, l := range c {
		calls[i] = l.String()
	}
	return strings.Join(calls, ".")
}

// String returns the call as JavaScript, or else much as its dialect writes it.
func (l Link) String() string {
	if l.Dialect != "" {
		if written, ok := l.inDialect(); ok {
			return written
		}
	}
	var args, options []string
	if l.Arg.Kind != "" {
		args = append(args, l.Arg.String())
	}
	for _, o := range l.Options {
		options = append(options, o.Name+": "+o.Value.String())
	}
	if len(options) > 0 {
		args = append(args, "{ "+strings.Join(options, ", ")+" }")
	}
	return l.Method + "(" + strings.Join(args, ", ") + ")"
}

// String returns the value as JavaScript.
func (v Value) String() string {
	switch v.Kind {
	case String:
		return "'" + Escape(v.Text, '\'') + "'"
	case Regexp:
		return "/" + v.Text + "/" + v.Flags
	case Nested:
		return "page." + v.Chain.String()
	default:
		return v.Text
	}
}

// String returns file:line.
func (s Site) String() string { return fmt.Sprintf("%s:%d", s.File, s.Line) }

// Escape returns s as it is written inside a JavaScript string or template with the given quote.
func Escape(s string, quote rune) string {
	var b strings.Builder
	for i, r := range s {
		switch {
		case r == quote, r == '\\', quote == '`' && strings.HasPrefix(s[i:], "${"):
			b.WriteByte('\\')
			b.WriteRune(r)
		case r == '\n':
			b.WriteString(`\n`)
		case !unicode.IsPrint(r):
			fmt.Fprintf(&b, `\u{%x}`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}
