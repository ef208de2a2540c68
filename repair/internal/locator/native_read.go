package locator

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/match"
)

// Each of Appium's strategies is read into conditions that can be mended, and into an XPath that finds
// the same in a page source. So darn can try many locators without asking the device about each.

// reading is what a locator of Appium's says.
type reading struct {
	compounds []compound
	// path starts with "." or "(", and is empty if only the device can evaluate the locator.
	path string
	// alternatives counts the ways in which it may match several unlike things, and states are such as checked=true.
	alternatives int
	states       []string
}

// readNative reads the value that starts at an offset of a selector.
func readNative(by, selector string, at int) reading {
	whole := mention{op: "=", value: selector[at:], valueAt: span{at, len(selector)}, quote: unquoted}
	one := func(attribute, path string) reading {
		return reading{
			compounds: []compound{{mentions: []mention{whole.of(attribute)}}}, path: fmt.Sprintf(path, xpathText(whole.value)),
		}
	}
	switch by {
	case ByID:
		if strings.Contains(whole.value, " ") {
			return one("name", ".//*[@resource-id=%[1]s or @name=%[1]s]") // on iOS it may be a label
		}
		return one("resource-id", ".//*[@resource-id=%[1]s or @resource-id=concat(@package, ':id/', %[1]s) or @name=%[1]s]")
	case ByAccessibilityID, ByName:
		return one("name", ".//*[@content-desc=%[1]s or @name=%[1]s]")
	case ByClass:
		return one("class", ".//*[@class=%[1]s or @type=%[1]s]")
	case ByXPath:
		return readNativePath(selector, at)
	case ByUISelector:
		return readUISelector(selector, at)
	case ByPredicate:
		r, condition := reading{compounds: []compound{{}}}, ""
		condition = r.readPredicate(selector, at)
		if condition != "" {
			r.path = ".//*[" + condition + "]"
		}
		return r
	case ByClassChain:
		return readClassChain(selector, at)
	}
	return reading{}
}

// readNativeSelector reads all that a link holds. It reports false if that is not one of Appium's.
func readNativeSelector(selector string) (reading, bool) {
	m := nativeSelector.FindStringSubmatchIndex(selector)
	if m == nil {
		return reading{}, false
	}
	r := readNative(selector[m[4]:m[5]], selector[:m[7]], m[6])
	if m[8] >= 0 {
		r.mention(groups{selector, 0, m}.mention(aboutIndex, "=", 4))
	}
	r.compounds = slices.DeleteFunc(r.compounds, func(c compound) bool { return len(c.mentions) == 0 })
	return r, true
}

// mention adds a condition on the innermost element so far.
func (r *reading) mention(m mention) {
	if len(r.compounds) == 0 {
		r.compounds = []compound{{}}
	}
	last := &r.compounds[len(r.compounds)-1]
	last.mentions = append(last.mentions, m)
}

// compare adds a condition on one of a view's attributes.
func (r *reading) compare(attribute string, m mention) {
	switch attribute {
	case "checked", "selected", "enabled", "focused":
		r.states = append(r.states, attribute+"="+m.value)
	case "index", "instance":
		m.about = aboutIndex
		r.mention(m)
	default:
		m = m.of(attribute)
		if m.about != "" {
			r.mention(m)
		}
	}
}

// of returns the mention as one of what an element has for an attribute of a view.
func (m mention) of(attribute string) mention {
	m.nameAt = span{}
	m.about = map[string]string{
		"resource-id": "id", "class": aboutTag, "type": aboutTag, "text": aboutText, "value": aboutText, "label": aboutName,
		"content-desc": aboutName, "name": aboutName, "hint": "placeholder", "placeholderValue": "placeholder",
	}[attribute]
	cut := len(m.value) - len((&match.Element{ID: m.value}).LocalID())
	if m.about == "id" && m.valueAt.to-m.valueAt.from == len(m.value) {
		m.value, m.valueAt.from = m.value[cut:], m.valueAt.from+cut
	}
	// One plain word is likely a developer's as an accessibility id, and likely a person's as a description.
	if page.Identifier(m.value) &&
		(attribute == "name" || attribute == "content-desc" && !plainWord.MatchString(m.value)) {
		m.about = "data-testid"
	}
	return m
}

// xpathText is xpathString for any text.
func xpathText(s string) string {
	if literal, ok := xpathString(s); ok {
		return literal
	}
	return "concat('" + strings.ReplaceAll(s, "'", `', "'", '`) + "')"
}

// xpathTest returns the condition for a comparison. op is as in CSS, or "~" for a regular expression.
func xpathTest(attribute, op, value string, caseless bool) string {
	subject := "@" + attribute
	if op == "~" {
		flags := "(?s)"
		if caseless {
			flags = "(?si)"
		}
		return "matches(" + subject + ", " + xpathText(flags+"^(?:"+value+")$") + ")"
	}
	if caseless {
		subject, value = "lower-case("+subject+")", strings.ToLower(value)
	}
	if function := map[string]string{"*=": "contains", "^=": "starts-with", "$=": "ends-with"}[op]; function != "" {
		return function + "(" + subject + ", " + xpathText(value) + ")"
	}
	return subject + op + xpathText(value)
}

var (
	plainWord    = regexp.MustCompile(`^[a-z]+$`)
	viewClass    = regexp.MustCompile(`^[\w.$-]+`)
	xpathOptions = regexp.MustCompile(`\||\sor\s`)
)

func readNativePath(selector string, at int) reading {
	r := reading{
		path:         selector[at:],
		alternatives: len(xpathOptions.FindAllString(quotedText.ReplaceAllString(selector[at:], "''"), -1)),
	}
	for _, c := range parseXPath(selector, at) {
		r.compounds = append(r.compounds, compound{})
		for _, m := range c.mentions {
			switch m.about {
			case aboutTag:
				m.value = viewClass.FindString(selector[m.valueAt.from:])
				m.valueAt.to = m.valueAt.from + len(m.value)
				fallthrough
			case aboutIndex, aboutText:
				r.mention(m)
			default:
				r.compare(m.about, m)
			}
		}
	}
	return r
}

// Path returns the XPath that finds in a page source what a query of Appium's does, or "" if only the device can tell.
func (q Query) Path() string { return readNative(q.Using, q.Value, 0).path }

// Outline is what the guard compares of a link of Appium's.
type Outline struct {
	Words                   []OutlinedWord
	Names, States           []string
	Positions, Alternatives int
	// Specific is set if it names or words something, and Opaque if darn cannot read it.
	Specific, Opaque bool
}

// OutlinedWord is wording that a link looks for. Start and End are set if nothing may come before it, or after.
type OutlinedWord struct {
	Value
	Start, End bool
}

// Outline reports false for any link but one of Appium's with a strategy.
func (l Link) Outline() (o Outline, ok bool) {
	r, ok := readNativeSelector(l.Arg.Text)
	if !ok || l.Method != "locator" {
		return o, false
	}
	o.Alternatives, o.States, o.Opaque = r.alternatives, r.states, r.path == ""
	for _, c := range r.compounds {
		for _, m := range c.mentions {
			switch m.about {
			case aboutIndex:
				o.Positions++
			case aboutTag:
			case aboutText, aboutName, "placeholder":
				word := OutlinedWord{Text(m.value), m.op == "=" || m.op == "^=", m.op == "=" || m.op == "$="}
				if m.op == "~" {
					word.Kind = Regexp
				}
				o.Words = append(o.Words, word)
				o.Specific = true
			default:
				o.Names = append(o.Names, m.value)
				o.Specific = true
			}
		}
	}
	return o, true
}
