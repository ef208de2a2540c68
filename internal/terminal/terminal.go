// Package terminal makes plain text of what programs print.
package terminal

import (
	"regexp"
	"strings"
	"unicode"
)

// code matches a colour, cursor or link code, even one that is cut short.
var code = regexp.MustCompile(`\x1b\[[0-9;:?]*[A-HJKSTfhlm]?|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)`)

// StripCodes returns s without its colour, cursor and link codes.
func StripCodes(s string) string {
	if !strings.Contains(s, "\x1b") {
		return s
	}
	return code.ReplaceAllString(s, "")
}

// Plain is StripCodes, and also drops every control character but newline and tab.
func Plain(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, StripCodes(s))
}
