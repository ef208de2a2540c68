package script

import (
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
		braces = []string{"{", "{{", "}", "}}"}
		decode = func(raw string) (string, int) {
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
			params = append(params, rest)
			if p.Is("dictionary_splat_pattern") {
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
