package probe

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/source"
)

// maxForms is how many ways to write a fix are kept, in case the best fails at another use.
const maxForms = 8

// relinkers are the places where a link can be changed: in the argument of a helper's caller, which
// disturbs no other caller, or at its definition.
var relinkers = []func(*source.Project, locator.Link, locator.Chain) ([]patch.Edit, error){patch.RelinkCaller, patch.Relink}

// write turns replacements into edits that the guard allows. Those that keep an expectation's words
// are preferred to the exclusion of the rest. With none, the error is the first obstacle.
// They are judged together with the edits beside.
func (s *Session) write(l locator.Link, replacements []locator.Chain, beside ...patch.Edit) ([]form, error) {
	var forms []form
	var obstacle error
	for _, links := range replacements {
		var last error
		for _, relink := range relinkers {
			f := form{after: links.String(), links: links}
			if f.edits, last = relink(s.Project, l, links); last == nil {
				f, last = s.admit(f, beside...)
			}
			if last == nil && !slices.ContainsFunc(forms, f.same) {
				forms = append(forms, f)
			}
		}
		obstacle = cmp.Or(obstacle, last)
		if len(keepingWords(forms)) >= maxForms {
			break
		}
	}
	if keeping := keepingWords(forms); len(keeping) > 0 {
		forms = keeping
	}
	return forms[:min(len(forms), maxForms)], obstacle
}

func keepingWords(forms []form) []form {
	return slices.DeleteFunc(slices.Clone(forms), func(f form) bool { return f.wording })
}

// admit puts a form before the guard, and notes whether it changes an expectation's words.
func (s *Session) admit(f form, beside ...patch.Edit) (form, error) {
	for _, e := range f.edits {
		if s.Protected(e.Path) {
			return f, fmt.Errorf("%s is opted out of repairs", e.Path)
		}
	}
	edits := slices.Concat(beside, f.edits)
	err := patch.Guard(s.Project, edits, s.Diff, patch.Allow{})
	if f.unshown = errors.Is(err, patch.ErrWording); err != nil && !f.unshown {
		return f, err
	}
	f.wording = f.unshown || (s.Diff != nil && errors.Is(patch.Guard(s.Project, edits, nil, patch.Allow{}), patch.ErrWording))
	return f, nil
}
