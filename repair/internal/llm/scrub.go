package llm

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/darn-ci/darn/internal/terminal"
	"github.com/darn-ci/darn/repair/internal/secret"
)

var (
	fences = regexp.MustCompile(`(<<)<+|(>>)>+`)
	// markers matches the tokens with which chat templates end a turn. Local servers obey them in any text.
	markers = regexp.MustCompile(
		`(<)([|｜]|/?(?:s|think|SYS|[a-z]+(?:_[a-z]+)+)>)|(\[)(/?(?:INST|SYSTEM_PROMPT|TOOL_[A-Z]+)\])`)
)

// scrubbed returns a copy without secrets, in which each item is one line. That comes before
// trimming, which could cut a secret past recognition.
func (q Question) scrubbed(redact func(string) string) Question {
	for _, text := range []*string{&q.Test, &q.Step, &q.Error, &q.Diff, &q.Hint} {
		*text = scrub(redact, *text)
	}
	items := func(given ...Item) []Item {
		clean := make([]Item, len(given))
		for i, it := range given {
			clean[i] = Item{Role: flat(scrub(redact, it.Role)), Name: flat(scrub(redact, it.Name))}
			for _, fact := range it.Facts {
				clean[i].Facts = append(clean[i].Facts, flat(scrub(redact, fact)))
			}
		}
		return clean
	}
	q.Old, q.Screen = items(q.Old...), items(q.Screen...)
	if q.Target != nil {
		q.Target = &items(*q.Target)[0]
	}
	if q.Writing != nil {
		q.Writing = q.Writing.scrubbed(redact)
	}
	var data []Datum
	for _, d := range q.Data {
		if !secret.Sensitive(d.Name) && redact(d.Value) == d.Value && plain(d.Value) {
			data = append(data, Datum{flat(scrub(redact, d.Name)), d.Value})
		}
	}
	q.Data = data
	return q
}

// scrub drops secrets, and the characters that a person reading the transcript would not see.
func scrub(redact func(string) string, text string) string {
	return redact(strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || unicode.IsPrint(r):
			return r
		case unicode.IsSpace(r):
			return ' '
		}
		return -1
	}, terminal.StripCodes(redact(text))))
}

// defuse keeps material from closing its section or its message.
func defuse(material string) string {
	return markers.ReplaceAllString(fences.ReplaceAllString(material, "$1$2"), "$1$3 $2$4")
}

func flat(text string) string { return strings.Join(strings.Fields(text), " ") }
