package script

import (
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
)

// What comparisons and assertions say about the elements that they read.

func negate(v value) value {
	switch v := v.(type) {
	case reading:
		v.negated = !v.negated
		return v
	case claim:
		v.negated = !v.negated
		return v
	case condition:
		switch {
		case v.use.Action != "waitFor":
			v.use = Use{Purpose: Glance, Action: "count"}
		case v.use.Purpose == Absence:
			v.use.Purpose = Assert
		default:
			v.use.Purpose = Absence
		}
		return v
	case element:
		v.find.Uses = append(v.find.Uses, Use{Purpose: Glance, Action: "count"})
		return reading{find: v.find, use: len(v.find.Uses) - 1, what: "count", negated: true}
	case either:
		negated := make(either, len(v))
		for i := range v {
			negated[i] = negate(v[i])
		}
		return negated
	}
	return v
}

func (m *machine) compare(operator string, a, b value) value {
	if template, ok := a.(Text); ok && operator == "%" {
		args := arguments{}
		m.spread(&args, b)
		return m.format(template, args)
	}
	if _, ok := alternatives(b)[0].(reading); ok && !strings.HasSuffix(operator, "in") {
		a, b = b, a
	} else if ok {
		a, b, operator = b, a, strings.Replace(operator, "in", "has", 1)
	}
	return m.each(a, func(a value) value {
		r, ok := a.(reading)
		if !ok {
			m.escape(list{a, b})
			return unknown("a comparison")
		}
		use := &r.find.Uses[r.use]
		c := claim{reading: r, partial: strings.HasSuffix(operator, "has")}
		c.negated = r.negated != (operator == "!=" || operator == "not has")
		decisive := c.partial || operator == "==" || operator == "!="
		for _, text := range texts(b) {
			use.Compared = append(use.Compared, text.Static())
		}
		switch b := b.(type) {
		case constant:
			c.number = b
			if operator == ">" && b == "0" {
				return r
			}
		case Text:
			// It counts as expected wording only once it is asserted.
			c.text = m.emit(&Event{Kind: Other, Text: b, Of: r.find})
		default:
			m.escape(b)
		}
		if !decisive {
			c.what = "other"
		}
		return c
	})
}

// assert notes that a test fails unless a value is true.
func (m *machine) assert(v value) {
	for _, v := range alternatives(v) {
		switch v := m.found(v).(type) {
		case element:
			m.use(v, Use{Purpose: Assert, Action: "waitFor"})
		case reading:
			m.assertReading(v)
		case claim:
			m.assertClaim(v)
		default:
			m.escape(v)
		}
	}
}

func (m *machine) assertReading(r reading) {
	use := &r.find.Uses[r.use]
	r.find.Waits = r.find.Waits || m.waits
	switch {
	case r.what != "shown" && r.what != "count":
	case r.negated && !r.find.Optional:
		use.Purpose, use.Action = Absence, "waitFor"
	case !r.negated:
		use.Purpose, use.Action, use.Visible = Assert, "waitFor", r.what == "shown"
	}
}

func (m *machine) assertClaim(c claim) {
	use := &c.find.Uses[c.use]
	c.find.Waits = c.find.Waits || m.waits
	switch {
	case c.what == "text" && c.text != nil:
		c.text.Kind = Expects
		c.text.Negated = c.negated
		c.text.Partial = c.partial
		c.text.Waits = m.waits
		if use.Text == nil {
			use.Text, use.Action = c.text, "to.have.text"
		}
	case c.number == "0" || c.number == "false":
		c.negated = !c.negated
		m.assertReading(c.reading)
	case c.number == "true":
		m.assertReading(c.reading)
	case c.what == "count" && c.number != "" && !c.negated:
		use.Purpose, use.Action = Assert, "to.have.count"
	}
}

// glance notes that a value decides what a test does next.
func (m *machine) glance(v value) {
	if text, ok := v.(Text); !ok || !text.Known() {
		return
	}
	m.escape(v)
}

var (
	comparisons = table(map[string]string{
		"equal equals strictequal deepequal deepstrictequal eql eq tobe toequal tostrictequal isequalto same": "==",
		"notequal notequals notstrictequal isnotequalto":                                                      "!=",
		"in": "in", "notin": "not in", "include includes contain contains tocontain": "has", "notinclude doesnotcontain": "not has",
	})
	truths = table(map[string]bool{
		"true ok istrue tobetruthy isnotempty notnull isnotnone": true, "false isfalse tobefalsy isempty empty": false,
	})
)

// asserting evaluates assertEquals and its like, and the start of expect(...).
func (m *machine) asserting(receiver value, name string, args arguments) (value, bool) {
	owner, _ := receiver.(unknown)
	rest, prefixed := strings.CutPrefix(name, "assert")
	switch {
	case name == "expect", name == "assertthat" && len(args.given) == 1:
		return expectation{subject: args.get(0)}, true
	case !prefixed && !strings.Contains(fold(string(owner)), "assert"):
		return nil, false
	case slices.Contains([]string{"throws", "raises", "rejects"}, rest):
		m.within(func() { m.tolerance = "expects"; m.escape(args.all()) })
		return nil, true
	}
	given := args.given
	// JUnit 4 has the message first, and the others last.
	at := slices.IndexFunc(given, func(v value) bool {
		switch alternatives(v)[0].(type) {
		case reading, claim, element, lazyElement:
			return true
		}
		return false
	})
	switch truth, isTruth := truths[rest]; {
	case at < 0:
		m.emit(&Event{Kind: Other})
		m.escape(args.all())
	case rest == "" || isTruth && truth:
		m.assert(given[at])
	case isTruth:
		m.assert(negate(m.each(given[at], m.found)))
	case comparisons[rest] != "" && len(given) >= 2:
		at = max(at, 1)
		m.assertCompared(comparisons[rest], given[at-1], given[at], false)
	default:
		for _, other := range slices.Delete(slices.Clone(given), at, at+1) {
			m.compare("?", given[at], other)
		}
	}
	return nil, true
}

func (m *machine) assertCompared(operator string, a, b value, negated bool) {
	if strings.HasSuffix(operator, "has") {
		operator, a, b = strings.Replace(operator, "has", "in", 1), b, a
	}
	c := m.compare(operator, a, b)
	if negated {
		c = negate(c)
	}
	m.assert(c)
}

// assertText notes that an element has to show a text, as all that it shows or as a part.
func (m *machine) assertText(e, text value, partial, negated bool) {
	operator := "=="
	if partial {
		operator = "has"
	}
	m.assertCompared(operator, m.read(e, "text"), text, negated)
}

// chain evaluates a word of expect(x).to.not.be.true.
func (m *machine) chain(e expectation, word string) value {
	if _, isTruth := truths[word]; isTruth {
		return m.match(e, word, arguments{})
	}
	e.negated = e.negated != (word == "not")
	return e
}

// match evaluates the matcher of an expectation.
func (m *machine) match(e expectation, name string, args arguments) value {
	outer := m.waits
	defer func() { m.waits = outer }()
	m.waits = m.waits || isElement(e.subject)
	if m.project.Framework.Dialect == locator.Playwright {
		e, name = matcher(e, name)
	}
	truth, isTruth := truths[name]
	claimed := e.subject
	switch {
	case name == "as", name == "describedas", name == "withfailmessage":
		return e
	case name == "tobedisplayed", name == "tobeclickable":
		claimed, truth = m.read(e.subject, "isDisplayed"), true
	case name == "tobeexisting", name == "toexist", name == "tobepresent":
		claimed, truth = m.read(e.subject, "length"), true
	case name == "tohavetext", name == "tocontaintext":
		m.assertText(e.subject, args.get(0, "expected"), name == "tocontaintext", e.negated)
		return e
	case slices.Contains([]string{"tobeelementsarrayofsize", "tohavelength", "hassize", "lengthof"}, name) && isElement(e.subject):
		m.assertCompared("==", m.read(e.subject, "size"), args.get(0), e.negated)
		return e
	case comparisons[name] != "":
		m.assertCompared(comparisons[name], e.subject, args.get(0), e.negated)
		return e
	case !isTruth:
		if isElement(claimed) {
			claimed = m.read(claimed, name)
		}
		for _, arg := range args.all() {
			m.compare("?", claimed, arg)
		}
		return e
	}
	if truth == e.negated {
		claimed = negate(m.each(claimed, m.found))
	}
	m.assert(claimed)
	return e
}
