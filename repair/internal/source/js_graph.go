package source

import (
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/darn-ci/darn/repair/internal/source/syntax"
)

var (
	pageNames   = set("page frame popup")
	pageSources = set("newPage mainFrame frame firstWindow waitForEvent")
	pageType    = regexp.MustCompile(`^:\s*(?:Page|Frame)$`)
	locatorType = regexp.MustCompile(`^:\s*(?:Frame)?Locator$`)
)

// builder adds the edges of TypeScript and JavaScript files to a graph.
type builder struct {
	*graph
	layout  *layout
	scopes  scopes
	objects map[*node]*object
	modules map[string]*object
	classes []*object
	members []*node
	// provided holds every fixture by its name.
	provided *object
}

func (p *Project) connect() *graph {
	b := &builder{
		graph: &graph{
			cells: map[*node]*cell{}, declared: map[*node]*node{}, carried: map[*node]bool{}, opened: map[*node]bool{},
			callers: map[*node][]*node{}, resolved: map[*node]bool{}, calls: map[string][]*node{},
			fixtures: map[*node]fixtureDef{}, reads: map[read]bool{}, page: newObject(nil), locator: newObject(nil),
		},
		layout: p.layout(), scopes: scopes{}, objects: map[*node]*object{}, modules: map[string]*object{}, provided: newObject(nil),
	}
	for _, name := range b.layout.reached {
		if f, err := p.file(name); err == nil {
			b.file(f)
		}
	}
	b.solve()
	b.guess()
	b.solve()
	b.reads = nil
	return b.graph
}

func (b *builder) file(f *syntax.File) {
	if path.Ext(f.Path) == ".json" {
		b.exportWhole(f.Root.Item(0).Item(0))
	}
	f.Root.Walk(func(n *node) bool {
		if n.Named {
			b.visit(n)
		}
		return !n.Is("type_annotation", "type_alias_declaration", "interface_declaration", "import_statement")
	})
}

// guess connects members of unknown objects to the class members of the same name.
func (b *builder) guess() {
	byName := map[string][]*cell{}
	for _, class := range b.classes {
		for name, slot := range class.instance.slots {
			if len(slot.in) > 0 && !actions[name] && !readers[name] && !finders[name] && !typing[name] {
				byName[name] = append(byName[name], slot)
			}
		}
	}
	var guesses []edge
	for _, m := range b.members {
		of, to := m.Get("object"), m
		if !m.Is("member_expression") {
			of = m.Parent
		}
		if len(b.cell(of).objects) == 0 {
			for _, slot := range byName[keyOf(m)+keyOf(m.Get("left"))] {
				guesses = append(guesses, edge{from: slot, to: b.cell(to), guess: true})
			}
		}
	}
	for _, e := range guesses {
		b.join(e)
	}
}

// object returns the object that a literal, function or class creates.
func (b *builder) object(n *node) *object {
	if b.objects[n] != nil {
		return b.objects[n]
	}
	o := newObject(n)
	b.objects[n] = o
	b.add(b.cell(n), o)
	switch {
	case n.Is(classKinds...):
		o.instance, o.self = newObject(nil), &cell{}
		o.instance.class = n
		b.add(o.self, o.instance)
		b.classes = append(b.classes, o)
	case n.Is(functionKinds...):
		o.result = &cell{owner: b.cell(n)}
	default:
		o.home = b.cell(n)
	}
	return o
}

func (b *builder) visit(n *node) {
	switch {
	case inner(n) != nil:
		b.flow(inner(n), b.cell(n))
	case n.Is(functionKinds...):
		b.function(n)
	case n.Is(classKinds...):
		b.class(n)
	}
	switch n.Kind {
	case "identifier", "shorthand_property_identifier":
		b.variable(n)
	case "await_expression":
		b.flow(n.Item(0), b.cell(n))
	case "ternary_expression":
		b.flow(n.Get("consequence"), b.cell(n))
		b.flow(n.Get("alternative"), b.cell(n))
	case "binary_expression":
		if n.Get("operator").Is("||", "??", "&&") {
			b.flow(n.Get("left"), b.cell(n))
			b.flow(n.Get("right"), b.cell(n))
		}
	case "this", "super":
		b.this(n)
	case "member_expression", "subscript_expression":
		b.member(n)
	case "variable_declarator":
		b.pattern(n.Get("name"), false)
		b.flow(n.Get("value"), b.cell(n.Get("name")))
		b.typed(n, b.cell(n.Get("name")))
	case "assignment_expression", "augmented_assignment_expression":
		b.assign(n)
	case "for_in_statement":
		b.pattern(n.Get("left"), true)
		b.opened[n.Get("right")] = true
		b.read(b.cell(n.Get("right")), anyKey, b.cell(n.Get("left")))
	case "return_statement":
		if fn := n.Within(functionKinds...); fn != nil {
			b.flow(n.Item(0), b.object(fn).result)
		}
	case "object", "array":
		b.literal(b.object(n), n)
	case "enum_declaration":
		b.literal(b.object(n), n.Get("body"))
		b.flow(n, b.cell(n.Get("name")))
	case "internal_module":
		b.object(n)
		b.flow(n, b.cell(n.Get("name")))
	case "call_expression", "new_expression":
		b.call(n)
	case "import_statement":
		b.imports(n)
	case "export_statement":
		b.exports(n)
	}
}

func (b *builder) variable(n *node) {
	if pageNames[n.Text()] {
		b.add(b.cell(n), b.page)
	}
	switch declaration := b.scopes.lookup(n); {
	case declaration == n, n.Field == "left" && n.Parent.Is("assignment_expression"):
		b.carried[n] = true
	case declaration != nil:
		b.declared[n] = declaration
		b.flow(declaration, b.cell(n))
	}
}

func (b *builder) typed(declaration *node, c *cell) {
	switch annotation := declaration.Get("type").Text(); {
	case pageType.MatchString(annotation):
		b.add(c, b.page)
	case locatorType.MatchString(annotation):
		b.add(c, b.locator)
	}
}

// pattern connects the cell of a pattern to the variables in it.
func (b *builder) pattern(n *node, varies bool) {
	if n == nil {
		return
	}
	c := b.cell(n)
	c.varies, b.carried[n] = varies, true
	switch {
	case n.Is("object_pattern", "array_pattern"):
		for _, item := range n.Items() {
			b.pattern(item, varies)
			switch {
			case item.Is("rest_pattern"):
				b.flow(n, b.cell(item))
			case n.Is("array_pattern"):
				b.read(c, anyKey, b.cell(item))
			default:
				b.read(c, keyOf(item)+keyOf(item.Get("left")), b.cell(item))
				b.members = append(b.members, item)
				if keyOf(item) == "page" {
					b.add(b.cell(item), b.page)
				}
			}
		}
	case n.Is("rest_pattern"):
		b.pattern(n.Item(0), varies)
		b.flow(n, b.cell(n.Item(0)))
	case n.Is("required_parameter", "optional_parameter", "assignment_pattern", "object_assignment_pattern", "pair_pattern"):
		target := n.Get("pattern", "left", "value")
		b.pattern(target, varies)
		b.flow(n, b.cell(target))
		b.typed(n, c)
		if !n.Is("pair_pattern") {
			b.flow(n.Get("value", "right"), c)
		}
	case n.Is("identifier", "shorthand_property_identifier_pattern"):
		if declaration := b.scopes.lookup(n); declaration != nil && declaration != n {
			b.flow(n, b.cell(declaration))
		}
	default:
		b.carried[n] = false
	}
}

func memberKey(n *node) string {
	switch index := n.Get("index"); {
	case index.Is("string"):
		return stringValue(index)
	case index.Is("number"):
		return index.Text()
	}
	return n.Get("property").Text()
}

func (b *builder) member(n *node) {
	if n.Field == "left" && n.Parent.Is("assignment_expression") {
		b.opened[n.Get("object")] = true
		return
	}
	if pageNames[strings.TrimLeft(memberKey(n), "#_")] {
		b.add(b.cell(n), b.page)
	}
	// A method of an array, such as join, may hand its contents to anyone.
	b.opened[n.Get("object")] = b.opened[n.Get("object")] || n.Field != "function"
	b.read(b.cell(n.Get("object")), memberKey(n), b.cell(n))
	if n.Is("member_expression") {
		b.members = append(b.members, n)
	}
}

func (b *builder) assign(n *node) {
	left, right := n.Get("left"), n.Get("right")
	if n.Is("augmented_assignment_expression") && !n.Get("operator").Is("??=", "||=") {
		right = n
	}
	b.flow(right, b.cell(n))
	switch target := left.Get("object"); {
	case left.Is("identifier"):
		if declaration := b.scopes.lookup(left); declaration != nil {
			b.flow(right, b.cell(declaration))
			return
		}
	case left.Is("object_pattern", "array_pattern"):
		b.pattern(left, false)
		b.flow(right, b.cell(left))
		return
	case left.Text() == "module.exports":
		b.exportWhole(right)
		return
	case target.Text() == "exports", target.Text() == "module.exports":
		b.flow(right, b.define(b.module(n.File.Path), memberKey(left)))
		return
	case target.Is("this") && b.owner(target) != nil:
		b.flow(right, b.slot(b.owner(target), memberKey(left)))
		return
	}
	// Until the target turns out to be a known object, the value has gone out of sight.
	b.carried[right] = false
	b.each(b.cell(left.Get("object")), func(o *object) { b.flow(right, b.slot(o, memberKey(left))) })
}

// owner returns the object that "this" means at n, or nil.
func (b *builder) owner(n *node) *object {
	for ; n != nil; n = n.Parent {
		switch holder := n.Parent; {
		case holder.Is("class_body") && (n.Child("static") != nil || n.Is("class_static_block")):
			return b.object(holder.Parent)
		case holder.Is("class_body"):
			return b.object(holder.Parent).instance
		case n.Is("method_definition"):
			return b.object(holder)
		case n.Is("function_expression", "function") && holder.Is("pair"):
			return b.object(holder.Parent)
		}
	}
	return nil
}

func (b *builder) this(n *node) {
	o, class := b.owner(n), n.Within(classKinds...)
	switch {
	case o == nil:
	case n.Is("super"):
		b.join(edge{from: o.bases, to: b.cell(n)})
	case class != nil && o == b.object(class).instance:
		b.join(edge{from: b.object(class).self, to: b.cell(n)})
	default:
		b.add(b.cell(n), o)
	}
}

// literal defines the members of an object, array, enum or class body.
func (b *builder) literal(o *object, body *node) {
	for i, item := range body.Items() {
		switch {
		case item.Is("spread_element"):
			b.flow(item.Item(0), o.bases)
			b.join(edge{from: b.cell(item.Item(0)), to: &cell{owner: o.home}})
		case body.Is("array"):
			b.flow(item, b.define(o, strconv.Itoa(i)))
		default:
			b.declare(o, item)
		}
	}
}

func (b *builder) declare(o *object, item *node) {
	switch {
	case item.Is("method_definition") && item.Child("get") != nil:
		b.carried[item] = true
		b.join(edge{from: b.object(item).result, to: b.define(o, keyOf(item))})
	case item.Is("method_definition"):
		b.flow(item, b.define(o, keyOf(item)))
	case valueOf(item) != nil:
		b.flow(valueOf(item), b.define(o, keyOf(item)))
	}
	if item.Is(fieldKinds...) {
		b.typed(item, b.slot(o, keyOf(item)))
	}
}

func (b *builder) class(n *node) {
	if !n.Named {
		return
	}
	class := b.object(n)
	if name := n.Get("name"); name != nil {
		b.flow(n, b.cell(name))
	}
	for _, item := range n.Get("body").Items() {
		b.declare(b.owner(item), item)
	}
	parent := n.Child("class_heritage").Item(0)
	if parent.Is("extends_clause") {
		parent = parent.Get("value")
	}
	b.flow(parent, class.bases)
	b.each(class.bases, func(base *object) {
		if base.instance != nil {
			b.add(class.instance.bases, base.instance)
			b.join(edge{from: class.self, to: base.self})
		}
	})
}
