package values

import (
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/secret"
)

func anyOf(words string) *regexp.Regexp { return regexp.MustCompile(`(^| )(` + words + `)( |$)`) }

const people = `user|customer|person|people|author|owner|member|contact|employee|patient|student|recipient|sender|assignee|buyer|guest|holder|manager|by`

var (
	// unspoken fields have no stand-in: they hold a credential, a means of payment, or something private with no usual form.
	unspoken = anyOf(`auth|authorization|session|sid|cookie|csrf|xsrf|jwt|nonce|signature|hash|salt|captcha|(verification|security|recovery|access|sm|backup) code|answer|` +
		`card|cc|iban|bic|routing|account (number|no)|ssn|social security|passport|licen[cs]e|tax (id|number)|national|insurance|salary|income|` +
		`diagnosis|medication|allergy|gender|religion|ethnicity|ip|lat|latitude|lng|lon|longitude|avatar|bio`)
	things = anyOf(`product|item|article|project|category|tag|label|team|plan|book|file|folder|list|task|board|event|course|room|city|country|brand|model|` +
		`company|organi[sz]ation|department|store|shop|warehouse|recipe|playlist|album|group|role|workspace|repository|service|colou?r|catalog(ue)?`)
	person = anyOf(people)
	// wide holds the parts of an address that tell no one apart.
	wide = anyOf(`city|country|state|region`)

	emails = []string{"jane.doe@example.com", "john.roe@example.org", "mary.major@example.net"}
	phones = []string{"2025550142", "2025550177", "2025550119"}
	names  = []string{"Jane Doe", "John Roe", "Mary Major"}

	// personal lists sorts of personal data by the terms of their fields, with their stand-ins.
	personal = []struct {
		field    *regexp.Regexp
		standIns []string
		isName   bool
	}{
		{regexp.MustCompile(`(^| )email$`), emails, false},
		{anyOf(`phone|fax`), phones, false},
		{anyOf(`(first|middle) name|forename|nickname|fname`), []string{"Jane", "John", "Mary"}, true},
		{anyOf(`(last|maiden) name|lname`), []string{"Doe", "Roe", "Major"}, true},
		{anyOf(`username|login|handle`), []string{"jane.doe", "john.roe", "mary.major"}, false},
		{regexp.MustCompile(`(^| )((full|display|` + people + `) name|` + people + `)$`), names, true},
		{anyOf(`street|addr|address$|address line`), []string{"12 Example Street", "48 Example Avenue", "7 Example Road"}, false},
		{anyOf(`postcode`), []string{"10001", "94105", "60601"}, false},
		{anyOf(`birth|birthday|birthdate|dob|born`), []string{"1990-04-12", "1984-11-03", "2001-07-25"}, false},
	}

	email = regexp.MustCompile(`[^@\s]+(@|%40)[^@\s]+\.\pL{2,}`)
	// revealing finds long numbers, as of phones, cards and accounts; IP addresses; and what looks like a key.
	revealing = regexp.MustCompile(`(\d[ ().-]{0,2}){9,}|\b\d{1,3}(\.\d{1,3}){3}\b|[\w+/=-]{24,}|«typed|\*\*\*`)
	moment    = regexp.MustCompile(`^\d{4}-\d\d-\d\d[T ][\d:.]+Z?$`)
)

// Secret reports whether a field takes a credential, a means of payment, or something else that the index has no stand-in for.
func Secret(f Field) bool {
	words := strings.Join(terms(f.Label+" "+f.Name+" "+f.Type), " ")
	return secret.Sensitive(words) || unspoken.MatchString(words)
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
	for _, sort := range personal {
		if slices.ContainsFunc(w.names, func(own []string) bool { return sort.field.MatchString(strings.Join(own, " ")) }) {
			return treatment{private: true, name: sort.isName, standIns: sort.standIns}
		}
	}
	// A name is a person's unless it is known to be a thing's.
	if strings.Contains(all, "name") && !things.MatchString(all) && !ofAThing(w) {
		return treatment{private: true, name: person.MatchString(within), standIns: names}
	}
	return treatment{dropped: all == "" || f.Label == "" && strings.Contains(within, "address") && !wide.MatchString(all)}
}

func ofAThing(w wording) bool {
	within := strings.Join(w.within, " ")
	return things.MatchString(within) && !person.MatchString(within)
}

// mask returns the stand-ins for a text that is personal, and reports false for one that is of no use or must not be kept.
func (x *Index) mask(f Field, text string) (standIns []string, usable bool) {
	t, known := x.treatments[f]
	if !known {
		t = treatmentOf(f)
		x.treatments[f] = t
	}
	if !t.dropped && strings.Contains(text, "@") && formats["email"].MatchString(text) {
		t = treatment{private: true, standIns: emails}
	}
	if lower := strings.ToLower(text); t.private && !x.private[lower] && !Placeholder(text) && len(text) >= 4 && lower != "true" && lower != "false" {
		x.private[lower] = true
	}
	if t.name && !Placeholder(text) {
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
	if email.MatchString(text) || revealing.MatchString(text) && !moment.MatchString(text) || x.secrets.Redact(text) != text {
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
