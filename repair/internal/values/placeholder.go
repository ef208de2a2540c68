package values

import "github.com/darn-ci/darn/repair/internal/lexicon"

// Placeholder reports whether a text is plainly made up.
func Placeholder(text string) bool { return lexicon.Placeholder.MatchString(text) }
