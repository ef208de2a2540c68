package source

// scopes resolves variables to their declarations.
type scopes map[*node]map[string]*node

func (s scopes) lookup(use *node) *node { return s.find(use.Text(), use) }

func (s scopes) find(name string, use *node) *node {
	for n := use.Parent; n != nil; n = n.Parent {
		if !isScope(n) {
			continue
		}
		if s[n] == nil {
			s[n] = declarations(n)
		}
		if found := s[n][name]; found != nil {
			return found
		}
	}
	return nil
}

func isScope(n *node) bool {
	return n.Is("program", "statement_block", "switch_body", "for_statement", "for_in_statement", "catch_clause") || n.Is(functionKinds...)
}

func declarations(scope *node) map[string]*node {
	names := map[string]*node{}
	declare := func(pattern *node) {
		for _, n := range bound(pattern) {
			if names[n.Text()] == nil {
				names[n.Text()] = n
			}
		}
	}
	switch {
	case scope.Is("for_in_statement") && scope.Get("kind") != nil:
		declare(scope.Get("left"))
	case scope.Is("catch_clause"), scope.Is(functionKinds...):
		for _, p := range parameters(scope) {
			declare(p)
		}
	}
	hoists := scope.Is("program") || scope.Is(functionKinds...)
	scope.Walk(func(n *node) bool {
		statement := n.Up()
		for statement.Is("export_statement", "expression_statement", "switch_case", "switch_default") {
			statement = statement.Parent
		}
		switch direct := statement == scope; {
		case n.Is("lexical_declaration") && direct, n.Is("variable_declaration") && hoists:
			for _, d := range n.Items() {
				declare(d.Get("name"))
			}
		case n.Is("import_statement"):
			n.Walk(func(id *node) bool {
				if id.Is("identifier") && (id.Field != "name" || id.Parent.Get("alias") == nil) {
					declare(id)
				}
				return true
			})
		case direct && (n.Is("function_declaration", "generator_function_declaration", "enum_declaration", "internal_module") || n.Is(classKinds...)):
			declare(n.Get("name"))
		}
		return n == scope || !n.Is(functionKinds...) && (hoists || !n.Is("statement_block"))
	})
	return names
}

// bound returns the identifiers that a pattern declares.
func bound(pattern *node) []*node {
	switch {
	case pattern.Is("identifier", "type_identifier", "shorthand_property_identifier_pattern"):
		return []*node{pattern}
	case pattern.Is("object_pattern", "array_pattern", "rest_pattern"):
		var all []*node
		for _, item := range pattern.Items() {
			all = append(all, bound(item)...)
		}
		return all
	case pattern == nil:
		return nil
	}
	return bound(pattern.Get("pattern", "left", "value"))
}
