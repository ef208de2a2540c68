package patch

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/script"
)

// The index in find_elements(…)[2] is a part of the locator. It may change, or go together with the s.

// linkOf returns the link for a find that is written so.
func (c scriptCode) linkOf(e *script.Event, w locator.Written) locator.Link {
	if e.Picks() {
		return c.dialect.Link(w).At(e.Index.Value)
	}
	return c.dialect.Link(w)
}

// reindex returns the edits that give a find the index of a link, or none.
func reindex(e *script.Event, link locator.Link) ([]Edit, error) {
	replace := func(s script.Span, text string) Edit {
		return Edit{Path: s.File.Path, Offset: s.Start, Old: s.Code(), New: text}
	}
	switch index, has := link.Index(); {
	case !e.Picks() && has:
		return nil, errPosition
	case !e.Picks(), has && index == e.Index.Value:
		return nil, nil
	case has && e.Index.Number.File != nil:
		return []Edit{replace(e.Index.Number, strconv.Itoa(index))}, nil
	case !has && e.Index.Plural.File != nil:
		return []Edit{replace(e.Index.Plural, ""), replace(e.Index.Subscript, "")}, nil
	}
	return nil, fmt.Errorf("the index of the locator at %s is given elsewhere", e.Stack[0].Site())
}

var wholeNumber = regexp.MustCompile(`^(0|[1-9]\d{0,3})$`)

// readIndex reports whether an edit of a file is one that reindex makes.
func (r *scriptRevision) readIndex(old *script.File, edit Edit) bool {
	span := script.Span{File: old, Start: edit.Offset, End: edit.Offset + len(edit.Old)}
	for _, e := range r.before.Events {
		if e.Picks() && (span == e.Index.Number && wholeNumber.MatchString(edit.New) ||
			edit.New == "" && (span == e.Index.Plural || span == e.Index.Subscript)) {
			r.indexed[span] = true
			return true
		}
	}
	return false
}

// reindexes reports whether the index of a find changes or goes.
func (r *scriptRevision) reindexes(e *script.Event) bool {
	return e.Index != nil && (r.indexed[e.Index.Number] || r.indexed[e.Index.Plural] || r.indexed[e.Index.Subscript])
}

func (r *scriptRevision) checkIndex(e *script.Event) error {
	switch dropped := r.indexed[e.Index.Subscript]; {
	case !e.Picks() || dropped != r.indexed[e.Index.Plural]:
		return errOtherCode
	case dropped && !e.Touches(r.changed):
		return errors.New("an index may go only with a new locator: without it, this one takes its first match")
	}
	return nil
}
