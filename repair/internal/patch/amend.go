package patch

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/darn-ci/darn/repair/internal/appdiff"
	"github.com/darn-ci/darn/repair/internal/unified"
)

// Amendment is what further changes to patched source make of the patch's groups of edits.
type Amendment struct {
	// Replaced holds the indexes of the groups that are changed or undone.
	Replaced []int
	// Added holds the new groups, each with all edits to some lines of the original source.
	Added [][]Edit
}

// Amend compares the source under some groups of edits with new content for some of its files. The new groups keep the
// comments, layout and quotes of the original, and have yet to pass Guard. The diff may be nil.
func Amend(code Code, groups [][]Edit, files map[string][]byte, diff *appdiff.Diff) (a Amendment, err error) {
	current, err := Apply(code.FS(), slices.Concat(groups...))
	if err != nil {
		return a, err
	}
	// A group may reach into a file that is not changed further.
	next := maps.Clone(current)
	maps.Copy(next, files)
	had, err := reviewFiles(code, current, diff)
	if err != nil {
		return a, err
	}
	has, err := reviewFiles(code, next, diff)
	if err != nil {
		return a, err
	}
	changed := lines{}
	for _, r := range slices.Concat(missingFrom(had, has), missingFrom(has, had)) {
		maps.Copy(changed, linesOf(code.FS(), r.edits))
	}
	for grown := true; grown; {
		grown = false
		for i, group := range groups {
			if own := linesOf(code.FS(), group); own.meet(changed) && !slices.Contains(a.Replaced, i) {
				a.Replaced, grown = append(a.Replaced, i), true
				maps.Copy(changed, own)
			}
		}
	}
	for _, r := range missingFrom(has, had) {
		if r.Refused || r.edits == nil {
			return a, fmt.Errorf("%s:%d: %s", r.File, r.Line, r.Objection)
		}
	}
	a.Added = groupByLines(code.FS(), slices.DeleteFunc(has, func(r *Reviewed) bool {
		return !linesOf(code.FS(), r.edits).meet(changed)
	}))
	if len(a.Added)+len(a.Replaced) == 0 {
		return a, errors.New("it changes no statement")
	}
	return a, nil
}

func reviewFiles(code Code, after map[string][]byte, diff *appdiff.Diff) ([]*Reviewed, error) {
	var files []unified.File
	for _, name := range slices.Sorted(maps.Keys(after)) {
		before, err := readEditable(code.FS(), name)
		if err != nil {
			return nil, err
		}
		files = append(files, unified.File{Path: name, Before: before, After: after[name]})
	}
	return Review(code, files, diff)
}

// missingFrom returns those of some edits that others do not have.
func missingFrom(all, others []*Reviewed) []*Reviewed {
	return slices.DeleteFunc(slices.Clone(all), func(r *Reviewed) bool {
		return slices.ContainsFunc(others, func(o *Reviewed) bool {
			return o.File == r.File && o.After == r.After && slices.Equal(o.edits, r.edits)
		})
	})
}

func groupByLines(fsys fs.FS, reviewed []*Reviewed) (groups [][]Edit) {
	for len(reviewed) > 0 {
		own, n := linesOf(fsys, reviewed[0].edits), 1
		for ; n < len(reviewed) && own.meet(linesOf(fsys, reviewed[n].edits)); n++ {
			maps.Copy(own, linesOf(fsys, reviewed[n].edits))
		}
		groups, reviewed = append(groups, joined(reviewed[:n])), reviewed[n:]
	}
	return groups
}

// Line is one of a file, from 1.
type Line struct {
	File   string
	Number int
}

type lines map[Line]bool

// LineOf returns the one on which an edit starts.
func LineOf(fsys fs.FS, e Edit) Line {
	text, _ := fs.ReadFile(fsys, e.Path) // a file that has gone has one line
	return Line{e.Path, 1 + bytes.Count(text[:min(e.Offset, len(text))], []byte("\n"))}
}

func linesOf(fsys fs.FS, edits []Edit) lines {
	all := lines{}
	for _, e := range edits {
		first := LineOf(fsys, e)
		for n := range 1 + bytes.Count([]byte(e.Old[:max(len(e.Old)-1, 0)]), []byte("\n")) {
			all[Line{e.Path, first.Number + n}] = true
		}
	}
	return all
}

func (l lines) meet(other lines) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(l)), func(line Line) bool { return other[line] })
}
