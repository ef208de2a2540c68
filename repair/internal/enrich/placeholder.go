package enrich

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/values"
)

// Why a placeholder stays.
const (
	MeantOdd   = "the test means it to be odd"
	NoField    = "darn cannot tell what it is for"
	NoValue    = "the runs have no value for its field"
	Entangled  = "a pattern, a snapshot or other text depends on it"
	NotPassing = "the test is skipped, or fails as it is"
	Merges     = "a recorded value would equal another value of the test"
	Fails      = "the test fails with recorded values"
	Untried    = "the limit of 60 runs is reached; run again for the rest"
)

// maxTries is how many recorded values are tried for one placeholder.
const maxTries = 3

// Placeholder is a made-up value that one test hands to the code under test.
type Placeholder struct {
	Test *Test
	Line int
	Text string
	// Field is what it is taken to be for.
	Field string
	// Value is what replaces it. Stays says why nothing does.
	Value values.Value
	Stays string

	number     bool
	candidates []values.Value
	// tries counts the candidates that the test has failed with.
	tries int
}

// Placeholders finds the made-up inputs in a file, and the recorded values that may replace them.
func (f *File) Placeholders(p *Project, index *values.Index) (all []*Placeholder) {
	for _, t := range f.Tests {
		seen := map[swap]bool{}
		for _, l := range t.literals {
			if key := (swap{from: l.text, number: l.number}); l.plain && l.text != "" && !seen[key] && t.madeUp(l, p) {
				seen[key] = true
				if h := f.placeholder(t, l, p, index); h != nil {
					all = append(all, h)
				}
			}
		}
	}
	return all
}

// placeholder returns nil for a literal that is no input, or that real runs have used.
func (f *File) placeholder(t *Test, l literal, p *Project, index *values.Index) *Placeholder {
	var inputs []input
	for _, other := range t.literals {
		if other.text == l.text && other.number == l.number {
			inputs = append(inputs, t.inputs(other.node, p, 0)...)
		}
	}
	if len(inputs) == 0 {
		return nil
	}
	h := &Placeholder{Test: t, Line: l.node.Line(), Text: l.text, number: l.number}
	// Where one value goes into several fields, one that has a form of its own decides.
	decisive := inputs
	if at := slices.IndexFunc(inputs, func(in input) bool {
		return lexicon.FormedField.MatchString(strings.Join(values.Words(in.Label+" "+in.Name), " "))
	}); at >= 0 {
		decisive = inputs[at : at+1]
	}
	for _, in := range decisive {
		if l.number {
			in.Type = "number"
		}
		found := index.For(in.Field)
		if slices.ContainsFunc(found, func(v values.Value) bool { return v.Text == l.text }) {
			return nil
		}
		found = slices.DeleteFunc(found, func(v values.Value) bool { return l.number && !whole.MatchString(v.Text) })
		if h.Field == "" || len(h.candidates) == 0 && len(found) > 0 {
			h.Field, h.candidates = in.Label+in.Name, found
		}
	}
	switch {
	case t.odd(l.text, inputs):
		h.Stays = MeantOdd
	case snapshots.MatchString(t.body.Text()) || f.entangled(t, l):
		h.Stays = Entangled
	case h.Field == "":
		h.Stays = NoField
	case len(h.candidates) == 0:
		h.Stays = NoValue
	}
	return h
}

// madeUp reports whether a literal says nothing. In a generator's test, that is any that the project's own code lacks.
func (t *Test) madeUp(l literal, p *Project) bool {
	if l.number {
		// Small and round numbers, and those at a power of two, are chosen for a reason.
		n, _ := strconv.Atoi(l.text) // it is whole
		return t.generated() && n > 100 && n%10 != 0 && n&(n-1) != 0 && n&(n+1) != 0
	}
	return !p.texts[l.text] && (t.generated() || lexicon.Placeholder.MatchString(l.text) || gibberish(l.text))
}

var (
	noise = regexp.MustCompile(`[a-z][A-Z]{2,}[a-z]|[a-z]\d+[A-Z]|[A-Z]\d+[a-z]|\w[~^|{}\[\]` + "`" +
		`<>$*\\]\w|(?i:[b-df-hj-np-tv-xz]{6})`)
	// fakeMail finds an address whose name is a stock word.
	fakeMail = regexp.MustCompile(`^(\w+)@[\w.]+$`)
)

// gibberish reports whether a text looks like random keys.
func gibberish(text string) bool {
	if m := fakeMail.FindStringSubmatch(text); m != nil {
		return lexicon.Placeholder.MatchString(m[1]) || len(m[1]) == 1 || noise.MatchString(m[1])
	}
	return !strings.Contains(text, "/") && len(strings.Fields(text)) <= 2 && (noise.MatchString(text) ||
		strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && !strings.ContainsRune("\n\r\t", r) }))
}
