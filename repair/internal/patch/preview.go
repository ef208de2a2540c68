package patch

import (
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/source"
)

// Preview returns what the source would build in place of a run-time link once the edits are
// applied: no link, one or several. It reports false if they leave the link as it is, or drop its step.
// The links that stand for the old one keep its Stack and Via.
func Preview(p *source.Project, edits []Edit, link locator.Link) (locator.Chain, bool) {
	if len(edits) == 0 {
		return nil, false
	}
	revision, err := p.Revise(toSource(edits))
	if err != nil {
		return nil, false
	}
	chain, changed := revision.Link(link)
	if len(chain) > 0 {
		main := &chain[counterpart(link, chain)]
		main.Stack, main.Via = link.Stack, link.Via
	}
	return chain, changed
}

// PreviewExpected is Preview for the text that the assertion at stack[0] expects.
func PreviewExpected(p *source.Project, edits []Edit, stack []locator.Site, old string) (string, bool) {
	if len(edits) == 0 {
		return "", false
	}
	revision, err := p.Revise(toSource(edits))
	if err != nil {
		return "", false
	}
	return revision.Expected(stack, old)
}

// Reaches returns a function that reports whether the test that starts at a line may use something
// that the edits change, through helpers, page objects, fixtures or hooks. In doubt it says yes.
func Reaches(p *source.Project, edits []Edit) func(file string, line int) bool {
	revision, err := p.Revise(toSource(edits))
	if err != nil {
		return func(string, int) bool { return true }
	}
	return revision.Reaches()
}
