package source

import (
	"slices"

	"github.com/darn-ci/darn/repair/internal/locator"
)

// entering are the actions that give a field its value.
var entering = set(`fill type pressSequentially clear selectOption check uncheck setChecked setInputFiles`)

// Fields returns the locators, as they were and as they become, of the fields that are given a value
// by the function of a changed step, or by the tests that run it, with their helpers and hooks.
func (r *Revision) Fields(c StepChange) []locator.Chain {
	s := &spread{graph: r.graph, seen: map[*node]bool{}}
	s.runs(c.node)
	scopes := append(s.tests, c.node.Within(functionKinds...))
	for _, test := range s.tests {
		scopes = append(scopes, r.graph.setUpOf(test)...)
	}
	calls, running := r.graph.callsFrom(scopes)
	if s.everything {
		for _, inFile := range r.graph.calls {
			calls = append(calls, inFile...)
		}
		running = r.graph.resolved
	}
	var fields []locator.Chain
	for _, call := range calls {
		if entering[method(call)] && !r.graph.resolved[call] {
			fields = append(fields, r.targets(call, running)...)
		}
	}
	return fields
}

// setUpOf returns the hooks around a test and the fixtures that it names.
func (g *graph) setUpOf(test *node) []*node {
	var found []*node
	for n := test.Parent; n != nil; n = n.Parent {
		for _, item := range n.Items() {
			if testRole(stepCall(item)) == "hook" {
				found = append(found, item)
			}
		}
	}
	for fn, fixture := range g.fixtures {
		if fixture.auto || slices.ContainsFunc(fixture.slot.out, func(e *edge) bool { return test.Holds(e.to.node) }) {
			found = append(found, fn)
		}
	}
	return found
}

// callsFrom returns the calls in some scopes and in all that those call, as a list and as a set.
func (g *graph) callsFrom(scopes []*node) ([]*node, map[*node]bool) {
	var calls []*node
	seen := map[*node]bool{}
	for ; len(scopes) > 0; scopes = scopes[1:] {
		scopes[0].Walk(func(n *node) bool {
			if n.Is("call_expression") && !seen[n] {
				seen[n] = true
				calls = append(calls, n)
				scopes = append(scopes, g.callees(n)...)
			}
			return true
		})
	}
	return calls, seen
}

// targets returns the written chains that an action may be on, once for each text that their
// parameters may have in the running calls, before and after the revision.
func (r *Revision) targets(action *node, running map[*node]bool) []locator.Chain {
	ends := []*node{action}
	if !r.graph.takesSelector(action) {
		ends = r.graph.chainsInto(r.graph.cells[receiver(action)], map[*cell]bool{})
	}
	var chains []locator.Chain
	for _, end := range ends {
		links := []*node{end}
		if end != action {
			_, links = peel(end, r.graph.isLink)
		}
		for _, form := range r.graph.variants(links, running) {
			tr := &tracer{graph: r.graph, calls: running, path: map[*node]bool{}}
			if form != nil {
				tr.path[form] = true
			}
			before, after := statics{tr, unknowns{}, r.renderer()}.chains(end)
			chains = append(chains, before)
			if !Same(before, after) {
				chains = append(chains, after)
			}
		}
	}
	return chains
}

// chainsInto returns the ends of the written chains that a locator may come from.
func (g *graph) chainsInto(c *cell, seen map[*cell]bool) []*node {
	if c == nil || seen[c] {
		return nil
	}
	seen[c] = true
	if base, links := peel(c.node, g.isLink); slices.ContainsFunc(links, func(n *node) bool { return finders[method(n)] }) {
		return []*node{c.node}
	} else if len(links) > 0 {
		return g.chainsInto(g.cells[base], seen)
	}
	var ends []*node
	for _, e := range c.in {
		ends = append(ends, g.chainsInto(e.from, seen)...)
	}
	return ends
}

// variants returns the forms among which the arguments of some links choose, or else a single nil.
func (g *graph) variants(links []*node, running map[*node]bool) []*node {
	var found []*node
	var visit func(t *Text)
	visit = func(t *Text) {
		for _, f := range t.forms {
			if len(t.forms) > 1 || t.open {
				found = append(found, f.node)
			}
			for _, hole := range f.Holes() {
				visit(hole)
			}
		}
	}
	for _, link := range links {
		for _, slot := range (&tracer{graph: g, calls: running}).slots(link) {
			visit(slot.Text)
		}
	}
	if len(found) == 0 {
		return []*node{nil}
	}
	return distinct(found)
}
