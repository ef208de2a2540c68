// Package ignore tells which files git is told to ignore, for a walk down from the top of a repository.
package ignore

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

const maxFile = 1 << 20

// Rules are those that hold in one folder. The zero value ignores nothing.
type Rules struct{ patterns []gitignore.Pattern }

// Enter returns the rules for a folder, given those for its parent.
func (r *Rules) Enter(dir string) *Rules {
	own := slices.Concat(read(dir, ".git/info/exclude"), read(dir, ".gitignore"))
	if len(own) == 0 {
		return r
	}
	return &Rules{slices.Concat(r.patterns, own)}
}

// Ignore reports whether a path in the folder is ignored.
func (r *Rules) Ignore(path string, isDir bool) bool {
	return gitignore.NewMatcher(r.patterns).Match(split(path), isDir)
}

// read returns the patterns in a file. As in git, one that cannot be read ignores nothing.
func read(dir, name string) (patterns []gitignore.Pattern) {
	file := filepath.Join(dir, name)
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxFile {
		return nil
	}
	data, _ := os.ReadFile(file)
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#") {
			patterns = append(patterns, gitignore.ParsePattern(line, split(dir)))
		}
	}
	return patterns
}

func split(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == filepath.Separator })
}
