package scratch

import (
	"io/fs"
	"os"
)

// RemoveAll deletes a folder that a job has written to. A job may leave folders read-only, as Go's module cache does.
func RemoveAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	walk(path, func(dir *os.Root, entry fs.FileInfo, _ int) bool {
		if entry.IsDir() {
			_ = dir.Chmod(entry.Name(), 0o700) // removing it will tell
		}
		return true
	})
	return os.RemoveAll(path)
}
