package repair

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/darn-ci/darn/internal/glob"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// optedOut returns what opts the test out of repairs, if anything does.
func (j *job) optedOut(t runner.Test) string {
	for _, tag := range append([]string{IgnoreTag}, j.IgnoreTags...) {
		if t.Tagged(tag) {
			return "its tag @" + strings.TrimPrefix(tag, "@")
		}
	}
	if titled(t, j.IgnoreTests) {
		return "its title"
	}
	if j.protected(t.File) {
		return "its path"
	}
	return ""
}

// protected reports whether a file may be neither repaired nor edited.
func (j *job) protected(file string) bool {
	return slices.ContainsFunc(j.IgnorePaths, func(pattern string) bool { return glob.Match(pattern, file) })
}

// checkIgnoredPaths refuses a malformed pattern, and gives notice of each that protects nothing.
func (j *job) checkIgnoredPaths() error {
	for _, pattern := range j.IgnorePaths {
		if !glob.Valid(pattern) {
			return fmt.Errorf("%q is not a valid path pattern; write it like tests/legacy/**", pattern)
		}
	}
	unused := slices.Clone(j.IgnorePaths)
	err := fs.WalkDir(j.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		unused = slices.DeleteFunc(unused, func(pattern string) bool { return glob.Match(pattern, name) })
		switch {
		case len(unused) == 0:
			return fs.SkipAll
		case err != nil, entry.IsDir() && slices.Contains([]string{"node_modules", ".git", ".venv"}, entry.Name()):
			return fs.SkipDir
		}
		return nil
	})
	for _, pattern := range unused {
		const notice = "The ignored path %q fits no file; give it from the suite's folder."
		j.notices = append(j.notices, fmt.Sprintf(notice, pattern))
	}
	return err
}
