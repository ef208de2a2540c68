// Package locator reads and writes locators: Playwright's, Cypress's, and those of the WebDriver frameworks.
package locator

import (
	"slices"
	"strconv"
)

// Chain is a locator as the calls that build it, starting from the page.
type Chain []Link

// Link is one call of a chain, with its arguments as they were at run time.
type Link struct {
	// Method is locator, getByRole, filter, nth, frameLocator and so on. The selector of
	// page.click(selector) and its like is a "locator" link whose Via is "click".
	Method  string   `json:"method"`
	Via     string   `json:"via,omitempty"`
	Arg     Value    `json:"arg,omitzero"`
	Options []Option `json:"options,omitempty"`
	// Dialect is set for any framework but Playwright, and Style then says how the test writes the link: its strategy,
	// prefix or query.
	Dialect Dialect `json:"dialect,omitempty"`
	Style   string  `json:"style,omitempty"`
	// Stack holds the call and then its callers, within the project. New links have none.
	Stack []Site `json:"stack,omitempty"`
	// Outside is the call, if that is in an installed package or outside the project.
	Outside Site `json:"outside,omitzero"`
}

// Site is the position of a method's name in a call.
type Site struct {
	File   string `json:"file"`   // relative to the project, with forward slashes
	Line   int    `json:"line"`   // from 1
	Column int    `json:"column"` // from 1, in UTF-16 units
}

// Option is one property of a call's options object.
type Option struct {
	Name  string `json:"name"`
	Value Value  `json:"value"`
}

// Kind says what a Value holds. The zero Kind is an absent value.
type Kind string

// The kinds of Value.
const (
	String  Kind = "string"
	Regexp  Kind = "regexp"  // Text is the pattern's source
	Literal Kind = "literal" // Text is a number, true or false
	Nested  Kind = "nested"  // the operand of and, or, has or hasNot
)

// Value is an argument or an option's value.
type Value struct {
	Kind  Kind   `json:"kind,omitempty"`
	Text  string `json:"text,omitempty"`
	Flags string `json:"flags,omitempty"`
	Chain Chain  `json:"chain,omitempty"`
}

// Text returns a string value.
func Text(s string) Value { return Value{Kind: String, Text: s} }

// Number returns a numeric value.
func Number(n int) Value { return Value{Kind: Literal, Text: strconv.Itoa(n)} }

// Option returns the value of the named option, or the zero Value.
func (l Link) Option(name string) Value {
	for _, o := range l.Options {
		if o.Name == name {
			return o.Value
		}
	}
	return Value{}
}

// Slots returns the link's argument, with no name, and then its options.
func (l Link) Slots() []Option {
	if l.Arg.Kind == "" {
		return l.Options
	}
	return append([]Option{{Value: l.Arg}}, l.Options...)
}

// Slot returns the value of the slot with a name, or the zero Value.
func (l Link) Slot(name string) Value {
	if name == "" {
		return l.Arg
	}
	return l.Option(name)
}

// With returns the link with an option set, or without it if value is the zero Value.
func (l Link) With(name string, value Value) Link {
	l.Options = slices.Clone(l.Options)
	i := slices.IndexFunc(l.Options, func(o Option) bool { return o.Name == name })
	switch {
	case value.Kind == "" && i >= 0:
		l.Options = slices.Delete(l.Options, i, i+1)
	case value.Kind == "":
	case i >= 0:
		l.Options[i].Value = value
	default:
		l.Options = append(l.Options, Option{name, value})
	}
	return l
}

// Replace returns the chain with other links in place of the one at index i.
func (c Chain) Replace(i int, links Chain) Chain {
	return slices.Concat(c[:i], links, c[i+1:])
}
