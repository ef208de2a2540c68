package source

import (
	"regexp"
	"slices"
	"strings"
)

// Playwright's vocabulary.
var (
	finders = set(
		`locator frameLocator getByRole getByText getByLabel getByPlaceholder getByAltText getByTitle getByTestId`)
	// refiners exist on locators only, but other objects have methods of the same names.
	refiners = set(`filter nth first last and or contentFrame owner describe visible`)
	actions  = set(`click dblclick tap hover focus blur check uncheck setChecked fill clear type press pressSequentially
		selectOption selectText setInputFiles dragTo dragAndDrop dispatchEvent scrollIntoViewIfNeeded highlight`)
	// readers, like actions, take a selector first when they are called on a page.
	readers = set(`waitForSelector $ $$ $eval $$eval textContent innerText innerHTML inputValue getAttribute
		isVisible isHidden isEnabled isDisabled isChecked isEditable`)
	takesValue    = set(`fill type press selectOption setInputFiles dispatchEvent getAttribute setChecked dragAndDrop`)
	takesObject   = set(`selectOption setInputFiles`)
	locatorOnly   = set(`blur clear pressSequentially selectText dragTo scrollIntoViewIfNeeded highlight`)
	actionOptions = set(`force noWaitAfter strict timeout`)
	typing        = set(`fill type pressSequentially insertText selectOption`)
	awaiters      = set(`waitForRequest waitForResponse`)
	textMatchers  = set(
		`toHaveText toContainText toHaveTitle toHaveAccessibleName toHaveAccessibleDescription toHaveAccessibleErrorMessage`)
	classMatchers = set(`toHaveClass toContainClass`)
	// wordAttributes hold wording, so toHaveAttribute with one of them is a text matcher.
	wordAttributes = set(`placeholder title alt aria-label`)
	hooks          = set(`beforeEach beforeAll afterEach afterAll`)
	iterators      = set(`forEach map flatMap filter find some every`)
)

var (
	functionKinds = []string{
		"function_declaration", "function_expression", "function", "arrow_function", "method_definition",
		"generator_function", "generator_function_declaration",
	}
	classKinds = []string{"class", "class_declaration", "abstract_class_declaration"}
	fieldKinds = []string{"public_field_definition", "field_definition"}
)

// inner returns the expression that n merely wraps, or nil.
func inner(n *node) *node {
	switch {
	case n.Is("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"):
		return n.Item(0)
	case n.Is("type_assertion"):
		return n.Item(1)
	}
	return nil
}

func unwrap(n *node) *node {
	for inner(n) != nil {
		n = inner(n)
	}
	return n
}

// methodName returns the name node of a call such as a.b(), or nil.
func methodName(call *node) *node {
	if !call.Is("call_expression") {
		return nil
	}
	return call.Get("function").Get("property")
}

func method(call *node) string  { return methodName(call).Text() }
func receiver(call *node) *node { return call.Get("function").Get("object") }
func arguments(call *node) []*node {
	if list := call.Get("arguments"); list.Is("arguments") {
		return list.Items()
	}
	return nil
}

func argument(call *node, i int) *node {
	if args := arguments(call); i < len(args) {
		return args[i]
	}
	return nil
}

// callOn returns the method call that has n as its receiver, or nil.
func callOn(n *node) *node {
	if n != nil && n.Field == "object" && n.Parent.Field == "function" && methodName(n.Parent.Parent) != nil {
		return n.Parent.Parent
	}
	return nil
}

// callWith returns the call that has n as an argument, and its position.
func callWith(n *node) (*node, int) {
	if !n.Up().Is("arguments") {
		return nil, 0
	}
	return n.Parent.Parent, slices.Index(n.Parent.Items(), n)
}

func isRequire(n *node) bool {
	callee := n.Get("function")
	return n.Is("call_expression") && (callee.Is("import") || callee.Text() == "require")
}

// looksLikeLink reports whether a call has the shape of a locator link.
func looksLikeLink(n *node) bool {
	name := method(n)
	switch {
	case !finders[name] && !refiners[name], !n.Get("arguments").Is("arguments"):
		return false
	case name == "filter":
		return unwrap(argument(n, 0)).Is("object")
	}
	return name != "describe" || len(arguments(n)) == 1 && argument(n, 0).Is("string", "template_string")
}

// keyOf returns the name of a property, field or method, or "" if it is computed.
func keyOf(n *node) string {
	key := n.Get("key", "name", "property")
	switch {
	case n.Is("shorthand_property_identifier", "shorthand_property_identifier_pattern"):
		return n.Text()
	case key.Is("string"):
		return stringValue(key)
	case key.Is("computed_property_name"):
		return ""
	}
	return key.Text()
}

// valueOf returns the expression of an object's property.
func valueOf(item *node) *node {
	if item.Is("shorthand_property_identifier") {
		return item
	}
	return item.Get("value")
}

func property(object *node, key string) *node {
	for _, item := range object.Items() {
		if keyOf(item) == key {
			return valueOf(item)
		}
	}
	return nil
}

func parameters(fn *node) []*node {
	if single := fn.Get("parameter"); single != nil {
		return []*node{single}
	}
	return slices.DeleteFunc(fn.Get("parameters").Items(), func(p *node) bool { return p.Get("pattern").Is("this") })
}

// matcherOf returns the matcher call that follows expect(...), and whether it is negated.
func matcherOf(expect *node) (matcher *node, negated bool) {
	n := expect
	for n.Field == "object" && callOn(n) == nil {
		n = n.Parent
		negated = negated != (n.Get("property").Text() == "not")
	}
	return callOn(n), negated
}

var expectName = regexp.MustCompile(`(?i)^(?:\w+\.)?\w*expect(?:\.(?:soft|poll))?$`)

func isExpect(call *node) bool {
	callee := call.Get("function")
	return callee.Is("identifier", "member_expression") && callee.End-callee.Start < 40 &&
		expectName.MatchString(callee.Text())
}

// expectOf returns the expect(...) call that a matcher call belongs to, or nil.
func expectOf(matcher *node) *node {
	n := receiver(matcher)
	for n.Is("member_expression") {
		n = n.Get("object")
	}
	if !isExpect(n) {
		return nil
	}
	return n
}

// wordingOf returns the argument in which a matcher call takes wording or a class, or nil.
func wordingOf(matcher *node) *node {
	switch name := method(matcher); {
	case textMatchers[name], classMatchers[name]:
		return argument(matcher, 0)
	case name == "toHaveAttribute" && wordAttributes[stringValue(argument(matcher, 0))]:
		return argument(matcher, 1)
	}
	return nil
}

// testRole returns "test", "hook" or "group" for a call that declares one, and otherwise "".
func testRole(call *node) string {
	args := arguments(call)
	if len(args) == 0 || !args[len(args)-1].Is(functionKinds...) {
		return ""
	}
	names := strings.Split(call.Get("function").Text(), ".")
	last := names[len(names)-1]
	switch {
	case hooks[last]:
		return "hook"
	case slices.Contains(names, "describe"):
		return "group"
	case len(args) < 2 || !args[0].Is("string", "template_string", "binary_expression", "identifier", "member_expression"):
		return ""
	case len(names) == 2 && slices.Contains([]string{"only", "skip", "fixme", "fail"}, last):
		return "test"
	case len(names) == 1 && (last == "it" || last == "setup" || strings.HasSuffix(strings.ToLower(last), "test")):
		return "test"
	}
	return ""
}

// namesAround returns the names of the declarations that hold n, innermost first, up to its function.
func namesAround(n *node) []string {
	var names []string
	for ; n != nil; n = n.Parent {
		name := ""
		switch {
		case n.Is("assignment_expression"):
			name = keyOf(n.Get("left"))
			if n.Get("left").Is("identifier") {
				name = n.Get("left").Text()
			}
		case n.Is("variable_declarator") && n.Get("name").Is("identifier"),
			n.Is("pair", "enum_assignment", "enum_declaration"), n.Is(fieldKinds...), n.Is(functionKinds...):
			name = keyOf(n)
		}
		if name != "" && name != "constructor" && name != "exports" {
			names = append(names, name)
		}
		if n.Is(functionKinds...) && (name != "" || n.Parent.Is("arguments")) {
			break
		}
	}
	return names
}

func isStatement(n *node) bool {
	return n.Parent.Is("program", "statement_block", "class_body", "enum_body", "switch_case") ||
		n.Parent.Is("object") && n.Within("arguments", "statement_block", "program").Is("statement_block", "program")
}

// markedLines returns the lines that an opt-out comment covers.
func markedLines(comment *node, alone bool) (first, last int) {
	first, last = comment.Line(), comment.LastLine()
	target := last
	if alone {
		target++
	}
	// The innermost statement on the target line, or the outermost that starts there.
	var found *node
	comment.File.Root.Walk(func(n *node) bool {
		if n.Line() > target || n.LastLine() < target {
			return false
		}
		if n.Named && isStatement(n) && (found == nil || found.Line() < target) {
			found = n
		}
		return true
	})
	if found == nil || found.Line() < target &&
		comment.Parent.Is("statement_block", "class_body") && found.Holds(comment) {
		return first, target
	}
	return min(first, found.Line()), max(target, found.LastLine())
}
