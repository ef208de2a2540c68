package source

import (
	"fmt"
	"slices"
)

// pair is a statement before and after the edits. One side is nil if it is added or dropped.
type pair struct{ before, after *node }

// The costs of reading a block's change one way or another. They only choose the likeliest reading,
// which is then checked in full.
const (
	costEdited    = 3
	costMoved     = 4 // the edits do not carry the old statement to where the new one is
	costOtherCall = 4
	costStep      = 10 // a plain step is added or dropped
	costDeleted   = 2 * costStep
	costStatement = 100 // any other statement is
)

// maxAlignment bounds the product of the numbers of statements that are aligned.
const maxAlignment = 1 << 20

func isBlock(n *node) bool { return n.Is("statement_block", "switch_case", "switch_default") }

func statements(block *node) []*node {
	return slices.DeleteFunc(block.Items(), func(n *node) bool { return n.Field == "value" })
}

// stepCall returns the call that a statement consists of, awaited or not, or nil.
func stepCall(statement *node) *node {
	if !statement.Is("expression_statement") {
		return nil
	}
	n := statement.Item(0)
	if n.Is("await_expression") {
		n = n.Item(0)
	}
	if !n.Is("call_expression") || !n.Get("arguments").Is("arguments") {
		return nil
	}
	return n
}

// awaitedCall returns the call of a statement such as await a.b(), or nil.
func awaitedCall(statement *node) *node {
	if !statement.Item(0).Is("await_expression") {
		return nil
	}
	return stepCall(statement)
}

// landing is where the edits take a statement's first and last byte, or -1 where they replace it.
type landing struct {
	first, last int
	deleted     bool
	call        string
}

func (r *Revision) landing(n *node) landing {
	edits := r.edits[n.File.Path]
	place := func(offset int) int {
		if moved, inside := carry(edits, offset); inside == nil {
			return moved
		}
		return -1
	}
	_, inside := carry(edits, n.Start)
	return landing{place(n.Start), place(n.End - 1), inside != nil && inside.New == "" && inside.end() >= n.End, method(stepCall(n))}
}

func (l landing) at(n *node) bool {
	return l.first == n.Start && (l.last == n.End-1 || l.call == "selectOption")
}

// align pairs the statements of a block with those that it has after the edits.
func (r *Revision) align(before, after []*node) ([]pair, error) {
	var head, tail []pair
	for len(before) > 0 && len(after) > 0 && r.landing(before[0]).at(after[0]) {
		head = append(head, pair{before[0], after[0]})
		before = before[1:]
		after = after[1:]
	}
	for i, j := len(before)-1, len(after)-1; i >= 0 && j >= 0 && r.landing(before[i]).at(after[j]); i, j = i-1, j-1 {
		tail = append(tail, pair{before[i], after[j]})
		before = before[:i]
		after = after[:j]
	}
	if len(before)*len(after) > maxAlignment {
		return nil, fmt.Errorf("%s: too many statements change in one block", siteOf(before[0]))
	}
	slices.Reverse(tail)
	return slices.Concat(head, r.cheapest(before, after), tail), nil
}

func (r *Revision) cheapest(before, after []*node) []pair {
	alone := func(isStep bool) int {
		if isStep {
			return costStep
		}
		return costStatement
	}
	landings, drop := make([]landing, len(before)), make([]int, len(before))
	for i, n := range before {
		landings[i], drop[i] = r.landing(n), alone(r.graph.droppable(n) == nil)
	}
	calls, add := make([]string, len(after)), make([]int, len(after))
	for j, n := range after {
		calls[j] = method(stepCall(n))
		add[j] = alone(actions[calls[j]] || pageSteps[calls[j]])
	}
	paired := func(i, j int) (cost int) {
		l := landings[i]
		if !l.at(after[j]) {
			cost += costMoved
		}
		if before[i].Text() == after[j].Text() {
			return cost
		}
		if l.deleted {
			cost += costDeleted
		}
		if l.call != calls[j] && (l.call != "selectOption" || calls[j] != "click") {
			cost += costOtherCall
		}
		return cost + costEdited
	}
	// rest[i][j] is the cost of aligning before[i:] with after[j:].
	rest := make([][]int, len(before)+1)
	for i := len(before); i >= 0; i-- {
		rest[i] = make([]int, len(after)+1)
		for j := len(after); j >= 0; j-- {
			switch {
			case i < len(before) && j < len(after):
				rest[i][j] = min(paired(i, j)+rest[i+1][j+1], drop[i]+rest[i+1][j], add[j]+rest[i][j+1])
			case i < len(before):
				rest[i][j] = drop[i] + rest[i+1][j]
			case j < len(after):
				rest[i][j] = add[j] + rest[i][j+1]
			}
		}
	}
	var pairs []pair
	for i, j := 0, 0; i < len(before) || j < len(after); {
		switch {
		case i < len(before) && j < len(after) && rest[i][j] == paired(i, j)+rest[i+1][j+1]:
			pairs = append(pairs, pair{before[i], after[j]})
			i++
			j++
		case i < len(before) && rest[i][j] == drop[i]+rest[i+1][j]:
			pairs = append(pairs, pair{before: before[i]})
			i++
		default:
			pairs = append(pairs, pair{after: after[j]})
			j++
		}
	}
	return pairs
}
