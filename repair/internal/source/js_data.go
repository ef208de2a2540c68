package source

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
)

func (c *collector) file(root *node) {
	root.Walk(func(n *node) bool {
		switch {
		case method(n) == "fill" && !c.graph.resolved[n]:
			c.filled(n)
		case n.Is("string", "template_string", "number"):
			c.named(n)
		}
		return !n.Is("import_statement", "type_annotation", "type_alias_declaration", "interface_declaration")
	})
}

func (c *collector) named(n *node) {
	value, ok := spelled(n)
	if n.Is("number") {
		value, ok = n.Text(), true
	}
	if !ok {
		return
	}
	if fromEnvironment(n) {
		c.secrets[value] = true
	}
	name, isData := c.keyPath(n)
	if !c.wants(name, value) || !isData {
		return
	}
	uses := c.graph.textUses(n)
	has := func(kind UseKind) bool { return slices.ContainsFunc(uses, func(u Use) bool { return u.Kind == kind }) }
	if has(Types) || !has(Locates) {
		c.add(name, value, n)
	}
}

// fromEnvironment reports whether a literal stands in for a variable of the environment.
func fromEnvironment(n *node) bool {
	switch holder := n.Parent; {
	case holder.Is("binary_expression", "ternary_expression", "assignment_expression"):
		return strings.Contains(holder.Text(), "process.env")
	case holder.Is("object_assignment_pattern"):
		return holder.Parent.Parent.Get("value").Text() == "process.env"
	}
	return false
}

// keyPath returns the names that lead to a literal, and whether it is data and no option or operand.
func (c *collector) keyPath(n *node) (name string, isData bool) {
	var keys []string
	for ; ; n = n.Parent {
		holder := n.Parent
		call, _ := callWith(n)
		switch {
		case holder.Is("pair") && n.Field == "value":
			keys = append(keys, keyOf(holder))
			continue
		case holder.Is("array"):
			keys = append(keys, strconv.Itoa(slices.Index(holder.Children, n)/2))
			continue
		case holder.Is("object"), inner(holder) == n, holder.Parent.Get("function").Text() == "Object.freeze", holder.Get("function").Text() == "Object.freeze":
			continue
		case n.Field == "value" && (holder.Is("variable_declarator") && holder.Get("name").Is("identifier") || holder.Is(fieldKinds...)):
			keys = append(keys, keyOf(holder))
			isData = true
		case path.Ext(n.File.Path) == ".json" && holder.Is("expression_statement"):
			keys = append(keys, strings.TrimSuffix(path.Base(n.File.Path), ".json"))
			isData = true
		default:
			isData = c.graph.resolved[call] || n.Is("object", "array") && call == nil
		}
		slices.Reverse(keys)
		return strings.Join(keys, "."), isData
	}
}

// filled collects the literals that reach a call of fill.
func (c *collector) filled(call *node) {
	arg := argument(call, 0)
	if c.graph.takesSelector(call) {
		arg = argument(call, 1)
	}
	if arg == nil {
		return
	}
	fields := c.targets(call, c.graph.resolved)
	secret := isSecretName(receiver(call).Text()) || shape(arg) == nil && isSecretName(arg.Text()) ||
		slices.ContainsFunc(fields, func(field locator.Chain) bool { return isSecretName(field.String()) })
	if secret {
		for _, value := range c.graph.literalsInto(arg) {
			c.secrets[value] = true
		}
		return
	}
	for _, f := range c.graph.formsOf(arg) {
		if value, ok := spelled(f.node); ok && len(fields) == 1 && c.wants(FieldName(fields[0]), value) {
			c.add(FieldName(fields[0]), value, f.node)
		}
	}
}
