// Package source finds where test code defines its locators and expectations.
package source

import (
	"errors"
	"io/fs"

	"github.com/darn-ci/darn/repair/internal/locator"
)

type Project struct{ fsys fs.FS }

type Definition struct {
	Site   locator.Site
	Params []string
	Names  []string
}

func Open(fsys fs.FS) *Project { return &Project{fsys} }
func (p *Project) Define(link locator.Link) (Definition, error) {
	return Definition{}, errors.ErrUnsupported
}
func (p *Project) Ignored(site locator.Site) bool          { return false }
func (p *Project) Optional(stack []locator.Site) bool      { return false }
func (p *Project) TestSource(file string, line int) string { return "" }
func (p *Project) IsTestCode(file string) bool             { return false }
