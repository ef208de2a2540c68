package script

import (
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
)

// Call makes one link of a chain. Its span starts at the method's name.
type Call struct {
	// Method, Via, Dialect and Style are those of locator.Link.
	Method, Via, Style string
	Dialect            locator.Dialect
	Slots              []Slot
	// Kept holds the code of the options that do not bear on what is found, such as a timeout.
	Kept []string
	// Fixed is set if only its texts can change, and not the call itself.
	Fixed bool
	Span
}

// Slot is an argument of a Call.
type Slot struct {
	// Name is that of the option, or empty.
	Name string
	// Kind is empty if only the run tells.
	Kind locator.Kind
	Text Text
	// Code is the argument as it is written. Inline is set if that is a plain literal.
	Code   string
	Inline bool

	flags string
	inner *Event
}

// Value returns the slot's value, given its text.
func (s Slot) Value(text string) locator.Value {
	switch s.Kind {
	case locator.Nested:
		return locator.Value{Kind: s.Kind, Chain: s.inner.Chain()}
	case "":
		return locator.Text(text)
	}
	return locator.Value{Kind: s.Kind, Text: text, Flags: s.flags}
}

// Link returns the link that the call makes, given the value of each slot.
func (c *Call) Link(value func(Slot) locator.Value) locator.Link {
	l := locator.Link{Method: c.Method, Via: c.Via, Dialect: c.Dialect, Style: c.Style}
	for _, s := range c.Slots {
		if s.Name == "" {
			l.Arg = value(s)
		} else {
			l = l.With(s.Name, value(s))
		}
	}
	return l
}

// Static returns the link as far as the source shows it.
func (c *Call) Static() locator.Link {
	return c.Link(func(s Slot) locator.Value { return s.Value(s.Text.Static()) })
}

// Chain returns the whole locator that ends in the event's call, as far as the source shows it.
func (e *Event) Chain() locator.Chain {
	if e == nil || e.Call == nil {
		return nil
	}
	return append(e.Parent.Chain(), e.Call.Static())
}

// Bind returns the call's slots with the texts that they had, if it can have made a link.
func (c *Call) Bind(l locator.Link) ([]Slot, bool) {
	slots, given := slices.Clone(c.Slots), 0
	for i, s := range slots {
		v, fits := l.Slot(s.Name), true
		if v.Kind != "" {
			given++
			slots[i].Text, fits = s.Text.Bind(v.Text)
		}
		if !fits || v.Kind == "" && s.Kind == locator.String {
			return nil, false
		}
	}
	return slots, c.Method == l.Method && c.Via == l.Via && c.Style == l.Command() && given == len(l.Slots())
}

// FindLink returns the find whose call has made a link, or nil.
func (t *Trace) FindLink(l locator.Link) *Event {
	if at := t.best(l.Stack, func(e *Event) bool {
		if e.Call == nil || len(e.Stack) == 0 || !e.Stack[0].Covers(l.Stack[0].File, l.Stack[0].Line) {
			return false
		}
		_, fits := e.Call.Bind(l)
		return fits
	}); at >= 0 {
		return t.Events[at]
	}
	return nil
}

// Tips returns the event, and the finds of the locators that are built on it.
func (e *Event) Tips() []*Event {
	tips := []*Event{e}
	seen := map[*Event]bool{e: true}
	for i := 0; i < len(tips); i++ {
		for _, child := range tips[i].children {
			if !seen[child] {
				tips = append(tips, child)
				seen[child] = true
			}
		}
	}
	return tips
}

var capital = regexp.MustCompile(`[A-Z]`)

func snake(name string) string { return strings.ToLower(capital.ReplaceAllString(name, "_$0")) }

// Write returns a chain as it would stand in place of the call. kept returns the code that is to stand for a value,
// or "". It reports false for a value that has no plain literal.
func (c *Call) Write(chain locator.Chain, kept func(link int, slot locator.Option) string) (string, bool) {
	if c.Dialect == locator.Cypress {
		return c.cypressCalls(chain, kept)
	}
	return c.File.pythonCalls(chain, kept)
}

func (f *File) pythonCalls(chain locator.Chain, kept func(link int, slot locator.Option) string) (string, bool) {
	calls := make([]string, len(chain))
	for i, l := range chain {
		var args []string
		for _, slot := range l.Slots() {
			code := kept(i, slot)
			switch v := slot.Value; {
			case code != "":
			case v.Kind == locator.String:
				code = f.quote(v.Text)
			case v.Kind == locator.Literal && plainValue.MatchString(v.Text):
				code = strings.ToUpper(v.Text[:1]) + v.Text[1:]
			default:
				return "", false
			}
			args = append(args, strings.TrimPrefix(snake(slot.Name)+"=", "=")+code)
		}
		switch name := snake(l.Method); {
		case properties[name] != "":
			calls[i] = name
		case links[name] != "":
			calls[i] = name + "(" + strings.Join(args, ", ") + ")"
		default:
			return "", false
		}
	}
	return strings.Join(calls, "."), len(chain) > 0
}

var plainValue = regexp.MustCompile(`^(true|false|-?\d+)$`)

// argument is what a call is given for a slot. written is nil if its code is not known.
type argument struct {
	name    string
	written *node
	value   value
}

// calls notes a call that makes a link, once for each of the values that its arguments may have.
func (m *machine) calls(parent *Event, call Call, given []argument) value {
	calls := []Call{call}
	for _, a := range given {
		var longer []Call
		for _, v := range alternatives(a.value) {
			for _, c := range calls {
				c.Slots = append(slices.Clip(c.Slots), slotFor(a.name, a.written, v))
				longer = append(longer, c)
			}
		}
		if calls = longer; len(calls) > maxAlternatives {
			for _, a := range given {
				m.escape(a.value)
			}
			return m.calls(parent, call, nil)
		}
	}
	var found []value
	for _, c := range calls {
		e := m.emit(&Event{Kind: Finds, Call: &c, Parent: parent})
		for _, s := range append([]Slot{{inner: parent}}, c.Slots...) {
			e.Text = append(e.Text, s.Text...)
			if s.inner != nil {
				s.inner.children = append(s.inner.children, e)
			}
		}
		found = append(found, element{e})
	}
	return m.union(found...)
}

func slotFor(name string, n *node, v value) Slot {
	s := Slot{Name: name, Text: texts(v)[0]}
	if n != nil {
		s.Code, s.Inline = n.Code(), n.op == opLiteral || n.op == opConstant || n.op == opPattern
	}
	switch v := v.(type) {
	case Text:
		s.Kind = locator.String
	case constant:
		s.Kind = locator.Literal
	case pattern:
		s.Kind, s.Text, s.flags = locator.Regexp, v.text, v.flags
	case element:
		s.Kind, s.inner = locator.Nested, v.find
	}
	return s
}
