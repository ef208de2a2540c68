package locator

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/match"
)

var (
	anyQuotedText = regexp.MustCompile(anyQuoted)
	// readPseudo matches the pseudo-classes that On follows, and unread whatever else it does not.
	readPseudo = regexp.MustCompile(`:(visible|checked|has-text|text-is|text|contains)\b|contains\([^,]*,|starts-with\([^,]*,|~=`)
	unread     = regexp.MustCompile(`[,+~|:]|\.\.|\[\d|\sor\s|not\(|last\(|position\(|nth=`)
)

// On returns what the chain would hit on a screen that is no longer live. It takes every combinator for "inside", so
// it may hit too much. It reports false for a chain that it cannot follow.
func (c Chain) On(s *page.Screen) (hits []int, ok bool) { return c.within(s, nil) }

// within is On among what some elements hold. With no scope, that is the whole screen.
func (c Chain) within(s *page.Screen, scope []int) (hits []int, ok bool) {
	hits = scope
	for i, l := range c {
		if i > 0 && len(hits) == 0 {
			break
		}
		switch {
		case l.Positional():
			hits = l.pick(hits)
		case l.Traverses(), l.Dialect == Cypress && l.Selects():
			return nil, false
		case l.Method == "filter", l.Method == "contentFrame":
		default:
			if hits, ok = l.find(s, hits); !ok {
				return nil, false
			}
		}
		for _, o := range l.Options {
			if hits, ok = l.narrow(s, hits, o); !ok {
				return nil, false
			}
		}
	}
	return hits, len(c) > 0
}

func (l Link) pick(hits []int) []int {
	at, _ := strconv.Atoi(l.Arg.Text) // first has no argument
	if l.Method == "last" {
		at = -1
	}
	if at < 0 {
		at += len(hits)
	}
	if at < 0 || at >= len(hits) {
		return nil
	}
	return hits[at : at+1]
}

// inside returns the elements that pass a test, within a scope if there is one.
func inside(s *page.Screen, scope []int, test func(match.Element) bool) (hits []int) {
	containers := map[int]bool{}
	for _, i := range scope {
		containers[i] = true
	}
	for i, e := range s.Elements {
		if test(e) && (scope == nil || s.Closest(s.Nodes[i].Parent, func(at int) bool { return containers[at] }) >= 0) {
			hits = append(hits, i)
		}
	}
	return hits
}

// innermost drops the hits that hold another, as a search by text does.
func innermost(s *page.Screen, hits []int) []int {
	outer := map[int]bool{}
	for _, i := range hits {
		outer[s.Nodes[i].Parent] = true
	}
	return slices.DeleteFunc(hits, func(i int) bool { return outer[i] })
}

func (l Link) find(s *page.Screen, scope []int) (hits []int, ok bool) {
	switch subject := subjects[l.Method]; {
	case l.Method == "getByRole":
		return inside(s, scope, func(e match.Element) bool { return e.Role == l.Arg.Text && !e.Hidden }), true
	case subject != "":
		says, ok := l.Arg.matcher(l.Exact() || l.Method == "getByTestId")
		if !ok {
			return nil, false
		}
		hits = inside(s, scope, func(e match.Element) bool { return says(*field(&e, subject)) })
		if subject == aboutText {
			hits = innermost(s, hits)
		}
		return hits, true
	}
	structure := anyQuotedText.ReplaceAllString(l.Arg.Text, `""`)
	outline, native := l.Outline()
	compounds := l.compounds()
	if len(compounds) == 0 || outline.Opaque || outline.Positions+outline.Alternatives > 0 ||
		!native && !strings.HasPrefix(structure, "text=") && unread.MatchString(readPseudo.ReplaceAllString(structure, "")) {
		return nil, false
	}
	hits = scope
	for _, c := range compounds {
		hits = inside(s, hits, func(e match.Element) bool {
			return !slices.ContainsFunc(c.mentions, func(m mention) bool { return !m.holds(e) })
		})
		if len(c.mentions) == 1 && c.mentions[0].about == aboutText {
			hits = innermost(s, hits)
		}
		if len(hits) == 0 {
			break
		}
	}
	return slices.DeleteFunc(hits, func(i int) bool {
		return strings.HasSuffix(structure, ":visible") && s.Elements[i].Hidden ||
			strings.HasSuffix(structure, ":checked") && s.Nodes[i].Empty
	}), true
}

// narrow keeps the hits that meet an option of the link.
func (l Link) narrow(s *page.Screen, hits []int, o Option) (_ []int, ok bool) {
	says, ok := o.Value.matcher(o.Name == "name" && l.Exact())
	var meets func(i int, e match.Element) bool
	switch o.Name {
	case "exact":
		return hits, true
	case "name":
		meets = func(_ int, e match.Element) bool { return says(e.Label) }
	case "hasText", "hasNotText":
		meets = func(_ int, e match.Element) bool { return says(e.Text) == (o.Name == "hasText") }
	case "visible":
		meets = func(_ int, e match.Element) bool { return strconv.FormatBool(!e.Hidden) == o.Value.Text }
	case "expanded", "pressed", "selected":
		meets = func(_ int, e match.Element) bool {
			return (e.Attrs["aria-"+o.Name] == "true") == (o.Value.Text == "true")
		}
	case "level":
		meets = func(_ int, e match.Element) bool {
			return e.Tag == "h"+o.Value.Text || e.Attrs["aria-level"] == o.Value.Text
		}
	case "has", "hasNot":
		meets = func(i int, _ match.Element) bool {
			inner, followed := o.Value.Chain.within(s, []int{i})
			ok = ok && followed
			return (len(inner) > 0) == (o.Name == "has")
		}
	}
	if !ok || meets == nil {
		return nil, false
	}
	hits = slices.DeleteFunc(slices.Clone(hits), func(i int) bool { return !meets(i, s.Elements[i]) })
	return hits, ok
}

// matcher returns the test that a framework makes of a text with this value. It reports false for a pattern that only
// JavaScript can read.
func (v Value) matcher(exact bool) (says func(string) bool, ok bool) {
	want := strings.Join(strings.Fields(v.Text), " ")
	switch {
	case v.Kind == Regexp:
		flags := map[bool]string{true: "(?i)"}[strings.Contains(v.Flags, "i")]
		pattern, err := regexp.Compile(flags + v.Text)
		return func(text string) bool { return pattern.MatchString(text) }, err == nil
	case exact:
		return func(text string) bool { return text == want }, true
	}
	want = strings.ToLower(want)
	return func(text string) bool { return strings.Contains(strings.ToLower(text), want) }, true
}
