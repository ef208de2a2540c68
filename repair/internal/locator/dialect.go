package locator

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Dialect is the way in which a framework writes locators.
//
// A link in a dialect holds the Playwright selector that means the same, so that one set of rules reads,
// mends and guards them all. Written turns that back into what the test has.
type Dialect string

// The dialects.
const (
	Playwright  Dialect = ""
	Selenium    Dialect = "selenium"
	Robot       Dialect = "robot"
	WebdriverIO Dialect = "webdriverio"
	// Browser is that of Robot Framework's Browser library, which takes one of Playwright's selectors.
	Browser Dialect = "browser"
	// Cypress has chains as Playwright does, and selectors as jQuery does.
	Cypress Dialect = "cypress"
	// Appium is that of its clients for Python and Java, and AppiumLibrary that of its library for Robot Framework.
	Appium        Dialect = "appium"
	AppiumLibrary Dialect = "appiumlibrary"
)

// Chained reports whether a locator is a chain of calls, and not one text.
func (d Dialect) Chained() bool { return d == Playwright || d == Cypress }

// Selenium's strategies, by their names in the protocol's first version.
const (
	ByID          = "id"
	ByName        = "name"
	ByClass       = "class name"
	ByTag         = "tag name"
	ByCSS         = "css selector"
	ByXPath       = "xpath"
	ByLink        = "link text"
	ByPartialLink = "partial link text"
)

// In Robot Framework, the keyword says what a locator with no prefix is compared with.
const (
	ForElement = "element" // id or name
	ForLink    = "link"    // or a link's address or text
	ForButton  = "button"  // or a button's value or text
	ForImage   = "image"   // or an image's source or description
	ForText    = "text"    // it is no locator, but text anywhere on the page
)

// Written is a locator as a test has it. By is Selenium's strategy, or one of Robot's For constants.
type Written struct{ By, Value string }

// Link returns the link for a written locator.
func (d Dialect) Link(w Written) Link {
	l := Link{Method: "locator", Dialect: d, Style: w.By}
	switch {
	case d.Native():
		return d.nativeLink(w)
	case d == Robot && w.By == ForText:
		l.Method, l.Arg = "getByText", Text(w.Value)
	case d == Robot:
		var selectors []string
		for _, part := range robotParts(w.Value) {
			selectors = append(selectors, part.selector(w.By))
			l.Style += "\n" + part.prefix
		}
		l.Arg = Text(strings.Join(selectors, " >> "))
	case d == Browser:
		l.Arg = Text(w.Value)
	case d == WebdriverIO:
		l.Arg = Text(webdriverIOSelector(w.Value))
	default:
		l.Arg = Text(selectorFor(w.By, w.Value))
	}
	return l
}

// Read returns the link for a locator that comes with no strategy: an XPath, or else what the dialect takes by default.
func (d Dialect) Read(text string) Link {
	by := ByCSS
	switch {
	case d == Playwright:
		return Link{Method: "locator", Arg: Text(text)}
	case d == Cypress:
		return Link{Method: "locator", Arg: Text(text), Dialect: d, Style: "get"}
	case d == Robot, d == AppiumLibrary:
		by = ForElement
	case strings.HasPrefix(strings.TrimLeft(text, "(."), "/"):
		by = ByXPath
	case d == Appium && strings.HasPrefix(text, "new Ui"):
		by = ByUISelector
	case d == Appium:
		by = ByID
	}
	return d.Link(Written{by, text})
}

// Written returns the link as its dialect writes it, in the link's Style where that can say it.
func (l Link) Written() (Written, bool) {
	by, prefixes, _ := strings.Cut(l.Style, "\n")
	switch {
	case len(l.Options) > 0 || l.Arg.Kind != String || l.Arg.Text == "":
		return Written{}, false
	case l.Dialect.Native():
		return l.nativeWritten()
	case l.Dialect == Robot && by == ForText:
		return Written{by, l.Arg.Text}, l.Method == "getByText"
	case l.Method != "locator":
		return Written{}, false
	case l.Dialect == Robot:
		value, ok := robotLocator(selectorParts(l.Arg.Text, partEnd), by, strings.Split(prefixes, "\n"))
		return Written{by, value}, ok
	case l.Dialect == Browser:
		return Written{Value: l.Arg.Text}, true
	case l.Dialect == WebdriverIO:
		value, ok := webdriverIOLocator(l.Arg.Text)
		return Written{Value: value}, ok
	}
	return strategyFor(l.Arg.Text, by)
}

func (l Link) inDialect() (string, bool) {
	w, ok := l.Written()
	switch {
	case l.Dialect.Native():
		return l.nativeString()
	case l.Dialect == Cypress:
		return l.CypressCall(func(slot Option) string { return slot.Value.String() }), true
	case l.Dialect == Selenium:
		return fmt.Sprintf("(%s: %s)", strings.TrimSuffix(strings.TrimSuffix(w.By, " selector"), " name"), w.Value), ok
	case l.Dialect == WebdriverIO:
		return "$(" + Text(w.Value).String() + ")", ok
	case w.By == ForText:
		return fmt.Sprintf("the text %q", w.Value), ok
	}
	return w.Value, ok
}

// quote writes a CSS string with the quotes that need no escape in most test code.
func quote(s string) string {
	if strings.Contains(s, "'") {
		return cssString(s)
	}
	return "'" + escapeIn(s, '\'') + "'"
}

func where(name, value string) string { return "[" + name + "=" + quote(value) + "]" }

// xpathString reports false for a text with both sorts of quote, for which XPath has no literal.
func xpathString(s string) (string, bool) {
	if strings.Contains(s, "'") {
		return `"` + s + `"`, !strings.Contains(s, `"`)
	}
	return "'" + s + "'", true
}

func selectorFor(by, value string) string {
	switch by {
	case ByID:
		if plainIdent.MatchString(value) {
			return "#" + value
		}
		return where("id", value)
	case ByName:
		return where("name", value)
	case ByClass:
		return "." + value
	case ByXPath:
		return "xpath=" + value
	case ByLink:
		return "a:text-is(" + quote(value) + ")"
	case ByPartialLink:
		return "a:has-text(" + quote(value) + ")"
	}
	return value
}

var (
	idSelector    = regexp.MustCompile(`^#([a-zA-Z_][\w-]*)$|^\[id=(?:` + quoted + `|([\w-]+))\]$`)
	nameSelector  = regexp.MustCompile(`^\[name=(?:` + quoted + `|([\w-]+))\]$`)
	classSelector = regexp.MustCompile(`^\.(` + ident + `)$`)
	tagSelector   = regexp.MustCompile(`^([a-zA-Z][\w-]*)$`)
	linkSelector  = regexp.MustCompile(`^a:text-is\((?:` + quoted + `)\)$`)
	partSelector  = regexp.MustCompile(`^a:has-text\((?:` + quoted + `)\)$`)
	// playwrightOnly finds, outside quotes, what a browser's own CSS does not have.
	playwrightOnly = regexp.MustCompile(`^\s*[\w:-]+\s*=|:(has-text|text|text-is|text-matches|visible|nth-match)\b|>>`)
	quotedText     = regexp.MustCompile(anyQuoted)
)

// captured returns what the pattern's one matching group holds, unescaped.
func captured(pattern *regexp.Regexp, s string) (string, bool) {
	m := pattern.FindStringSubmatch(s)
	if m == nil {
		return "", false
	}
	return unescape(strings.Join(m[1:], "")), true
}

// strategyFor returns the most telling of Selenium's strategies for a selector, or CSS if that is preferred.
func strategyFor(selector, preferred string) (Written, bool) {
	if path, ok := strings.CutPrefix(selector, "xpath="); ok {
		return Written{ByXPath, path}, true
	}
	isCSS := !playwrightOnly.MatchString(quotedText.ReplaceAllString(selector, "''"))
	for _, s := range []struct {
		by      string
		pattern *regexp.Regexp
	}{{ByID, idSelector}, {ByName, nameSelector}, {ByClass, classSelector}, {ByTag, tagSelector}, {ByLink,
		linkSelector}, {ByPartialLink, partSelector}} {
		if value, ok := captured(s.pattern, selector); ok && (preferred != ByCSS || !isCSS) {
			return Written{s.by, value}, true
		}
	}
	if preferred == ByClass && strings.HasPrefix(selector, ".") && !strings.ContainsAny(selector, " >[:#,") {
		return Written{ByClass, selector[1:]}, true
	}
	return Written{ByCSS, selector}, isCSS
}

// Query is one lookup in a page, inside what the query before it has found.
type Query struct {
	// Using is one of Selenium's or Appium's strategies, or "dom", "jquery", "deep css", "label", "text" or "index".
	Using string `json:"using"`
	Value string `json:"value"`
}

// Queries returns the lookups that a chain in a dialect stands for. It reports false if it cannot be written.
func (c Chain) Queries() (queries []Query, ok bool) {
	for _, l := range c {
		w, written := l.Written()
		switch {
		case l.Method == "nth":
			queries = append(queries, Query{"index", l.Arg.Text})
		case l.Dialect == "" && isCSS(l):
			queries = append(queries, Query{ByCSS, l.Arg.Text})
		case !written:
			return nil, false
		case l.Dialect.Native():
			queries = append(queries, l.nativeQueries()...)
		case l.Dialect == Robot && w.By == ForText:
			queries = append(queries, Query{"text", w.Value})
		case l.Dialect == Robot:
			for _, part := range robotParts(w.Value) {
				queries = append(queries, part.query(w.By))
			}
		case l.Dialect == WebdriverIO:
			queries = append(queries, webdriverIOQuery(w.Value))
		default:
			queries = append(queries, queryFor(w))
		}
	}
	return queries, len(queries) > 0
}

func queryFor(w Written) Query {
	if slices.Contains([]string{ByXPath, ByLink, ByPartialLink}, w.By) {
		return Query{w.By, w.Value}
	}
	return Query{ByCSS, selectorFor(w.By, w.Value)}
}

var cssEscape = regexp.MustCompile(`\\3(\d) ?|\\(.)`)

// Readings returns what a test may have written for a query that Selenium sends, the most literal first.
// The protocol has no strategy for ids, names and classes, so clients send those as CSS.
func (q Query) Readings() []Written {
	readings := []Written{{q.Using, q.Value}}
	if q.Using != ByCSS {
		return readings
	}
	selector := q.Value
	if strings.HasPrefix(selector, "*[") {
		selector = selector[1:]
	}
	if by := map[byte]string{'#': ByID, '.': ByClass}[cmp.Or(selector, " ")[0]]; by != "" {
		return append(readings, Written{by, cssEscape.ReplaceAllString(selector[1:], "$1$2")})
	}
	if w, _ := strategyFor(selector, ""); w.By != ByCSS {
		readings = append(readings, w)
	}
	return readings
}
