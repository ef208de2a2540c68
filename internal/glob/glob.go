// Package glob matches paths against the patterns that people write in settings and flags.
package glob

import (
	"path"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// windowsSeparator matches a backslash, unless it escapes a bracket or a brace.
var windowsSeparator = regexp.MustCompile(`\\+([^\\\[\]{}]|$)`)

// Slashed returns a pattern that may be written as a Windows path, with forward slashes.
func Slashed(pattern string) string { return windowsSeparator.ReplaceAllString(pattern, "/$1") }

// Valid reports whether a pattern closes each bracket and brace.
func Valid(pattern string) bool { return doublestar.ValidatePattern(Slashed(pattern)) }

// Match reports whether a relative path with forward slashes fits a pattern, in any letter case. A ** stands for any
// number of folders, and a folder stands for all that it holds.
func Match(pattern, name string) bool {
	if pattern == "" {
		return false
	}
	pattern = path.Clean(strings.TrimLeft(Slashed(pattern), "/"))
	// A class such as [!a-z] fits a name only as it is written.
	return pattern == "." || fits(pattern, name) || fits(strings.ToLower(pattern), strings.ToLower(name))
}

func fits(pattern, name string) bool {
	return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
}
