package author

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/darn-ci/darn/repair/internal/compose"
	"github.com/darn-ci/darn/repair/internal/lexicon"
)

// What darn itself reads in a request, so as to hold the model to it.

var (
	numeral = regexp.MustCompile(`(?i)\B-[$€£]?\d(?:[\d.,]*\d)?\b|\b\d(?:[\d.,]*\d)?\b|\b(?:twice|` +
		strings.Join(lexicon.NumberWords, "|") + `)\b`)

	// comparisons are in the order in which they must be tried.
	comparisons = []struct {
		words *regexp.Regexp
		means compose.Comparison
	}{
		{lexicon.AtLeast, compose.AtLeast}, {lexicon.AtMost, compose.AtMost},
		{lexicon.Above, compose.Above}, {lexicon.Below, compose.Below},
	}
)

// numbersIn returns the numbers of a text, in figures or in words.
func numbersIn(text string) (numbers []float64) {
	for _, found := range numeral.FindAllString(text, -1) {
		found = strings.Replace(strings.ToLower(found), "twice", "two", 1)
		if n := slices.Index(lexicon.NumberWords, found); n >= 0 {
			numbers = append(numbers, float64(n))
		} else if n, _, ok := compose.NumberIn(found); ok {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

func figure(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

// comparisonsIn returns the comparisons other than equality that a text names.
func comparisonsIn(text string) (named []compose.Comparison) {
	for _, c := range comparisons {
		if c.words.MatchString(text) {
			named, text = append(named, c.means), c.words.ReplaceAllString(text, "")
		}
	}
	return named
}

// wordsIn returns some words as a text has them, in any letter case, or "" if they are not there as whole words.
func wordsIn(text, words string) string {
	words = strings.TrimSpace(words)
	// Most texts of a page lack the words, and that shows with no pattern to compile.
	if words == "" || !strings.Contains(strings.ToUpper(text), strings.ToUpper(words)) {
		return ""
	}
	pattern, letters := "("+regexp.QuoteMeta(words)+")", []rune(words)
	if endsWord(letters[0]) {
		pattern = `(?:^|[^\pL\pN])` + pattern
	}
	if endsWord(letters[len(letters)-1]) {
		pattern += `(?:$|[^\pL\pN])`
	}
	m := regexp.MustCompile("(?i)" + pattern).FindStringSubmatch(text)
	if m == nil {
		return ""
	}
	return m[1]
}

// endsWord reports whether a character at the edge of a text needs a space or a sign beside it to end a word.
func endsWord(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Number) &&
		!unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// bare is a part without its quotations.
func (p Part) bare() string { return quotations.ReplaceAllString(p.Text, "") }

// single reports whether the part asks for one thing only.
func (p Part) single() bool { return wordsIn(p.bare(), "and") == "" }

func (p Part) quoted() (texts []string) {
	for _, found := range quotations.FindAllString(p.Text, -1) {
		if text := unquoted(found); text != "" && !reference.MatchString(text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// times is how often the part may want one thing done, as in "add two mugs".
func (p Part) times() int {
	times := 1
	for _, n := range numbersIn(p.bare()) {
		if n <= float64(len(lexicon.NumberWords)) {
			times = max(times, int(n))
		}
	}
	return times
}
