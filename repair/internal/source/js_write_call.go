package source

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

// Drop returns the edit that takes the call out of its chain.
func (c *Call) Drop() []Edit {
	w := newWriter(c.node)
	start := receiver(c.node).End
	if gap := w.between(start, methodName(c.node).Start); strings.Contains(gap, "/") {
		start += strings.LastIndex(gap, ".")
	}
	w.replace(start, c.node.End, "")
	return w.edits
}

// Rewrite returns the edits that turn the call into the link at index main of drafts, with the
// others before and after it.
func (c *Call) Rewrite(drafts []Draft, main int) ([]Edit, error) {
	w := &callWriter{writer: newWriter(c.node), call: c}
	for _, s := range c.Slots {
		if n := unwrap(s.Text.expr); n.Is("string") && !strings.ContainsAny(stringValue(n), `"'`) {
			w.quote = n.Text()[0]
		}
	}
	if list := c.node.Get("arguments").Text(); strings.HasPrefix(list, "( ") {
		w.space = " "
	}
	name, dot := methodName(c.node), w.dot()
	var before, after string
	for _, d := range drafts[:main] {
		before += w.link(d) + dot
	}
	for _, d := range drafts[main+1:] {
		after += dot + w.link(d)
	}
	w.replace(name.Start, name.End, before+cmp.Or(drafts[main].Method, name.Text()))
	w.arguments(drafts[main])
	w.replace(c.node.End-1, c.node.End, ")"+after)
	return w.edits, w.err
}

type callWriter struct {
	*writer
	call  *Call
	root  string // the page, if there is no call to take it from
	space string // inside parentheses
	err   error
}

// dot returns what stands between two links: a dot, on a new line if the chain is laid out so.
func (w *callWriter) dot() string {
	for _, n := range []*node{w.call.node, callOn(w.call.node)} {
		if n != nil && receiver(n).LastLine() < methodName(n).Line() {
			return w.lineBreak(methodName(n)) + "."
		}
	}
	return "."
}

// lineBreak returns the line end and indentation that come before a node's line.
func (w *callWriter) lineBreak(n *node) string {
	line := n.File.Before(n.Start)
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	if strings.HasSuffix(w.between(0, n.Start-len(line)), "\r\n") {
		return "\r\n" + indent
	}
	return "\n" + indent
}

func (w *callWriter) link(d Draft) string {
	var args []string
	arg, options := splitSlots(d)
	if arg != nil {
		args = append(args, w.value(*arg))
	}
	if len(options) > 0 {
		args = append(args, w.object(options))
	}
	if len(args) == 0 {
		return d.Method + "()"
	}
	return d.Method + "(" + w.space + strings.Join(args, ", ") + w.space + ")"
}

func splitSlots(d Draft) (arg *DraftSlot, options []DraftSlot) {
	if len(d.Slots) > 0 && d.Slots[0].Name == "" {
		return &d.Slots[0], d.Slots[1:]
	}
	return nil, d.Slots
}

func (w *callWriter) object(options []DraftSlot) string {
	var items []string
	for _, o := range options {
		items = append(items, w.property(o))
	}
	return "{" + w.pad + strings.Join(items, ", ") + w.pad + "}"
}

func (w *callWriter) property(o DraftSlot) string {
	if value := w.value(o); value != o.Name {
		return o.Name + ": " + value
	}
	return o.Name
}

func (w *callWriter) value(s DraftSlot) string {
	switch {
	case s.Form != nil:
		return w.code(s.Form)
	case s.Chain != nil:
		code := w.page()
		for _, d := range s.Chain {
			code += "." + w.link(d)
		}
		return code
	case w.call.Slot(s.Name) != nil:
		return w.call.Slot(s.Name).Code()
	}
	w.err = errors.New("the call's options are not written in the call")
	return ""
}

// page returns an expression for the page, which a nested locator has to start from.
func (w *callWriter) page() string {
	if w.call == nil {
		return w.root
	}
	base, _ := peel(w.call.node, looksLikeLink)
	if g := w.call.graph; g.holds(base, g.page) && !g.holds(base, g.locator) && g.isPure(base) {
		return base.Text()
	}
	if (scopes{}).find("page", w.call.node) != nil {
		return "page"
	}
	if !strings.Contains(w.call.node.Within(classKinds...).Text(), "this.page") {
		w.err = errors.New("a nested locator needs the page, which is not in scope there")
	}
	return "this.page"
}

func (w *callWriter) arguments(d Draft) {
	oldArg, oldOptions := linkParts(w.call.node)
	arg, options := splitSlots(d)
	if (oldArg == nil) != (arg == nil) || oldArg == nil && (oldOptions == nil) != (len(options) == 0) {
		list, code := w.call.node.Get("arguments"), w.link(d)
		w.replace(list.Start+1, list.End-1, code[len(d.Method)+1:len(code)-1])
		return
	}
	if arg != nil {
		w.slot(*arg)
	}
	switch {
	case oldOptions == nil && len(options) > 0:
		w.replace(oldArg.End, oldArg.End, w.comma(oldArg)+w.object(options))
	case oldOptions != nil && len(options) == 0 && len(w.call.Slots) > len(d.Slots):
		w.replace(oldArg.End, oldOptions.End, "")
	case unwrap(oldOptions).Is("object"):
		w.options(unwrap(oldOptions), options)
	case len(d.Slots) != len(w.call.Slots) && w.call.graph.literalOf(oldOptions, "object") != nil,
		slices.ContainsFunc(options, func(o DraftSlot) bool { return o.Form != nil || o.Chain != nil }):
		w.err = errors.New("the call's options are not written in the call")
	}
}

// comma returns the separator for an item that is to follow n in its list.
func (w *callWriter) comma(n *node) string {
	if startsLine(n) {
		return "," + w.lineBreak(n)
	}
	return ", "
}

func (w *callWriter) slot(s DraftSlot) {
	switch old := w.call.Slot(s.Name); {
	case s.Form == nil && s.Chain == nil:
	case old == nil:
		w.err = errors.New("an argument is undefined at run time")
	case old.Inline() && s.Form != nil:
		w.form(old.Form, s.Form)
	case old.expr.Is("shorthand_property_identifier"):
		w.replace(old.expr.Start, old.expr.End, w.property(s))
	default:
		w.replace(old.expr.Start, old.expr.End, w.value(s))
	}
}

func (w *callWriter) options(object *node, options []DraftSlot) {
	var added []DraftSlot
	for _, o := range options {
		if property(object, o.Name) != nil {
			w.slot(o)
		} else if o.Form != nil || o.Chain != nil {
			added = append(added, o)
		}
	}
	items := object.Items()
	if len(items) == 0 {
		if len(added) > 0 {
			w.replace(object.Start, object.End, w.object(added))
		}
		return
	}
	// A new option takes the place of a dropped one while there are any.
	var last *node
	for i, item := range items {
		name := keyOf(item)
		switch {
		case name == "" || w.call.Slot(name) == nil || slices.ContainsFunc(options, func(o DraftSlot) bool { return o.Name == name }):
			last = item
		case len(added) > 0:
			w.replace(item.Start, item.End, w.property(added[0]))
			last, added = item, added[1:]
		case last != nil:
			w.replace(items[i-1].End, item.End, "")
		case i+1 < len(items):
			w.replace(item.Start, items[i+1].Start, "")
		}
	}
	var tail string
	for _, o := range added {
		tail += w.comma(last) + w.property(o)
	}
	if tail != "" {
		w.replace(last.End, last.End, tail)
	}
}
