package deliver

import (
	"context"
	"io/fs"
	"path/filepath"

	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs"
)

// ChangedFiles returns what has changed in the folder of a clone since the merge base with ref.
func ChangedFiles(ctx context.Context, dir, ref string) (files []repair.ChangedFile, err error) {
	changes, err := vcs.Changes(ctx, dir, ref)
	for _, c := range changes {
		files = append(files,
			repair.ChangedFile{Path: c.Path, Before: c.Before, After: c.After, Opaque: c.Opaque, Created: c.Created})
	}
	return files, err
}

// TestChanges returns what has changed in a suite's own files between base and the commit.
func (t Target) TestChanges(ctx context.Context, base, suite string) (files []repair.ChangedFile, err error) {
	err = t.withFresh(ctx, func(checkout fresh) error {
		if err := checkout.Fetch(ctx, base); err != nil {
			return err
		}
		files, err = TestChangesIn(ctx, checkout.Dir, checkout.files, base, suite)
		return err
	})
	return files, err
}

// TestChangesIn is TestChanges for a checkout in dir that has fetched base, and whose files follow no link out of it.
func TestChangesIn(ctx context.Context, dir string, files fs.FS, base, suite string) ([]repair.ChangedFile, error) {
	own, err := fs.Sub(files, suite)
	if err == nil {
		_, err = fs.Stat(own, ".")
	}
	if err != nil {
		return nil, err
	}
	changed, err := ChangedFiles(ctx, filepath.Join(dir, suite), base)
	if len(changed) == 0 {
		return nil, err
	}
	return repair.OfTests(own, changed), nil
}
