package result

import (
	"errors"
	"maps"
	"os"
	"slices"

	"github.com/darn-ci/darn/repair/internal/patch"
)

// Edits returns those of the patch.
func (r *Result) Edits() (edits []patch.Edit) {
	for _, c := range r.Changes {
		for _, e := range c.Edits {
			if !c.Suggested {
				edits = append(edits, patch.Edit(e))
			}
		}
	}
	return edits
}

// Write applies the patch to the project in dir: all of it, or on an error none.
func (r *Result) Write(dir string) error {
	root, err := os.OpenRoot(dir + "/" + r.Root) // not cleaned, since dir may be a link
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	files, err := patch.Apply(root.FS(), r.Edits())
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
		if err := errors.Join(root.WriteFile(name+suffix, files[name], 0o600),
			root.Chmod(name+suffix, info.Mode().Perm())); err != nil {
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
