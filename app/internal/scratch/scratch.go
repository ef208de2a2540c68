// Package scratch makes the temporary folders of jobs, and clears away those of a darn that was killed.
package scratch

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

const (
	// prefix is short because Chromium puts a socket below such a folder.
	prefix   = "darnj"
	lockFile = "lock"
)

// Dir is a temporary folder, which is locked while its process lives.
type Dir struct {
	path string
	lock *flock.Flock
}

// New returns a new folder.
func New() (Dir, error) {
	path, err := os.MkdirTemp("", prefix)
	if err != nil {
		return Dir{}, fmt.Errorf("make a temporary folder: %w", err)
	}
	// The lock gets its name only once it is held, so that Sweep never finds it free.
	d := Dir{path, flock.New(filepath.Join(path, "new"))}
	if err = d.lock.Lock(); err == nil {
		err = os.Rename(d.lock.Path(), d.Path(lockFile))
	}
	if err != nil {
		return Dir{}, errors.Join(err, d.lock.Close(), os.RemoveAll(path))
	}
	return d, nil
}

// Path returns a path in the folder.
func (d Dir) Path(names ...string) string {
	return filepath.Join(append([]string{d.path}, names...)...)
}

// Remove deletes the folder, or logs why it cannot.
func (d Dir) Remove(log *slog.Logger) {
	if err := errors.Join(RemoveAll(d.path), d.lock.Close()); err != nil {
		log.Warn("could not remove a job's folder", "error", err)
	}
}

// Sweep deletes the folders whose process has ended.
func Sweep(log *slog.Logger) {
	locks, _ := fs.Glob(os.DirFS(os.TempDir()), prefix+"[0-9]*/"+lockFile) // the pattern is sound
	for _, name := range locks {
		name = filepath.Join(os.TempDir(), name)
		d := Dir{filepath.Dir(name), flock.New(name, flock.SetFlag(os.O_RDONLY))}
		if free, _ := d.lock.TryLock(); free { // another user's cannot be opened
			d.Remove(log)
		}
	}
}
