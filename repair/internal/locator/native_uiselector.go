package locator

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var (
	// uiCall matches a call with a plain argument or none, or the start of one that takes a selector.
	uiCall   = regexp.MustCompile(`(\w+)\s*\(\s*(?:("(?:[^"\\]|\\.)*"|[\w.]+)\s*\)|\))?|;\s*\S`)
	uiMethod = regexp.MustCompile(`^(text|description|resourceId|className|packageName)(Contains|StartsWith|Matches)?$`)
	uiFlag   = regexp.MustCompile(
		`^(checkable|checked|clickable|enabled|focusable|focused|longClickable|scrollable|selected|index)$`)

	uiAttributes = map[string]string{
		"text": "text", "description": "content-desc", "resourceId": "resource-id", "className": "class",
		"packageName": "package",
	}
)

// readUISelector reads Android's UiSelector. Of a UiScrollable it reads what is scrolled to.
func readUISelector(selector string, at int) reading {
	r, path, known := reading{compounds: []compound{{}}}, ".//*", true
	for _, found := range uiCall.FindAllStringSubmatchIndex(selector[at:], -1) {
		g := groups{selector, at, found}
		name, m := g.text(1), g.mention("", "=", 2)
		switch method := uiMethod.FindStringSubmatch(name); {
		case name == "":
			r.alternatives, known = r.alternatives+1, false
		case method != nil:
			m.op = map[string]string{"": "=", "Contains": "*=", "StartsWith": "^=", "Matches": "~"}[method[2]]
			if m.op == "~" {
				r.alternatives += strings.Count(m.value, "|")
			}
			path += "[" + xpathTest(uiAttributes[method[1]], m.op, m.value, m.op == "*=" || m.op == "^=") + "]"
			r.compare(uiAttributes[method[1]], m)
		case uiFlag.MatchString(name):
			path += "[" + xpathTest(strings.Replace(name, "longC", "long-c", 1), "=", m.value, false) + "]"
			r.compare(name, m)
		case name == "instance":
			n, _ := strconv.Atoi(m.value) // the device refuses anything else
			path = fmt.Sprintf("(%s)[%d]", path, n+1)
			r.compare(name, m)
		case name == "childSelector", name == "fromParent":
			if name == "fromParent" {
				path += "/.."
			}
			path += "//*"
			r.compounds = append(r.compounds, compound{})
		case name == "scrollIntoView":
			r, path = reading{compounds: []compound{{}}}, ".//*"
		case name == "scrollTextIntoView":
			r, path = reading{}, ".//*["+xpathTest("text", "=", m.value, false)+"]"
			r.compare("text", m)
		case name != "UiSelector" && name != "UiScrollable" && !strings.HasPrefix(name, "set"):
			known = false
		}
	}
	scrollsOnly := strings.Contains(selector[at:], "UiScrollable") && !strings.Contains(selector[at:], "IntoView")
	if known && !scrollsOnly && path != ".//*" {
		r.path = path
	}
	return r
}

// uiSelector returns the selector with the given calls, which are pairs of a method and its text.
func uiSelector(calls ...string) string {
	selector := "new UiSelector()"
	for i := 0; i < len(calls); i += 2 {
		selector += "." + calls[i] + "(" + cssString(calls[i+1]) + ")"
	}
	return selector
}

func uiScrollTo(selector string) string {
	return "new UiScrollable(new UiSelector().scrollable(true)).scrollIntoView(" + selector + ")"
}
