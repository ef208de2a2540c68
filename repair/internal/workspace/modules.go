package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// linkFolder puts a link to a folder in the copy. A node_modules that links to packages of the project's own
// is linked entry by entry, so that the tests get the copies of those, with any patch.
func (w *Workspace) linkFolder(dir, folder, to string) error {
	if !linksToOwnPackage(dir, folder) {
		return os.Symlink(folder, to)
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	if err := os.Mkdir(to, 0o700); err != nil {
		return err
	}
	for _, e := range entries {
		from, to := filepath.Join(folder, e.Name()), filepath.Join(to, e.Name())
		if e.IsDir() {
			err = w.linkFolder(dir, from, to)
		} else if e.Type() == os.ModeSymlink {
			err = w.copyLink(dir, from, to)
		} else {
			err = os.Symlink(from, to)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// linksToOwnPackage reports whether a folder is a node_modules, or a scope in one, with a link to something that is copied.
func linksToOwnPackage(dir, folder string) bool {
	if name := filepath.Base(folder); name != "node_modules" && !strings.HasPrefix(name, "@") {
		return false
	}
	entries, _ := os.ReadDir(folder) // what cannot be listed is linked whole
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		entry := filepath.Join(folder, e.Name())
		if e.Type() != os.ModeSymlink {
			return e.IsDir() && linksToOwnPackage(dir, entry)
		}
		target, err := filepath.EvalSymlinks(entry)
		return err == nil && strings.HasPrefix(target, dir) && isCopied(dir, target)
	})
}
