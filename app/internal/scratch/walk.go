package scratch

import (
	"io/fs"
	"os"
)

// visitor is given an entry, the folder that it is in, and how deep that lies. It returns false to end the walk.
type visitor func(dir *os.Root, entry fs.FileInfo, depth int) bool

// walk visits all that is in a job's folder, each folder before its entries. The job may be writing to it, so walk
// follows no link out and passes over what has gone. Unlike fs.WalkDir, it takes names that are not UTF-8.
func walk(path string, visit visitor) {
	if info, err := os.Stat(path); err == nil && info.IsDir() && info.Mode().Perm()&0o700 != 0o700 {
		_ = os.Chmod(path, 0o700) // the job has taken the rights away
	}
	if root, err := os.OpenRoot(path); err == nil {
		walkIn(root, 0, visit)
	}
}

// walkIn closes dir.
func walkIn(dir *os.Root, depth int, visit visitor) bool {
	defer dir.Close()
	list, err := dir.Open(".")
	if err != nil {
		return true
	}
	defer list.Close()
	for err == nil {
		var names []string
		names, err = list.Readdirnames(256)
		for _, name := range names {
			entry, gone := dir.Lstat(name)
			if gone != nil {
				continue
			}
			if !visit(dir, entry, depth) {
				return false
			}
			if !entry.IsDir() {
				continue
			}
			if inner, err := dir.OpenRoot(name); err == nil && !walkIn(inner, depth+1, visit) {
				return false
			}
		}
	}
	return true
}

// Give makes a file, or a folder and all in it, those of a user and the group of that number.
func Give(path string, id int) (err error) {
	walk(path, func(dir *os.Root, entry fs.FileInfo, _ int) bool {
		err = dir.Lchown(entry.Name(), id, id)
		return err == nil
	})
	if err != nil {
		return err
	}
	return os.Lchown(path, id, id)
}
