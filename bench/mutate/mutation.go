package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// These are the kinds of drift. The first three are renames, which the proxy makes in the sources.
const (
	kindClass   = "class"
	kindID      = "id"
	kindTestID  = "testid"
	kindWrapper = "wrapper"
	kindTag     = "tag"
	kindOrder   = "order"
)

// These are the kinds of regression. The proxy fails a request, and page.js does the rest.
const (
	kindDead       = "dead"
	kindSwapped    = "swapped"
	kindMissing    = "missing"
	kindDuplicated = "duplicated"
	kindDisabled   = "disabled"
	kindValue      = "value"
	kindRequest    = "request"
	kindRole       = "role"
)

// A target names the elements of one page that have a tag and match a CSS selector.
type target struct {
	Path string `json:"path"`
	Tag  string `json:"tag"`
	CSS  string `json:"css"`
	// Text, if set, is the whole text of the element.
	Text string `json:"text,omitempty"`
	// Within, if set, is the whole text of an ancestor. It tells the same control in two rows apart.
	Within string `json:"within,omitempty"`
}

// alike returns a target for the same markup with any text.
func (t target) alike() target {
	return target{Path: t.Path, Tag: t.Tag, CSS: t.CSS}
}

func (t target) String() string {
	name := []rune(cmp.Or(t.Text, t.CSS))
	return fmt.Sprintf("%s %q", t.Tag, string(name[:min(len(name), 40)]))
}

// A mutation is one drift or one regression.
type mutation struct {
	Kind   string `json:"kind"`
	Target target `json:"target,omitzero"`
	// Other is the control with which Target swaps handlers.
	Other target `json:"other,omitzero"`
	// From and To are the old and the new name, tag or value. For a request, From is its method and path.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Role is the role that a swapped tag must be given in order to mean the same.
	Role string `json:"role,omitempty"`
	// Reach says which occurrences of a name are renamed.
	Reach reach `json:"reach,omitempty"`
}

func (m mutation) isRename() bool {
	return m.Kind == kindClass || m.Kind == kindID || m.Kind == kindTestID
}

func (m mutation) String() string {
	switch {
	case m.isRename(), m.Kind == kindTag, m.Kind == kindValue:
		return fmt.Sprintf("%s %s>%s", m.Kind, m.From, m.To)
	case m.Kind == kindRequest:
		return m.Kind + " " + m.From
	default:
		return m.Kind + " " + m.Target.String()
	}
}

// An aimed mutation comes with the tests that use what it changes.
type aimed struct {
	mutation
	Tests []string `json:"tests"`
}

// mutations returns the mutations of some lists, in order.
func mutations(lists ...[]aimed) []mutation {
	var all []mutation
	for _, a := range slices.Concat(lists...) {
		all = append(all, a.mutation)
	}
	return all
}

// split returns the mutations that are aimed at a test, and the others.
func split(list []aimed, test string) (own, others []aimed) {
	for _, a := range list {
		if slices.Contains(a.Tests, test) {
			own = append(own, a)
		} else {
			others = append(others, a)
		}
	}
	return own, others
}

// describe lists mutations on one line.
func describe(list []aimed) string {
	var parts []string
	for _, a := range list {
		parts = append(parts, a.String())
	}
	return cmp.Or(strings.Join(parts, ", "), "-")
}
