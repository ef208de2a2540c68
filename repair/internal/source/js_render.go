package source

import (
	"cmp"
	"slices"

	"github.com/darn-ci/darn/repair/internal/locator"
)

// renderer works out what edited source evaluates to. Edits bring in no new code, so whatever is not
// a literal has the value that the same expression had before, with changed forms put in.
type renderer struct {
	*Revision
	known   map[string]*Text  // by source
	options map[string][]Slot // of options objects that are not written in place, by source
	shown   map[*node]bool    // the changed forms that took part
}

func (r *Revision) renderer() *renderer {
	return &renderer{r, map[string]*Text{}, map[string][]Slot{}, map[*node]bool{}}
}

func (w *renderer) learn(slots []Slot) {
	for _, s := range slots {
		learn(w.known, s.Text)
	}
}

func learn(known map[string]*Text, t *Text) {
	known[t.Code()] = t
	if t.Inline() {
		for _, hole := range t.Form.Holes() {
			learn(known, hole)
		}
	}
}

// value returns the new value of an old expression.
func (w *renderer) value(t *Text) locator.Value {
	switch {
	case t.Kind == locator.Nested:
		return w.nested(t.value())
	case t.Form == nil:
		return t.value()
	case w.forms[t.Form.node] == nil:
		return join(t.Form, w.value)
	}
	w.shown[t.Form.node] = true
	known := map[string]*Text{}
	for _, hole := range t.Form.Holes() {
		learn(known, hole)
	}
	return w.expression(w.forms[t.Form.node], known)
}

func join(f *Form, value func(*Text) locator.Value) locator.Value {
	t := Text{Kind: f.Kind, Flags: f.Flags}
	for _, part := range f.Parts {
		if part.Hole != nil {
			t.Value += Plain(value(part.Hole))
		}
		t.Value += part.Literal
	}
	return t.value()
}

// nested returns the new value of a locator that was an operand at run time.
func (w *renderer) nested(v locator.Value) locator.Value {
	var chain locator.Chain
	for _, link := range v.Chain {
		links, changed := w.Link(link)
		if !changed {
			links = locator.Chain{link}
		}
		chain = append(chain, links...)
	}
	v.Chain = chain
	return v
}

// expression returns the value of an expression in the edited source, or the zero Value.
func (w *renderer) expression(n *node, known map[string]*Text) locator.Value {
	n = cmp.Or(w.origins[n], n)
	if f := shape(unwrap(n)); f != nil && (known[n.Text()] == nil || known[n.Text()].Form != nil) {
		return join(f, func(hole *Text) locator.Value { return w.expression(hole.expr, known) })
	}
	if t := known[n.Text()]; t != nil {
		return w.value(t)
	}
	var v locator.Value
	_, links := peel(unwrap(n), looksLikeLink)
	for _, link := range links {
		v.Kind = locator.Nested
		v.Chain = append(v.Chain, w.link(link, nil, locator.Link{}))
	}
	return v
}

// link evaluates a call in the edited source. At run time, the call that it replaces was old.
func (w *renderer) link(n, oldCall *node, old locator.Link) locator.Link {
	link := locator.Link{Method: method(n)}
	operand := func(expr *node, was locator.Value) locator.Value {
		if was.Kind == locator.Nested && link.Method == old.Method && w.editedWithin(expr, was.Chain) {
			return w.nested(was)
		}
		return w.expression(expr, w.known)
	}
	arg, options := linkParts(n)
	if arg != nil {
		link.Arg = operand(arg, old.Arg)
	}
	if !unwrap(options).Is("object") {
		link = w.carry(link, w.options[options.Text()])
	}
	if options != nil && (!unwrap(options).Is("object") || unwrap(options).Child("spread_element") != nil) {
		_, oldOptions := linkParts(oldCall)
		for _, o := range old.Options {
			if property(unwrap(oldOptions), o.Name) == nil {
				link = link.With(o.Name, o.Value)
			}
		}
	}
	for _, item := range unwrap(options).Items() {
		if unwrap(options).Is("object") && keyOf(item) != "" && valueOf(item) != nil {
			link = link.With(keyOf(item), operand(valueOf(item), old.Option(keyOf(item))))
		}
	}
	return link
}

// editedWithin reports whether a new operand is the old one with edits to its own links.
func (w *renderer) editedWithin(expr *node, was locator.Chain) bool {
	return slices.ContainsFunc(was, func(link locator.Link) bool {
		call, err := w.project.Call(link)
		if err != nil {
			return false
		}
		links, _ := w.successors(call.node)
		return len(links) > 0 && expr.Holds(links[0])
	})
}

// carry gives a link the new values of old slots.
func (w *renderer) carry(link locator.Link, slots []Slot) locator.Link {
	for _, s := range slots {
		link = with(link, s.Name, w.value(s.Text))
	}
	return link
}

func with(link locator.Link, slot string, v locator.Value) locator.Link {
	if slot != "" {
		return link.With(slot, v)
	}
	link.Arg = v
	return link
}

// statics evaluates the original source without running it, and teaches a renderer what it finds.
type statics struct {
	tracer   *tracer
	unknowns unknowns
	renderer *renderer
}

func (s statics) text(n *node) *Text {
	t := s.tracer.text(n)
	s.unknowns.settle(t, s.tracer.path)
	return t
}

// chains returns the written chain that ends at a call, as it was and as it becomes.
func (s statics) chains(end *node) (before, after locator.Chain) {
	g := s.tracer.graph
	if g.takesSelector(end) {
		t := s.text(argument(end, 0))
		return locator.Chain{{Method: "locator", Arg: t.value()}}, locator.Chain{{Method: "locator", Arg: s.renderer.value(t)}}
	}
	_, links := peel(end, g.isLink)
	before = s.chain(links)
	for _, c := range s.renderer.changes {
		if c.chain && c.before == end {
			links = c.links
		}
	}
	for _, n := range links {
		after = append(after, s.renderer.link(n, nil, locator.Link{}))
	}
	return before, after
}

func (s statics) chain(links []*node) locator.Chain {
	var chain locator.Chain
	for _, n := range links {
		link, slots := locator.Link{Method: method(n)}, s.tracer.slots(n)
		for _, slot := range slots {
			if _, nested := peel(unwrap(slot.Text.expr), looksLikeLink); len(nested) > 0 {
				link = with(link, slot.Name, locator.Value{Kind: locator.Nested, Chain: s.chain(nested)})
				continue
			}
			s.unknowns.settle(slot.Text, s.tracer.path)
			learn(s.renderer.known, slot.Text)
			link = with(link, slot.Name, slot.Text.value())
		}
		if _, options := linkParts(n); options != nil {
			s.renderer.options[options.Text()] = slices.DeleteFunc(slots, func(s Slot) bool { return s.Name == "" })
		}
		chain = append(chain, link)
	}
	return chain
}
