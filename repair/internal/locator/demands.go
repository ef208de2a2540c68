package locator

import (
	"regexp"
	"slices"
	"strings"
)

// Demands is what a chain asks of one element.
type Demands struct {
	Tag, Role, Type, Href string
	// Words holds the texts that it asks for, and Name is set if one has to be the element's accessible name.
	Words []string
	Name  bool
	// Names holds the classes, ids, test ids and the values of other attributes.
	Names []string
	// Position is set if the element is picked by its place among others.
	Position bool
}

// Demands returns what the chain asks of the element that it hits.
func (c Chain) Demands() Demands {
	all := append([]Demands{{}}, c.demands()...)
	return all[len(all)-1]
}

// OuterDemands returns what the chain asks of each container that it names.
func (c Chain) OuterDemands() []Demands {
	all := c.demands()
	return all[:max(len(all)-1, 0)]
}

// otherPositions matches the ways in which a selector goes by a place, other than by a plain number.
var otherPositions = regexp.MustCompile(`:(first|last|eq|lt|gt|even|odd)\b|:nth-|\bnth=|\b(last|position)\(\)`)

func (c Chain) demands() (all []Demands) {
	for _, l := range c {
		var words []string
		for _, v := range (Chain{l}).Words() {
			words = append(words, v.Plain())
		}
		compounds := l.compounds()
		for _, c := range compounds {
			all = append(all, c.demands(words))
		}
		if len(compounds) == 0 && (!l.Selects() || len(all) == 0) {
			e := l.Element()
			all = append(all, Demands{Role: e.Role, Name: e.Label+e.Alt != "", Names: strings.Fields(e.TestID)})
		}
		// What no part of a selector has claimed comes from an argument or an option.
		last := &all[len(all)-1]
		last.Position = last.Position || l.Positional() || l.Counts() ||
			len(compounds) > 0 && otherPositions.MatchString(l.Arg.Plain())
		for _, word := range words {
			if !slices.ContainsFunc(all, func(d Demands) bool { return slices.Contains(d.Words, word) }) {
				last.Words = append(last.Words, word)
			}
		}
	}
	return all
}

func (c compound) demands(words []string) (d Demands) {
	for _, m := range c.mentions {
		switch {
		case m.about == aboutTag:
			d.Tag = m.value
		case m.about == aboutIndex:
			d.Position = true
		case m.about == "role":
			d.Role = m.value
		case m.about == "type":
			d.Type = m.value
		case m.about == "href":
			d.Href = m.value
		case slices.Contains(words, m.value):
			d.Words = append(d.Words, m.value)
			d.Name = d.Name || m.about == aboutName || m.about == "aria-label" || m.about == "alt"
		case m.about != aboutText && m.about != aboutName:
			d.Names = append(d.Names, strings.Fields(m.value)...)
		}
	}
	return d
}

// AllNames returns the names that the chain asks of its element and of the containers around it.
func (c Chain) AllNames() (names []string) {
	for _, d := range c.demands() {
		names = append(names, d.Names...)
	}
	return names
}
