package repair

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/darn-ci/darn/repair/internal/appdiff"
	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/patch"
)

func (r *Result) edits() (edits []patch.Edit) {
	for _, c := range r.Changes {
		for _, e := range c.Edits {
			if !c.Suggested {
				edits = append(edits, patch.Edit(e))
			}
		}
	}
	return edits
}

// Recheck puts the patch of a result from elsewhere before the guard, trusting nothing that it says,
// and returns the new content of each edited file. Wording that appDiff does not show is refused, unless a person has accepted it.
func Recheck(project fs.FS, result *Result, appDiff string, wordingAccepted bool) (map[string][]byte, error) {
	diff, err := appdiff.Parse(appDiff)
	if err != nil {
		return nil, fmt.Errorf("read the app's diff: %w", err)
	}
	f, err := framework.Detect(project, "the suite's folder")
	if err != nil {
		return nil, err
	}
	code, _ := openCode(project, f)
	if err := code.Guard(result.edits(), diff, patch.Allow{Wording: wordingAccepted}); err != nil {
		return nil, err
	}
	return patch.Apply(project, result.edits())
}

// Write applies the patch of Heal's result to the project in dir: all of it, or on an error none.
func Write(dir string, result *Result) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	files, err := patch.Apply(root.FS(), result.edits())
	if err != nil {
		return err
	}
	// Each file is written beside its place and then moved there, so that none is left half written.
	const suffix = ".darn-new"
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		defer func() { _ = root.Remove(name + suffix) }()
		info, err := root.Stat(name)
		if err != nil {
			return err
		}
		if err := errors.Join(root.WriteFile(name+suffix, files[name], 0o600), root.Chmod(name+suffix, info.Mode().Perm())); err != nil {
			return err
		}
	}
	for _, name := range names {
		if err := root.Rename(name+suffix, name); err != nil {
			return err
		}
	}
	return nil
}
