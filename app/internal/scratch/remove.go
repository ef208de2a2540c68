package scratch

import (
	"errors"
	"io/fs"
	"os"
)

// RemoveAll deletes a folder that a job has written to. A job may leave folders read-only, as Go's module cache does.
func RemoveAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	openUp(dir, func(fs.FileInfo) {})
	return os.RemoveAll(dir)
}

// Size returns that of the files in such a folder, in bytes.
func Size(dir string) (size int64) {
	openUp(dir, func(info fs.FileInfo) { size += info.Size() })
	return size
}

// openUp visits what it can of dir, giving back the rights that a job has taken from folders. It follows no link.
func openUp(dir string, visit func(fs.FileInfo)) {
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrPermission) && os.Chmod(dir, 0o700) == nil {
		root, err = os.OpenRoot(dir)
	}
	if err != nil {
		return
	}
	defer root.Close()
	_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // removing it will tell
		}
		if info, err := entry.Info(); err == nil {
			visit(info)
			if info.IsDir() && info.Mode().Perm()&0o700 != 0o700 {
				_ = root.Chmod(name, 0o700)
			}
		}
		return nil
	})
}
