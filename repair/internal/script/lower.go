package script

import (
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/source/syntax"
)

// lowering turns a syntax tree into our own. own handles what is particular to a language, and returns nil for the rest.
type lowering struct {
	file *File
	own  func(*lowering, *syntax.Node) *node
}

func readWith(own func(*lowering, *syntax.Node) *node) func(*File) error {
	return func(f *File) error {
		parsed, err := syntax.Parse(f.Path, []byte(f.Source))
		if err != nil {
			return err
		}
		for _, c := range parsed.Comments {
			f.comments = append(f.comments, Span{f, c.Start, c.End})
		}
		l := &lowering{f, own}
		f.root, f.Broken = l.block(parsed.Root), parsed.Root.Broken
		return nil
	}
}

func (l *lowering) make(o op, at *syntax.Node, name string, kids ...*node) *node {
	n := &node{op: o, name: name, kids: kids}
	if at != nil {
		n.Span = Span{l.file, at.Start, at.End}
	}
	return n
}

func (l *lowering) all(nodes []*syntax.Node) (lowered []*node) {
	for _, n := range nodes {
		lowered = append(lowered, l.lower(n))
	}
	return lowered
}

// group returns the items of a node as a list.
func (l *lowering) group(n *syntax.Node) *node { return l.make(opList, n, "", l.all(n.Items())...) }

// block returns the statements in a node. Each has the span of the whole statement.
func (l *lowering) block(n *syntax.Node) *node {
	b := l.make(opBlock, n, "")
	for _, item := range n.Items() {
		statement := l.lower(item)
		if statement != nil && (statement.Start != item.Start || statement.End != item.End) {
			statement = l.make(opEither, item, "", statement)
		}
		b.kids = append(b.kids, statement)
	}
	return b
}

func (l *lowering) text(at *syntax.Node, literal *Literal) *node {
	n := l.make(opLiteral, at, "")
	n.literal = literal
	return n
}

// template returns a string from start to end with expressions in it.
func (l *lowering) template(at *syntax.Node, start, end int, holes []*syntax.Node, literal func(start, end int) *Literal) *node {
	joined := l.make(opJoin, at, "")
	for _, hole := range holes {
		joined.kids = append(joined.kids, l.text(at, literal(start, hole.Start)), l.lower(hole.Item(0)))
		start = hole.End
	}
	last := l.text(at, literal(start, end))
	joined.kids = append(joined.kids, last)
	if len(holes) == 0 {
		return last
	}
	return joined
}

// strategyOr returns a strategy for By.ID and its like, and else the member of an object.
func (l *lowering) strategyOr(at, object, name *syntax.Node, owners map[string]map[string]string) *node {
	owner := object.Text()[strings.LastIndex(object.Text(), ".")+1:]
	if literal := l.file.strategy(name.Start, name.End, owners[owner]); literal != nil {
		return l.text(at, literal)
	}
	return l.make(opMember, at, name.Text(), l.lower(object))
}

func (l *lowering) call(at *syntax.Node, callee *node, args *syntax.Node) *node {
	return l.make(opCall, at, "", append([]*node{callee}, l.all(args.Items())...)...)
}

// function returns a definition. A body that is an expression is returned.
func (l *lowering) function(at *syntax.Node, name string, params []*node, body *syntax.Node, decorators ...*node) *node {
	lowered := l.lower(body)
	if lowered != nil && lowered.op != opBlock {
		lowered = l.make(opReturn, body, "", lowered)
	}
	return l.make(opFunction, at, name, l.make(opList, nil, "", params...), lowered, l.make(opList, nil, "", decorators...))
}

// attempt returns a try statement, which swallows errors if a handler does not end by failing.
func (l *lowering) attempt(n *syntax.Node, handlerKinds ...string) *node {
	try := l.make(opTry, n, "", l.lower(n.Get("body")))
	for _, item := range n.Items() {
		if item.Field == "body" {
			continue
		}
		body := item.Child("block", "statement_block")
		if body == nil {
			try.kids = append(try.kids, l.lower(item))
			continue
		}
		last := body.Item(len(body.Items()) - 1)
		fails := last.Is("raise_statement", "throw_statement") || strings.Contains(last.Text(), "fail(") || strings.HasPrefix(last.Text(), "assert False")
		if item.Is(handlerKinds...) && !fails {
			try.name = "swallows"
		}
		try.kids = append(try.kids, l.lower(body))
	}
	return try
}

func (l *lowering) binary(n *syntax.Node, operator string) *node {
	left, right := l.lower(n.Item(0)), l.lower(n.Item(1))
	switch operator {
	case "+":
		return l.make(opJoin, n, "", left, right)
	case "&&", "||", "??", "and", "or":
		return l.make(opEither, n, "", left, right)
	case "===", "is":
		operator = "=="
	case "!==", "is not":
		operator = "!="
	}
	return l.make(opCompare, n, operator, left, right)
}

// lower handles what the grammars have in common.
func (l *lowering) lower(n *syntax.Node) *node {
	if n == nil {
		return nil
	}
	if own := l.own(l, n); own != nil {
		return own
	}
	switch n.Kind {
	case "identifier", "this", "super", "type_identifier", "shorthand_property_identifier_pattern":
		return l.make(opName, n, n.Text())
	case "true", "false", "integer", "number", "decimal_integer_literal":
		return l.make(opConstant, n, strings.ToLower(n.Text()))
	case "none", "null", "null_literal", "undefined":
		return l.make(opConstant, n, "null")
	case "block", "statement_block", "class_body", "constructor_body":
		return l.block(n)
	case "expression_statement", "parenthesized_expression", "await", "await_expression", "as_expression", "satisfies_expression",
		"non_null_expression", "else_clause", "decorator":
		return l.lower(n.Item(0))
	case "return_statement", "yield":
		return l.make(opReturn, n, "", l.lower(n.Item(0)))
	case "assert_statement":
		return l.make(opAssert, n, "", l.lower(n.Item(0)))
	case "raise_statement", "throw_statement", "pass_statement", "package_declaration", "type_annotation", "type_alias_declaration", "interface_declaration":
		return l.make(opEither, n, "")
	case "if_statement", "elif_clause", "while_statement":
		rest := slices.DeleteFunc(n.Items(), func(item *syntax.Node) bool { return item.Field == "condition" })
		return l.make(opIf, n, "", append([]*node{l.lower(n.Get("condition"))}, l.all(rest)...)...)
	case "try_statement", "try_with_resources_statement":
		return l.attempt(n, "except_clause", "catch_clause")
	case "assignment", "assignment_expression":
		return l.make(opAssign, n, "", l.lower(n.Get("left")), l.lower(n.Get("right")))
	case "variable_declarator":
		return l.make(opDeclare, n, "", l.lower(n.Get("name")), l.lower(n.Get("value")))
	case "binary_expression", "binary_operator", "boolean_operator":
		return l.binary(n, n.Get("operator").Text())
	case "unary_expression", "not_operator":
		if operator := n.Children[0].Text(); operator == "!" || operator == "not" {
			return l.make(opNot, n, "", l.lower(n.Item(0)))
		}
	case "ternary_expression":
		return l.make(opEither, n, "", l.make(opIf, n, "", l.lower(n.Item(0))), l.lower(n.Item(1)), l.lower(n.Item(2)))
	case "tuple", "list", "array", "expression_list", "pattern_list", "tuple_pattern", "array_pattern", "array_initializer":
		return l.group(n)
	case "list_splat", "dictionary_splat", "spread_element":
		return l.make(opSpread, n, "", l.lower(n.Item(0)))
	case "subscript", "subscript_expression", "array_access":
		return l.make(opIndex, n, "", l.lower(n.Item(0)), l.lower(n.Item(1)))
	case "dictionary", "object", "object_pattern":
		return l.dictionary(n)
	}
	return l.make(opOther, n, "", l.all(n.Items())...)
}

// dictionary returns an object literal. One with entries that have no fixed name is out of sight.
func (l *lowering) dictionary(n *syntax.Node) *node {
	d := l.make(opDict, n, "")
	for _, item := range n.Items() {
		key, entry := item.Get("key"), l.make(opNamed, item, item.Text())
		switch {
		case key.Is("string", "property_identifier"):
			entry.name, entry.kids = strings.Trim(key.Text(), `"'`), []*node{l.lower(item.Get("value"))}
			if key.Is("property_identifier") && len(n.Items()) == 1 && n.Parent.Is("arguments") {
				entry.literal = l.file.strategy(key.Start, key.End, scriptStrategies)
			}
		case strings.HasPrefix(item.Kind, "shorthand_property"):
			entry.kids = []*node{l.make(opName, item, item.Text())}
		case item.Is("method_definition"):
			method := l.lower(item)
			entry.name, entry.kids, method.name = method.name, []*node{method}, ""
		default:
			entry.kids = []*node{l.make(opOther, item, "", l.all(item.Items())...)}
		}
		d.kids = append(d.kids, entry)
	}
	return d
}
