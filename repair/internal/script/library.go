package script

import (
	"regexp"
	"strings"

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
	if m.cypress != nil {
		if v, ok := m.cypress.call(receiver, n, args); ok {
			return v
		}
	}
	if m.project.Framework.Dialect == locator.Playwright {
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
