package runner

import (
	"regexp"
	"slices"
	"strings"
)

// IgnoreTag opts a test out of all edits in every project.
const IgnoreTag = "@darn-ignore"

// tagSpelling drops what people and frameworks write differently in one tag: a pytest mark cannot have a dash, and
// Robot Framework disregards spaces and underscores.
var tagSpelling = strings.NewReplacer("@", "", "-", "", "_", "", " ", "")

// Tagged reports whether a test has a tag, in any letter case.
func (t Test) Tagged(tag string) bool {
	return slices.ContainsFunc(t.Tags, func(own string) bool {
		return strings.EqualFold(tagSpelling.Replace(own), tagSpelling.Replace(tag))
	})
}

var notLetters = regexp.MustCompile(`[^\pL\pN]+`)

// Letters returns a title's letters and digits, in lower case.
func Letters(title string) string { return strings.ToLower(notLetters.ReplaceAllString(title, "")) }

// TitleHolds reports whether a title holds a text, by their Letters.
func TitleHolds(title, text string) bool {
	return Letters(text) != "" && strings.Contains(Letters(title), Letters(text))
}

// MayBeTitled reports whether a title fits that of a test, where an ellipsis stands for what only the run tells.
func (t Test) MayBeTitled(title string) bool {
	fits, _ := regexp.MatchString("(?s)^"+strings.ReplaceAll(regexp.QuoteMeta(t.Title), "…", ".*")+"$", title) // it is quoted
	return fits
}
