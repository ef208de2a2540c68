package locator

import (
	"cmp"
	"regexp"
	"strings"
)

var (
	// withText matches =Home, *=Ho, h1=Shop and .note*=saved.
	withText    = regexp.MustCompile(`(?s)^([\w-]*(?:[.#][\w-]+|\[[\w-]+="[^"]*"\])?)(\*?)=(.+)$`)
	textSuffix  = regexp.MustCompile(`(?s)^(.*):(text-is|has-text)\((?:` + quoted + `)\)$`)
	ariaLocator = regexp.MustCompile(`^role=[\w-]+\[name=(?:` + quoted + `)\]$`)
	isPath      = regexp.MustCompile(`^(\.{0,2}/|\(|\*/)`)
	angled      = regexp.MustCompile(`^<([\w-]+)\s*/?>$`)
)

func webdriverIOSelector(value string) string {
	if name, ok := strings.CutPrefix(value, "aria/"); ok {
		return "role=any" + where("name", name)
	}
	if isPath.MatchString(value) {
		return "xpath=" + value
	}
	if m := withText.FindStringSubmatch(value); m != nil {
		return cmp.Or(m[1], "a") + map[string]string{"": ":text-is(", "*": ":has-text("}[m[2]] + quote(m[3]) + ")"
	}
	return angled.ReplaceAllString(strings.TrimPrefix(value, ">>>"), "$1")
}

func webdriverIOLocator(selector string) (string, bool) {
	if name, ok := captured(ariaLocator, selector); ok {
		return "aria/" + name, true
	}
	if m := textSuffix.FindStringSubmatch(selector); m != nil {
		if m[1] == "a" {
			m[1] = ""
		}
		value := m[1] + map[string]string{"text-is": "=", "has-text": "*="}[m[2]] + unescape(m[3]+m[4])
		return value, withText.MatchString(value)
	}
	w, ok := strategyFor(selector, ByCSS)
	return w.Value, ok && (w.By == ByXPath) == isPath.MatchString(w.Value)
}

var attributeInBrackets = regexp.MustCompile(`\[([\w-]+=)`)

func webdriverIOQuery(value string) Query {
	if name, ok := strings.CutPrefix(value, "aria/"); ok {
		return Query{"label", name}
	}
	m := withText.FindStringSubmatch(value)
	switch {
	case isPath.MatchString(value):
		return Query{ByXPath, value}
	case m == nil:
		return Query{"deep css", webdriverIOSelector(value)}
	case m[1] == "":
		return Query{map[string]string{"": ByLink, "*": ByPartialLink}[m[2]], m[3]}
	}
	tag, condition := m[1], ""
	if at := strings.IndexAny(tag, ".#["); at >= 0 {
		condition = map[byte]string{
			'.': "[contains(concat(' ', @class, ' '), ' " + tag[at+1:] + " ')]", '#': "[@id='" + tag[at+1:] + "']",
			'[': attributeInBrackets.ReplaceAllString(tag[at:], "[@$1"),
		}[tag[at]]
		tag = tag[:at]
	}
	text, _ := xpathString(m[3])
	step := cmp.Or(tag, "*") + condition +
		map[string]string{"": "[normalize-space()=" + text + "]", "*": "[contains(., " + text + ")]"}[m[2]]
	return Query{ByXPath, ".//" + step + "[not(.//" + step + ")]"}
}
