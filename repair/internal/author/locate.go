package author

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/compose"
	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/source"
	"github.com/darn-ci/darn/repair/match"
)

const errNoLocator = refusal("no sound locator singles that element out")

// locate returns a locator that hits just element i on the live page. With blind set it is one that does not look
// for the element's text, which is about to be read.
func (s *session) locate(ctx context.Context, i int, blind bool) (locator.Chain, error) {
	e, params := s.screen.Elements[i], s.params()
	rounds := locator.For(s.Framework.Dialect, s.screen, i, params)
	if !blind && e.Text != "" && len(e.Text) < 100 && (e.Row == "" || s.screen.Control(i) < 0) {
		rounds = slices.Insert(rounds, 1, []locator.Chain{s.byText(e.Text, true)})
	}
	rounds = append(rounds, s.byRowTitle(i))
	if s.Framework.Dialect == locator.Playwright {
		rounds = append(rounds, s.ownDialect(slices.Concat(locator.For(locator.Browser, s.screen, i, params)...)))
	}
	if literal := xpathLiteral(e.Label); s.Framework.Language == framework.RobotLanguage && e.Label != "" {
		rounds = append(rounds, []locator.Chain{s.byPath("//label[starts-with(normalize-space(), " + literal + ")]//" + e.Tag)})
	}
	if blind {
		rounds = append(rounds, s.byCaption(e))
	}
	// An element that the request picks by a variable has to be found by it, even where less would do today.
	var named []string
	for _, v := range s.named() {
		if v.Value != "" && wordsIn(e.Text+" "+e.Label+" "+e.Row, v.Value) != "" && (!blind || wordsIn(e.Text, v.Value) == "") {
			named = append(named, v.Name)
		}
	}
	var best locator.Chain
	for _, round := range rounds {
		round = slices.DeleteFunc(round, func(c locator.Chain) bool {
			return blind && e.Text != "" && holdsText(c, e.Text) || s.Secrets.In(c.String())
		})
		found, err := s.hitting(ctx, round, func(hits []runner.Hit) bool { return len(hits) == 1 && hits[0].Index == i })
		if err != nil {
			return nil, err
		}
		for _, c := range found {
			if len(named) == 0 || len(s.uses(c)) > 0 {
				return c, nil
			}
			if best == nil {
				best = c
			}
		}
	}
	if best == nil {
		return nil, errNoLocator
	}
	return best, nil
}

func (s *session) hitting(ctx context.Context, chains []locator.Chain, right func([]runner.Hit) bool) (found []locator.Chain, err error) {
	all, err := s.live.Resolve(ctx, chains...)
	for n, hits := range all {
		if right(hits) {
			found = append(found, chains[n])
		}
	}
	return found, err
}

// ownDialect returns Playwright's selectors as Playwright Test writes them.
func (s *session) ownDialect(chains []locator.Chain) []locator.Chain {
	for _, c := range chains {
		c[0].Dialect = s.Framework.Dialect
	}
	return chains
}

func holdsText(c locator.Chain, text string) bool {
	return slices.ContainsFunc(c, func(l locator.Link) bool {
		return slices.ContainsFunc(l.Slots(), func(o locator.Option) bool {
			worded := l.Method != "locator" && l.Method != "getByTestId" && (l.Method != "getByRole" || o.Name != "") || o.Name != ""
			return worded && strings.Contains(o.Value.Text, text) || strings.Contains(o.Value.Text, "'"+text+"'") || strings.Contains(o.Value.Text, `"`+text+`"`)
		})
	})
}

// named returns the variables that the part names.
func (s *session) named() (named []*variable) {
	for _, m := range reference.FindAllStringSubmatch(s.part.Text, -1) {
		if v := s.request.variable(m[1]); v != nil {
			named = append(named, v)
		}
	}
	return named
}

// params returns the texts by which the part tells one row from another.
func (s *session) params() []string {
	params := s.part.quoted()
	for _, v := range s.named() {
		if v.Value != "" {
			params = append(params, v.Value)
		}
	}
	return params
}

// uses returns the variables of the part that can stand in a locator.
func (s *session) uses(c locator.Chain) (names []string) {
	for _, v := range s.named() {
		for _, l := range c {
			if v.Value != "" && slices.ContainsFunc(l.Slots(), func(o locator.Option) bool { _, _, found := source.CutValue(o.Value.Text, v.Value); return found }) {
				names = append(names, v.Name)
			}
		}
	}
	return names
}

// byText returns a locator for the element whose own text is, or holds, some words.
func (s *session) byText(words string, exact bool) locator.Chain {
	dialect := s.Framework.Dialect
	if dialect == "" {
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

var amounts = regexp.MustCompile(`[-$€£]*\d[\d.,]*`)

// byCaption returns locators by the words around a number, as in "3 notes", and last by a tag that says something.
func (s *session) byCaption(e match.Element) (chains []locator.Chain) {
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

func (s *session) byTag(tag string) locator.Chain {
	dialect := s.Framework.Dialect
	if dialect == locator.Robot {
		return locator.Chain{dialect.Link(locator.Written{By: locator.ForElement, Value: "tag:" + tag})}
	}
	return locator.Chain{{Method: "locator", Arg: locator.Text(tag), Dialect: dialect}}
}

// byRowTitle returns locators that go from a text in element i's row up to what holds both, for rows with no marks of their own.
func (s *session) byRowTitle(i int) (chains []locator.Chain) {
	const most = 3
	e := s.screen.Elements[i]
	for _, at := range texts(s.screen) {
		title := s.screen.Elements[at]
		if e.Row == "" || title.Row != e.Row || len(title.Text) >= 100 || s.screen.Within(i, at) || s.screen.Within(at, i) || len(chains) >= 2*most {
			continue
		}
		var up []string
		for ; at >= 0 && !s.screen.Within(i, at); at = s.screen.Nodes[at].Parent {
			up = append(up, "..")
		}
		for _, inner := range []string{e.Tag, e.Tag + "[normalize-space()=" + xpathLiteral(e.Text) + "]"} {
			if s.Framework.Language == framework.RobotLanguage {
				chains = append(chains, s.byPath("//"+title.Tag+"[normalize-space()="+xpathLiteral(title.Text)+"]/"+strings.Join(up, "/")+"//"+inner))
				continue
			}
			last := locator.Link{Method: "locator", Arg: locator.Text(e.Tag)}
			if inner != e.Tag {
				last = last.With("hasText", locator.Text(e.Text))
			} else if e.Role != "" && e.Label != "" {
				last = locator.Link{Method: "getByRole", Arg: locator.Text(e.Role)}.With("name", locator.Text(e.Label))
			}
			chains = append(chains, append(s.byText(title.Text, true), locator.Link{Method: "locator", Arg: locator.Text(strings.Join(up, "/"))}, last))
		}
	}
	return chains
}

// byPath returns an XPath as a locator for Robot Framework.
func (s *session) byPath(path string) locator.Chain {
	dialect := s.Framework.Dialect
	prefix := "xpath="
	if dialect == locator.Robot {
		prefix = "xpath:"
	}
	return locator.Chain{dialect.Link(locator.Written{By: locator.ForElement, Value: prefix + path})}
}

func xpathLiteral(text string) string {
	if strings.Contains(text, "'") {
		return "concat('" + strings.ReplaceAll(text, "'", `', "'", '`) + "', '')"
	}
	return "'" + text + "'"
}

var indexes = regexp.MustCompile(`\[\d+\]`)

// locateRows returns a locator for the row that element i is in and for all its like.
func (s *session) locateRows(ctx context.Context, i int) (locator.Chain, error) {
	screen := s.screen
	if row := screen.Closest(i, func(at int) bool {
		e, parent := screen.Elements[at], screen.Nodes[at].Parent
		return e.Row != "" && e.Row == e.Text && (parent < 0 || screen.Elements[parent].Row != e.Row)
	}); row >= 0 {
		i = row
	}
	var rows []int
	for at, e := range screen.Elements {
		if like := screen.Elements[i]; screen.Nodes[at].Parent == screen.Nodes[i].Parent && e.Tag == like.Tag && explore.Shown(e) &&
			strings.Split(e.Class, " ")[0] == strings.Split(like.Class, " ")[0] {
			rows = append(rows, at)
		}
	}
	dialect := s.Framework.Dialect
	link := locator.Link{Method: "locator", Dialect: dialect}
	if dialect == locator.Robot {
		link.Style = locator.ForElement + "\ncss:"
	}
	chains := slices.Concat(locator.Propose(link, locator.Goal{Screen: screen, Elements: rows, List: true})...)
	// Rows with no marks are told from a table's head by the way that leads to them.
	steps := strings.Split(indexes.ReplaceAllString(screen.Elements[i].XPath, ""), "/")
	link.Arg = locator.Text(strings.Join(steps[max(1, len(steps)-2):], " > "))
	chains = slices.DeleteFunc(append(chains, locator.Chain{link}), func(c locator.Chain) bool { return c[len(c)-1].Arg.Text == "" })
	// A bare role or tag would also count the rows of any list that the page gains.
	slices.SortStableFunc(chains, func(a, b locator.Chain) int { return flag(len(b.Tokens()) > 0) - flag(len(a.Tokens()) > 0) })
	found, err := s.hitting(ctx, chains, func(hits []runner.Hit) bool {
		return slices.EqualFunc(hits, rows, func(hit runner.Hit, row int) bool { return hit.Index == row })
	})
	if err == nil && len(found) == 0 {
		err = refusal("no sound locator finds just those rows")
	}
	if err != nil {
		return nil, err
	}
	return found[0], nil
}

// target starts a step on element i.
func (s *session) target(ctx context.Context, kind compose.Kind, i int, blind bool) (compose.Step, error) {
	chain, err := s.locate(ctx, i, blind)
	return compose.Step{Kind: kind, Target: chain}, err
}
