package scratch

import (
	"io/fs"
	"os"
)

// RemoveAll deletes a folder that a job has written to. A job may leave folders read-only, as Go's module cache does.
func RemoveAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	if root, err := openUp(dir); err == nil {
		defer root.Close()
		_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				_ = root.Chmod(name, 0o700)
			}
			return nil // removing it will tell
		})
	}
	return os.RemoveAll(dir)
}

// openUp opens a folder, giving back the rights that a job has taken from it.
func openUp(dir string) (*os.Root, error) {
	if info, err := os.Stat(dir); err == nil && info.Mode().Perm()&0o500 != 0o500 {
		_ = os.Chmod(dir, 0o700) // opening it will tell
	}
	return os.OpenRoot(dir)
}
