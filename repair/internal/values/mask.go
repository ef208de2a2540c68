package values

import (
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/secret"
)

var (
	email = regexp.MustCompile(`[^@\s]+(@|%40)[^@\s]+\.\pL{2,}`)
	// revealing finds long numbers, as of phones, cards and accounts; IP addresses; and what looks like a key.
	revealing = regexp.MustCompile(`(\d[ ().-]{0,2}){9,}|\b\d{1,3}(\.\d{1,3}){3}\b|[\w+/=-]{24,}|«typed|\*\*\*`)
	moment    = regexp.MustCompile(`^\d{4}-\d\d-\d\d[T ][\d:.]+Z?$`)
)

// Secret reports whether a field takes a credential, a means of payment, or something else that the index has no
// stand-in for.
func Secret(f Field) bool {
	words := strings.Join(terms(f.Label+" "+f.Name+" "+f.Type), " ")
	return secret.Sensitive(words) || lexicon.PrivateField.MatchString(words)
}

// treatment is what becomes of the values of a field.
type treatment struct {
	// A private value is never given out, nor is any text that holds it. Of a name, that goes for each word.
	private, name bool
	standIns      []string
	// dropped is set for a field that is of no use, or has no stand-in.
	dropped bool
}

func treatmentOf(f Field) treatment {
	w := wordingOf(f)
	within := strings.Join(w.within, " ")
	all := strings.Join(slices.Concat(w.names...), " ")
	if Secret(f) || secret.Sensitive(within) && f.Label == "" {
		return treatment{private: true, dropped: true}
	}
	for _, sort := range lexicon.PersonalFields {
		if slices.ContainsFunc(w.names, func(own []string) bool { return sort.Field.MatchString(strings.Join(own, " ")) }) {
			return treatment{private: true, name: sort.IsName, standIns: sort.StandIns}
		}
	}
	// A name is a person's unless it is known to be a thing's.
	if strings.Contains(all, "name") && !lexicon.Things.MatchString(all) && !ofAThing(w) {
		return treatment{private: true, name: lexicon.Person.MatchString(within), standIns: lexicon.FullNames}
	}
	return treatment{
		dropped: all == "" || f.Label == "" && strings.Contains(within, "address") && !lexicon.WideArea.MatchString(all),
	}
}

func ofAThing(w wording) bool {
	within := strings.Join(w.within, " ")
	return lexicon.Things.MatchString(within) && !lexicon.Person.MatchString(within)
}

// mask returns the stand-ins for a text that is personal, and reports false for one that is of no use or must not be
// kept.
func (x *Index) mask(f Field, text string) (standIns []string, usable bool) {
	t, known := x.treatments[f]
	if !known {
		t = treatmentOf(f)
		x.treatments[f] = t
	}
	if !t.dropped && strings.Contains(text, "@") && formats["email"].MatchString(text) {
		t = treatment{private: true, standIns: lexicon.Emails}
	}
	lower := strings.ToLower(text)
	if t.private && !x.private[lower] && !lexicon.Placeholder.MatchString(text) && len(text) >= 4 && lower != "true" &&
		lower != "false" {
		x.private[lower] = true
	}
	if t.name && !lexicon.Placeholder.MatchString(text) {
		for _, word := range Words(text) {
			if len(word) >= 3 {
				x.names[word] = true
			}
		}
	}
	return t.standIns, !t.dropped && text != ""
}

// reveals reports whether a text holds something private, known or evident.
func (x *Index) reveals(text string) bool {
	if email.MatchString(text) || revealing.MatchString(text) && !moment.MatchString(text) ||
		x.secrets.Redact(text) != text {
		return true
	}
	lower := strings.ToLower(text)
	for from := range lower {
		for to := from + 4; to <= len(lower); to++ {
			if x.private[lower[from:to]] {
				return true
			}
		}
	}
	return slices.ContainsFunc(Words(text), func(w string) bool { return x.names[w] })
}
