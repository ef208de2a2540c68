package source

import (
	"slices"

	"github.com/darn-ci/darn/repair/internal/locator"
)

// StepKind says what a revision does to a step.
type StepKind int

// The kinds of StepChange.
const (
	Added    StepKind = iota // a new action with literal arguments
	Dropped                  // an action that asserts nothing and types nothing
	ByClicks                 // selectOption becomes a click, and a click on an option
	AsText                   // toHaveValue becomes toHaveText, with the same argument
)

// StepChange is a step that a revision adds, drops or gives another form.
type StepChange struct {
	Kind StepKind
	// Site is the step in the original source or, for one that is added, a statement beside it.
	Site locator.Site
	// Ignored is set if a darn:ignore comment covers the place.
	Ignored bool
	// Action is the added step, or the click on the option.
	Action locator.Action
	// Earlier counts the steps that are added before it at the same place.
	Earlier int
	// Selected is what selectOption was given. An expression is one character: see IsUnknown.
	Selected string

	node *node // in the original source
}

// Steps returns the revision's changes to steps.
func (r *Revision) Steps() []StepChange { return slices.Clone(r.steps) }

func (r *Revision) record(c StepChange, at *node) {
	c.Site, c.node = siteOf(at), at
	c.Ignored = c.Ignored || c.Kind != Added && coveredByIgnore(at)
	r.steps = append(r.steps, c)
}

func coveredByIgnore(n *node) bool {
	for line := n.Line(); line <= n.LastLine(); line++ {
		if ignored(n.File, line) {
			return true
		}
	}
	return false
}

func (r *Revision) drops(u Use) bool {
	return slices.ContainsFunc(r.steps, func(c StepChange) bool { return c.Kind == Dropped && c.node.Holds(u.node) })
}
