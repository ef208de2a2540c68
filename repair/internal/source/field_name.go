package source

import (
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/locator"
)

var wordBreak = regexp.MustCompile(`(\p{Ll})(\p{Lu})|(\pL)(\pN)|[^\pL\pN]+`)

// Words splits a text or an identifier, such as zipCode or zip_code, into words in lower case.
func Words(text string) []string {
	return strings.Fields(strings.ToLower(wordBreak.ReplaceAllString(text, "$1$3 $2$4")))
}

// FieldName returns the words that name the field that a chain finds: the wording of its last link
// that has any, or the words in that link's selector or test id.
func FieldName(chain locator.Chain) string {
	for i, link := range slices.Backward(chain) {
		var words []string
		for _, v := range chain[i : i+1].Words() {
			words = append(words, v.Text)
		}
		if outline, native := link.Outline(); native && len(words) == 0 {
			words = slices.DeleteFunc(Words(strings.Join(outline.Names[max(len(outline.Names)-1, 0):], "")), func(w string) bool { return lexicon.SelectorFiller[w] })
		} else if len(words) == 0 && (link.Method == "locator" || link.Method == "getByTestId") {
			steps := strings.Fields(strings.NewReplacer("[name=", "[", "[@name=", "[").Replace(link.Arg.Text))
			for j := len(steps) - 1; j >= 0 && len(words) == 0; j-- {
				words = slices.DeleteFunc(Words(steps[j]), func(w string) bool { return lexicon.SelectorFiller[w] })
			}
		}
		if len(words) > 0 {
			return strings.Join(slices.DeleteFunc(words, func(w string) bool { return strings.ContainsFunc(w, IsUnknown) }), " ")
		}
	}
	return ""
}
