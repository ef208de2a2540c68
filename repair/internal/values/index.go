// Package values is an index of the values that real end-to-end runs used: inputs by field, and bodies by key.
//
// It never gives out a secret, and gives a stand-in of the same sort in place of personal data.
// It passes over a value of over 200 bytes or more than one line, a body of over 1 MiB, and what is nested over 20
// levels deep in one. It keeps 20 values for a field. It refuses runs with over 20,000 fields, 50,000 private values or
// 256 MiB of bodies.
package values

import (
	"cmp"
	"crypto/sha256"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/secret"
	"github.com/darn-ci/darn/repair/match"
)

const (
	maxValue    = 200
	maxDepth    = 20
	maxPerField = 20
	maxFields   = 20_000
	maxPrivate  = 50_000
	maxBodies   = 256 << 20
)

// Field says what a value is for. Any part may be empty.
type Field struct {
	Label string
	// Name is an identifier: a name attribute, a key or a parameter.
	Name string
	// Type is that of an input element, such as email or number.
	Type string
	// Within names what the field belongs to: a form, an object or a class.
	Within string
}

// FieldOf returns what an element says about the value that it takes.
func FieldOf(e match.Element) Field {
	f := Field{
		Label: cmp.Or(e.Label, e.AriaLabel, e.Placeholder), Name: cmp.Or(e.Name, e.LocalID(), e.TestID), Type: e.Type,
		Within: e.Section,
	}
	if Secret(Field{Name: e.Attrs["autocomplete"] + " " + e.ID}) {
		f.Type = "password"
	}
	return f
}

// Value is something that a run used.
type Value struct {
	Text string
	// Field is where the run used it.
	Field Field
	// Masked is set if Text stands in for personal data.
	Masked bool
}

// Index holds values by field. A nil Index has none. It is safe for concurrent lookups.
type Index struct {
	secrets *secret.Set
	fields  []*entry
	byField map[Field]*entry
	// private holds what no value may contain, and names the words that none may have. Both are in lower case.
	private, names map[string]bool
	// refused holds what was sent in requests that the app turned down.
	refused    map[[2]string]bool
	treatments map[Field]treatment
	// read holds a digest of each body, since every test fetches much the same. bodies is their size.
	read   map[[sha256.Size]byte]bool
	bodies int
}

type entry struct {
	Field
	wording
	typed, masked bool
	texts         []string
}

// New returns an empty index. secrets may be nil.
func New(secrets *secret.Set) *Index {
	return &Index{
		secrets: cmp.Or(secrets, new(secret.Set)), byField: map[Field]*entry{},
		private: map[string]bool{}, names: map[string]bool{}, refused: map[[2]string]bool{},
		treatments: map[Field]treatment{}, read: map[[sha256.Size]byte]bool{},
	}
}

// Len counts the fields that the index has values for.
func (x *Index) Len() int {
	if x == nil {
		return 0
	}
	return len(x.fields)
}

// Add notes that a run typed a text into a field.
func (x *Index) Add(f Field, text string) { x.add(f, text, true) }

func (x *Index) add(f Field, text string, typed bool) {
	text = strings.TrimSpace(text)
	if len(text) > maxValue || len(f.Label)+len(f.Name)+len(f.Within) > 2*maxValue {
		return
	}
	standIns, usable := x.mask(f, text)
	e := x.byField[f]
	if e != nil && standIns == nil && (e.masked || len(e.texts) == maxPerField || slices.Contains(e.texts, text)) {
		return
	}
	if !usable || lexicon.Placeholder.MatchString(text) || !utf8.ValidString(text) ||
		strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return
	}
	if e == nil {
		e = &entry{Field: f, wording: wordingOf(f), typed: typed}
		x.byField[f], x.fields = e, append(x.fields, e)
	}
	if standIns != nil {
		e.texts, e.masked = standIns, true
	} else {
		e.texts = append(e.texts, text)
	}
}

// For returns up to 20 values for a field, the best first. A field that takes a secret has none.
func (x *Index) For(f Field) (found []Value) {
	if x == nil || Secret(f) {
		return nil
	}
	asked, fits := wordingOf(f), map[*entry]int{}
	thing := ofAThing(asked) // a person's name is none for a product
	var fitting []*entry
	for _, e := range x.fields {
		if fit := asked.fit(e.wording); fit > 1 || fit == 1 && (!e.masked || !thing) {
			fits[e], fitting = 2*fit, append(fitting, e)
			if e.typed {
				fits[e]++
			}
		}
	}
	slices.SortStableFunc(fitting, func(a, b *entry) int { return fits[b] - fits[a] })
	for _, e := range fitting {
		for _, v := range x.shown(e) {
			if suits(f.Type, v.Text) && !slices.ContainsFunc(found, func(o Value) bool { return o.Text == v.Text }) {
				found = append(found, v)
				if len(found) == maxPerField {
					return found
				}
			}
		}
	}
	return found
}

// ForElement is For, without the values that an element's own rules would refuse.
func (x *Index) ForElement(e match.Element) []Value {
	pattern, _ := regexp.Compile("^(?:" + cmp.Or(e.Attrs["pattern"], ".*") + ")$") // nil for one that only a browser reads
	return slices.DeleteFunc(x.For(FieldOf(e)), func(v Value) bool {
		length := strconv.Itoa(utf8.RuneCountInString(v.Text))
		return pattern == nil || !pattern.MatchString(v.Text) || less(length, e.Attrs["minlength"]) ||
			less(e.Attrs["maxlength"], length) ||
			less(v.Text, e.Attrs["min"]) || less(e.Attrs["max"], v.Text)
	})
}

// less compares numbers, or else dates and times. It is false if either is missing.
func less(a, b string) bool {
	m, err := strconv.ParseFloat(a, 64)
	if n, other := strconv.ParseFloat(b, 64); err == nil && other == nil {
		return m < n
	}
	return a != "" && b != "" && a < b
}

// Shows reports whether a value from another index is free of all that this one knows to be private.
func (x *Index) Shows(v Value) bool {
	return len(x.shown(&entry{Field: v.Field, masked: v.Masked, texts: []string{v.Text}})) > 0
}

// All returns every value, in the order in which their fields were first seen.
func (x *Index) All() (all []Value) {
	for i := range x.Len() {
		all = append(all, x.shown(x.fields[i])...)
	}
	return all
}

// shown is the only way out of the index. A text may turn out to be private after it was added.
func (x *Index) shown(e *entry) (all []Value) {
	if x.reveals(e.Label + " " + e.Name + " " + e.Within) {
		return nil
	}
	for _, text := range e.texts {
		if e.masked || !x.reveals(text) && !x.refused[[2]string{e.Name, text}] {
			all = append(all, Value{text, e.Field, e.masked})
		}
	}
	return all
}
