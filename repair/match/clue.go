package match

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/lexicon"
)

var families = func() (sets []wordSet) {
	for _, words := range lexicon.Families {
		sets = append(sets, setOf(words))
	}
	return sets
}()

func familyOf(word string) int {
	return slices.IndexFunc(families, func(f wordSet) bool { return f[word] })
}

// demand is one thing that a locator says: a label, or an identifier.
type demand struct {
	raw         string
	label       *phrase  // nil for an identifier
	informative []string // the words that must be found
	families    []int
}

func identifierDemand(raw string) demand {
	d := demand{raw: raw}
	for _, w := range identifierWords(raw) {
		if family := familyOf(w); family >= 0 {
			d.families = append(d.families, family)
		} else {
			d.informative = append(d.informative, w)
		}
	}
	if !slices.ContainsFunc(d.informative, func(w string) bool { return !isNumber(w) }) && len(d.families) > 0 {
		d.informative = nil // btn-7 says nothing
	}
	return d
}

// identifierWords is like tellingWords, but keeps numbers and states: row-2 is not row-3.
func identifierWords(raw string) []string {
	telling := tellingWords(raw)
	if len(telling) == 0 && hasDigit(raw) && !strings.HasPrefix(raw, "css-") {
		return nameWords(raw) // a code, like A-12
	}
	return joinCompounds(slices.DeleteFunc(nameWords(raw), func(w string) bool {
		return !slices.Contains(telling, w) && !stateWords[w] &&
			(!isNumber(w) || slices.ContainsFunc(strings.FieldsFunc(raw, isSeparator), hashed))
	}))
}

func isSeparator(r rune) bool { return strings.ContainsRune("-_ ./:", r) }

func demandsOf(e Element) []demand {
	var out []demand
	for _, s := range [...]string{e.Label, e.AriaLabel, e.Text, e.Placeholder, e.Alt, e.Title} {
		if p := newPhrase(s); p.key != "" {
			out = append(out, demand{raw: s, label: p, informative: p.words})
		}
	}
	raws := []string{e.TestID, e.Name, e.Href}
	if !counterID.MatchString(e.ID) || len(tellingWords(e.ID)) > 0 {
		raws = append(raws, e.ID)
	}
	for class := range strings.FieldsSeq(e.Class) {
		if !utilityClass.MatchString(class) {
			raws = append(raws, class)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(e.Attrs)) {
		raws = append(raws, cmp.Or(e.Attrs[name], name))
	}
	for _, raw := range raws {
		if raw != "" {
			out = append(out, identifierDemand(raw))
		}
	}
	return out
}
