package values

import "regexp"

var stock = regexp.MustCompile(`(?i)^(?:(?:foo|bar|baz|qux|asdf\w*|qwert\w*|abc|xyz|x{3,}|test|dummy|sample|string|value|text|lorem|ipsum|hi!)[\W_\d]*)+$`)

// Placeholder reports whether a text is plainly made up.
func Placeholder(text string) bool { return stock.MatchString(text) }
