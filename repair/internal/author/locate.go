package author

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/agent"
	"github.com/darn-ci/darn/repair/internal/compose"
	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/runner"
)

const errNoLocator = agent.Refusal("no sound locator singles that element out")

// locate returns a locator that hits just element i on the live page. With blind set it is one that does not look
// for the element's text, which is about to be read.
func (s *session) locate(ctx context.Context, i int, blind bool) (locator.Chain, error) {
	e, params := s.Screen.Elements[i], s.params()
	rounds := locator.For(s.dialect, s.Screen, i, params)
	if !blind && e.Text != "" && len(e.Text) < 100 && (e.Row == "" || s.Screen.Control(i) < 0) {
		rounds = slices.Insert(rounds, 1, []locator.Chain{s.byText(e.Text, true)})
	}
	rounds = append(rounds, s.byRowTitle(s.Screen, i))
	if s.dialect == locator.Playwright {
		rounds = append(rounds, s.ownDialect(slices.Concat(locator.For(locator.Browser, s.Screen, i, params)...)))
	}
	if literal := xpathLiteral(e.Label); s.Framework.Language == framework.RobotLanguage && e.Label != "" {
		rounds = append(rounds, []locator.Chain{
			s.byPath("//label[starts-with(normalize-space(), " + literal + ")]//" + e.Tag),
		})
	}
	if blind {
		rounds = append(rounds, s.byCaption(e))
	}
	// An element that the request picks by a variable has to be found by it, even where less would do today.
	var named []string
	for _, v := range s.named {
		if v.Value != "" && wordsIn(e.Text+" "+e.Label+" "+e.Row, v.Value) != "" &&
			(!blind || wordsIn(e.Text, v.Value) == "") {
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

func holdsText(c locator.Chain, text string) bool {
	return slices.ContainsFunc(c, func(l locator.Link) bool {
		return slices.ContainsFunc(l.Slots(), func(o locator.Option) bool {
			worded := l.Method != "locator" &&
				l.Method != "getByTestId" && (l.Method != "getByRole" || o.Name != "") || o.Name != ""
			return worded && strings.Contains(o.Value.Text, text) || strings.Contains(o.Value.Text, "'"+text+"'") ||
				strings.Contains(o.Value.Text, `"`+text+`"`)
		})
	})
}

var indexes = regexp.MustCompile(`\[\d+\]`)

// locateRows returns a locator for the row that element i is in and for all its like.
func (s *session) locateRows(ctx context.Context, i int) (locator.Chain, error) {
	screen := s.Screen
	if row := screen.Closest(i, func(at int) bool {
		e, parent := screen.Elements[at], screen.Nodes[at].Parent
		return e.Row != "" && e.Row == e.Text && (parent < 0 || screen.Elements[parent].Row != e.Row)
	}); row >= 0 {
		i = row
	}
	var rows []int
	for at, e := range screen.Elements {
		like := screen.Elements[i]
		if screen.Nodes[at].Parent == screen.Nodes[i].Parent && e.Tag == like.Tag && explore.Shown(e) &&
			strings.Split(e.Class, " ")[0] == strings.Split(like.Class, " ")[0] {
			rows = append(rows, at)
		}
	}
	dialect := s.dialect
	link := locator.Link{Method: "locator", Dialect: dialect}
	if dialect == locator.Robot {
		link.Style = locator.ForElement + "\ncss:"
	}
	chains := slices.Concat(locator.Propose(link, locator.Goal{Screen: screen, Elements: rows, List: true})...)
	// Rows with no marks are told from a table's head by the way that leads to them.
	steps := strings.Split(indexes.ReplaceAllString(screen.Elements[i].XPath, ""), "/")
	link.Arg = locator.Text(strings.Join(steps[max(1, len(steps)-2):], " > "))
	chains = slices.DeleteFunc(append(chains, locator.Chain{link}), func(c locator.Chain) bool {
		return c[len(c)-1].Arg.Text == ""
	})
	// A bare role or tag would also count the rows of any list that the page gains.
	slices.SortStableFunc(chains, func(a, b locator.Chain) int {
		return flag(len(b.Tokens()) > 0) - flag(len(a.Tokens()) > 0)
	})
	found, err := s.hitting(ctx, chains, func(hits []runner.Hit) bool {
		return slices.EqualFunc(hits, rows, func(hit runner.Hit, row int) bool { return hit.Index == row })
	})
	if err == nil && len(found) == 0 {
		err = agent.Refusal("no sound locator finds just those rows")
	}
	if err != nil {
		return nil, err
	}
	return found[0], nil
}

// target starts a step on element i.
func (s *session) target(ctx context.Context, kind locator.Method, i int, blind bool) (compose.Step, error) {
	chain, err := s.locate(ctx, i, blind)
	return compose.Step{Kind: kind, Target: chain}, err
}
