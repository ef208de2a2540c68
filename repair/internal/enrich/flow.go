package enrich

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/source/syntax"
	"github.com/darn-ci/darn/repair/internal/values"
)

var (
	identifier = regexp.MustCompile(`[A-Za-z_$][\w$]*`)
	assertion  = regexp.MustCompile(
		`^(assert.*|expect|should|verify.*|fail|ok|(not)?([dD]eep)?([sS]trict)?[eE]qual(s|To)?|eql|isEqualTo|` +
			`to(Be|Equal|Strict|Have|Contain|Match|Throw)\w*)$`)
	setter = regexp.MustCompile(`^(?:set|with)_?(\w+)$|By([A-Z]\w*)$|_by_(\w+)$`)
	typing = []string{"fill", "type", "pressSequentially", "press_sequentially", "sendKeys", "send_keys", "setValue"}
	// named finds the name in a selector such as #city or input[name="city"].
	named = regexp.MustCompile(`(?:#|\[(?:name|id|data-testid|placeholder|aria-label)=['"]?)([\w -]+)[^ >]*$`)
)

// callee returns the name of what a node calls or constructs, and what it calls that on. The name is empty for any
// other node.
func callee(n *syntax.Node) (name string, receiver *syntax.Node) {
	switch {
	case n.Is("method_invocation"):
		return n.Get("name").Text(), n.Get("object")
	case n.Is("object_creation_expression"):
		class, _, _ := strings.Cut(n.Get("type").Text(), "<")
		return class[strings.LastIndex(class, ".")+1:], nil
	case n.Is("call", "call_expression", "new_expression"):
		function := n.Get("function", "constructor")
		return cmp.Or(function.Get("attribute", "property"), function).Text(), function.Get("object")
	}
	return "", nil
}

// declared returns the variable that a node gives a value to, and that value.
func declared(n *syntax.Node) (variable, value *syntax.Node) {
	if n.Is("variable_declarator", "assignment") && n.Get("name", "left").Is("identifier") {
		return n.Get("name", "left"), n.Get("value", "right")
	}
	return nil, nil
}

// isVariable reports whether a node is a name that stands for itself, and not for a member or a keyword argument.
func isVariable(n *syntax.Node) bool {
	return n.Is("identifier", "shorthand_property_identifier") && n.Field != "attribute" && n.Field != "field" &&
		(n.Field != "name" || !n.Up().Is("keyword_argument", "method_invocation"))
}

func variablesIn(n *syntax.Node) (all []*syntax.Node) {
	n.Walk(func(n *syntax.Node) bool {
		if isVariable(n) {
			all = append(all, n)
		}
		return true
	})
	return all
}

// locals returns the names that the test declares.
func (t *Test) locals() (names []string) {
	t.body.Walk(func(n *syntax.Node) bool {
		if variable, _ := declared(n); variable != nil && !slices.Contains(names, variable.Text()) {
			names = append(names, variable.Text())
		}
		return true
	})
	return names
}

// expected reports whether a value is what a result is compared with: the nearest call around it is an assertion.
func expected(n *syntax.Node) bool {
	for n = n.Up(); n != nil && !n.Is("block", "statement_block"); n = n.Up() {
		if name, receiver := callee(n); name != "" {
			return assertion.MatchString(name) || receiver.Text() == "assert" || name == "equals"
		}
		if n.Is("assert_statement") {
			return true
		}
	}
	return false
}

// input is a place where a value goes into the code under test. Its field is empty if nothing names it.
type input struct {
	values.Field
	node *syntax.Node
}

// inputs follows a value, through variables, to where the test hands it over.
func (t *Test) inputs(n *syntax.Node, p *Project, depth int) (found []input) {
	for n.Up().Is("parenthesized_expression", "cast_expression", "as_expression", "list", "tuple", "set", "array",
		"array_initializer") {
		n = n.Up()
	}
	up := n.Up()
	if variable, value := declared(up); value == n && depth < 4 {
		for _, use := range variablesIn(t.body) {
			if use.Text() == variable.Text() && use.Start > n.Start {
				found = append(found, t.inputs(use, p, depth+1)...)
			}
		}
		for i := range found {
			if found[i].Field == (values.Field{}) && !numberedVariable.MatchString(variable.Text()) {
				found[i].Name = variable.Text()
			}
		}
		return found
	}
	call := n.Within("call", "call_expression", "new_expression", "method_invocation", "object_creation_expression")
	function, _ := callee(call)
	switch {
	case expected(n):
		return nil
	case n.Is("shorthand_property_identifier"):
		return []input{{values.Field{Name: n.Text(), Within: holder(up, function)}, n}}
	case up.Is("keyword_argument"):
		return []input{{values.Field{Name: up.Get("name").Text(), Within: function}, n}}
	case up.Is("pair") && n.Field == "value" && !strings.HasPrefix(function, "getBy") && function != "filter" &&
		function != "locator":
		if variable, _ := declared(up.Up().Up()); variable != nil && len(t.inputs(up.Up(), p, depth+1)) == 0 {
			return nil // an object that is only compared with
		}
		return []input{{values.Field{Name: strings.Trim(up.Get("key").Text(), `"'`), Within: holder(up.Up(), function)}, n}}
	case up.Is("assignment", "assignment_expression") && n.Field == "right":
		target := up.Get("left")
		name := cmp.Or(target.Get("attribute", "property", "field", "subscript", "index"), target)
		return []input{{values.Field{Name: strings.Trim(name.Text(), `"'`), Within: target.Get("object", "value").Text()}, n}}
	case up.Is("arguments", "argument_list"):
		if f, ok := argument(n, p); ok {
			return []input{{f, n}}
		}
	}
	return nil
}

// holder names what an object is for: its key or variable, or else the function that takes it.
func holder(object *syntax.Node, function string) string {
	if variable, _ := declared(object.Up()); variable != nil {
		return variable.Text()
	}
	return cmp.Or(object.Up().Get("key").Text(), function)
}

// argument returns the field that an argument is for. It reports false for one that finds an element or opens a page.
func argument(n *syntax.Node, p *Project) (f values.Field, ok bool) {
	function, receiver := callee(n.Up().Up())
	arguments := n.Up().Items()
	at := slices.Index(arguments, n)
	if name, owner := p.parameter(function, at, len(arguments)); name != "" && name != "value" {
		return values.Field{Name: name, Within: cmp.Or(owner, function)}, true
	}
	switch m := setter.FindStringSubmatch(function); {
	case locating.MatchString(function):
		return f, false
	case slices.Contains(typing, function) && at == 0 && isString(arguments[min(1, len(arguments)-1)]) &&
		len(arguments) > 1:
		return f, false // the selector in page.fill(selector, text)
	case slices.Contains(typing, function) && at == 1:
		return located(n.Up().Up()), true
	case slices.Contains(typing, function):
		return located(receiver), true
	case m != nil && len(arguments) == 1:
		return values.Field{Name: m[1] + m[2] + m[3], Within: receiver.Text()}, true
	case (function == "put" || function == "set") && at == 1 && isString(arguments[0]):
		return values.Field{Name: read(arguments[0]).text, Within: receiver.Text()}, true
	}
	return f, true
}

var locating = regexp.MustCompile(`^(get(By|_by_)(?i:role|text|label|placeholder|test_?id|title|alt_?text)|` +
	`(frame_?)?[lL]ocator|goto|press|click|check|select_?[oO]ption|waitFor\w*|step)$`)

// located returns the field that a locator names, such as page.getByLabel('City').
func located(call *syntax.Node) values.Field {
	for call != nil {
		function, receiver := callee(call)
		var texts []string
		for _, l := range literalsIn(call.Get("arguments")) {
			if !l.number {
				texts = append(texts, l.text)
			}
		}
		switch words := strings.Join(values.Words(function), " "); {
		case len(texts) == 0:
			call = receiver
		case words == "get by role":
			return values.Field{Label: strings.Join(texts[1:], " ")}
		case strings.HasPrefix(words, "get by"):
			return values.Field{Label: texts[0]}
		default:
			return values.Field{Name: append(named.FindStringSubmatch(texts[0]), "", "")[1]}
		}
	}
	return values.Field{}
}
