package source

import (
	"errors"
	"slices"
)

// quiet are the actions that assert nothing and type nothing.
var quiet = set(`click dblclick hover tap focus scrollIntoViewIfNeeded`)

// maxCalls bounds the functions that are read to judge one statement.
const maxCalls = 200

// droppable returns nil if a statement does nothing but quiet actions, and otherwise the reason.
func (g *graph) droppable(statement *node) error {
	call, q := stepCall(statement), &quietness{graph: g}
	switch {
	case call != nil && q.acts(call):
		return nil
	case g.resolved[call]:
		return errors.New("the function that it calls does more than click, hover, focus or scroll")
	}
	return errors.New("it is not just a click, hover, focus or scroll on a locator")
}

type quietness struct {
	*graph
	calls int
}

// acts reports whether a call is a quiet action, or runs only such actions.
func (q *quietness) acts(call *node) bool {
	if !call.Is("call_expression") || !q.inert(call.Get("function")) || !q.inert(call.Get("arguments")) {
		return false
	}
	if q.resolved[call] {
		return q.runsOnly(call, func(n *node) bool {
			if n.Is("await_expression") {
				n = n.Item(0)
			}
			return q.acts(n)
		})
	}
	// A trial click only checks that the element could be clicked.
	return quiet[method(call)] && (q.holds(receiver(call), q.locator) || q.takesSelector(call)) &&
		!slices.ContainsFunc(arguments(call), func(n *node) bool { return property(q.literalOf(n, "object"), "trial") != nil })
}

// inert reports whether an expression only reads variables and builds text and locators.
func (q *quietness) inert(n *node) bool {
	ok := true
	n.Walk(func(n *node) bool {
		switch {
		case n.Is("call_expression"):
			ok = ok && (q.isLink(n) || method(n) == "page" && q.holds(receiver(n), q.locator) || q.runsOnly(n, q.inert))
		case n.Is("new_expression"):
			ok = ok && shape(n) != nil
		case n.Is("await_expression", "yield_expression", "update_expression", "assignment_expression", "augmented_assignment_expression"):
			ok = false
		}
		return ok
	})
	return ok
}

// runsOnly reports whether all that a call may run consists of accepted expressions.
func (q *quietness) runsOnly(call *node, accept func(*node) bool) bool {
	functions := q.callees(call)
	for _, fn := range functions {
		body := fn.Get("body")
		q.calls++
		if q.calls > maxCalls || !q.inert(fn.Get("parameters")) || !body.Is("statement_block") && !accept(body) {
			return false
		}
		if body.Is("statement_block") && slices.ContainsFunc(body.Items(), func(n *node) bool {
			return !n.Is("expression_statement", "return_statement") || !accept(n.Item(0))
		}) {
			return false
		}
	}
	return len(functions) > 0
}

// callees returns the project's functions that a call may run.
func (g *graph) callees(call *node) []*node {
	var functions []*node
	if c := g.cells[call.Get("function")]; c != nil {
		for _, o := range c.objects {
			if o.result != nil {
				functions = append(functions, o.node)
			}
		}
	}
	return functions
}
