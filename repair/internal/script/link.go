package script

import (
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
)

// Call makes one link of a Playwright locator. Its span starts at the method's name.
type Call struct {
	// Method and Via are those of locator.Link.
	Method, Via string
	Slots       []Slot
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
	l := locator.Link{Method: c.Method, Via: c.Via}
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
	return slots, c.Method == l.Method && c.Via == l.Via && given == len(l.Slots())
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

// Python returns a chain as a file would write it. kept returns the code that is to stand for a value, or "".
// It reports false for a value that has no plain literal.
func (f *File) Python(chain locator.Chain, kept func(link int, slot locator.Option) string) (string, bool) {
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
