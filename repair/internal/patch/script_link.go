package patch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/script"
	"github.com/darn-ci/darn/repair/internal/source"
)

// In Playwright for Python and in Cypress a link is a call. Its texts change where they are defined, and the call itself may be
// written anew, with literals and with the expressions that it already had.

func (c scriptCode) bindCall(trace *script.Trace, link locator.Link) (bound, error) {
	b := bound{event: trace.FindLink(link), link: link}
	if b.event == nil {
		return b, unspelled(trace, link)
	}
	b.slots, _ = b.event.Call.Bind(link)
	for _, s := range b.slots {
		b.text = append(b.text, s.Text...)
	}
	return b, nil
}

func (b bound) slot(name string) (script.Slot, bool) {
	if at := slices.IndexFunc(b.slots, func(s script.Slot) bool { return s.Name == name }); at >= 0 {
		return b.slots[at], true
	}
	return script.Slot{}, false
}

// retext returns the edits that give one of the call's slots another text.
func (b bound) retext(to locator.Option, atCaller bool) ([]Edit, bool) {
	s, has := b.slot(to.Name)
	if old := b.link.Slot(to.Name); !has || old.Kind != to.Value.Kind || old.Flags != to.Value.Flags {
		return nil, false
	} else if source.SameValue(old, to.Value) {
		return nil, true
	}
	return s.Text.Rewrite(s.Text.Requoted(to.Value.Text), atCaller)
}

// retexts returns the edits that make a link by changing only the call's texts.
func (b bound) retexts(to locator.Chain, atCaller bool) (edits []Edit, ok bool) {
	if len(to) != 1 || to[0].Method != b.link.Method || to[0].Command() != b.link.Command() ||
		len(to[0].Slots()) != len(b.link.Slots()) {
		return nil, false
	}
	for _, slot := range to[0].Slots() {
		own, ok := b.retext(slot, atCaller)
		edits = append(edits, own...)
		if !ok {
			return nil, false
		}
	}
	return edits, true
}

// recall returns the edits that write other calls in place of the bound one.
func (b bound) recall(to locator.Chain) (edits []Edit, err error) {
	call := b.event.Call
	if call.Fixed {
		return nil, fmt.Errorf("%s() takes a selector string, so only a selector can replace it", cmp.Or(call.Via, call.Style))
	}
	left := slices.DeleteFunc(slices.Clone(b.slots), func(s script.Slot) bool { return s.Inline })
	code, ok := call.Write(to, func(link int, slot locator.Option) string {
		at := slices.IndexFunc(left, func(s script.Slot) bool { return source.SameValue(b.link.Slot(s.Name), slot.Value) })
		named := slices.IndexFunc(left, func(s script.Slot) bool { return s.Name == slot.Name })
		if at < 0 && named >= 0 && link == len(to)-1 && to[link].Method == call.Method {
			// An edit within the call would collide with the one that replaces it.
			if own, ok := b.retext(slot, false); ok && !slices.ContainsFunc(own, func(e Edit) bool {
				return e.Path == call.File.Path && call.Start <= e.Offset && e.Offset < call.End
			}) {
				at = named
				edits = append(edits, own...)
			}
		}
		if at < 0 {
			return ""
		}
		kept := left[at].Code
		left = slices.Delete(left, at, at+1)
		return kept
	})
	switch {
	case !ok:
		return nil, errors.New("darn cannot write it as a call")
	case len(left) > 0:
		return nil, fmt.Errorf("%w: %s", errLostParameter, left[0].Code)
	}
	return append(edits, Edit{Path: call.File.Path, Offset: call.Start, Old: call.Code(), New: code}), nil
}

func (c scriptCode) relinkCall(b bound, replacement locator.Chain, atCaller bool) ([]Edit, error) {
	edits, ok := b.retexts(replacement, atCaller)
	if !ok && atCaller {
		return nil, errLostParameter
	}
	var err error
	if !ok {
		if edits, err = b.recall(replacement); err != nil {
			return nil, err
		}
	}
	r, err := c.revise(edits)
	if err != nil {
		return nil, err
	}
	if built, changed := r.called(b); !changed || !source.Same(requoted(built), requoted(replacement)) {
		return nil, fmt.Errorf("%s cannot be written in place of the locator at %s", replacement, b.link.Stack[0])
	}
	return edits, r.checkData(b)
}

var oneQuote = strings.NewReplacer(`"`, "'")

// requoted returns a chain whose selectors have one sort of quote.
func requoted(chain locator.Chain) locator.Chain {
	chain = slices.Clone(chain)
	for i, l := range chain {
		if l.Method == "locator" || l.Method == "frameLocator" {
			chain[i].Arg.Text = oneQuote.Replace(l.Arg.Text)
		}
	}
	return chain
}

// calls returns those that stand in place of a find's call.
func (r *scriptRevision) calls(e *script.Event) (calls []*script.Call) {
	span, rewritten := r.rewritten[e.Call.Span]
	if !rewritten {
		return []*script.Call{r.after[e].Call}
	}
	return callsIn(span, r.after[e])
}

func callsIn(span script.Span, last *script.Event) (calls []*script.Call) {
	for e := last; e != nil && e.Call != nil && span.Contains(e.Call.Span); e = e.Parent {
		calls = slices.Insert(calls, 0, e.Call)
	}
	return calls
}

// called returns the links that the edited source has for a find, with the values that the run had.
func (r *scriptRevision) called(b bound) (chain locator.Chain, changed bool) {
	if r.after[b.event] == nil || !r.alters(b.event) {
		return nil, false
	}
	for _, call := range r.calls(b.event) {
		chain = append(chain, call.Link(func(s script.Slot) locator.Value {
			for _, old := range b.slots {
				if old.Code == s.Code && !slices.ContainsFunc(old.Text, func(p script.Piece) bool { return r.changed[p.Literal] }) {
					return b.link.Slot(old.Name)
				}
			}
			return s.Value(s.Text.Like(b.text).String())
		}))
	}
	for i := range chain {
		if chain[i].Dialect == locator.Cypress && chain[i].Style != "get" && (i > 0 || b.link.Style != b.link.Command()) {
			chain[i].Style = "." + chain[i].Style
		}
	}
	chain[counterpart(b.link, chain)].Stack = b.link.Stack
	return chain, true
}

// alters reports whether the edits change an event's texts or its call.
func (r *scriptRevision) alters(e *script.Event) bool {
	return e.Touches(r.changed) || r.rewrites(e)
}

func (r *scriptRevision) rewrites(e *script.Event) bool {
	return e.Call != nil && r.rewritten[e.Call.Span].File != nil
}

// readCall reports whether a span holds just what darn would write in place of a call.
func readCall(old *script.Call, span script.Span, after *script.Trace) bool {
	at := slices.IndexFunc(after.Events, func(e *script.Event) bool {
		return e.Call != nil && span.Contains(e.Call.Span) && e.Call.End == span.End
	})
	if at < 0 || old.Fixed {
		return false
	}
	calls := callsIn(span, after.Events[at])
	left := slices.DeleteFunc(slices.Clone(old.Slots), func(s script.Slot) bool { return s.Inline })
	var chain locator.Chain
	for _, call := range calls {
		chain = append(chain, call.Static())
	}
	foreign := false
	code, ok := old.Write(chain, func(link int, slot locator.Option) string {
		s := calls[link].Slots[slices.IndexFunc(calls[link].Slots, func(s script.Slot) bool { return s.Name == slot.Name })]
		if s.Inline {
			return ""
		}
		had := len(left)
		left = slices.DeleteFunc(left, func(old script.Slot) bool { return old.Code == s.Code })
		foreign = foreign || len(left) == had
		return s.Code
	})
	return ok && !foreign && len(left) == 0 && code == span.Code()
}
