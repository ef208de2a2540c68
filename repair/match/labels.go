package match

import (
	"slices"
	"strings"
)

// Relabelling is how a control's new label relates to its old one.
type Relabelling int

// The kinds of Relabelling, from harmless to alarming.
const (
	Kept      Relabelling = iota // the same words, or their synonyms
	Reworded                     // it shares a word
	Unrelated                    // it shares none
	Replaced                     // each names a well-known action, and not the same one
)

// Relabelled compares two labels.
func Relabelled(was, now string) Relabelling {
	a, b := newPhrase(was), newPhrase(now)
	// "Send", "Continue" and "Save" all mean "go ahead".
	ahead := senseOf["save"] | senseOf["next"] | senseOf["send"] | senseOf["add"]
	switch w := compare(a, b, nil); {
	case w >= renumbered:
		return Kept
	case w == opposed, a.senses != 0 && b.senses != 0 && a.senses&b.senses == 0 &&
		(a.senses&ahead == 0 || b.senses&ahead == 0):
		return Replaced
	case w == unrelated:
		return Unrelated
	}
	return Reworded
}

// Overlap returns the share of a's informative words that b has too, from 0 to 1. Both may be labels or identifiers.
func Overlap(a, b string) float64 {
	own := slices.DeleteFunc(nameWords(a), func(w string) bool { return looseWords[w] || vagueNouns[w] })
	if len(own) == 0 {
		return 0
	}
	return 1 - float64(len(without(own, nameWords(b))))/float64(len(own))
}

// Generic reports whether a label has only words that any screen may have, as Save and Cancel do.
func Generic(label string) bool {
	return !slices.ContainsFunc(newPhrase(label).words, func(w string) bool {
		return senseOf[w] == 0 && !looseWords[w] && !vagueNouns[w]
	})
}

// Shortcut returns the keys that a label ends with, as in "Bold (Ctrl+B)", or "".
func Shortcut(label string) string {
	if m := shortcut.FindStringSubmatch(label); m != nil {
		return strings.Join(words(m[1]), "+")
	}
	return ""
}
