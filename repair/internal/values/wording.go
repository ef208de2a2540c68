package values

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/darn-ci/darn/repair/internal/lexicon"
)

var (
	humps = regexp.MustCompile(`(\p{Ll}|\d)(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})`)
)

// Words returns the words of a label or an identifier, in lower case.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(humps.ReplaceAllString(text, "$1$3 $2$4")), func(r rune) bool {
		return !unicode.IsLetter(r)
	})
}

// terms are words in one spelling, and in the singular.
func terms(text string) []string {
	words := strings.Fields(lexicon.FieldSynonyms.Replace(" " + strings.Join(Words(text), " ") + " "))
	for i, w := range words {
		if stem, plural := strings.CutSuffix(w, "ies"); plural {
			words[i] = stem + "y"
		} else if len(w) > 3 && !strings.HasSuffix(w, "ss") && !strings.HasSuffix(w, "us") {
			words[i] = strings.TrimSuffix(w, "s")
		}
	}
	return slices.DeleteFunc(words, func(w string) bool { return slices.Contains(lexicon.FieldFiller, w) })
}

// wording holds the terms of each name of a field, and of what it belongs to.
type wording struct {
	names  [][]string
	within []string
}

func wordingOf(f Field) wording {
	w := wording{within: terms(f.Within)}
	for _, name := range []string{
		f.Label, f.Name, map[string]string{"email": "email", "tel": "phone", "url": "url"}[f.Type],
	} {
		if own := terms(name); len(own) > 0 {
			w.names = append(w.names, own)
		}
	}
	return w
}

// fit says how well a recorded field answers for this one; 0 is not at all.
func (w wording) fit(recorded wording) (best int) {
	for _, a := range w.names {
		for _, b := range recorded.names {
			long, short, around := a, b, recorded.within
			if len(b) > len(a) {
				long, short, around = b, a, w.within
			}
			extra := long[:len(long)-len(short)]
			plain := len(short) > 1 || !slices.Contains(lexicon.VagueFields, short[0])
			switch {
			case !slices.Equal(long[len(extra):], short):
			case len(extra) == 0 && shares(w.within, recorded.within):
				best = max(best, 4)
			case len(extra) == 0 && plain, shares(extra, around): // "product name", and the name of a product
				best = max(best, 3)
			case len(extra) == 0, plain:
				best = max(best, 1)
			}
		}
	}
	return best
}

func shares(a, b []string) bool {
	return slices.ContainsFunc(a, func(w string) bool { return slices.Contains(b, w) })
}

var formats = map[string]*regexp.Regexp{
	"email":  regexp.MustCompile(`^[^@\s]+@[^@\s]+\.\w+$`),
	"tel":    regexp.MustCompile(`^\+?[\d ()-]{6,}$`),
	"url":    regexp.MustCompile(`^https?://\S+$`),
	"number": regexp.MustCompile(`^-?\d+(\.\d+)?$`),
	"date":   regexp.MustCompile(`^\d{4}-\d\d-\d\d$`),
	"time":   regexp.MustCompile(`^\d\d:\d\d(:\d\d)?$`),
	"month":  regexp.MustCompile(`^\d{4}-\d\d$`),
	"color":  regexp.MustCompile(`^#[0-9a-f]{6}$`),

	"datetime-local": regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d)?$`),
}

// suits reports whether an input of a type takes the text.
func suits(kind, text string) bool { return formats[kind] == nil || formats[kind].MatchString(text) }
