package source

import (
	"errors"
	"fmt"
	"slices"
	"sort"
)

// compareBlocks accepts two blocks that differ in their steps, and records how.
func (r *Revision) compareBlocks(a, b *node) error {
	pairs, err := r.align(statements(a), statements(b))
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(pairs, func(p pair) bool { return p.before == nil || p.after == nil }) {
		return r.compareChildren(a, b)
	}
	if a.Broken || b.Broken {
		return unknownSyntax(a)
	}
	if a.Get("value").Text() != b.Get("value").Text() || commentsBefore(a, a.End) != commentsBefore(b, b.End) {
		return outsideLocators(a)
	}
	earlier := 0
	for i := 0; i < len(pairs); i++ {
		switch p := pairs[i]; {
		case p.before == nil:
			err = r.added(a, pairs, i, earlier)
			earlier++
		case p.after == nil:
			err = r.dropped(p.before, pairs)
		case commentsBefore(a, p.before.Start) != commentsBefore(b, p.after.Start),
			ignored(a.File, p.before.Line()) != ignored(b.File, p.after.Line()):
			err = fmt.Errorf("%s: comments may not move to another statement", siteOf(p.before))
		case becomesClick(p) && i+1 < len(pairs) && pairs[i+1].before == nil:
			i++
			earlier, err = 0, r.compareSelect(p, pairs[i].after)
		default:
			earlier, err = 0, r.compare(p.before, p.after)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// commentsBefore counts the comments before an offset in a node's file.
func commentsBefore(n *node, offset int) int {
	return sort.Search(len(n.File.Comments), func(i int) bool { return n.File.Comments[i].Start >= offset })
}

func (r *Revision) added(block *node, pairs []pair, at, earlier int) error {
	step, beside := pairs[at].after, neighbours(pairs, at)
	if len(beside) == 0 {
		return fmt.Errorf("%s: a step may not be added to an empty block", siteOf(block))
	}
	var pages []string
	for _, n := range beside {
		pages = append(pages, r.graph.pagesAt(n)...)
	}
	action, err := readStep(step, pages, "")
	if err != nil {
		return fmt.Errorf("%s: %s may not be added: %w", siteOf(beside[0]), excerpt(step), err)
	}
	open := slices.ContainsFunc(beside, func(n *node) bool { return !ignored(n.File, n.Line()) })
	r.record(StepChange{Kind: Added, Action: action, Earlier: earlier, Ignored: !open || ignored(step.File, step.Line())}, beside[0])
	return nil
}

// neighbours returns the original statements after and before a place, as far as there are any.
func neighbours(pairs []pair, at int) []*node {
	var found []*node
	for _, step := range []int{1, -1} {
		for i := at + step; i >= 0 && i < len(pairs); i += step {
			if pairs[i].before != nil {
				found = append(found, pairs[i].before)
				break
			}
		}
	}
	return found
}

func (r *Revision) dropped(statement *node, pairs []pair) error {
	err := r.graph.droppable(statement)
	target := receiver(stepCall(statement))
	if err == nil && looksLikeLink(target) && slices.ContainsFunc(pairs, func(p pair) bool {
		return p.before == nil && receiver(stepCall(p.after)).Text() == target.Text()
	}) {
		err = errors.New("a step on the same element is added, and steps are neither swapped nor moved")
	}
	if err != nil {
		return fmt.Errorf("%s: %s may not be dropped: %w", siteOf(statement), excerpt(statement), err)
	}
	r.record(StepChange{Kind: Dropped}, statement)
	return nil
}
