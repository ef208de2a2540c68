package patch

import (
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Excerpt returns the lines that edits touch, before and after, without their indentation. Both are
// empty if Apply refuses the edits.
func Excerpt(fsys fs.FS, edits []Edit) (before, after string) {
	old, patched, err := apply(fsys, edits)
	if err != nil {
		return "", ""
	}
	var removed, added []string
	for _, name := range slices.Sorted(maps.Keys(patched)) {
		for _, e := range udiff.Lines(string(old[name]), string(patched[name])) {
			removed = append(removed, trimmedLines(string(old[name][e.Start:e.End]))...)
			added = append(added, trimmedLines(e.New)...)
		}
	}
	return strings.Join(removed, "\n"), strings.Join(added, "\n")
}

func trimmedLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")))
	}
	return lines
}
