package jobs

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs"
)

// recheck returns the files to commit. The repository's code has had its hands on the result and on the
// first checkout, so the guard runs again here, on a checkout that is made after that code has ended.
func (t *task) recheck(ctx context.Context, report message.Report) ([]vcs.File, error) {
	result := report.Result
	if !slices.ContainsFunc(result.Changes, func(c repair.Change) bool { return !c.Suggested }) ||
		!slices.ContainsFunc(result.Tests, func(t repair.Test) bool { return t.Verdict == repair.Repaired }) {
		return nil, nil
	}
	dir, remove, err := t.tempDir()
	if err != nil {
		return nil, err
	}
	defer remove()
	checkout, err := t.github.Checkout(ctx, dir, t.SHA)
	if err == nil {
		err = checkout.Fetch(ctx, report.Base)
	}
	if err != nil {
		return nil, err
	}
	appDiff := ""
	if report.Base != "" {
		if appDiff, _, err = vcs.Diff(ctx, dir, report.Base); err != nil {
			return nil, err
		}
	}
	suite, err := os.OpenRoot(filepath.Join(dir, report.Suite))
	if err != nil {
		return nil, err
	}
	defer suite.Close()
	edited, err := repair.Recheck(suite.FS(), result, appDiff)
	if err != nil {
		return nil, message.Refused(err)
	}
	var files []vcs.File
	for _, name := range slices.Sorted(maps.Keys(edited)) {
		file, err := checkout.Edited(path.Join(report.Suite, name), edited[name])
		if err != nil {
			return nil, message.Refused(err)
		}
		files = append(files, file)
	}
	return files, nil
}
