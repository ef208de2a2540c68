package locator

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/match"
)

// span is a range of bytes in a selector.
type span struct{ from, to int }

// Besides attribute names, a mention can be about these.
const (
	aboutTag   = "<tag>"
	aboutText  = "<text>"
	aboutName  = "<name>" // the accessible name
	aboutIndex = "<index>"
)

// mention is one condition in a selector: a tag, an id, a class, an attribute, a text or an index.
type mention struct {
	about string
	op    string // as in CSS: =, ~=, *=, ^=, $=; empty if the attribute need only be there
	value string
	quote byte // around the value; 0 for none, and unquoted if it is all of a locator

	valueAt, nameAt span
	whole           span // what to cut to drop the condition; empty if it cannot be dropped
}

const unquoted = 1

// compound holds the conditions on one element of a selector.
type compound struct {
	mentions []mention
	whole    span // with the combinator that follows; empty if it cannot be dropped
}

var (
	partEnd      = regexp.MustCompile(quoted + `|>>`)
	enginePrefix = regexp.MustCompile(`^\s*(?:([a-z][\w:-]*)\s*=\s*)?`)
)

// partSpans returns the places of a selector's parts: what stands between the matches of separators that start with >.
// The other matches are quoted text, in which >> parts nothing.
func partSpans(selector string, separators *regexp.Regexp) (spans []span) {
	start := 0
	for _, m := range separators.FindAllStringIndex(selector, -1) {
		if selector[m[0]] == '>' {
			spans = append(spans, span{start, m[0]})
			start = m[1]
		}
	}
	return append(spans, span{start, len(selector)})
}

// selectorParts cuts a selector at each >>.
func selectorParts(selector string, separators *regexp.Regexp) (parts []string) {
	for _, s := range partSpans(selector, separators) {
		parts = append(parts, strings.TrimSpace(selector[s.from:s.to]))
	}
	return parts
}

// parseSelector finds the conditions that darn can change, outermost element first. It skips what
// it does not know, since every selector that comes of it is checked on the page.
func parseSelector(selector string) []compound {
	if r, ok := readNativeSelector(selector); ok {
		return r.compounds
	}
	var compounds []compound
	for _, s := range partSpans(selector, partEnd) {
		end := s.from + len(strings.TrimRight(selector[s.from:s.to], " "))
		compounds = append(compounds, parsePart(selector[:end], s.from)...)
	}
	return slices.DeleteFunc(compounds, func(c compound) bool { return len(c.mentions) == 0 })
}

// parsePart reads selector[at:], which has one engine.
func parsePart(selector string, at int) []compound {
	prefix := enginePrefix.FindStringSubmatch(selector[at:])
	at += len(prefix[0])
	body := selector[at:]
	one := func(about, op string) []compound {
		m := valued(selector, span{at, len(selector)})
		m.about, m.op = about, op
		return []compound{{mentions: []mention{m}}}
	}
	switch engine := prefix[1]; {
	case body == "":
		return nil
	case engine == "xpath", engine == "" &&
		(strings.HasPrefix(strings.TrimLeft(body, "("), "//") || strings.HasPrefix(body, "..")):
		return parseXPath(selector, at)
	case (engine == "text" || engine == "") && (body[0] == '"' || body[0] == '\''):
		return one(aboutText, "=")
	case engine == "text":
		return one(aboutText, "*=")
	case engine == "id", strings.HasPrefix(engine, "data-"):
		return one(engine, "=")
	case engine == "role":
		compounds := parseCSS(selector, at)
		for _, c := range compounds {
			for i, m := range c.mentions {
				c.mentions[i].about = cmp.Or(map[string]string{aboutTag: "role", "name": aboutName}[m.about], m.about)
			}
		}
		return compounds
	case engine == "css", engine == "":
		return parseCSS(selector, at)
	}
	return nil
}

// valued returns a mention of the value at s, which may be quoted.
func valued(selector string, s span) mention {
	var m mention
	text := selector[s.from:s.to]
	if len(text) >= 2 && (text[0] == '"' || text[0] == '\'') && text[len(text)-1] == text[0] {
		m.quote, s = text[0], span{s.from + 1, s.to - 1}
	}
	m.value, m.valueAt = unescape(selector[s.from:s.to]), s
	return m
}

const (
	ident     = `(?:[\w-]|[^\x00-\x7f]|\\.)+`
	bareText  = `[^\s"'()](?:[^()]*[^\s()])?` // as jQuery's :contains may have it
	anyQuoted = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`
)

var cssToken = regexp.MustCompile(`(\s*[>+~,]\s*|\s+)` + // 1: combinator
	`|#(` + ident + `)|\.(` + ident + `)` + // 2: id, 3: class
	`|\[\s*([\w:-]+)\s*(?:([~|^$*]?=)\s*(` + anyQuoted + `|[^\s\]]+)\s*[is]?\s*)?\]` + // 4 to 6: attribute
	`|:(has-text|text|text-is|contains)\(\s*(` + anyQuoted + `|` + bareText + `)\s*\)` + // 7, 8: text
	`|:(?:nth-child|nth-of-type|eq)\((\d+)\)` + // 9: index
	`|::?[\w-]+(?:\((?:` + anyQuoted + `|[^()]|\([^()]*\))*\))?` +
	`|([a-zA-Z][\w-]*)`) // 10: tag

// groups gives access to the groups of one match, by position in the whole selector.
type groups struct {
	selector string
	offset   int
	at       []int
}

func (g groups) has(n int) bool  { return g.at[2*n] >= 0 }
func (g groups) span(n int) span { return span{g.offset + g.at[2*n], g.offset + g.at[2*n+1]} }

func (g groups) text(n int) string {
	if !g.has(n) {
		return ""
	}
	return g.selector[g.span(n).from:g.span(n).to]
}

func (g groups) mention(about, op string, value int) mention {
	var m mention
	if g.has(value) {
		m = valued(g.selector, g.span(value))
	}
	m.about, m.op = about, op
	return m
}

func parseCSS(selector string, at int) []compound {
	compounds := []compound{{whole: span{at, at}}}
	for _, found := range cssToken.FindAllStringSubmatchIndex(selector[at:], -1) {
		g, last := groups{selector, at, found}, &compounds[len(compounds)-1]
		var m mention
		switch {
		case g.has(1):
			last.whole.to = g.span(1).to
			compounds = append(compounds, compound{whole: span{g.span(1).to, g.span(1).to}})
			continue
		case g.has(2):
			m = g.mention("id", "=", 2)
		case g.has(3):
			m = g.mention("class", "~=", 3)
		case g.has(4):
			m = g.mention(g.text(4), g.text(5), 6)
			m.nameAt = g.span(4)
		case g.text(7) == "text-is":
			m = g.mention(aboutText, "=", 8)
		case g.has(7):
			m = g.mention(aboutText, "*=", 8)
		case g.has(9):
			m = g.mention(aboutIndex, "=", 9)
		case g.has(10):
			m = g.mention(aboutTag, "=", 10)
		default:
			continue
		}
		m.whole = g.span(0)
		last.mentions = append(last.mentions, m)
	}
	return compounds
}

const xpathSubject = `(?:normalize-space\(\s*)?(?:@([\w:-]+)|text\(\)|\.)?\s*\)?`

var xpathToken = regexp.MustCompile(`/+(?:[\w-]+::)?(?:([a-zA-Z][\w-]*)|\*|\.\.)` + // 1: a step's tag
	`|(contains|starts-with)\(\s*` + xpathSubject + `\s*,\s*(` + anyQuoted + `)` + // 2 to 4
	`|` + xpathSubject + `\s*=\s*(` + anyQuoted + `)` + // 5, 6
	`|\[(\d+)\]|` + anyQuoted) // 7: index

func parseXPath(selector string, at int) []compound {
	compounds := []compound{{}}
	for _, found := range xpathToken.FindAllStringSubmatchIndex(selector[at:], -1) {
		g := groups{selector, at, found}
		if g.text(0)[0] == '/' {
			compounds = append(compounds, compound{})
		}
		var m mention
		attribute := 0
		switch {
		case g.has(1):
			m = g.mention(aboutTag, "=", 1)
		case g.has(2):
			m = g.mention(aboutText, map[string]string{"contains": "*=", "starts-with": "^="}[g.text(2)], 4)
			attribute = 3
		case g.has(6):
			m, attribute = g.mention(aboutText, "=", 6), 5
		case g.has(7):
			m = g.mention(aboutIndex, "=", 7)
		default:
			continue
		}
		if attribute > 0 && g.has(attribute) {
			m.about, m.nameAt = g.text(attribute), g.span(attribute)
		}
		last := &compounds[len(compounds)-1]
		last.mentions = append(last.mentions, m)
	}
	return compounds
}

// attribute returns what an element has for the subject of a mention.
func attribute(e match.Element, name string) (string, bool) {
	if value, ok := e.Attrs[name]; ok {
		return value, true
	}
	field := field(&e, name)
	if field == nil {
		return "", false
	}
	if name == "id" {
		return e.LocalID(), e.ID != ""
	}
	return *field, *field != ""
}

// field returns the field of e that holds a subject, or nil if Attrs does.
func field(e *match.Element, name string) *string {
	switch name {
	case aboutTag:
		return &e.Tag
	case aboutText:
		return &e.Text
	case aboutName:
		return &e.Label
	case "id":
		return &e.ID
	case "class":
		return &e.Class
	case "name":
		return &e.Name
	case "href":
		return &e.Href
	case "alt":
		return &e.Alt
	case "type":
		return &e.Type
	case "placeholder":
		return &e.Placeholder
	case "title":
		return &e.Title
	case "aria-label":
		return &e.AriaLabel
	case "role":
		return &e.Role
	case "data-testid":
		return &e.TestID
	}
	return nil
}

// holds reports whether the element meets the condition.
func (m mention) holds(e match.Element) bool {
	has, ok := attribute(e, m.about)
	want := m.value
	if m.about == aboutName && has == "" {
		has = e.Text
	}
	if m.about == aboutText || m.about == aboutName || m.about == aboutTag {
		has, want = strings.ToLower(has), strings.ToLower(want)
	}
	switch m.op {
	case "":
		return ok
	case "~=":
		return slices.Contains(strings.Fields(has), want)
	case "*=":
		return strings.Contains(has, want)
	case "^=", "|=":
		return strings.HasPrefix(has, want)
	case "$=":
		return strings.HasSuffix(has, want)
	case "~":
		return true // a pattern is left as it is
	}
	return has == want || m.about == aboutIndex
}

// splice replaces a part of a selector.
type splice struct {
	span
	text string
}

// setValue returns the splice that gives the mention another value.
func (m mention) setValue(value string) splice {
	switch {
	case m.quote == unquoted:
	case m.quote != 0:
		value = escapeIn(value, m.quote)
	case m.nameAt != span{} && !plainIdent.MatchString(value):
		value = cssString(value)
	}
	return splice{m.valueAt, value}
}

var plainIdent = regexp.MustCompile(`^[a-zA-Z_][\w-]*$`)

func escapeIn(s string, quote byte) string {
	return strings.NewReplacer(`\`, `\\`, string(quote), `\`+string(quote)).Replace(s)
}

func cssString(s string) string { return `"` + escapeIn(s, '"') + `"` }

// applySplices makes the changes, which do not overlap.
func applySplices(selector string, splices []splice) string {
	splices = slices.SortedFunc(slices.Values(splices), func(a, b splice) int { return b.from - a.from })
	for _, s := range splices {
		selector = selector[:s.from] + s.text + selector[s.to:]
	}
	return selector
}
