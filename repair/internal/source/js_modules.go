package source

// module returns the exports of a file. Its home holds what require() gives.
func (b *builder) module(name string) *object {
	if b.modules[name] == nil {
		m := newObject(nil)
		m.home = &cell{}
		b.add(m.home, m)
		b.modules[name] = m
	}
	return b.modules[name]
}

func (b *builder) imported(specifier *node) *cell {
	if specifier.Is("string") {
		if name := b.layout.resolve(specifier.File.Path, stringValue(specifier)); name != "" {
			return b.module(name).home
		}
	}
	return &cell{}
}

// exportWhole handles module.exports = value, and the value of a JSON file.
func (b *builder) exportWhole(value *node) {
	if value != nil {
		m := b.module(value.File.Path)
		b.flow(value, m.home)
		b.flow(value, b.define(m, "default"))
	}
}

func (b *builder) imports(statement *node) {
	from := b.imported(statement.Get("source"))
	statement.Walk(func(n *node) bool {
		switch {
		case n.Is("import_specifier"):
			b.carried[n.Get("alias", "name")] = true
			b.read(from, n.Get("name").Text(), b.cell(n.Get("alias", "name")))
			return false
		case n.Is("import_require_clause"):
			from = b.imported(n.Get("source"))
		case n.Is("identifier") && n.Parent.Is("import_clause"):
			b.carried[n] = true
			b.read(from, "default", b.cell(n))
			// The default import of a CommonJS module that only sets exports.name is the module.
			b.each(from, func(m *object) {
				if m.node == nil && !m.own["default"] {
					b.add(b.cell(n), m)
				}
			})
		case n.Is("identifier"):
			b.carried[n] = true
			b.join(edge{from: from, to: b.cell(n)})
		}
		return true
	})
}

func (b *builder) exports(n *node) {
	m := b.module(n.File.Path)
	if namespace := n.Within("internal_module"); namespace != nil {
		m = b.object(namespace)
	}
	source, declaration := n.Get("source"), n.Get("declaration")
	switch {
	case n.Child("default") != nil:
		b.flow(n.Get("declaration", "value"), b.define(m, "default"))
	case n.Child("=") != nil:
		b.exportWhole(n.Item(0))
	case n.Child("*") != nil:
		b.join(edge{from: b.imported(source), to: m.bases})
	case n.Child("namespace_export") != nil:
		b.join(edge{from: b.imported(source), to: b.define(m, n.Child("namespace_export").Item(0).Text())})
	case declaration.Is("lexical_declaration", "variable_declaration"):
		for _, d := range declaration.Items() {
			for _, name := range bound(d.Get("name")) {
				b.flow(name, b.define(m, name.Text()))
			}
		}
	case declaration.Get("name") != nil:
		b.flow(declaration.Get("name"), b.define(m, keyOf(declaration)))
	}
	for _, spec := range n.Child("export_clause").Items() {
		slot := b.define(m, spec.Get("alias", "name").Text())
		b.carried[spec.Get("alias")] = true
		if source != nil {
			b.carried[spec.Get("name")] = true
			b.read(b.imported(source), spec.Get("name").Text(), slot)
		} else {
			b.flow(spec.Get("name"), slot)
		}
	}
}
