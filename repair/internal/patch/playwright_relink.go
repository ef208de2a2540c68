package patch

import (
	"errors"
	"fmt"
	"slices"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/source"
)

// Relink returns the smallest edits that make the source build replacement, which has any number of
// links. Text is changed where it is defined. A template keeps its parameters; if only a parameter's
// value differs, the caller's argument changes instead.
//
// atCaller matters when the new value contains the old. For open('Find') to find "Find all", the edit is
// open('Find all') with it, and without it `${name} all` in the helper, which changes every caller.
func (c playwright) Relink(old locator.Link, replacement locator.Chain, atCaller bool) ([]Edit, error) {
	edits, err := relink(c.Project, old, replacement, atCaller)
	if !atCaller && errors.Is(err, errLostParameter) {
		if edits, callerErr := relink(c.Project, old, replacement, true); !errors.Is(callerErr, errLostParameter) {
			return edits, callerErr
		}
	}
	return edits, err
}

var errLostParameter = errors.New("the new locator would lose a parameter")

func lostParameter(t *source.Text) error {
	return fmt.Errorf("%w: %s, which is %q here", errLostParameter, t.Code(), t.Value)
}

func relink(p *source.Project, old locator.Link, replacement locator.Chain, atCaller bool) ([]Edit, error) {
	call, err := p.Call(old)
	if err != nil {
		return nil, err
	}
	if err := editable(p, call.Site()); err != nil {
		return nil, err
	}
	if source.Same(replacement, locator.Chain{old}) {
		return nil, errors.New("the new locator is the same as the old one")
	}
	sameCall := len(replacement) == 1 && replacement[0].Method == old.Method &&
		len(replacement[0].Options) == len(old.Options)
	if old.Via != "" && !sameCall {
		return nil, fmt.Errorf("%s() takes a selector string, so only a selector can replace it", old.Via)
	}
	r := &relinker{rewriter: rewriter{
		project: p, allowed: []source.UseKind{source.Locates},
	}, call: call, old: old, used: map[string]bool{}}
	switch {
	case !atCaller:
		err = r.rewrite(replacement)
	case sameCall:
		err = r.rewriteValues(replacement[0])
	default:
		err = errLostParameter
	}
	if err != nil {
		return nil, err
	}
	revision, err := p.Revise(r.edits)
	if err != nil {
		return nil, err
	}
	if built, changed := revision.Link(old); !changed || !source.Same(built, replacement) {
		return nil, fmt.Errorf("%s cannot be written in place of the locator at %s", replacement, call.Site())
	}
	return r.checked()
}

// counterpart returns the index of the link that continues the old one; the others are new.
func counterpart(old locator.Link, links locator.Chain) int {
	best, bestScore := 0, 0
	for i, l := range links {
		score := 0
		switch {
		case source.Same(locator.Chain{l}, locator.Chain{old}):
			score = 4
		case l.Method == old.Method && source.SameValue(l.Arg, old.Arg):
			score = 3
		case l.Method == old.Method && l.Arg.Kind != locator.String:
			score = 2
		case l.Arg.Kind == locator.String || l.Arg.Kind == locator.Regexp:
			score = 1
		}
		if score >= bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

// carriesText reports whether a slot holds a selector or wording, as opposed to a role or a switch.
func carriesText(method string, slot locator.Option) bool {
	return slot.Value.Kind != locator.Literal && slot.Value.Kind != locator.Nested &&
		(method != "getByRole" || slot.Name != "")
}

type relinker struct {
	rewriter
	call *source.Call
	old  locator.Link
	pool []hole          // the expressions that are written in the call
	used map[string]bool // those that the new code still has
}

// holesAt returns the expressions that are written in one slot of the call.
func holesAt(t *source.Text) []hole {
	if t.Inline() {
		return holesOf(t.Form)
	}
	return []hole{{Text: t, kind: t.Kind}}
}

func (r *relinker) rewrite(replacement locator.Chain) error {
	for _, s := range r.call.Slots {
		if carriesText(r.old.Method, locator.Option{Name: s.Name, Value: r.old.Slot(s.Name)}) {
			r.pool = append(r.pool, holesAt(s.Text)...)
		}
	}
	if len(replacement) == 0 {
		r.edits = r.call.Drop()
		return r.checkKept(locator.Link{})
	}
	main := counterpart(r.old, replacement)
	drafts := make([]source.Draft, len(replacement))
	for i, link := range replacement {
		var err error
		if i != main {
			drafts[i] = r.draft(link)
		} else if drafts[i], err = r.revise(link); err != nil {
			return err
		}
	}
	if err := r.checkKept(replacement[main]); err != nil {
		return err
	}
	if err := r.checkNothingFrozen(drafts); err != nil {
		return err
	}
	if r.old.Via != "" {
		drafts[main].Method = r.old.Via
	}
	edits, err := r.call.Rewrite(drafts, main)
	r.edits = append(r.edits, edits...)
	return err
}

func (r *relinker) draft(link locator.Link) source.Draft {
	d := source.Draft{Method: link.Method}
	for _, slot := range link.Slots() {
		d.Slots = append(d.Slots, r.draftSlot(link.Method, slot))
	}
	return d
}

func (r *relinker) draftSlot(method string, slot locator.Option) source.DraftSlot {
	s := source.DraftSlot{Name: slot.Name}
	switch {
	case slot.Value.Kind == locator.Nested:
		for _, link := range slot.Value.Chain {
			s.Chain = append(s.Chain, r.draft(link))
		}
	case carriesText(method, slot):
		s.Form = compose(slot.Value, r.pool, r.used)
	default:
		s.Form = compose(slot.Value, nil, nil)
	}
	return s
}

// revise drafts the link that continues the old one, and edits the definitions of its slots.
func (r *relinker) revise(link locator.Link) (source.Draft, error) {
	d := source.Draft{Method: link.Method}
	for _, slot := range link.Slots() {
		t, s := r.call.Slot(slot.Name), source.DraftSlot{Name: slot.Name}
		sameMethod := link.Method == r.old.Method && t != nil
		switch {
		case source.SameValue(slot.Value, r.old.Slot(slot.Name)):
			r.keep(t)
		case sameMethod && !t.Inline() && !t.Param && t.Form != nil && slot.Name != "exact":
			if err := r.change(t, slot.Value, false); err != nil {
				return d, err
			}
			r.keep(t)
		case sameMethod && t.Inline() && len(t.Form.Holes()) > 0 && inPlace(t.Form, slot.Value) != nil:
			s.Form = inPlace(t.Form, slot.Value)
			r.keep(t)
		default:
			s = r.draftSlot(link.Method, slot)
		}
		d.Slots = append(d.Slots, s)
	}
	return d, nil
}

func (r *relinker) keep(t *source.Text) {
	if t != nil {
		for _, h := range holesAt(t) {
			r.used[h.Code()] = true
		}
	}
}

// checkKept refuses to lose a parameter, or to leave a constant behind by writing over its name.
func (r *relinker) checkKept(main locator.Link) error {
	for _, s := range r.call.Slots {
		t := lost(holesAt(s.Text), r.used)
		dropped := main.Slot(s.Name).Kind == "" && (s.Name == "" || main.Method == r.old.Method)
		switch {
		case t == nil, t.Kind == locator.Nested && dropped:
		case t.Kind == locator.Nested:
			return errors.New("a nested locator is repaired through its own links")
		case t == s.Text && !t.Param && t.Form != nil && main.Method != r.old.Method && !dropped &&
			slices.ContainsFunc(r.pool, func(h hole) bool { return h.Text == t }):
			return fmt.Errorf("the text is defined at %s, where the method cannot change from %s to %s", t.Form.Site(),
				r.old.Method, main.Method)
		case !constant(t), t != s.Text && !dropped:
			return lostParameter(t)
		}
	}
	return nil
}

// checkNothingFrozen refuses to spell out, at the call, the value of a parameter that only a
// selector-building function has in scope.
func (r *relinker) checkNothingFrozen(drafts []source.Draft) error {
	var inner []hole
	for _, h := range r.pool {
		if !h.Param && h.Form != nil {
			inner = append(inner, holesOf(h.Form)...)
		}
	}
	inner = slices.DeleteFunc(inner, func(h hole) bool { return constant(h.Text) })
	for _, d := range drafts {
		for _, s := range d.Slots {
			for i := 0; s.Form != nil && i < len(s.Form.Parts); i++ {
				if frozen := compose(locator.Text(s.Form.Parts[i].Literal), inner, map[string]bool{}).Holes(); len(frozen) > 0 {
					return lostParameter(frozen[0])
				}
			}
		}
	}
	return nil
}

// rewriteValues changes the values that go into the call, and not the call.
func (r *relinker) rewriteValues(link locator.Link) error {
	for _, slot := range link.Slots() {
		switch t := r.call.Slot(slot.Name); {
		case source.SameValue(slot.Value, r.old.Slot(slot.Name)):
		case t == nil, t.Inline() && len(t.Form.Holes()) == 0:
			return errLostParameter
		default:
			if err := r.change(t, slot.Value, true); err != nil {
				return err
			}
		}
	}
	return nil
}
