package patch

import (
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/lexicon"
)

const longestPhrase = 3

type side struct {
	axis, index int
	marked      bool
}

// scales gives the sides that each word is on.
type scales map[string][]side

var sides, subjects = readScales(lexicon.Axes), readScales(lexicon.Topics)

func readScales(lines []string) scales {
	m := scales{}
	for axis, line := range lines {
		for index, words := range strings.Split(line, "|") {
			words, marked := strings.CutSuffix(strings.TrimSpace(words), "!")
			for _, w := range strings.Fields(words) {
				m[w] = append(m[w], side{axis, index, marked})
			}
		}
	}
	return m
}

// of returns the sides of a word and of what it is an inflection of. The nearest form decides each axis.
func (m scales) of(word string) []side {
	var found []side
	for _, stem := range stems(word) {
		for _, s := range m[stem] {
			if !slices.ContainsFunc(found, func(f side) bool { return f.axis == s.axis }) {
				found = append(found, s)
			}
		}
	}
	return found
}
