package project

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing/fstest"
)

// Earlier returns a folder as it was before some of its files changed. before holds their content then, or nil for one
// that was not there.
func Earlier(now fs.FS, before map[string][]byte) fs.FS {
	if len(before) == 0 {
		return now
	}
	e := earlier{now: now, before: before, restored: fstest.MapFS{}}
	for name, content := range before {
		if content != nil {
			e.restored[name] = &fstest.MapFile{Data: content, Mode: 0o600}
		}
	}
	return e
}

type earlier struct {
	now      fs.FS
	before   map[string][]byte
	restored fstest.MapFS
}

// holder returns the files that answer for a name.
func (e earlier) holder(name string) fs.FS {
	if _, changed := e.before[name]; changed {
		return e.restored
	}
	if _, err := fs.Lstat(e.now, name); err != nil {
		return e.restored // perhaps a folder that has gone
	}
	return e.now
}

func (e earlier) Open(name string) (fs.File, error)      { return e.holder(name).Open(name) }
func (e earlier) Stat(name string) (fs.FileInfo, error)  { return fs.Stat(e.holder(name), name) }
func (e earlier) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(e.holder(name), name) }
func (e earlier) ReadLink(name string) (string, error)   { return fs.ReadLink(e.holder(name), name) }

func (e earlier) ReadDir(dir string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(e.holder(dir), dir)
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		_, changed := e.before[path.Join(dir, entry.Name())]
		return changed
	})
	restored, _ := e.restored.ReadDir(dir) // most folders have none
	entries = append(entries, restored...)
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() }), err
}
