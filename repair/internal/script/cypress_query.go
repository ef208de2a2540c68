package script

import (
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
)

// query notes a query of Cypress, once for each of the values that its arguments may have. n is nil if the call cannot
// be written anew.
func (c *cypress) query(chain value, name string, n *node, args arguments) value {
	parent, call := c.inside, Call{Dialect: locator.Cypress, Style: name, Fixed: true, Span: c.stack[len(c.stack)-1].Span}
	if e, ok := chain.(element); ok && name != "get" {
		parent = e.find
	}
	written := make([]*node, len(args.given))
	if n != nil {
		call.Span = fromName(n.kids[0], n)
		if spreads := slices.ContainsFunc(n.kids[1:], func(arg *node) bool { return arg.op == opSpread }); !spreads &&
			len(n.kids) == len(written)+1 {
			call.Fixed, written = false, n.kids[1:]
		}
	}
	var given []argument
	for i, v := range args.given {
		switch options, isOptions := v.(*object); {
		case isOptions:
			given = append(given, call.options(options, written[i])...)
		case i == 0:
			given = append(given, argument{"", written[i], v})
		case i == 1 && name == "contains":
			given = append(given, argument{"hasText", written[i], v})
		default:
			call.Fixed = true // they are options, which only the run tells
		}
	}
	positional := slices.IndexFunc(append(slices.Clip(given), argument{name: "an option"}),
		func(a argument) bool { return a.name != "" && a.name != "hasText" })
	call.Method = locator.CypressMethod(name, positional)
	return c.calls(parent, call, given)
}

// options returns those of a query that bear on what it finds, and keeps the others' code.
func (c *Call) options(options *object, written *node) (given []argument) {
	if written == nil || written.op != opDict {
		c.Fixed, written = true, nil
	}
	for i, key := range options.keys {
		switch entry := written.kid(i); {
		case key != "timeout" && key != "log":
			given = append(given, argument{key, entry.kid(0), options.fields.values[key]})
		case entry != nil:
			c.Kept = append(c.Kept, entry.Code())
		}
	}
	return given
}

// cypressCalls is Call.Write for Cypress. It gives a query no option that would have it match more.
func (c *Call) cypressCalls(chain locator.Chain, kept func(link int, slot locator.Option) string) (string, bool) {
	calls, ok := make([]string, len(chain)), len(chain) > 0
	for i, l := range chain {
		var more []string
		if i == len(chain)-1 {
			more = c.Kept
		}
		ok = ok && l.Command() != ""
		calls[i] = l.CypressCall(func(slot locator.Option) string {
			ok = ok && (slices.Contains([]string{"", "hasText", "name", "level"}, slot.Name) ||
				slices.ContainsFunc(c.Slots, func(s Slot) bool {
					return s.Name == slot.Name && s.Text.Static() == slot.Value.Text
				}))
			switch code, v := kept(i, slot), slot.Value; {
			case code != "":
				return code
			case v.Kind == locator.String:
				return c.File.quote(v.Text)
			default:
				ok = ok && (v.Kind == locator.Regexp && wholePattern.MatchString(v.Text) || plainValue.MatchString(v.Text))
				return v.String()
			}
		}, more...)
	}
	return strings.Join(calls, "."), ok
}

// should notes what an assertion says of a chain's subject.
func (c *cypress) should(chain value, args arguments) value {
	subject, expected := subjectOf(chain), args.get(len(args.given)-1)
	if f, ok := args.get(0).(function); ok {
		c.use(subject, Use{Purpose: Assert, Action: "evaluate"})
		c.invoke(f, &arguments{given: []value{subject}})
		return chain
	}
	words := strings.Split(texts(args.get(0))[0].String(), ".")
	word, negated := words[len(words)-1], slices.Contains(words, "not")
	partial := slices.ContainsFunc(words, func(w string) bool { return comparisons[w] == "has" })
	switch located := isElement(subject); {
	case !located:
		c.match(expectation{subject, negated}, fold(word), arguments{given: args.given[min(len(args.given), 1):]})
	case word == "exist" && negated, strings.HasPrefix(word, "length") && expected == constant("0") && !negated:
		c.use(subject, Use{Purpose: Absence, Action: "waitFor"})
	case word == "exist", word == "visible", word == "hidden":
		c.use(subject, Use{Purpose: Assert, Action: "waitFor", Visible: word == "visible" && !negated})
	case len(args.given) == 2 && (word == "text" || comparisons[word] == "has"):
		c.assertText(subject, expected, partial, negated)
	case len(args.given) == 2 && word == "class":
		for _, class := range texts(expected) {
			c.each(subject, func(e value) value {
				if e, ok := e.(element); ok {
					expects := c.emit(&Event{Kind: Expects, Text: class, Of: e.find, Negated: negated, Class: true})
					c.use(e, Use{Purpose: Assert, Action: "to.have.class", Text: expects})
				}
				return nil
			})
		}
	default:
		read := c.read(subject, "state")
		for _, arg := range args.given[min(len(args.given), 1):] {
			c.compare("?", read, arg)
		}
		if len(args.given) == 2 && slices.Contains([]string{"attr", "css", "prop", "data"}, word) {
			return yielded{read}
		}
	}
	return chain
}

// cypressStep is Statement.write for Cypress.
func (s Statement) cypressStep(a locator.Action) (string, error) {
	f, use := s.statement.File, string(a.Method)+"()"
	switch a.Method {
	case locator.Click, locator.DoubleClick, locator.Check:
	case locator.Reveal:
		use = "scrollIntoView()"
	case locator.Hover:
		use = "trigger(" + f.quote("mouseover") + ")"
	case locator.Fill:
		use = "type(" + f.quote(a.Value) + ")"
	case locator.Select:
		use = "select(" + f.quote(a.Value) + ")"
	case locator.Press:
		if use = "type(" + f.quote(cypressKeys[a.Value]) + ")"; len(a.Chain) == 0 {
			a.Chain = locator.Chain{locator.Cypress.Read("body")}
		}
	case locator.Back:
		use = "go(" + f.quote("back") + ")"
	default:
		return "", s.cannotWrite(a)
	}
	query, ok := (&Call{Span: Span{File: f}}).cypressCalls(a.Chain, func(int, locator.Option) string { return "" })
	// In what is typed, braces name keys.
	if !ok && a.Method != locator.Back || a.Method == locator.Press && cypressKeys[a.Value] == "" ||
		a.Method == locator.Fill && (a.Value == "" || strings.Contains(a.Value, "{")) {
		return "", s.cannotWrite(a)
	}
	if strings.HasSuffix(s.statement.Code(), ";") {
		use += ";"
	}
	return strings.TrimSuffix("cy."+query, ".") + "." + use, nil
}
