package script

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/source/syntax"
)

var python = &language{read: readWith(lowerPython), constructor: "__init__", explicitSelf: true}

// constantStrategies are the names in Python's By and Java's How.
func constantStrategies(css string) map[string]string {
	return map[string]string{
		locator.ByID: "ID", locator.ByName: "NAME", locator.ByClass: "CLASS_NAME", locator.ByTag: "TAG_NAME", locator.ByCSS: css,
		locator.ByXPath: "XPATH", locator.ByLink: "LINK_TEXT", locator.ByPartialLink: "PARTIAL_LINK_TEXT",
	}
}

var pythonStrategies = map[string]map[string]string{"By": constantStrategies("CSS_SELECTOR"), "AppiumBy": appiumConstants, "MobileBy": appiumConstants}

func lowerPython(l *lowering, n *syntax.Node) *node {
	switch n.Kind {
	case "string":
		return pythonString(l, n)
	case "concatenated_string":
		return l.make(opJoin, n, "", l.all(n.Items())...)
	case "attribute":
		return l.strategyOr(n, n.Get("object"), n.Get("attribute"), pythonStrategies)
	case "call":
		if args := n.Get("arguments"); !args.Is("argument_list") {
			return l.make(opCall, n, "", l.lower(n.Get("function")), l.lower(args))
		}
		return l.call(n, l.lower(n.Get("function")), n.Get("arguments"))
	case "keyword_argument":
		return l.make(opNamed, n, n.Get("name").Text(), l.lower(n.Get("value")))
	case "comparison_operator":
		if len(n.Items()) == 2 {
			return l.binary(n, strings.Join(strings.Fields(l.file.Source[n.Item(0).End:n.Item(1).Start]), " "))
		}
	case "conditional_expression":
		return l.make(opEither, n, "", l.make(opIf, n, "", l.lower(n.Item(1))), l.lower(n.Item(0)), l.lower(n.Item(2)))
	case "function_definition", "lambda":
		return l.function(n, n.Get("name").Text(), pythonParameters(l, n.Get("parameters")), n.Get("body"))
	case "class_definition":
		return l.make(opClass, n, n.Get("name").Text(), l.group(n.Get("superclasses")), l.block(n.Get("body")), l.make(opList, nil, ""))
	case "decorated_definition":
		definition := l.lower(n.Get("definition"))
		definition.kids[2].kids, definition.Start = l.all(n.Items()[:len(n.Items())-1]), n.Start
		return definition
	case "for_statement":
		return l.make(opEach, n, "", l.lower(n.Get("left")), l.lower(n.Get("right")), l.lower(n.Get("body")))
	case "list_comprehension", "generator_expression":
		if clause := n.Item(1); len(n.Items()) == 2 {
			return l.make(opEach, n, "", l.lower(clause.Get("left")), l.lower(clause.Get("right")), l.make(opOther, n, "", l.lower(n.Item(0))))
		}
	case "with_statement":
		try := l.make(opTry, n, "", l.lower(n.Get("body")), l.lower(n.Item(0)))
		if clause := strings.ToLower(n.Item(0).Text()); strings.Contains(clause, "raises(") {
			try.name = "expects"
		} else if strings.Contains(clause, "suppress(") {
			try.name = "swallows"
		}
		return try
	case "import_statement", "import_from_statement":
		return pythonImport(l, n)
	}
	return nil
}

func pythonString(l *lowering, n *syntax.Node) *node {
	text := n.Text()
	prefix := strings.ToLower(text[:max(strings.IndexAny(text, `"'`), 0)])
	quote, width := text[len(prefix)], 1
	if strings.HasPrefix(text[len(prefix):], strings.Repeat(string(quote), 3)) && len(text) >= len(prefix)+6 {
		width = 3
	}
	if len(text) < len(prefix)+2 {
		return nil
	}
	decode, braces := backslashed(true), []string(nil)
	if strings.Contains(prefix, "r") {
		decode = verbatim
	}
	if unbraced := decode; strings.Contains(prefix, "f") {
		braces, decode = []string{"{", "{{", "}", "}}"}, func(raw string) (string, int) {
			if strings.HasPrefix(raw, "{{") || strings.HasPrefix(raw, "}}") {
				return raw[:1], 2
			}
			return unbraced(raw)
		}
	}
	holes := slices.DeleteFunc(n.Items(), func(item *syntax.Node) bool { return !item.Is("interpolation") })
	return l.template(n, n.Start+len(prefix)+width, n.End-width, holes, func(start, end int) *Literal {
		literal := l.file.quoted(start, end, quote, decode, braces...)
		if strings.Contains(prefix, "r") {
			literal.encode = escaping(braces...)
		}
		return literal
	})
}

func pythonParameters(l *lowering, n *syntax.Node) (params []*node) {
	for _, p := range n.Items() {
		if p.Is("typed_parameter") {
			p = p.Item(0)
		}
		switch {
		case p.Is("identifier"):
			params = append(params, l.make(opNamed, p, p.Text()))
		case p.Get("value") != nil:
			params = append(params, l.make(opNamed, p, p.Get("name").Text(), l.lower(p.Get("value"))))
		case p.Is("list_splat_pattern", "dictionary_splat_pattern"):
			rest := l.make(opSpread, p, p.Item(0).Text())
			if params = append(params, rest); p.Is("dictionary_splat_pattern") {
				rest.typ = "named"
			}
		}
	}
	return params
}

func (l *lowering) importing(at *syntax.Node, name, module, member string) *node {
	return l.make(opImport, at, name, &node{name: module}, &node{name: member})
}

func pythonImport(l *lowering, n *syntax.Node) *node {
	imports, from := l.make(opEither, n, ""), n.Get("module_name")
	for _, item := range n.Items() {
		name, alias := item.Text(), item.Text()
		if item.Is("aliased_import") {
			name, alias = item.Get("name").Text(), item.Get("alias").Text()
		}
		switch {
		case from == nil:
			imports.kids = append(imports.kids, l.importing(item, alias, name, ""))
		case item != from:
			imports.kids = append(imports.kids, l.importing(item, alias, from.Text(), name))
		}
	}
	return imports
}

var pythonTestFile = regexp.MustCompile(`(^|/)(test[^/]*|[^/]*_tests?)\.py$`)

// inOrder returns the functions and classes of a scope as they stand in their files.
func inOrder(s *scope) (definitions []value) {
	start := func(v value) int {
		if c, ok := v.(*class); ok {
			return c.Start
		}
		return v.(function).Start
	}
	for _, name := range slices.Sorted(maps.Keys(s.values)) {
		switch v := s.values[name].(type) {
		case function, *class:
			definitions = append(definitions, v)
		case either:
			definitions = append(definitions, slices.DeleteFunc(slices.Clone(v), func(v value) bool { return !isFunction(v) })...)
		}
	}
	slices.SortStableFunc(definitions, func(a, b value) int { return start(a) - start(b) })
	return definitions
}

// methods returns a class's own and inherited methods, those of its bases first.
func (c *class) methods() (all []function) {
	for _, base := range c.bases {
		all = append(all, base.methods()...)
	}
	for _, v := range inOrder(c.members) {
		if f, ok := v.(function); ok {
			all = append(slices.DeleteFunc(all, func(inherited function) bool { return inherited.name == f.name && inherited.owner != c }), f)
		}
	}
	return all
}

func (m *machine) pythonTests() {
	for _, name := range m.project.names() {
		if !pythonTestFile.MatchString(name) {
			continue
		}
		module, ok := m.module(name).(*object)
		if !ok {
			continue
		}
		fixtures := m.fixturesFor(name, module)
		for _, definition := range inOrder(module.fields) {
			switch d := definition.(type) {
			case function:
				if strings.HasPrefix(d.name, "test") {
					m.pythonTest(d, nil, fixtures)
				}
			case *class:
				for _, method := range d.methods() {
					if strings.HasPrefix(method.name, "test") {
						m.pythonTest(method, d, fixtures)
					}
				}
			}
		}
	}
}

// fixturesFor returns the fixtures that a test file sees, the nearest last.
func (m *machine) fixturesFor(name string, module *object) (fixtures []function) {
	modules := []*object{module}
	for dir := name; dir != "."; {
		dir = path.Dir(dir)
		if conftest := path.Join(dir, "conftest.py"); slices.Contains(m.project.names(), conftest) {
			if module, ok := m.module(conftest).(*object); ok {
				modules = append(modules, module)
			}
		}
	}
	for _, module := range slices.Backward(modules) {
		for _, definition := range inOrder(module.fields) {
			if f, ok := definition.(function); ok && f.decorator("fixture") != nil {
				fixtures = append(fixtures, f)
			}
		}
	}
	return fixtures
}

var pythonHook = regexp.MustCompile(`^(setUp|tearDown|setup_|teardown_)`)

func (m *machine) pythonTest(test function, owner *class, fixtures []function) {
	m.runTest(&Test{Title: test.name, Span: test.Span}, func() {
		var hooks []function
		if owner != nil {
			test.self = m.construct(owner, nil)
			for _, method := range owner.methods() {
				if method.self = test.self; method.decorator("fixture") != nil {
					fixtures = append(slices.Clip(fixtures), method)
				} else if pythonHook.MatchString(method.name) {
					hooks = append(hooks, method)
				}
			}
		}
		provided := m.parametrized(test)
		var run func(f function) value
		run = func(f function) value {
			var args arguments
			for _, p := range f.kids[0].kids {
				for _, fixture := range slices.Backward(fixtures) {
					if _, done := provided[p.name]; !done && fixture.name == p.name {
						provided[p.name] = nil
						provided[p.name] = run(fixture)
					}
				}
				args.name(p.name, provided[p.name])
			}
			return m.invoke(f, &args)
		}
		for _, f := range fixtures {
			if _, done := provided[f.name]; !done && strings.Contains(f.decorator("fixture").Code(), "autouse") {
				provided[f.name] = run(f)
			}
		}
		for _, f := range append(hooks, test) {
			run(f)
		}
	})
}

// parametrized returns the values that pytest gives a test's parameters.
func (m *machine) parametrized(test function) map[string]value {
	provided := map[string]value{}
	for _, d := range test.kids[2].kids {
		if d.op != opCall || d.kids[0].name != "parametrize" {
			continue
		}
		args := m.arguments(d.kids[1:], test.closure)
		var names []string
		for _, item := range m.items(list{args.get(0)}) {
			for _, text := range texts(item)[0] {
				names = append(names, strings.Fields(strings.ReplaceAll(text.Value, ",", " "))...)
			}
		}
		for _, row := range m.items(args.get(1)) {
			cells, _ := row.(list)
			if len(names) == 1 {
				cells = list{row}
			}
			for i, name := range names[:min(len(names), len(cells))] {
				provided[name] = m.union(provided[name], cells[i])
			}
		}
	}
	return provided
}
