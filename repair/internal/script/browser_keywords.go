package script

import "strings"

// browserKeywords is keywords for the Browser library. A getter asserts if it is given an operator.
var browserKeywords = table(map[string]string{
	"click clickwithoptions tap": "act click", "hover": "act hover", "checkcheckbox": "act check", "uncheckcheckbox": "act uncheck",
	"filltext typetext": "act fill <txt", "fillsecret typesecret": "act fill <secret", "cleartext": "act clear", "focus": "act focus",
	"presskeys": "act press <keys", "scrolltoelement": "act scrollIntoViewIfNeeded", "uploadfilebyselector": "act setInputFiles <path",
	"selectoptionsby": "act selectOption attribute <values", "deselectoptions": "act selectOption",

	"waitforelementsstate": "assert to.be.visible state timeout", "getelement": "assert to.be.attached",
	"gettext": "assert innerText assertion_operator assertion_expected",
	"getattribute getattributenames getproperty getclasses getstyle getcheckboxstate getselectoptions getselectedoptions getboundingbox " +
		"gettablecellindex gettablerowindex getariasnapshot": "assert to.hold",
	"getelementcount getelementstates": "glance count assertion_operator assertion_expected", "getelements": "glance count",
})

var operators = table(map[string]string{
	"== equal equals shouldbe": "==", "!= inequal shouldnotbe": "!=", "*= contains": "has", "notcontains": "not has",
})

func browserKeyword(name string, arg func(at int, name string) string) (Keyword, bool) {
	k, ok := keywordIn(browserKeywords[name], "selector")
	if !ok || len(k.Params) < 3 || k.Purpose == Act {
		return k, ok
	}
	first, second := normal(arg(1, k.Params[1])), normal(arg(2, k.Params[2]))
	operator := operators[first]
	gone := func(state string) bool { return state == "hidden" || state == "detached" }
	switch {
	case name == "waitforelementsstate":
		k.Waits, k.Visible = true, first == "" || first == "visible"
		if gone(first) {
			k.Purpose, k.Action = Absence, "waitFor"
		} else if !k.Visible {
			k.Action = "to.hold"
		}
	case first == "":
	case name == "gettext" && operator != "":
		k.Action = "to.have.text"
		k.Expected = 2
		k.Partial = strings.HasSuffix(operator, "has")
		k.Negated = strings.ContainsAny(operator, "!n")
	case name == "getelementcount" && (operator == "==" && second == "0" || first == "<" && second == "1"),
		name == "getelementstates" && (operator == "not has" || gone(second)):
		k.Purpose, k.Action = Absence, "waitFor"
	case name == "getelementcount":
		k.Purpose, k.Action = Assert, "to.have.count"
	default:
		k.Purpose, k.Action, k.List = Assert, "to.hold", false
	}
	return k, true
}
