package locator

import (
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/match"
)

var regexpSyntax = regexp.MustCompile(`\\[a-zA-Z][*+?]?|\.[*+]\??|[\^$()|?*+\[\]]`)

// Plain returns the words of a string, or those that a pattern spells out.
func (v Value) Plain() string {
	if v.Kind != Regexp {
		return v.Text
	}
	return strings.Join(strings.Fields(unescape(regexpSyntax.ReplaceAllString(v.Text, " "))), " ")
}

func (l Link) compounds() []compound {
	if l.Arg.Kind != String || (l.Method != "locator" && l.Method != "frameLocator") {
		return nil
	}
	return parseSelector(l.Arg.Text)
}

// Element returns what the link says about the element that it hits.
func (l Link) Element() match.Element {
	var e match.Element
	set := func(about, value string) {
		switch f := field(&e, about); {
		case about == aboutIndex:
		case f != nil:
			*f = strings.TrimSpace(*f + " " + value)
		case e.Attrs == nil:
			e.Attrs = map[string]string{about: value}
		default:
			e.Attrs[about] = value
		}
	}
	if subject := subjects[l.Method]; subject != "" {
		set(subject, l.Arg.Plain())
	}
	if l.Method == "getByRole" {
		e.Role, e.Label = l.Arg.Text, l.Option("name").Plain()
	}
	if compounds := l.compounds(); len(compounds) > 0 {
		for _, m := range compounds[len(compounds)-1].mentions {
			set(m.about, m.value)
		}
	}
	return e
}

// Surrounds reports whether what the link says of the element's surroundings is still true of
// element i, but for spelling. Without that, "#billing .save" could be taken for another form's button.
// The tags around it count only if tags is set.
func (l Link) Surrounds(s *page.Screen, i int, tags bool) bool {
	compounds := l.compounds()
	for n, c := range compounds {
		for _, m := range c.mentions {
			if m.about == aboutIndex {
				return false // nothing tells which one it was
			}
			if n == len(compounds)-1 || (m.about == aboutTag && !tags) {
				continue
			}
			if s.Closest(i, func(at int) bool { return m.nearly(s.Elements[at]) }) < 0 {
				return false
			}
		}
	}
	return true
}

func (m mention) nearly(e match.Element) bool {
	value, _ := attribute(e, m.about)
	if m.about == "class" {
		value += " " + e.Role // menu-item is as good as the role menuitem
	}
	return m.holds(e) || m.about != aboutTag && slices.ContainsFunc(strings.Fields(value), func(v string) bool {
		return strings.Contains(strings.Join(Parts(v), ""), strings.Join(Parts(m.value), ""))
	})
}

// Tokens returns the names and words in the chain that the app's source would hold too.
func (c Chain) Tokens() (tokens []string) {
	for _, l := range c {
		if l.Method == "getByTestId" {
			tokens = append(tokens, l.Arg.Plain())
		}
		for _, compound := range l.compounds() {
			for _, m := range compound.mentions {
				if m.about != aboutTag && m.about != aboutIndex && m.about != "role" {
					tokens = append(tokens, m.value)
				}
				if strings.HasPrefix(m.about, "data-") {
					tokens = append(tokens, m.about)
				}
			}
		}
	}
	for _, w := range c.Words() {
		tokens = append(tokens, w.Plain())
	}
	slices.Sort(tokens)
	return slices.DeleteFunc(slices.Compact(tokens), func(t string) bool { return t == "" })
}

// Renamed returns the link with one of its tokens replaced.
func (l Link) Renamed(old, to string) Link {
	l.Stack = nil
	var splices []splice
	for _, c := range l.compounds() {
		for _, m := range c.mentions {
			if m.value == old && m.about != aboutTag {
				splices = append(splices, m.setValue(to))
			}
			if m.about == old && m.nameAt != (span{}) {
				splices = append(splices, splice{m.nameAt, to})
			}
		}
	}
	if len(splices) > 0 {
		l.Arg = Text(applySplices(l.Arg.Text, splices))
	} else if subjects[l.Method] != "" && l.Arg.Plain() == old {
		l.Arg = like(l.Arg, to)
	}
	for _, name := range []string{"name", "hasText"} {
		if v := l.Option(name); v.Plain() == old {
			l = l.With(name, like(v, to))
		}
	}
	return l
}

var nameInSelector = regexp.MustCompile(`[\pL_][\pL\pN_-]*`)

// Respelled returns the link with each class, id and attribute replaced by its successor, if that is not "". Unlike
// Renamed it reaches into all of a selector, :has() and lists of classes too. Words and tags stay.
func (l Link) Respelled(successor func(name string) string) (_ Link, changed bool) {
	text := l.Arg.Text
	if l.Arg.Kind != String || l.Dialect.Native() || l.compounds() == nil && l.Method != "getByTestId" {
		return l, false
	}
	var splices []splice
	for _, at := range nameInSelector.FindAllStringIndex(text, -1) {
		name, before := text[at[0]:at[1]], text[:at[0]]
		worded := slices.ContainsFunc(Chain{l}.Words(), func(w Value) bool { return strings.Contains(w.Text, name) })
		if to := successor(name); to != "" && !worded && (l.Method == "getByTestId" || startsName.MatchString(before)) {
			splices = append(splices, splice{span{at[0], at[1]}, to})
		}
	}
	l.Arg, l.Stack = Text(applySplices(text, splices)), nil
	return l, len(splices) > 0
}

// startsName matches what comes before a name, and not before a tag: a sign, or the start of a value that is still
// open.
var startsName = regexp.MustCompile(`[.#\[@=]$|[=,]\s*["'][^"']*$`)

// Unprefixed returns the link without a library's prefix in its names.
func (l Link) Unprefixed(prefix string) Link {
	for _, token := range (Chain{l}).Tokens() {
		if rest, found := strings.CutPrefix(token, prefix+"-"); found {
			l = l.Renamed(token, rest)
		}
	}
	return l
}

var (
	bareWrapper = regexp.MustCompile(`/(div|span)(\[1\])?/`)
	pathJoint   = regexp.MustCompile(`[\w\]]/\w`)
)

// Rewrapped returns the link's XPath with each plain wrapper left out, and with one put in at each place.
func (l Link) Rewrapped() (links []Link) {
	path := l.Arg.Text
	if l.Method != "locator" || l.Dialect.Native() || !countedStep.MatchString(path) || !strings.Contains(path, "//") {
		return nil
	}
	l.Stack = nil
	for at := 0; at < len(path); at++ {
		if m := bareWrapper.FindStringIndex(path[at:]); m != nil && m[0] == 0 {
			l.Arg = Text(path[:at] + path[at+m[1]-1:])
			links = append(links, l)
		}
		if m := pathJoint.FindStringIndex(path[at:]); m != nil && m[0] == 0 {
			l.Arg = Text(path[:at+1] + "/div" + path[at+1:])
			links = append(links, l)
		}
	}
	return links
}

// Operands returns, for a link that takes locators, chains that hit what each one hits there.
func (c Chain) Operands(i int) (chains []Chain) {
	l := c[i]
	switch {
	case l.Arg.Kind == Nested && l.Method == "locator":
		chains = append(chains, slices.Concat(c[:i], l.Arg.Chain))
	case l.Arg.Kind == Nested:
		chains = append(chains, l.Arg.Chain)
	}
	if inner := l.Option("has"); inner.Kind == Nested {
		outer := c[:i:i]
		if l.Method == "locator" {
			outer = append(outer, l.With("has", Value{}))
		}
		chains = append(chains, slices.Concat(outer, inner.Chain))
	}
	return chains
}
