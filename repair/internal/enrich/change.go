package enrich

import (
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/source/syntax"
)

// Change is all that is done to one test.
type Change struct {
	// Name is empty if the test keeps its own.
	Name string
	// Variables holds new names by the old.
	Variables map[string]string
	// Comments holds texts by the place of the statement that they stand over.
	Comments map[int][]string

	swaps []swap
}

// Changes holds those of a file.
type Changes map[*Test]Change

var numberedVariable = regexp.MustCompile(`^[A-Za-z_]+\d+$`)

// Apply returns the file's source with the changes. All other bytes stay.
func (f *File) Apply(changes Changes) []byte {
	type edit struct {
		start, end int
		text       string
	}
	mark := "// "
	if isPython(f.File) {
		mark = "# "
	}
	var edits []edit
	replace := func(n *syntax.Node, text string) { edits = append(edits, edit{n.Start, n.End, text}) }
	for t, c := range changes {
		if c.Name != "" && isString(t.name) {
			replace(t.name, read(t.name).with(c.Name))
		} else if c.Name != "" {
			replace(t.name, c.Name)
		}
		for _, l := range t.literals {
			if text := l.swapped(c.swaps); l.plain && text != l.text {
				replace(l.node, l.with(text))
			}
		}
		for _, v := range variablesIn(t.body) {
			if name := c.Variables[v.Text()]; name != "" {
				replace(v, name)
			}
		}
		for at, s := range t.statements() {
			var lines strings.Builder
			for _, text := range c.Comments[at] {
				lines.WriteString(mark + text + f.lineEnd(s) + f.Before(s.Start))
			}
			edits = append(edits, edit{s.Start, s.Start, lines.String()})
		}
	}
	slices.SortFunc(edits, func(a, b edit) int { return a.start + a.end - b.start - b.end })
	var out []byte
	done := 0
	for _, e := range edits {
		out, done = append(append(out, f.Source[done:e.start]...), e.text...), e.end
	}
	return append(out, f.Source[done:]...)
}

// lineEnd returns what ends the line before a node's.
func (f *File) lineEnd(n *syntax.Node) string {
	before := strings.TrimRight(f.Source[:n.Start], " \t")
	if strings.HasSuffix(before, "\r\n") {
		return "\r\n"
	}
	return before[len(before)-1:]
}
