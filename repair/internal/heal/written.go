package heal

import (
	"errors"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/reason"
)

// Written returns the fixes for groups of edits that a model has written, if the guard allows them beside the other
// fixes. They are not among those that a healing run applies.
func (s *Session) Written(groups [][]patch.Edit, beside []*Fix, why string) (fixes []*Fix, err error) {
	all := slices.Concat(append(slices.Clone(groups), Edits(beside))...)
	if err := s.mayWrite(all); err != nil {
		return nil, err
	}
	if err := s.Code.Guard(all, s.Diff, patch.Allow{Wording: true, Meaning: true}); err != nil {
		return nil, err
	}
	for _, edits := range groups {
		before, after := patch.Excerpt(s.Code.FS(), edits)
		line := patch.LineOf(s.Code.FS(), edits[0])
		fix := &Fix{Site: locator.Site{File: line.File, Line: line.Number}, Before: before, Reason: why, By: ByModel}
		f := form{edits: edits, revised: s.Code.Revise(edits), after: after}
		if f.wording = rewords(s.Code.Guard(edits, nil, patch.Allow{})); f.wording {
			f.unshown = rewords(s.Code.Guard(edits, s.Diff, patch.Allow{}))
		}
		if err := s.Code.Guard(edits, s.Diff, patch.Allow{Wording: true}); errors.Is(err, patch.ErrMeaning) {
			fix.Doubt, f.otherMeaning = reason.New(reason.OtherMeaning, err), true
		}
		if before == "" || after == "" || strings.Count(before, "\n") != strings.Count(after, "\n") {
			fix.stepChange = new(stepChange)
		}
		fix.forms = []form{f}
		fixes = append(fixes, fix)
	}
	return fixes, nil
}

// Written reports whether a model has written the fix, as opposed to picking its element.
func (f *Fix) Written() bool { return f.By == ByModel && f.conversation == nil }

func rewords(refusal error) bool {
	return errors.Is(refusal, patch.ErrWording) || errors.Is(refusal, patch.ErrMeaning)
}

// Edits returns those of some fixes.
func Edits(fixes []*Fix) (edits []patch.Edit) {
	for _, f := range fixes {
		edits = append(edits, f.Edits()...)
	}
	return edits
}

// Guarded returns the patched files, if the guard allows some fixes together.
func (s *Session) Guarded(fixes []*Fix) (map[string][]byte, error) {
	var allow patch.Allow
	for _, fix := range fixes {
		allow.Wording, allow.Meaning = allow.Wording || fix.forms[0].unshown, allow.Meaning || fix.forms[0].otherMeaning
	}
	if err := s.Code.Guard(Edits(fixes), s.Diff, allow); err != nil {
		return nil, err
	}
	return patch.Apply(s.Code.FS(), Edits(fixes))
}
