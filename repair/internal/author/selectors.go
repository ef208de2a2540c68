package author

import (
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/match"
)

// selectors writes the locators that package locator does not propose.
type selectors struct{ dialect locator.Dialect }

var amounts = regexp.MustCompile(`[-$€£]*\d[\d.,]*`)

// byText returns a locator for the element whose own text is, or holds, some words.
func (s selectors) byText(words string, exact bool) locator.Chain {
	if s.dialect == locator.Playwright {
		link := locator.Link{Method: "getByText", Arg: locator.Text(words)}
		if exact {
			link = link.With("exact", locator.Value{Kind: locator.Literal, Text: "true"})
		}
		return locator.Chain{link}
	}
	literal := xpathLiteral(words)
	if exact {
		return s.byPath("//body//*[text()[normalize-space()=" + literal + "]]")
	}
	return s.byPath("//body//*[not(self::script)][text()[contains(normalize-space(), " + literal + ")]]")
}

// byCaption returns locators by the words around a number, as in "3 notes", and last by a tag that says something.
func (s selectors) byCaption(e match.Element) (chains []locator.Chain) {
	for _, words := range amounts.Split(e.Text, -1) {
		words = strings.TrimSpace(words)
		if len(words) > 2 && words != e.Text {
			chains = append(chains, s.byText(words, false))
		}
	}
	if slices.Contains([]string{"h1", "output", "caption"}, e.Tag) {
		chains = append(chains, s.byTag(e.Tag))
	}
	return chains
}

func (s selectors) byTag(tag string) locator.Chain {
	if s.dialect == locator.Robot {
		return locator.Chain{s.dialect.Link(locator.Written{By: locator.ForElement, Value: "tag:" + tag})}
	}
	return locator.Chain{{Method: "locator", Arg: locator.Text(tag), Dialect: s.dialect}}
}

// byRowTitle returns locators that go from a text in element i's row up to what holds both, for rows with no marks of
// their own.
func (s selectors) byRowTitle(screen *page.Screen, i int) (chains []locator.Chain) {
	const most = 3
	e := screen.Elements[i]
	for _, at := range texts(screen) {
		title := screen.Elements[at]
		if e.Row == "" || title.Row != e.Row || len(title.Text) >= 100 || screen.Within(i, at) || screen.Within(at, i) ||
			len(chains) >= 2*most {
			continue
		}
		var up []string
		for ; at >= 0 && !screen.Within(i, at); at = screen.Nodes[at].Parent {
			up = append(up, "..")
		}
		for _, inner := range []string{e.Tag, e.Tag + "[normalize-space()=" + xpathLiteral(e.Text) + "]"} {
			if s.dialect != locator.Playwright {
				chains = append(chains,
					s.byPath("//"+title.Tag+"[normalize-space()="+xpathLiteral(title.Text)+"]/"+strings.Join(up, "/")+"//"+inner))
				continue
			}
			last := locator.Link{Method: "locator", Arg: locator.Text(e.Tag)}
			if inner != e.Tag {
				last = last.With("hasText", locator.Text(e.Text))
			} else if e.Role != "" && e.Label != "" {
				last = locator.Link{Method: "getByRole", Arg: locator.Text(e.Role)}.With("name", locator.Text(e.Label))
			}
			chains = append(chains,
				append(s.byText(title.Text, true), locator.Link{Method: "locator", Arg: locator.Text(strings.Join(up, "/"))}, last))
		}
	}
	return chains
}

// byPath returns an XPath as a locator for Robot Framework.
func (s selectors) byPath(path string) locator.Chain {
	prefix := "xpath="
	if s.dialect == locator.Robot {
		prefix = "xpath:"
	}
	return locator.Chain{s.dialect.Link(locator.Written{By: locator.ForElement, Value: prefix + path})}
}

// ownDialect returns Playwright's selectors as Playwright Test writes them.
func (s selectors) ownDialect(chains []locator.Chain) []locator.Chain {
	for _, c := range chains {
		c[0].Dialect = s.dialect
	}
	return chains
}

func xpathLiteral(text string) string {
	if strings.Contains(text, "'") {
		return "concat('" + strings.ReplaceAll(text, "'", `', "'", '`) + "', '')"
	}
	return "'" + text + "'"
}
