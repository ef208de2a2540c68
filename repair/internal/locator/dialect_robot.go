package locator

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// robotPart is one locator of a SeleniumLibrary chain. Its prefix is as written, with the separator.
type robotPart struct{ prefix, value string }

var (
	robotPrefix = regexp.MustCompile(
		`(?i)^\s*(identifier|id|name|xpath|dom|link|partial ?link|css|class|jquery|sizzle|tag|data|default)\s*[:=]\s*`)
	robotJoint = regexp.MustCompile(
		`(?i) >> (identifier|id|name|xpath|dom|link|partial link|css|class|jquery|sizzle|tag) ?[:=]`)
	impliedPath = regexp.MustCompile(`^\(*//`)
	dataLocator = regexp.MustCompile(`^\[data-([\w-]+)=(?:` + quoted + `)\]$`)
	textLocator = regexp.MustCompile(`^:text-is\((?:` + quoted + `)\)$`)

	robotStrategies = map[string]string{
		"id": ByID, "name": ByName, "class": ByClass, "tag": ByTag, "css": ByCSS, "xpath": ByXPath, "link": ByLink,
		"partiallink": ByPartialLink,
	}
)

func robotParts(locator string) (parts []robotPart) {
	for {
		text, end := locator, robotJoint.FindStringIndex(locator)
		if end != nil {
			text, locator = locator[:end[0]], locator[end[0]+len(" >> "):]
		}
		prefix := robotPrefix.FindString(text)
		parts = append(parts, robotPart{prefix, text[len(prefix):]})
		if end == nil {
			return parts
		}
	}
}

// strategy returns the prefix's name in lower case, without spaces.
func (p robotPart) strategy() string {
	name := strings.ToLower(strings.ReplaceAll(strings.Trim(p.prefix, " :="), " ", ""))
	switch {
	case name == "" && impliedPath.MatchString(p.value):
		return "xpath"
	case name == "":
		return "default"
	}
	return name
}

// worded reports whether a locator with no prefix reads as a caption, for a keyword that would look at one.
func (p robotPart) worded(by string) bool {
	first := []rune(p.value + " ")[0]
	return p.strategy() == "default" && (by == ForLink || by == ForButton) &&
		(strings.Contains(p.value, " ") || unicode.IsUpper(first))
}

func (p robotPart) selector(by string) string {
	switch strategy := p.strategy(); {
	case robotStrategies[strategy] != "":
		return selectorFor(robotStrategies[strategy], p.value)
	case strategy == "dom":
		return "dom=" + p.value
	case strategy == "jquery", strategy == "sizzle":
		return p.value
	case strategy == "data":
		name, value, _ := strings.Cut(p.value, ":")
		return where("data-"+name, value)
	case p.worded(by):
		return ":text-is(" + quote(p.value) + ")"
	}
	return selectorFor(ByID, p.value)
}

func (p robotPart) query(by string) Query {
	switch strategy := p.strategy(); strategy {
	case "dom":
		return Query{"dom", p.value}
	case "jquery", "sizzle":
		return Query{"jquery", p.value}
	case "data":
		return Query{ByCSS, p.selector(by)}
	case "identifier":
		by = ForElement
	case "default":
	default:
		return queryFor(Written{robotStrategies[strategy], p.value})
	}
	value, _ := xpathString(p.value)
	const text = "normalize-space(descendant-or-self::text())"
	path := cmp.Or(map[string]string{
		ForLink: "//a[@id=%[1]s or @name=%[1]s or @href=%[1]s or " + text + "=%[1]s]",
		ForButton: "//input[@id=%[1]s or @name=%[1]s or @value=%[1]s or @src=%[1]s] | //button[@id=%[1]s or @name=%[1]s or " +
			"@value=%[1]s or " + text + "=%[1]s]",
		ForImage: "//*[self::img or self::input][@id=%[1]s or @name=%[1]s or @src=%[1]s or @alt=%[1]s]",
	}[by], "//*[@id=%[1]s or @name=%[1]s]")
	return Query{ByXPath, fmt.Sprintf(path, value)}
}

// robotLocator writes selectors as a chain. The last ones keep the prefixes that were there, where those can say them.
func robotLocator(selectors []string, by string, prefixes []string) (string, bool) {
	parts := make([]string, len(selectors))
	for i, selector := range selectors {
		was := robotPart{prefix: prefixes[max(0, len(prefixes)-len(selectors)+i)]}
		part, ok := was.saying(selector, by, i == 0)
		parts[i] = part.prefix + part.value
		if !ok {
			return "", false
		}
	}
	written := strings.Join(parts, " >> ")
	return written, len(robotParts(written)) == len(parts)
}

// saying returns a part for a selector, as much like this one as can be.
func (p robotPart) saying(selector, by string, first bool) (robotPart, bool) {
	strategy := p.strategy()
	if expression, ok := strings.CutPrefix(selector, "dom="); ok {
		return robotPart{p.prefix, expression}, strategy == "dom"
	}
	if text, ok := captured(textLocator, selector); ok {
		bare := robotPart{value: text}
		return bare, first && bare.worded(by) && !robotPrefix.MatchString(text)
	}
	if m := dataLocator.FindStringSubmatch(selector); m != nil && strategy == "data" {
		return robotPart{p.prefix, m[1] + ":" + unescape(m[2]+m[3])}, true
	}
	if w, _ := strategyFor(selector, ByCSS); w.By == ByCSS && (strategy == "jquery" || strategy == "sizzle") {
		return robotPart{p.prefix, selector}, true
	}
	w, ok := strategyFor(selector, robotStrategies[strategy])
	kept := robotPart{p.prefix, w.Value}
	switch {
	case robotStrategies[kept.strategy()] == w.By && (first || p.prefix != ""):
	case slices.Contains([]string{"default", "identifier"}, kept.strategy()) && (w.By == ByID || w.By == ByName) &&
		!kept.worded(by) && !robotPrefix.MatchString(w.Value) && (first || p.prefix != ""):
	default:
		separator := cmp.Or(strings.TrimLeftFunc(p.prefix, func(r rune) bool { return r != ':' && r != '=' }), ":")
		for name, strategy := range robotStrategies {
			if strategy == w.By {
				kept.prefix = strings.Replace(name, "partial", "partial ", 1) + separator
			}
		}
	}
	return kept, ok
}
