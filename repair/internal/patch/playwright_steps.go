package patch

import (
	"errors"
	"fmt"
	"slices"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/source"
)

// AddSteps returns the edit that writes steps, one to a line, beside the statement that makes the
// call at site, which is any frame of a stack.
func (c playwright) AddSteps(site locator.Site, place Place, steps []locator.Action) ([]Edit, error) {
	if len(steps) == 0 {
		return nil, errors.New("there is no step to add")
	}
	s, err := c.statement(site)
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
	changes, err := c.stepChanges(edits)
	if err != nil {
		return nil, err
	}
	if !slices.EqualFunc(changes, steps, func(got source.StepChange, a locator.Action) bool {
		return got.Action.Method == a.Method && source.Same(got.Action.Chain, a.Chain)
	}) {
		return nil, fmt.Errorf("%s cannot be written at %s", steps, site)
	}
	return edits, nil
}

// DropStep returns the edit that removes the statement that makes the call at site, if it only
// clicks, hovers, focuses or scrolls, itself or through the functions that it calls.
func (c playwright) DropStep(site locator.Site) ([]Edit, error) {
	s, err := c.statement(site)
	if err != nil {
		return nil, err
	}
	edits, err := s.Remove()
	if err != nil {
		return nil, err
	}
	return c.checkedSteps(edits)
}

// SelectByClicks returns the edits that turn the selectOption at site, which ran with value, into a
// click, and a click on option, a chain from the page that has to name that value. An expression
// that gave the value is kept.
func (c playwright) SelectByClicks(site locator.Site, value string, option locator.Chain) ([]Edit, error) {
	s, err := c.statement(site)
	if err != nil {
		return nil, err
	}
	edits, err := s.SelectByClicks(value, option)
	if err != nil {
		return nil, err
	}
	return c.checkedSteps(edits)
}

// ValueToText returns the edit that turns the toHaveValue at site into toHaveText.
func (c playwright) ValueToText(site locator.Site) ([]Edit, error) {
	if err := editable(c.Project, site); err != nil {
		return nil, err
	}
	edits, err := c.Project.ValueToText(site)
	if err != nil {
		return nil, err
	}
	return c.checkedSteps(edits)
}

func (c playwright) statement(site locator.Site) (*source.Statement, error) {
	if err := editable(c.Project, site); err != nil {
		return nil, err
	}
	s, err := c.Statement(site)
	if err == nil && s.Ignored() {
		return nil, optedOut(site)
	}
	return s, err
}

func (c playwright) checkedSteps(edits []Edit) ([]Edit, error) {
	if _, err := c.stepChanges(edits); err != nil {
		return nil, err
	}
	return edits, nil
}

// stepChanges reads the edits back as changes to steps.
func (c playwright) stepChanges(edits []Edit) ([]source.StepChange, error) {
	if _, err := Apply(c.FS(), edits); err != nil {
		return nil, err
	}
	revision, err := c.Project.Revise(edits)
	if err != nil {
		return nil, err
	}
	return revision.Steps(), nil
}
