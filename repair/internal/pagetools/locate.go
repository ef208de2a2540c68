package pagetools

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/darn-ci/darn/repair/internal/agent"
	"github.com/darn-ci/darn/repair/internal/live"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/source"
	"github.com/darn-ci/darn/repair/internal/view"
)

// mostShown is how many hits of a locator are shown, and how many locators of an element.
const mostShown = 6

// isCall matches a locator that is written as Playwright's calls.
var isCall = regexp.MustCompile(`^(page\.)?(locator|frameLocator|getBy\w+)\(`)

// Locate returns the tool that tries a locator, or finds some for an element.
func (k *Kit) Locate() agent.Tool {
	type arguments struct {
		Locator string `json:"locator,omitempty" description:"a selector or, for Playwright, calls such as getByText('Go')"`
		Element int    `json:"element,omitempty"`
	}
	return tool(k, "locate", "Shows what a locator matches now, or gives locators for an element.",
		func(ctx context.Context, p *Page, a arguments) (agent.Answer, error) {
			if a.Locator != "" {
				return k.try(ctx, p, a.Locator)
			}
			at, err := k.Element(p, a.Element)
			if err != nil {
				return agent.Answer{}, err
			}
			chains, err := locators(ctx, p, at)
			var written []string
			for _, c := range chains[:min(len(chains), mostShown)] {
				written = append(written, c.String())
			}
			return agent.Answer{}.With("Each of these matches just that element", strings.Join(written, "\n")), err
		})
}

func (k *Kit) try(ctx context.Context, p *Page, text string) (agent.Answer, error) {
	_, found, err := resolve(ctx, p, text)
	if err != nil {
		return agent.Answer{}, err
	}
	var lines string
	hits := live.Known(live.Indexes(found))
	for _, at := range hits[:min(len(hits), mostShown)] {
		lines += fmt.Sprintf("[%d] %s\n", k.numbers.Of(p.Screen, at), view.Line(p.Screen, at, p.Mask))
	}
	return agent.Say("Matches: %d.", len(found)).With("The first of them", lines), nil
}

// resolve reads a locator that a model has written, and returns what it hits.
func resolve(ctx context.Context, p *Page, text string) (chain locator.Chain, hits []runner.Hit, err error) {
	text = strings.TrimSpace(text)
	if chain = (locator.Chain{p.Dialect.Read(text)}); p.Dialect == locator.Playwright && isCall.MatchString(text) {
		if chain, err = source.ReadLocator(text); err != nil {
			return nil, nil, agent.Refusal(err.Error())
		}
	}
	all, err := p.Resolve(ctx, chain)
	if err != nil {
		return nil, nil, err
	}
	return chain, all[0], nil
}

// locators returns those that single out an element of the last look, best first.
func locators(ctx context.Context, p *Page, at int) (right []locator.Chain, err error) {
	var rows []string
	if row := p.Screen.Elements[at].Row; row != "" {
		rows = append(rows, row)
	}
	for _, round := range locator.For(p.Dialect, p.Screen, at, rows) {
		all, err := p.Resolve(ctx, round...)
		if err != nil {
			return nil, err
		}
		for i, hits := range all {
			if len(hits) == 1 && hits[0].Index == at {
				right = append(right, round[i])
			}
		}
		if len(right) > 0 {
			return right, nil
		}
	}
	return nil, agent.Refuse("darn finds no locator that singles it out; try one of your own, or an element near it")
}
