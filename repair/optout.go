package repair

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/darn-ci/darn/internal/glob"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
)

func declineOptedOut(j *job) {
	for _, c := range j.cases.open() {
		if by := j.optedOut(c.Test); by != "" {
			c.decline(reason.New(reason.OptedOut, by))
		}
	}
}

// optedOut returns what opts the test out of repairs, if anything does.
func (o Options) optedOut(t runner.Test) string {
	for _, tag := range append([]string{IgnoreTag}, o.IgnoreTags...) {
		if t.Tagged(tag) {
			return "its tag @" + strings.TrimPrefix(tag, "@")
		}
	}
	if titled(t, o.IgnoreTests) {
		return "its title"
	}
	if o.protected(t.File) {
		return "its path"
	}
	return ""
}

// protected reports whether a file may be neither repaired nor edited.
func (o Options) protected(file string) bool {
	return slices.ContainsFunc(o.IgnorePaths, func(pattern string) bool { return glob.Match(pattern, file) })
}

// checkIgnoredPaths refuses a malformed pattern, and gives notice of each that protects nothing.
func checkIgnoredPaths(j *job) error {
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
		j.notice("The ignored path %q fits no file; give it from the suite's folder.", pattern)
	}
	return err
}
