package script

import (
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
)

// Finding elements, waiting for them, and what is done with them.

func isElement(v value) bool {
	return slices.ContainsFunc(alternatives(v), func(v value) bool {
		_, found := v.(element)
		_, lazy := v.(lazyElement)
		return found || lazy
	})
}

// finding evaluates the calls that look for elements or wait for them.
func (m *machine) finding(receiver value, name string, args arguments) (value, bool) {
	first := args.get(0, "by", "locator")
	c, isCondition := conditions[name]
	switch {
	case (name == "findelement" || name == "findelements") && m.project.Framework.Dialect != locator.WebdriverIO:
		if second := args.get(1, "value"); second != nil {
			first = list{first, second}
		}
		return m.find(first, receiver, name == "findelements"), true
	case (name == "$" || name == "$$") && m.project.Framework.Dialect == locator.WebdriverIO:
		return m.find(list{Text{}, first}, receiver, name == "$$"), true
	case isCondition:
		c.subject, c.text = first, args.get(1, "text_")
		return c, true
	case name == "not" && !isUnknown(first):
		return negate(first), true
	case name == "until", name == "untilnot", name == "wait", name == "waituntil":
		var result value
		m.within(func() {
			m.waits = true
			result = m.each(first, func(v value) value { return m.await(v, name == "untilnot") })
		})
		return result, true
	}
	return nil, false
}

func (m *machine) await(v value, negated bool) value {
	if negated {
		v = negate(v)
	}
	c, ok := v.(condition)
	if !ok {
		result := m.apply(v, nil, nil, arguments{given: []value{unknown("driver")}})
		if negated {
			result = negate(result)
		}
		m.assert(result)
		return result
	}
	found := c.subject
	if !isElement(found) {
		found = m.find(c.subject, nil, c.list)
	}
	return m.each(found, func(v value) value {
		v = m.found(v)
		if strings.HasSuffix(c.use.Action, ".text") && c.use.Purpose == Assert {
			operator := "in"
			if c.use.Action == "to.have.text" {
				operator = "=="
			}
			m.assert(m.compare(operator, c.text, m.read(v, "text")))
		} else {
			m.use(v, c.use)
			m.escape(c.text)
		}
		return v
	})
}

// find notes a search with a strategy and a value, inside what parent stands for.
func (m *machine) find(by, parent value, all bool) value {
	var inside *Event
	if e, ok := m.found(parent).(element); ok {
		inside = e.find
		m.use(e, Use{Purpose: Assert, Action: "waitFor"})
	}
	return m.each(by, func(by value) value {
		pair, ok := by.(list)
		if d, isObject := by.(*object); isObject && len(d.keys) == 1 && d.literals[d.keys[0]] != nil {
			strategy := d.literals[d.keys[0]]
			pair = list{Text{{Value: strategy.Value, Literal: strategy}}, d.fields.values[d.keys[0]]}
			ok = true
		}
		if !ok || len(pair) != 2 {
			m.escape(by)
			pair = list{unknown("a strategy"), unknown("a locator")}
		}
		var found []value
		for _, strategy := range texts(pair[0]) {
			for _, text := range texts(pair[1]) {
				e := m.emit(&Event{Kind: Finds, By: strategy, Text: text, List: all, Waits: m.waits, Parent: inside})
				if m.tolerance == "expects" {
					e.Uses = []Use{{Purpose: Absence, Action: "waitFor"}}
				}
				found = append(found, element{e})
			}
		}
		return m.union(found...)
	})
}

// found returns the element for a lazy one, and any other value as it is.
func (m *machine) found(v value) value {
	if lazy, ok := v.(lazyElement); ok {
		return m.find(list{lazy.by, lazy.text}, nil, lazy.list)
	}
	return v
}

// use notes what is done with an element.
func (m *machine) use(v value, u Use) {
	for _, alternative := range alternatives(v) {
		e, ok := m.found(alternative).(element)
		if !ok {
			continue
		}
		// WebdriverIO looks again at each use, so an element may be asked for before it is there.
		if len(e.find.Uses) == 0 && m.project.Framework.Dialect == locator.WebdriverIO {
			e.find.late = e.find.acts != m.acts
		}
		e.find.Uses = append(e.find.Uses, u)
		e.find.Waits = e.find.Waits || m.waits
		if e.find.Call != nil {
			e.find.Handled = append(e.find.Handled, m.emit(&Event{Kind: Handles, Of: e.find, Uses: []Use{u}}))
		} else if parent := e.find.Parent; parent != nil && u.Purpose == Act && len(parent.Uses) == 1 {
			parent.Uses = append(parent.Uses, Use{Purpose: Act, Action: "scope"})
		}
	}
	if u.Purpose == Act {
		m.acts++
	}
}

func (m *machine) elementMethod(e value, name string, args arguments) value {
	switch action := actions[name]; {
	case action != "":
		use := Use{Purpose: Act, Action: action, Visible: action != "fill"}
		for _, typed := range args.given {
			if action != "fill" && action != "selectOption" {
				m.escape(typed)
				continue
			}
			for _, text := range texts(typed) {
				use.Text = m.emit(&Event{Kind: Types, Text: text, Of: e.(element).find})
			}
		}
		m.use(e, use)
	case strings.HasPrefix(name, "waitfor"):
		use := Use{Purpose: Assert, Action: "waitFor", Visible: name != "waitforexist"}
		if options, ok := args.get(0).(*object); ok && options.fields.values["reverse"] == constant("true") && (name == "waitforexist" || name == "waitfordisplayed") {
			use.Purpose = Absence
		}
		m.within(func() { m.waits = true; m.use(e, use) })
	case name == "isempty":
		return negate(m.read(e, "size"))
	case name == "get", name == "getelement", name == "getelements", name == "stream", harmless.MatchString(name):
		return e
	default:
		for _, arg := range args.all() {
			if f, ok := arg.(function); ok {
				m.invoke(f, &arguments{given: []value{e}})
			} else {
				m.escape(arg)
			}
		}
		return m.read(e, name)
	}
	return nil
}

// read notes that something is read from an element.
func (m *machine) read(v value, name string) value {
	return m.each(v, func(v value) value {
		e, ok := m.found(v).(element)
		if !ok {
			return unknown(name)
		}
		what, known := readings[fold(name)]
		if !known {
			what = "other"
		}
		use := map[string]Use{
			"text": {Purpose: Assert, Action: "innerText"}, "shown": {Purpose: Glance, Action: "isVisible"},
			"count": {Purpose: Glance, Action: "count"}, "other": {Purpose: Assert, Action: "evaluate"},
		}[what]
		// Only WebdriverIO can ask whether an element is shown without having found one.
		if what == "shown" && m.project.Framework.Dialect != locator.WebdriverIO {
			use.Purpose = Assert
		}
		m.use(e, use)
		return reading{find: e.find, use: len(e.find.Uses) - 1, what: what}
	})
}

func (m *machine) readingMethod(r reading, name string, args arguments) value {
	switch name {
	case "strip", "trim", "tostring":
		return r
	case "equals":
		return m.compare("==", r, args.get(0))
	case "contains", "includes":
		return m.compare("in", args.get(0), r)
	}
	r.what = "other"
	for _, arg := range args.all() {
		m.compare("?", r, arg)
	}
	return r
}
