// Package patch writes, checks and applies edits to test code.
package patch

import (
	"errors"
	"io/fs"

	"github.com/darn-ci/darn/repair/internal/appdiff"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/source"
)

type Edit struct {
	Path     string
	Offset   int
	Old, New string
}
type Allow struct{ Wording bool }

var ErrWording = errors.New("the wording of an expectation changes")

func Relink(p *source.Project, old locator.Link, replacement locator.Chain) ([]Edit, error) {
	return nil, errors.ErrUnsupported
}
func Preview(p *source.Project, edits []Edit, link locator.Link) (locator.Chain, bool) {
	return nil, false
}
func Reword(p *source.Project, stack []locator.Site, old, new string) ([]Edit, error) {
	return nil, errors.ErrUnsupported
}
func PreviewExpected(p *source.Project, edits []Edit, stack []locator.Site, old string) (string, bool) {
	return "", false
}
func Rewording(old, new string) error { return errors.ErrUnsupported }
func Guard(p *source.Project, edits []Edit, diff *appdiff.Diff, allow Allow) error {
	return errors.ErrUnsupported
}
func Apply(fsys fs.FS, edits []Edit) (map[string][]byte, error) { return nil, errors.ErrUnsupported }
func Diff(fsys fs.FS, edits []Edit) (string, error)             { return "", errors.ErrUnsupported }
func Reaches(p *source.Project, edits []Edit) func(file string, line int) bool {
	return func(string, int) bool { return true }
}
