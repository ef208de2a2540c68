package patch

import (
	"io/fs"
	"strings"

	"github.com/darn-ci/darn/repair/internal/source"
)

// MapLine returns the line that a line of a file, counted from 1, is on after the edits. A dropped
// line maps to the next one. If the edits do not apply to the file, the line stays as it is.
func MapLine(fsys fs.FS, edits []Edit, file string, line int) int {
	inFile := source.ByFile(edits)[file]
	if len(inFile) == 0 {
		return line
	}
	data, err := readEditable(fsys, file)
	if err != nil {
		return line
	}
	before := string(data)
	after, err := source.Splice(before, inFile)
	lines := strings.SplitAfter(before, "\n")
	if err != nil || line < 1 || line > len(lines) {
		return line
	}
	// A line is where its first character is, not counting indentation.
	offset := len(before) - len(strings.TrimLeft(strings.Join(lines[line-1:], ""), " \t"))
	moved, inside := source.Carry(inFile, offset)
	mapped := 1 + strings.Count(after[:moved], "\n")
	if inside != nil {
		mapped += min(strings.Count(before[inside.Offset:offset], "\n"), strings.Count(inside.New, "\n"))
	}
	return mapped
}
