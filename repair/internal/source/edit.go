package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Edit replaces Old, which starts at a byte offset of a file, with New.
type Edit struct {
	Path     string
	Offset   int
	Old, New string
}

func (e Edit) end() int { return e.Offset + len(e.Old) }

// ByFile groups edits by path, in the order of their offsets and without repeats.
func ByFile(edits []Edit) map[string][]Edit {
	files := map[string][]Edit{}
	for _, e := range distinct(edits) {
		files[e.Path] = append(files[e.Path], e)
	}
	for _, list := range files {
		slices.SortFunc(list, func(a, b Edit) int { return cmp.Or(cmp.Compare(a.Offset, b.Offset), len(a.Old)-len(b.Old)) })
	}
	return files
}

// Splice applies the edits that ByFile gave for one file. It refuses overlaps and stale text.
func Splice(text string, edits []Edit) (string, error) {
	var b strings.Builder
	done := 0
	for i, e := range edits {
		switch {
		case e.Offset < 0 || e.Offset > len(text) || !strings.HasPrefix(text[e.Offset:], e.Old):
			return "", fmt.Errorf("%s has changed since the edit at byte %d was made; run the repair again", e.Path, e.Offset)
		case i > 0 && e.Old == "" && edits[i-1].Offset == e.Offset:
			return "", fmt.Errorf("two edits add different code at the same place, %s:%d", e.Path, 1+strings.Count(text[:e.Offset], "\n"))
		case e.Offset < done:
			return "", fmt.Errorf("two edits change the same text at %s:%d", e.Path, 1+strings.Count(text[:e.Offset], "\n"))
		}
		b.WriteString(text[done:e.Offset])
		b.WriteString(e.New)
		done = e.end()
	}
	return b.String() + text[done:], nil
}

// carry returns where the byte at an offset is after the edits that ByFile gave for its file. If an
// edit replaces that byte, it returns the edit and where the edit's new text starts.
func carry(edits []Edit, offset int) (int, *Edit) {
	growth := 0
	for i, e := range edits {
		if e.Offset > offset {
			break
		}
		if e.end() > offset {
			return e.Offset + growth, &edits[i]
		}
		growth += len(e.New) - len(e.Old)
	}
	return offset + growth, nil
}
