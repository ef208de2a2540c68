package patch

import (
	"errors"
	"fmt"
	"slices"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/source"
)

// Place says on which side of a statement steps are added.
type Place int

// The places of added steps.
const (
	Before Place = iota
	After
)

// AddSteps returns the edit that writes steps, one to a line, beside the statement that makes the
// call at site, which is any frame of a stack. The error is a reason for a person. The edit has yet
// to pass Guard.
func AddSteps(p *source.Project, site locator.Site, place Place, steps []locator.Action) ([]Edit, error) {
	if len(steps) == 0 {
		return nil, errors.New("there is no step to add")
	}
	s, err := statement(p, site)
	if err != nil {
		return nil, err
	}
	insert := s.InsertBefore
	if place == After {
		insert = s.InsertAfter
	}
	edits, err := insert(steps)
	if err != nil {
		return nil, err
	}
	changes, err := stepChanges(p, edits)
	if err != nil {
		return nil, err
	}
	if !slices.EqualFunc(changes, steps, func(c source.StepChange, a locator.Action) bool {
		return c.Action.Method == a.Method && source.Same(c.Action.Chain, a.Chain)
	}) {
		return nil, fmt.Errorf("%s cannot be written at %s", steps, site)
	}
	return fromSource(edits), nil
}

// DropStep returns the edit that removes the statement that makes the call at site, if it only
// clicks, hovers, focuses or scrolls, itself or through the functions that it calls. The error is a
// reason for a person. The edit has yet to pass Guard.
func DropStep(p *source.Project, site locator.Site) ([]Edit, error) {
	s, err := statement(p, site)
	if err != nil {
		return nil, err
	}
	edits, err := s.Remove()
	if err != nil {
		return nil, err
	}
	return checkedSteps(p, edits)
}

// SelectByClicks returns the edits that turn the selectOption at site, which ran with value, into a
// click, and a click on option, a chain from the page that has to name that value. An expression
// that gave the value is kept. The error is a reason for a person. The edits have yet to pass Guard.
func SelectByClicks(p *source.Project, site locator.Site, value string, option locator.Chain) ([]Edit, error) {
	s, err := statement(p, site)
	if err != nil {
		return nil, err
	}
	edits, err := s.SelectByClicks(value, option)
	if err != nil {
		return nil, err
	}
	return checkedSteps(p, edits)
}

// ValueToText returns the edit that turns the toHaveValue at site into toHaveText. The error is a
// reason for a person. The edit has yet to pass Guard.
func ValueToText(p *source.Project, site locator.Site) ([]Edit, error) {
	if err := editable(p, site); err != nil {
		return nil, err
	}
	edits, err := p.ValueToText(site)
	if err != nil {
		return nil, err
	}
	return checkedSteps(p, edits)
}

func statement(p *source.Project, site locator.Site) (*source.Statement, error) {
	if err := editable(p, site); err != nil {
		return nil, err
	}
	s, err := p.Statement(site)
	if err == nil && s.Ignored() {
		return nil, optedOut(site)
	}
	return s, err
}

func checkedSteps(p *source.Project, edits []source.Edit) ([]Edit, error) {
	if _, err := stepChanges(p, edits); err != nil {
		return nil, err
	}
	return fromSource(edits), nil
}

// stepChanges reads the edits back as changes to steps.
func stepChanges(p *source.Project, edits []source.Edit) ([]source.StepChange, error) {
	if _, err := Apply(p.FS(), fromSource(edits)); err != nil {
		return nil, err
	}
	revision, err := p.Revise(edits)
	if err != nil {
		return nil, err
	}
	return revision.Steps(), nil
}
