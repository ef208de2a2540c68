package source

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
)

func expectsValue(call *node) bool { return method(call) == "toHaveValue" && expectOf(call) != nil }

// ValueToText returns the edit that makes the toHaveValue assertion at a site a toHaveText.
func (p *Project) ValueToText(site locator.Site) ([]Edit, error) {
	matchers, err := p.callsNear(site, func(n *node) bool { return expectsValue(n) && covers(n, site.Line) })
	if err != nil {
		return nil, err
	}
	if len(matchers) == 0 {
		return nil, fmt.Errorf("no toHaveValue is written at %s", site)
	}
	name := methodName(matchers[0])
	return []Edit{{name.File.Path, name.Start, name.Text(), "toHaveText"}}, nil
}

// compareAsText accepts a toHaveValue that has become a toHaveText.
func (r *Revision) compareAsText(a, b *node) error {
	var err error
	switch _, negated := matcherOf(expectOf(a)); {
	case a.Get("arguments").Text() != b.Get("arguments").Text():
		err = errors.New("the expected value has to stay the same")
	case negated, r.graph.mayBeBlank(argument(a, 0)):
		err = errors.New("an input has no text, so the check would pass whatever its value")
	}
	if err != nil {
		return fmt.Errorf("%s: toHaveValue may not become toHaveText: %w", siteOf(a), err)
	}
	r.record(StepChange{Kind: AsText}, a)
	return r.compare(receiver(a), receiver(b))
}

// mayBeBlank reports whether an expected value is known to be one that no text at all would satisfy.
func (g *graph) mayBeBlank(expected *node) bool {
	return expected == nil || slices.ContainsFunc(g.formsOf(expected), func(f *Form) bool {
		if len(f.Holes()) > 0 {
			return false
		}
		if f.Kind == locator.Regexp {
			pattern, err := regexp.Compile(literalOf(f.Parts))
			return err != nil || pattern.MatchString("")
		}
		return strings.TrimSpace(literalOf(f.Parts)) == ""
	})
}
