package locator

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	predicateToken = regexp.MustCompile(`(?i)(and\b|&&)|(or\b|\|\|)|([()])` + // 1 to 3
		// 4 to 7: a comparison.
		`|(?:wd|is)?(\w+)\s*(==|=|!=|contains|beginswith|endswith|like|matches)\s*(\[[cd]+\])?\s*(` + anyQuoted + `|\w+)` +
		`|\S+`)
	chainStep = regexp.MustCompile(
		"(/)|(\\*\\*/)|([\\w*]+)|\\[(-?\\d+)\\]|\\[`((?:[^`]|``)*)`\\]|\\[\\$((?:[^$]|\\$\\$)*)\\$\\]|\\S")

	predicateKeys = map[string]string{
		"name": "name", "identifier": "name", "label": "label", "value": "value", "type": "type",
		"placeholdervalue": "placeholderValue",
		"enabled":          "enabled", "visible": "visible", "accessible": "accessible",
	}
	predicateOps = map[string]string{
		"==": "=", "=": "=", "!=": "!=", "contains": "*=", "beginswith": "^=", "endswith": "$=", "like": "~", "matches": "~",
	}
)

// readPredicate adds the conditions of an NSPredicate, and returns them as one of XPath, or "" if darn cannot.
func (r *reading) readPredicate(selector string, at int) string {
	condition, known := "", true
	for _, found := range predicateToken.FindAllStringSubmatchIndex(selector[at:], -1) {
		g := groups{selector, at, found}
		attribute, operator := predicateKeys[strings.ToLower(g.text(4))], strings.ToLower(g.text(5))
		switch {
		case g.has(1):
			condition += " and "
		case g.has(2):
			condition, r.alternatives = condition+" or ", r.alternatives+1
		case g.has(3):
			condition += g.text(3)
		case attribute == "":
			known = false
		default:
			m := g.mention("", predicateOps[operator], 7)
			value := m.value
			if operator == "like" {
				value = strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(value))
			} else if attribute == "enabled" || attribute == "visible" || attribute == "accessible" {
				value = strconv.FormatBool(value == "1" || strings.EqualFold(value, "true") || strings.EqualFold(value, "yes"))
			}
			condition += xpathTest(attribute, m.op, value, strings.Contains(g.text(6), "c"))
			// The value of a switch is its state.
			if m.op == "!=" || attribute == "value" && (m.value == "0" || m.value == "1") {
				r.states = append(r.states, attribute+m.op+m.value)
			} else {
				r.compare(attribute, m)
			}
		}
	}
	if !known {
		return ""
	}
	return condition
}

// readClassChain reads WebDriverAgent's class chain, in which an index counts among all that has matched so far.
func readClassChain(selector string, at int) reading {
	var r reading
	path, axis, known := "./descendant-or-self::*[self::XCUIElementTypeApplication or "+
		"ancestor::XCUIElementTypeApplication][1]", "/", true
	for _, found := range chainStep.FindAllStringSubmatchIndex(selector[at:], -1) {
		switch g := (groups{selector, at, found}); {
		case g.has(1):
			axis = "/"
		case g.has(2):
			axis = "//"
			if len(r.compounds) == 0 {
				path = "."
			}
		case g.has(3):
			path += axis + strings.Replace(g.text(3), "XCUIElementTypeAny", "*", 1)
			r.compounds = append(r.compounds, compound{})
			if g.text(3) != "*" {
				r.mention(g.mention(aboutTag, "=", 3))
			}
		case g.has(4):
			position := g.text(4)
			if n, _ := strconv.Atoi(position); n < 0 {
				position = fmt.Sprint("last() - ", -n-1)
			}
			path = "(" + path + ")[" + position + "]"
			r.mention(g.mention(aboutIndex, "=", 4))
		case g.has(5):
			condition := r.readPredicate(selector[:g.span(5).to], g.span(5).from)
			path, known = path+"["+condition+"]", known && condition != ""
		case g.has(6):
			condition := r.readPredicate(selector[:g.span(6).to], g.span(6).from)
			path, known = path+"[.//*["+condition+"]]", known && condition != ""
		default:
			known = false
		}
	}
	if known {
		r.path = path
	}
	return r
}

// predicate returns the NSPredicate with the given comparisons, which are pairs of a key and its text.
func predicate(comparisons ...string) string {
	var all []string
	for pair := range slices.Chunk(comparisons, 2) {
		all = append(all, pair[0]+" == "+quote(pair[1]))
	}
	return strings.Join(all, " AND ")
}
