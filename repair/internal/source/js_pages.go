package source

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	plainPath = regexp.MustCompile(`^[\pL_$][\pL\pN_$]*(?:!?\.#?[\pL_$][\pL\pN_$]*)*$`)
	// frameName matches what is likely a frame. It has no keyboard, and chains do not start from it.
	frameName = regexp.MustCompile(`(?i)frame`)
)

// pagesAt returns the expressions for a page that are in scope at a statement, the likeliest first.
func (g *graph) pagesAt(statement *node) []string {
	f := &pageFinder{graph: g, at: statement, scopes: scopes{}, class: classOfThis(statement)}
	f.mentioned(statement, 0)
	variables := f.variables()
	if strings.Contains(statement.Text(), "this.") {
		f.ofThis()
	}
	for _, v := range variables {
		if v.Text() == "page" && g.isPage(v) {
			f.pages = append(f.pages, "page")
		}
	}
	f.ofThis()
	for _, v := range variables {
		if g.isPage(v) {
			f.pages = append(f.pages, v.Text())
		}
	}
	for _, v := range variables {
		if c := g.cells[v]; c != nil {
			f.note(v.Text(), c.objects, false)
			for _, o := range c.objects {
				f.members(v.Text(), o, nil)
			}
		}
	}
	return distinct(append(f.pages, f.lastResorts...))
}

// isPage tells a page from a frame, and from a variable that is only named page.
func (g *graph) isPage(n *node) bool {
	if !g.holds(n, g.page) || g.holds(n, g.locator) || frameName.MatchString(n.Text()) {
		return false
	}
	declaration := n
	if g.declared[n] != nil {
		declaration = g.declared[n]
	}
	if annotation := declaration.Parent.Get("type").Text(); annotation != "" && !strings.Contains(annotation, "Page") && !strings.Contains(annotation, "any") {
		return false
	}
	return len(g.formsOf(n)) == 0
}

type pageFinder struct {
	*graph
	at          *node
	scopes      scopes
	class       *node // that "this" is an instance of
	pages       []string
	lastResorts []string // pages that are asked of a locator
}

// classOfThis returns the class whose instance "this" is at n, or nil.
func classOfThis(n *node) *node {
	for ; n != nil; n = n.Parent {
		switch {
		case n.Parent.Is("class_body") && n.Child("static") == nil && !n.Is("class_static_block"):
			return n.Parent.Parent
		case n.Parent.Is("class_body"), n.Is(functionKinds...) && !n.Is("arrow_function"):
			return nil
		}
	}
	return nil
}

// visible reports whether a variable can be read before the statement.
func (f *pageFinder) visible(declaration *node) bool {
	return declaration != nil && f.scopes.find(declaration.Text(), f.at) == declaration &&
		(declaration.End <= f.at.Start || declaration.Within(functionKinds...) != f.at.Within(functionKinds...))
}

// mentioned notes the pages that some code uses, and those that its variables were made from.
func (f *pageFinder) mentioned(code *node, depth int) {
	var variables []*node
	code.Walk(func(n *node) bool {
		if !n.Is("identifier", "member_expression") || !plainPath.MatchString(n.Text()) {
			return n == code || !n.Is(functionKinds...) && !isBlock(n)
		}
		root := n
		for root.Is("member_expression") {
			root = unwrap(root.Get("object"))
		}
		// A variable that is declared nowhere in sight is in scope, since the statement uses it.
		inScope := f.visible(f.declared[root]) || depth == 0 && f.declared[root] == nil && f.scopes.lookup(root) == nil
		switch {
		case !inScope || n.Field == "function":
		case f.isPage(n):
			f.pages = append(f.pages, n.Text())
			return false
		case f.cells[n] != nil:
			f.note(n.Text(), f.cells[n].objects, false)
		}
		variables = append(variables, f.declared[n])
		return true
	})
	for _, v := range distinct(variables) {
		if v.Up().Is("variable_declarator") && depth < 3 {
			f.mentioned(v.Parent.Get("value"), depth+1)
		}
	}
}

// variables returns the visible variables: those that the statement names, then the innermost.
func (f *pageFinder) variables() []*node {
	var all []*node
	f.at.Walk(func(n *node) bool {
		all = append(all, f.declared[n])
		return true
	})
	for n := f.at.Parent; n != nil; n = n.Parent {
		if isScope(n) {
			all = append(all, slices.SortedFunc(maps.Values(declarations(n)), func(a, b *node) int { return a.Start - b.Start })...)
		}
	}
	return slices.DeleteFunc(distinct(all), func(v *node) bool { return !f.visible(v) })
}

func (f *pageFinder) ofThis() {
	if f.class == nil {
		return
	}
	f.members("this", f.cells[f.class].objects[0].instance, nil)
	// The field may belong to a base class that is out of sight.
	f.class.Walk(func(n *node) bool {
		if n.Is("member_expression") && n.Get("object").Is("this") && n.Field != "function" && f.isPage(n) && classOfThis(n) == f.class {
			f.pages = append(f.pages, n.Text())
		}
		return true
	})
}

// members notes the pages and locators in the fields of an instance, as far as they are accessible.
func (f *pageFinder) members(owner string, instance *object, seen []*object) {
	if instance.class == nil || slices.Contains(seen, instance) {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(instance.slots)) {
		slot, access := instance.slots[key], accessOf(instance.class, key)
		if access == "private" && instance.class != f.class || access == "protected" && owner != "this" {
			continue
		}
		if plainPath.MatchString(owner + "." + key) {
			named := key == "page" && len(slot.in) > 0 && len(slot.objects) == 0
			f.note(owner+"."+key, slot.objects, named || slices.Contains(slot.objects, f.page))
		}
	}
	for _, base := range instance.bases.objects {
		f.members(owner, base, append(seen, instance))
	}
}

func (f *pageFinder) note(code string, objects []*object, isPage bool) {
	switch isLocator := slices.Contains(objects, f.locator); {
	case frameName.MatchString(code):
	case isPage && !isLocator:
		f.pages = append(f.pages, code)
	case isLocator && !slices.Contains(objects, f.page):
		f.lastResorts = append(f.lastResorts, code+".page()")
	}
}

// accessOf returns "private", "protected" or something else for a member of a class.
func accessOf(class *node, key string) string {
	if strings.HasPrefix(key, "#") {
		return "private"
	}
	for _, item := range class.Get("body").Items() {
		if keyOf(item) == key {
			return item.Child("accessibility_modifier").Text()
		}
		for _, p := range parameters(item) {
			if modifier := p.Child("accessibility_modifier"); modifier != nil && p.Get("pattern").Text() == key {
				return modifier.Text()
			}
		}
	}
	return ""
}
