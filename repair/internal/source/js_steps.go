package source

import (
	"slices"

	"github.com/darn-ci/darn/repair/internal/locator"
)

// Optional reports whether the step at a stack may fail without failing the test: it, or one of its
// callers, is inside try with a catch that does not end by throwing, or has .catch.
func (p *Project) Optional(stack []locator.Site) bool {
	return slices.ContainsFunc(stack, func(site locator.Site) bool {
		calls, _ := p.callsNear(site, func(n *node) bool { return covers(n, site.Line) })
		if len(calls) == 0 {
			return false
		}
		for n := calls[0]; n != nil && testRole(n) == ""; n = n.Parent {
			if method(callOn(n)) == "catch" && !rethrows(argument(callOn(n), 0)) {
				return true
			}
			if handler := n.Parent.Get("handler"); n.Field == "body" && handler != nil && !rethrows(handler) {
				return true
			}
		}
		return false
	})
}

func rethrows(handler *node) bool {
	body := handler.Get("body")
	return body.Item(len(body.Items()) - 1).Is("throw_statement")
}

// TestSource returns the source of the test call that starts on a line, or "".
func (p *Project) TestSource(file string, line int) string { return p.testAt(file, line).Text() }

// TypedIn returns the texts that the test which starts on a line types, or hands to a helper that does.
func (p *Project) TypedIn(file string, line int) []string {
	return p.graph().valuesUsed(p.testAt(file, line), Types)
}

func (p *Project) testAt(file string, line int) *node {
	f, err := p.file(file)
	if err != nil {
		return nil
	}
	var found *node
	f.Root.Walk(func(n *node) bool {
		if n.Is("call_expression") && n.Line() == line && testRole(found) != "test" &&
			(testRole(n) == "test" || found == nil && n.Get("arguments").Child(functionKinds...) != nil) {
			found = n
		}
		return covers(n, line)
	})
	return found
}

func calleeName(call *node) *node {
	if name := methodName(call); name != nil {
		return name
	}
	return call
}

func computedKey(n *node) *node {
	if n.Is("subscript_expression") && memberKey(n) == anyKey {
		return n.Get("index")
	}
	return nil
}

func (g *graph) memberOfParameter(n *node) bool {
	for n.Is("member_expression", "subscript_expression") {
		n = unwrap(n.Get("object"))
	}
	declaration := g.declared[n]
	if declaration == nil || !g.cells[declaration].varies {
		return false
	}
	// A page object that arrives as a fixture or an argument holds constants like any other.
	return !slices.ContainsFunc(g.cells[declaration].objects, func(o *object) bool { return o.node == nil })
}

// isLink reports whether a call is Playwright's, and builds a locator.
func (g *graph) isLink(n *node) bool {
	return looksLikeLink(n) && !g.resolved[n] && g.holds(n, g.locator)
}

// takesSelector reports whether a call is page.click(selector) or its like.
func (g *graph) takesSelector(n *node) bool {
	name := method(n)
	if name == "" || g.resolved[n] || len(arguments(n)) == 0 || locatorOnly[name] || unwrap(argument(n, 0)).Is("object", "array") ||
		takesValue[name] && !g.isValueFor(name, argument(n, 1)) {
		return false
	}
	return name[0] == '$' && readers[name] || name == "waitForSelector" ||
		(actions[name] || readers[name]) && g.holds(receiver(n), g.page) && !g.holds(receiver(n), g.locator)
}

// isValueFor tells the value in page.fill(selector, value) from the options in locator.fill(value, options).
func (g *graph) isValueFor(action string, second *node) bool {
	object := g.literalOf(second, "object")
	if object == nil {
		return second != nil
	}
	return takesObject[action] && slices.ContainsFunc(object.Items(), func(item *node) bool { return !actionOptions[keyOf(item)] })
}

// linkParts returns a link's argument and its options object. Either may be nil.
func linkParts(call *node) (arg, options *node) {
	if method(call) == "filter" {
		return nil, argument(call, 0)
	}
	if !looksLikeLink(call) {
		return argument(call, 0), nil
	}
	return argument(call, 0), argument(call, 1)
}

// literalOf returns the one object or array literal that an expression can be, or nil.
func (g *graph) literalOf(n *node, kind string) *node {
	if c := g.cells[n]; c != nil && len(c.objects) == 1 && c.objects[0].node.Is(kind) {
		return c.objects[0].node
	}
	return nil
}

func (tr *tracer) slots(call *node) []Slot {
	var slots []Slot
	arg, options := linkParts(call)
	if arg != nil {
		slots = append(slots, Slot{"", tr.text(arg)})
	}
	for _, item := range tr.literalOf(options, "object").Items() {
		if keyOf(item) != "" && valueOf(item) != nil {
			slots = append(slots, Slot{keyOf(item), tr.text(valueOf(item))})
		}
	}
	return slots
}

// elements returns the items of an array, or else the expression itself.
func (g *graph) elements(n *node) []*node {
	if array := g.literalOf(n, "array"); array != nil {
		return array.Items()
	}
	return []*node{n}
}

// peel splits an expression into the links at its end and what they start from.
func peel(n *node, isLink func(*node) bool) (base *node, links []*node) {
	for ; isLink(n); n = receiver(n) {
		links = append(links, n)
	}
	slices.Reverse(links)
	return n, links
}

// chainEnd returns the last link of the written chain that a link is in.
func (g *graph) chainEnd(link *node) *node {
	for g.isLink(link) && g.isLink(callOn(link)) {
		link = callOn(link)
	}
	return link
}
