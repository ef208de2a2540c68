package patch

import (
	"fmt"

	"github.com/darn-ci/darn/repair/internal/appdiff"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/source"
)

// Playwright returns the code of a Playwright Test project.
func Playwright(p *source.Project) Code { return playwright{p} }

type playwright struct{ *source.Project }

// Guard judges the syntax trees before and after, whoever made the edits.
func (c playwright) Guard(edits []Edit, diff *appdiff.Diff, allow Allow) error {
	if _, err := Apply(c.FS(), edits); err != nil {
		return err
	}
	for _, e := range edits {
		if !c.IsTestCode(e.Path) {
			return notTestCode(e.Path)
		}
	}
	revision, err := c.Project.Revise(edits)
	if err != nil {
		return err
	}
	for _, step := range revision.Steps() {
		if err := checkStep(step, func() []locator.Chain { return revision.Fields(step) }); err != nil {
			return fmt.Errorf("%s: %w", step.Site, err)
		}
	}
	effects, err := revision.Effects()
	if err != nil {
		return err
	}
	return judgeAll(effects, diff, allow)
}

func editable(p *source.Project, site locator.Site) error {
	switch {
	case !p.IsTestCode(site.File):
		return notTestCode(site.File)
	case p.Ignored(site):
		return optedOut(site)
	}
	return nil
}

func optedOut(site locator.Site) error { return fmt.Errorf("%s is marked darn:ignore", site) }
