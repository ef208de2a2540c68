package source

import (
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/source/syntax"
)

// awaitedMatchers are those of Playwright that return a promise.
var awaitedMatchers = set(
	`toBeAttached toBeChecked toBeDisabled toBeEditable toBeEmpty toBeEnabled toBeFocused toBeHidden
	toBeInViewport toBeVisible toContainClass toContainText toHaveAccessibleDescription toHaveAccessibleErrorMessage
	toHaveAccessibleName toHaveAttribute toHaveClass toHaveCount toHaveCSS toHaveId toHaveJSProperty toHaveRole
	toHaveScreenshot toHaveText toHaveTitle toHaveURL toHaveValue toHaveValues toMatchAriaSnapshot toBeOK toPass`)

// Unawaited returns the lines of each assertion in a file that needs an await, and is a statement without one.
func (p *Project) Unawaited(file string) []Lines {
	spans, _ := p.unawaited.get(file, func() ([]Lines, error) { // what cannot be read has none
		f, err := p.file(file)
		if err != nil {
			return nil, err
		}
		return unawaitedIn(f), nil
	})
	return spans
}

func unawaitedIn(f *syntax.File) (spans []Lines) {
	f.Root.Walk(func(n *node) bool {
		if n.Is("call_expression") && n.Parent.Is("expression_statement") && awaitedMatchers[method(n)] &&
			expectOf(n) != nil {
			spans = append(spans, Lines{f.Path, n.Line(), n.Line() + strings.Count(n.Text(), "\n")})
		}
		return true
	})
	return spans
}

// Lines are some of a file's, from 1.
type Lines struct {
	File        string
	First, Last int
}

// Hold reports whether a site is on them.
func (l Lines) Hold(site locator.Site) bool {
	return site.File == l.File && l.First <= site.Line && site.Line <= l.Last
}
