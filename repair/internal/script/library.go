package script

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/locator"
)

// What calls outside the project do. The clients name things alike, so names are compared without case or underscores.

func fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// table maps each of the words in a key to its value.
func table[T any](rows map[string]T) map[string]T {
	all := map[string]T{}
	for words, v := range rows {
		for word := range strings.FieldsSeq(words) {
			all[word] = v
		}
	}
	return all
}

var (
	actions = table(map[string]string{
		"click contextclick clickandhold submit": "click", "doubleclick": "dblclick", "movetoelement moveto move": "hover",
		"sendkeys setvalue addvalue": "fill", "clear clearvalue": "clear", "draganddrop draganddropby draganddropbyoffset": "dragTo",
		"selectbyvalue selectbyvisibletext selectbyindex selectbyattribute deselectall": "selectOption",
	})
	readings = table(map[string]string{
		"text gettext textcontent innertext": "text", "isdisplayed isexisting isclickable isvisible": "shown", "size length len count": "count",
	})
	conditions = table(map[string]condition{
		"presenceofelementlocated elementlocated frametobeavailableandswitchtoit":                        {use: Use{Purpose: Assert, Action: "waitFor"}},
		"visibilityofelementlocated elementtobeclickable visibilityof elementisvisible elementisenabled": {use: Use{Purpose: Assert, Action: "waitFor", Visible: true}},
		"presenceofallelementslocated presenceofallelementslocatedby elementslocated visibilityofallelementslocated " +
			"visibilityofanyelementslocated visibilityofallelementslocatedby": {use: Use{Purpose: Assert, Action: "waitFor"}, list: true},
		"invisibilityofelementlocated invisibilityofelement invisibilityof elementisnotvisible": {use: Use{Purpose: Absence, Action: "waitFor"}},
		"texttobepresentinelement texttobepresentinelementlocated elementtextcontains":          {use: Use{Purpose: Assert, Action: "to.contain.text"}},
		"texttobe elementtextis": {use: Use{Purpose: Assert, Action: "to.have.text"}},
		"texttobepresentinelementvalue elementlocatedtobeselected elementtobeselected attributetobe attributecontains": {use: Use{Purpose: Assert, Action: "evaluate"}},
		"numberofelementstobe numberofelementstobemorethan numberofelementstobelessthan":                               {use: Use{Purpose: Glance, Action: "count"}, list: true},
	})
	// harmless calls do nothing with their arguments that a test could depend on.
	harmless = regexp.MustCompile(`^(print(ln|f)?|log|info|debug|warn(ing)?|error|trace|step|fail|sleep|pause|webdriverwait|fluentwait|actionchains|actions|perform|build|` +
		`ofseconds|ofmillis|scrollintoview|scrolltoelement|stalenessof|.*exception|.*error)$`)
	placeholder = regexp.MustCompile(`\{\{|\}\}|\{(\w*)[^{}]*\}|%%|%(?:\((\w+)\)|(\d+)\$)?[sd]`)
)

// library evaluates a call of something outside the project.
func (m *machine) library(receiver value, n *node, args arguments) value {
	if n == nil {
		return nil
	}
	name := fold(n.kids[0].name)
	first, receiver := args.get(0), m.found(receiver)
	switch receiver := receiver.(type) {
	case expectation:
		return m.match(receiver, name, args)
	case Text:
		if v, ok := m.textMethod(receiver, name, args); ok {
			return v
		}
	case reading:
		return m.readingMethod(receiver, name, args)
	case list:
		if name == "foreach" || name == "map" {
			for _, item := range m.items(receiver) {
				m.apply(first, nil, nil, arguments{given: []value{item}})
			}
			return unknown(n.Code())
		}
	}
	if m.project.Framework == framework.PlaywrightPython {
		if v, ok := m.playwright(receiver, n, args); ok {
			return v
		}
	}
	if v, ok := m.finding(receiver, name, args); ok {
		return v
	}
	if v, ok := m.asserting(receiver, name, args); ok {
		return v
	}
	switch _, direct := receiver.(element); {
	case direct && name == "get" && len(n.kids) == 2:
		return m.pick(receiver, first, n, n.kids[0].kid(0), n.kids[1])
	case direct:
		return m.elementMethod(receiver, name, args)
	case actions[name] != "" && isElement(first):
		m.use(first, Use{Purpose: Act, Action: actions[name], Visible: true})
		m.escape(list(args.given[1:]))
	case name == "select" && isElement(first), name == "str" || name == "valueof" || name == "freeze":
		return first
	case name == "len" && isElement(first):
		return m.read(first, name)
	case name == "format" && receiver == unknown("String") && len(args.given) > 0:
		return m.each(first, func(template value) value { return m.format(texts(template)[0], arguments{given: args.given[1:]}) })
	case (name == "of" || name == "aslist") && receiver != nil:
		return list(args.given)
	case m.project.Framework.Mobile() && m.gesture(name, n, args):
	case name == "initelements":
		if c, ok := args.get(1).(*class); ok {
			return m.construct(c, nil)
		}
	case name == "executescript" && strings.Contains(texts(first)[0].String(), ".click(") && isElement(args.get(1)):
		m.use(args.get(1), Use{Purpose: Act, Action: "click"})
	case name == "executescript" && strings.Contains(texts(first)[0].String(), "scrollIntoView"), harmless.MatchString(name):
		for _, arg := range args.given {
			if f, ok := arg.(function); ok {
				m.invoke(f, nil)
			}
		}
	default:
		if isUnknown(receiver) && !strings.Contains(fold(n.kids[0].Code()), "driver."+name) {
			if v, ok := m.byMethodName(n, args); ok {
				return v
			}
		}
		m.emit(&Event{Kind: Other})
		m.escape(append(args.all(), receiver))
	}
	return unknown(n.Code())
}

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
	case (name == "findelement" || name == "findelements") && m.project.Framework != framework.WebdriverIO:
		if second := args.get(1, "value"); second != nil {
			first = list{first, second}
		}
		return m.find(first, receiver, name == "findelements"), true
	case (name == "$" || name == "$$") && m.project.Framework == framework.WebdriverIO:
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
			m.assert(m.compare(map[bool]string{true: "==", false: "in"}[c.use.Action == "to.have.text"], c.text, m.read(v, "text")))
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
			pair, ok = list{Text{{Value: strategy.Value, Literal: strategy}}, d.fields.values[d.keys[0]]}, true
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
		if len(e.find.Uses) == 0 && m.project.Framework.Dialect() == locator.WebdriverIO {
			e.find.late = e.find.acts != m.acts
		}
		e.find.Uses, e.find.Waits = append(e.find.Uses, u), e.find.Waits || m.waits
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
		if what == "shown" && m.project.Framework != framework.WebdriverIO {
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

func (m *machine) textMethod(t Text, name string, args arguments) (value, bool) {
	switch name {
	case "format", "formatted":
		return m.format(t, args), true
	case "concat":
		return m.join(t, args.get(0)), true
	case "equals":
		return m.compare("==", args.get(0), t), true
	case "replace":
		before, after, found := strings.Cut(t.String(), texts(args.get(0))[0].String())
		if found && t.Known() && !strings.Contains(after, texts(args.get(0))[0].String()) {
			m.escape(args.get(0))
			return m.join(t.slice(0, len(before)), passed(args.get(1)), t.slice(len(t.String())-len(after), len(t.String()))), true
		}
	}
	return nil, false
}

// format fills in a template with {} or %s in it.
func (m *machine) format(template Text, args arguments) value {
	if !template.Known() {
		m.escape(append(args.all(), template))
		return unknown("a formatted text")
	}
	own := func(from, to int) value {
		part := template.slice(from, to)
		for i := range part {
			part[i].passed = false
		}
		return part
	}
	text, done, next := template.String(), 0, 0
	var parts []value
	for _, at := range placeholder.FindAllStringSubmatchIndex(text, -1) {
		if mark := text[at[0]:at[1]]; mark == "{{" || mark == "}}" || mark == "%%" {
			parts, done = append(parts, own(done, at[0]+1)), at[1]
			continue
		}
		name := placeholder.ReplaceAllString(text[at[0]:at[1]], "$1$2$3")
		position, err := strconv.Atoi(name)
		switch {
		case err != nil:
			position, next = next, next+1
		case at[6] >= 0:
			position-- // Java counts from 1
		}
		parts, done = append(parts, own(done, at[0]), passed(args.get(position, name))), at[1]
	}
	return m.join(append(parts, own(done, len(text)))...)
}
