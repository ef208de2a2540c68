package source

func (b *builder) function(n *node) {
	fn := b.object(n)
	if n.Is("function_declaration", "generator_function_declaration") {
		b.flow(n, b.cell(n.Get("name")))
	}
	if body := n.Get("body"); !body.Is("statement_block") {
		b.flow(body, fn.result)
	}
	for _, p := range parameters(n) {
		b.pattern(p, true)
		if o := b.owner(n); o != nil && p.Child("accessibility_modifier", "readonly") != nil {
			b.flow(p, b.slot(o, p.Get("pattern").Text()))
		}
	}
}

func (b *builder) call(n *node) {
	b.calls[n.File.Path] = append(b.calls[n.File.Path], n)
	callee, name := n.Get("function", "constructor"), method(n)
	b.opened[callee] = true
	switch {
	case isRequire(n):
		b.join(edge{from: b.imported(argument(n, 0)), to: b.cell(n)})
	case callee.Text() == "Object.freeze":
		b.flow(argument(n, 0), b.cell(n))
	case callee.Text() == "Object.values":
		b.flow(argument(n, 0), b.cell(n))
	case name == "extend" && argument(n, 0).Is("object"):
		b.extend(argument(n, 0))
	case looksLikeLink(n) && (finders[name] || name == "filter" && linkOptions[keyOf(argument(n, 0).Item(0))]):
		b.add(b.cell(n), b.locator)
	case looksLikeLink(n):
		b.each(b.cell(receiver(n)), func(o *object) {
			if o == b.locator {
				b.add(b.cell(n), o)
			}
		})
	case pageSources[name]:
		b.add(b.cell(n), b.page)
	case iterators[name] && argument(n, 0).Is(functionKinds...):
		b.opened[receiver(n)] = name != "filter" && name != "find"
		if params := parameters(argument(n, 0)); len(params) > 0 {
			b.read(b.cell(receiver(n)), anyKey, b.cell(params[0]))
		}
	case testRole(n) != "":
		b.provide(argument(n, len(arguments(n))-1))
	}
	target := b.cell(callee)
	if n.Is("new_expression") || callee.Is("super") {
		instances := target
		if !callee.Is("super") {
			instances = b.cell(n)
			b.each(target, func(class *object) {
				if class.instance != nil {
					b.add(instances, class.instance)
				}
			})
		}
		target = &cell{}
		b.read(instances, "constructor", target)
	}
	b.each(target, func(fn *object) { b.invoke(n, fn) })
}

func (b *builder) invoke(call *node, fn *object) {
	if fn.result == nil {
		return
	}
	b.resolved[call], b.opened[receiver(call)] = true, true
	b.callers[fn.node] = append(b.callers[fn.node], call)
	b.join(edge{from: fn.result, to: b.cell(call), leave: call})
	params := parameters(fn.node)
	for i, arg := range arguments(call) {
		if i >= len(params) || arg.Is("spread_element") || params[i].Is("rest_pattern") || params[i].Get("pattern").Is("rest_pattern") {
			return
		}
		b.carried[arg] = true
		b.join(edge{from: b.cell(arg), to: b.cell(params[i]), enter: call})
	}
}

// provide hands the fixtures to a test, hook or fixture function.
func (b *builder) provide(fn *node) {
	if params := parameters(fn); len(params) > 0 {
		b.add(b.cell(params[0]), b.provided)
	}
}

// extend reads the fixtures of test.extend({...}).
func (b *builder) extend(definitions *node) {
	b.carried[definitions] = true
	for _, item := range definitions.Items() {
		value, slot := valueOf(item), b.slot(b.provided, keyOf(item))
		if item.Is("method_definition") {
			value = item
		}
		auto := keyOf(item) == "page" || keyOf(item) == "context"
		if value.Is("array") {
			auto = auto || property(value.Item(1), "auto") != nil
			value = value.Item(0)
		}
		if !value.Is(functionKinds...) {
			b.flow(value, slot)
			continue
		}
		b.fixtures[value] = fixtureDef{slot, auto}
		b.provide(value)
		if params := parameters(value); len(params) > 1 && len(bound(params[1])) == 1 {
			use := bound(params[1])[0].Text()
			value.Walk(func(n *node) bool {
				if n.Is("call_expression") && n.Get("function").Text() == use {
					b.flow(argument(n, 0), slot)
				}
				return true
			})
		}
	}
}
