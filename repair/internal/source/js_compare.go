package source

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/source/syntax"
)

var linkOptions = set(`name description exact level checked disabled expanded pressed selected includeHidden
	has hasNot hasText hasNotText visible`)

func (r *Revision) compareFiles(before, after *syntax.File) error {
	if !slices.EqualFunc(before.Comments, after.Comments, func(a, b *node) bool { return a.Text() == b.Text() }) {
		return fmt.Errorf("%s: comments may not change", before.Path)
	}
	if after.Root.Broken && !before.Root.Broken {
		return fmt.Errorf("%s: the edits cause a syntax error", before.Path)
	}
	a, b := before.Root, after.Root
	if before.Source[:a.Start] != after.Source[:b.Start] || before.Source[a.End:] != after.Source[b.End:] {
		return outsideLocators(a)
	}
	return r.compare(a, b)
}

func outsideLocators(n *node) error {
	return fmt.Errorf("%s: only locators and their text may change, not %s", siteOf(n), excerpt(n))
}

func unknownSyntax(n *node) error {
	return fmt.Errorf("%s: this code has a syntax error, or syntax that darn does not know", siteOf(n))
}

func excerpt(n *node) string {
	line, _, _ := strings.Cut(n.Text(), "\n")
	return fmt.Sprintf("%.60q", strings.TrimSpace(line))
}

// compare accepts two nodes that are the same byte for byte, apart from changes that it records.
func (r *Revision) compare(a, b *node) error {
	if a.Kind == b.Kind && a.Text() == b.Text() {
		return nil
	}
	if a.Is("ERROR") || b.Is("ERROR") {
		return unknownSyntax(a)
	}
	baseA, linksA := peel(a, r.graph.isLink)
	baseB, linksB := peel(b, func(n *node) bool { return looksLikeLink(n) && method(n) != method(baseA) })
	switch {
	case len(linksA) > 0, len(linksB) > 0 && r.graph.holds(a, r.graph.locator):
		if a.File.Source[baseA.End:a.End] != b.File.Source[baseB.End:b.End] {
			if err := r.checkChain(baseA, linksA, linksB); err != nil {
				return fmt.Errorf("%s: %w", siteOf(a), err)
			}
			r.changes = append(r.changes, change{before: a, after: b, chain: true, links: linksB})
		}
		return r.compare(baseA, baseB)
	case shape(a) != nil && shape(b) != nil:
		had, has := r.stock(), r.stock()
		if err := cmp.Or(had.value(a), has.value(b), r.reconcile(had, has)); err != nil {
			return fmt.Errorf("%s: %w", siteOf(a), err)
		}
		r.changes = append(r.changes, change{before: a, after: b})
		r.forms[a] = b
		return nil
	case isBlock(a) && a.Kind == b.Kind:
		return r.compareBlocks(a, b)
	case expectsValue(a) && method(b) == "toHaveText":
		return r.compareAsText(a, b)
	}
	return r.compareChildren(a, b)
}

func (r *Revision) compareChildren(a, b *node) error {
	if a.Kind != b.Kind || len(a.Children) != len(b.Children) || len(a.Children) == 0 {
		return outsideLocators(firstDifference(a, b))
	}
	endA, endB := a.Start, b.Start
	for i, childA := range a.Children {
		childB := b.Children[i]
		if a.File.Source[endA:childA.Start] != b.File.Source[endB:childB.Start] {
			return outsideLocators(childA)
		}
		if err := r.compare(childA, childB); err != nil {
			return err
		}
		endA, endB = childA.End, childB.End
	}
	if a.File.Source[endA:a.End] != b.File.Source[endB:b.End] {
		return outsideLocators(a)
	}
	return nil
}

func firstDifference(a, b *node) *node {
	for i, child := range a.Children {
		if a.Kind == b.Kind && child.Named && (i >= len(b.Children) || child.Text() != b.Children[i].Text()) {
			return child
		}
	}
	return a
}

func (r *Revision) checkChain(base *node, before, after []*node) error {
	if len(after) == 0 && r.graph.holds(base, r.graph.page) && !r.graph.holds(base, r.graph.locator) {
		if last := method(before[len(before)-1]); last != "frameLocator" && last != "contentFrame" {
			return errors.New("the whole locator is dropped")
		}
	}
	had, has := r.stock(), r.stock()
	had.bases[base.Text()] = true
	return cmp.Or(had.links(before), has.links(after), r.reconcile(had, has))
}

// stock counts the code, as opposed to literals, in some links or a form.
type stock struct {
	*graph
	code  map[string][]*node
	fixed map[string]bool // it may have effects or hide options, so it can be neither dropped nor repeated
	bases map[string]bool // what nested locators start from
}

func (r *Revision) stock() stock {
	return stock{r.graph, map[string][]*node{}, map[string]bool{}, map[string]bool{}}
}

func (s stock) keep(n *node) {
	s.code[n.Text()] = append(s.code[n.Text()], n)
	s.fixed[n.Text()] = true
}

func (s stock) links(links []*node) error {
	for _, link := range links {
		if link.Get("arguments").Broken || link.Get("function").Child("ERROR") != nil || link.Child("ERROR") != nil {
			return errors.New("the locator has a syntax error")
		}
		arg, options := linkParts(link)
		for _, n := range arguments(link) {
			var err error
			switch {
			case n == arg && !n.Is("spread_element"):
				err = s.value(n)
			case n == options && unwrap(n).Is("object"):
				err = s.options(unwrap(n))
			default:
				s.keep(n)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (s stock) options(object *node) error {
	seen := map[string]bool{}
	for _, item := range object.Items() {
		if name := keyOf(item); !linkOptions[name] || seen[name] || valueOf(item) == nil {
			s.keep(item)
		} else if err := s.value(valueOf(item)); err != nil {
			return err
		}
		seen[keyOf(item)] = true
	}
	return nil
}

func (s stock) value(n *node) error {
	if n == nil || n.Broken {
		return errors.New("the text has a syntax error")
	}
	if base, links := peel(unwrap(n), looksLikeLink); len(links) > 0 {
		s.bases[base.Text()] = true
		if !s.isPure(base) {
			s.keep(base)
		}
		return s.links(links)
	}
	f := shape(unwrap(n))
	if f == nil {
		s.code[n.Text()] = append(s.code[n.Text()], n)
		s.fixed[n.Text()] = s.fixed[n.Text()] || !s.isPure(n)
		return nil
	}
	for _, part := range f.Parts {
		if strings.ContainsFunc(part.Literal, IsUnknown) {
			return errors.New("the text holds a private-use character that darn reserves")
		}
		if part.Hole != nil {
			if err := s.value(part.Hole.expr); err != nil {
				return err
			}
		}
	}
	return nil
}

// reconcile fails unless a stock can be made from the old one by changing literals.
func (r *Revision) reconcile(old, s stock) error {
	for _, code := range slices.Sorted(maps.Keys(s.code)) {
		if old.code[code] != nil {
			continue
		}
		was := r.origin(s.code[code], old, s)
		if was == nil {
			return fmt.Errorf("new code may not appear in a locator or a text: %.60q", code)
		}
		r.origins[s.code[code][0]], s.code[was.Text()] = was, s.code[code]
	}
	for base := range s.bases {
		if !old.bases[base] && old.code[base] == nil && base != "page" && base != "this.page" {
			return fmt.Errorf("new code may not appear in a locator: %.60q", base)
		}
	}
	for code, fixed := range old.fixed {
		if fixed && len(s.code[code]) != len(old.code[code]) {
			return fmt.Errorf("%.60q may not be dropped or repeated", code)
		}
	}
	return nil
}

// origin returns the vanished expression that a new one is made from by changing the literals in it,
// as row('b') is from row('a'), and records those changes.
func (r *Revision) origin(added []*node, old, s stock) *node {
	for _, code := range slices.Sorted(maps.Keys(old.code)) {
		was := old.code[code]
		if len(added) > 1 || len(was) > 1 || s.code[code] != nil || was[0].Kind != added[0].Kind || was[0].Parent.Is("object") {
			continue
		}
		mark, steps := len(r.changes), len(r.steps)
		if r.compare(was[0], added[0]) == nil {
			return was[0]
		}
		for _, c := range r.changes[mark:] {
			delete(r.forms, c.before)
		}
		r.changes, r.steps = r.changes[:mark], r.steps[:steps]
	}
	return nil
}

// isPure reports whether an expression only reads variables and calls functions that only build text.
func (g *graph) isPure(n *node) bool {
	pure := true
	n.Walk(func(n *node) bool {
		switch {
		case n.Is("call_expression"):
			c := g.cells[n.Get("function")]
			pure = pure && c != nil && len(c.objects) == 1 && buildsText(c.objects[0].node)
		case n.Is("await_expression", "yield_expression", "new_expression", "update_expression",
			"assignment_expression", "augmented_assignment_expression"):
			pure = false
		}
		return pure
	})
	return pure
}

func buildsText(fn *node) bool {
	body := fn.Get("body")
	if body.Is("statement_block") && len(body.Items()) == 1 && body.Item(0).Is("return_statement") {
		body = body.Item(0).Item(0)
	}
	return (shape(body) != nil || body.Is("subscript_expression")) && (&graph{}).isPure(body)
}
