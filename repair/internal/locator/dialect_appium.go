package locator

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Appium's own strategies, by their names in the protocol. It also has ByID, ByName, ByClass and ByXPath.
const (
	ByAccessibilityID = "accessibility id"
	ByUISelector      = "-android uiautomator"
	ByPredicate       = "-ios predicate string"
	ByClassChain      = "-ios class chain"
)

// ForExactText is ForText for all of an element's text.
const ForExactText = "exact text"

// No selector of Playwright's means the same as these, so a link holds the strategy and the value as they are,
// and after them the index that the test takes from the matches, if it does.
var nativeSelector = regexp.MustCompile(`(?s)^(native ([^=]*)=)(.*?)(?: >> nth=(-?\d+))?$`)

// Native reports whether the dialect is for apps on a phone.
func (d Dialect) Native() bool { return d == Appium || d == AppiumLibrary }

// native is a locator of Appium's. index is empty if the test takes the first match, or all.
type native struct{ by, value, index string }

func (n native) selector() string {
	return strings.TrimSuffix("native "+n.by+"="+n.value+" >> nth="+n.index, " >> nth=")
}

func (l Link) native() (native, bool) {
	m := nativeSelector.FindStringSubmatch(l.Arg.Text)
	if m == nil || l.Method != "locator" {
		return native{}, false
	}
	return native{m[2], m[3], m[4]}, true
}

// Index returns which of its matches a link of Appium's takes, as in find_elements(…)[2].
func (l Link) Index() (index int, has bool) {
	n, _ := l.native()
	index, err := strconv.Atoi(n.index)
	return index, err == nil
}

// Counts reports whether a link of Appium's has an index anywhere.
func (l Link) Counts() bool {
	outline, _ := l.Outline()
	return outline.Positions > 0
}

// At returns a link of Appium's that takes one of its matches.
func (l Link) At(index int) Link {
	if n, ok := l.native(); ok {
		n.index = strconv.Itoa(index)
		l.Arg = Text(n.selector())
	}
	return l
}

// libraryPrefixes maps the prefixes of Robot Framework's AppiumLibrary to strategies.
var libraryPrefixes = map[string]string{
	"id": ByID, "name": ByName, "xpath": ByXPath, "class": ByClass, "accessibility_id": ByAccessibilityID,
	"android": ByUISelector, "predicate": ByPredicate, "chain": ByClassChain,
}

var libraryPrefix = regexp.MustCompile(`^\s*([^=/]*?)\s*=\s*`)

// libraryLocator reads one of AppiumLibrary's. The prefix is as it is written, with its sign.
func libraryLocator(locator string) (n native, prefix string) {
	m := libraryPrefix.FindStringSubmatch(locator)
	switch {
	case strings.HasPrefix(locator, "//"):
		return native{by: ByXPath, value: locator}, ""
	case m == nil:
		return native{by: ByID, value: locator}, ""
	}
	name := strings.ToLower(m[1])
	if name == "identifier" {
		name = "id"
	}
	return native{by: cmp.Or(libraryPrefixes[name], name), value: locator[len(m[0]):]}, m[0]
}

func (d Dialect) nativeLink(w Written) Link {
	l, n := Link{Method: "locator", Dialect: d, Style: w.By}, native{by: w.By, value: w.Value}
	switch {
	case d == Appium:
	case w.By == ForText, w.By == ForExactText:
		l.Method, l.Arg = "getByText", Text(w.Value)
		return l
	default:
		var prefix string
		n, prefix = libraryLocator(w.Value)
		l.Style += "\n" + prefix
	}
	l.Arg = Text(n.selector())
	return l
}

func (l Link) nativeWritten() (Written, bool) {
	by, prefix, _ := strings.Cut(l.Style, "\n")
	if l.Method == "getByText" {
		return Written{by, l.Arg.Text}, by == ForText || by == ForExactText
	}
	n, ok := l.native()
	if !ok || l.Dialect == Appium {
		return Written{n.by, n.value}, ok
	}
	if kept, _ := libraryLocator(prefix + n.value); kept.by == n.by && kept.value == n.value {
		return Written{by, prefix + n.value}, true
	}
	for name, strategy := range libraryPrefixes {
		if strategy == n.by {
			return Written{by, name + "=" + n.value}, true
		}
	}
	return Written{}, false
}

func (l Link) nativeString() (string, bool) {
	w, ok := l.nativeWritten()
	switch {
	case l.Method == "getByText":
		return fmt.Sprintf("the text %q", w.Value), ok
	case l.Dialect == AppiumLibrary:
		return w.Value, ok
	}
	name := cmp.Or(map[string]string{
		ByClass: "class", ByUISelector: "android", ByPredicate: "predicate", ByClassChain: "class chain",
	}[w.By], w.By)
	if index, has := l.Index(); has {
		return fmt.Sprintf("(%s: %s)[%d]", name, w.Value, index), ok
	}
	return fmt.Sprintf("(%s: %s)", name, w.Value), ok
}

func (l Link) nativeQueries() []Query {
	n, ok := l.native()
	if !ok {
		path := `//*[contains(@text, %[1]s) or contains(@content-desc, %[1]s) or contains(@label, ` +
			`%[1]s) or contains(@value, %[1]s)]`
		if l.Style == ForExactText {
			path = `//*[@text=%[1]s or @content-desc=%[1]s or @label=%[1]s or @value=%[1]s]`
		}
		return []Query{{ByXPath, fmt.Sprintf(path, xpathText(l.Arg.Text))}}
	}
	if n.index == "" {
		return []Query{{n.by, n.value}}
	}
	return []Query{{n.by, n.value}, {"index", n.index}}
}

// Scrolls reports whether looking for the link makes the device scroll to its element.
func (l Link) Scrolls() bool {
	n, _ := l.native()
	return Query{n.by, n.value}.Scrolls()
}

// Scrolls is Link.Scrolls for a query.
func (q Query) Scrolls() bool {
	return q.Using == ByUISelector && strings.Contains(q.Value, "UiScrollable(")
}
