// Package lexicon holds darn's lists of words, nearly all of them English. It has data only: what a match means is
// for its users to decide. Names from a programming interface or from markup stay with the code that reads them.
package lexicon

import (
	"regexp"
	"strings"
)

// Words returns a pattern that finds any of some alternatives as whole words, in any letter case.
func Words(alternatives string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[^\p{L}])(` + alternatives + `)($|[^\p{L}])`)
}

// Terms is Words for a text that is already in lower case, with one space between words.
func Terms(alternatives string) *regexp.Regexp {
	return regexp.MustCompile(`(^| )(` + alternatives + `)( |$)`)
}

// Set returns the set of the words in a text.
func Set(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
