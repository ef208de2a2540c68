package locator

import (
	"slices"
	"strings"
)

// Demands is what a chain asks of the element that it hits, as opposed to what lies around that.
type Demands struct {
	Tag, Role, Type string
	// Words is set if it asks for any text, and Name if that has to be the element's accessible name.
	Words, Name bool
	// Names holds the classes, ids, test ids and the values of other attributes.
	Names []string
}

// Demands returns those of the chain.
func (c Chain) Demands() (d Demands) {
	at := len(c) - 1
	for at > 0 && c[at].Selects() {
		at--
	}
	if at < 0 {
		return d
	}
	l := c[at]
	e := l.Element()
	d.Tag, d.Role, d.Type = e.Tag, e.Role, e.Type
	d.Name = e.Label != "" || e.AriaLabel != "" || e.Alt != ""
	d.Words = len(c[at:].Words()) > 0
	if l.Method == "getByTestId" {
		d.Names = []string{l.Arg.Plain()}
	}
	if compounds := l.compounds(); len(compounds) > 0 {
		for _, m := range compounds[len(compounds)-1].mentions {
			worded := slices.ContainsFunc(Chain{l}.Words(), func(v Value) bool { return v.Plain() == m.value })
			if !worded && !strings.HasPrefix(m.about, "<") && m.about != "role" && m.about != "type" {
				d.Names = append(d.Names, strings.Fields(m.value)...)
			}
		}
	}
	return d
}
