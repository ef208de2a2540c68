package patch

import (
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/source"
)

// What a review asks of each kind of code.

// recut has nothing to do, since the trees are compared however the edits are cut.
func (playwright) recut(edits []Edit) []Edit { return edits }

func (playwright) shadows(string) bool { return false }

func (c scriptCode) IsTestCode(file string) bool { return c.project.IsTestCode(file) }

func (c scriptCode) Runs(name string, offset int) func(string, int) bool {
	trace, err := c.project.Trace()
	if err != nil {
		return unknownRevision{}.Reaches
	}
	return trace.Runs(name, offset)
}

// recut makes one edit of those within the call of a link, unless they change only its texts.
func (c scriptCode) recut(edits []Edit) []Edit {
	trace, err := c.project.Trace()
	if _, refused := c.revise(edits); err != nil || refused == nil {
		return edits
	}
	for _, event := range trace.Events {
		call := event.Call
		if call == nil || call.Fixed {
			continue
		}
		var inside, outside []Edit
		for _, e := range edits {
			if e.Path == call.File.Path && call.Start <= e.Offset && e.Offset+len(e.Old) <= call.End {
				e.Offset -= call.Start
				inside = append(inside, e)
			} else {
				outside = append(outside, e)
			}
		}
		if code, err := source.Splice(call.Code(), source.ByFile(inside)[call.File.Path]); err == nil && inside != nil {
			edits = append(outside, Edit{Path: call.File.Path, Offset: call.Start, Old: call.Code(), New: code})
		}
	}
	return edits
}

// shadows is for Robot Framework, where the variables of a suite hold in the files that it imports too.
func (c scriptCode) shadows(name string) bool {
	trace, err := c.project.Trace()
	if err != nil || !strings.HasSuffix(name, "}") {
		return false
	}
	plain := strings.NewReplacer("_", "", " ", "")
	for _, f := range slices.Collect(trace.Files()) {
		if strings.Contains(plain.Replace(strings.ToLower(f.Source)), name[1:]) {
			return true
		}
	}
	return false
}
