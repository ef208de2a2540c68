package outline

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/darn-ci/darn/repair/internal/source"
	"github.com/darn-ci/darn/repair/internal/source/syntax"
)

// parse reads TypeScript, JavaScript, JSON, Python or Java.
func (f *File) parse() error {
	parsed, err := syntax.Parse(f.Path, []byte(f.Source))
	if err == nil {
		f.Statements, f.Broken = f.block(parsed.Root), parsed.Root.Broken
	}
	return err
}

func (f *File) block(n *syntax.Node) (statements []*Statement) {
	for _, item := range n.Items() {
		docstring := strings.HasSuffix(f.Path, ".py") && item.Is("expression_statement") && item.Item(0).Is("string")
		if docstring || item.Is("empty_statement") {
			continue
		}
		s := &Statement{file: f, start: item.Start, end: item.End, Line: item.Line(), LastLine: item.LastLine()}
		s.Title, s.Group = title(item)
		s.read(item)
		s.readDeclaration(item)
		statements = append(statements, s)
	}
	return statements
}

// read adds the tokens and the blocks under a node.
func (s *Statement) read(n *syntax.Node) {
	t := Token{Value: n.Text(), Code: n.Text(), start: n.Start, end: n.End}
	switch {
	case holdsStatements(n):
		t.Kind, t.Value, t.Code = Block, "{…}", ""
		s.Blocks = append(s.Blocks, s.file.block(n))
	case n.Named && n.Is("string", "template_string", "string_literal", "regex"):
		t.readText(n)
		t.Word = nameInText(s.Tokens, t.Value)
	case len(n.Children) > 0:
		for _, child := range n.Children {
			s.read(child)
		}
		return
	case isLayout(n):
		return
	case unicode.IsDigit(rune(t.Code[0])):
		t.Kind = Number
	case n.Is("identifier") && !slices.Contains([]string{"attribute", "field", "name"}, n.Field):
		t.Kind, t.Word = Variable, fold(t.Code)
	case strings.ContainsFunc(t.Code, unicode.IsLetter):
		t.Kind, t.Word = Word, fold(t.Code)
	}
	if len(s.Tokens) > 0 {
		t.gap = gap(s.Tokens[len(s.Tokens)-1], t)
	}
	s.Tokens = append(s.Tokens, t)
}

func holdsStatements(n *syntax.Node) bool {
	return n.Is("statement_block", "block", "class_body", "constructor_body") ||
		n.Named && n.Is("object") && n.Within("arguments", "statement_block", "program").Is("statement_block", "program")
}

// isLayout reports whether a mark is one that a formatter adds or drops.
func isLayout(n *syntax.Node) bool {
	parent := n.Parent
	siblings := parent.Children
	switch n.Text() {
	case "", "\\\n", "\\\r\n":
		return true
	case ";":
		return siblings[len(siblings)-1] == n && !parent.Up().Is("for_statement")
	case ",":
		trailing := len(siblings) > 2 && siblings[len(siblings)-2] == n && !siblings[len(siblings)-1].Named
		return trailing && (!parent.Is("tuple", "subscript") || len(parent.Items()) > 1)
	case "(", ")":
		whole := parent.Up().Is("assert_statement", "return_statement", "assignment", "variable_declarator",
			"expression_statement")
		return parent.Is("parenthesized_expression") && whole || parent.Is("import_from_statement") ||
			parent.Up().Is("arrow_function") && parent.Is("formal_parameters") && plainName.MatchString(parent.Text())
	}
	return false
}

var (
	plainName  = regexp.MustCompile(`^\(\s*[\w$]+\s*\)$`)
	textStart  = regexp.MustCompile("^([a-zA-Z]{0,3})(\"\"\"|'''|[\"'`])")
	unescaping = strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `"`, "\\`", "`", "\r\n", "\n")
)

func (t *Token) readText(n *syntax.Node) {
	t.Kind = Text
	m := textStart.FindStringSubmatch(t.Code)
	if m == nil || len(t.Code) < len(m[0])+len(m[2]) {
		return
	}
	prefix, inner := strings.ToLower(m[1]), t.Code[len(m[0]):len(t.Code)-len(m[2])]
	t.quote, t.holes = m[2], n.Child("template_substitution", "interpolation") != nil
	if t.holes {
		prefix += "$"
	}
	if !strings.Contains(prefix, "r") {
		inner = unescaping.Replace(inner)
	}
	t.Value = prefix + `"` + inner + `"`
}

// nameInText returns the name that a text stands for after some tokens, or "". Cypress names its events and its
// assertions by texts, and should('not.be.visible') is then nottobevisible.
func nameInText(before []Token, text string) string {
	if len(before) < 2 || before[len(before)-1].Value != "(" {
		return ""
	}
	switch name := strings.Trim(text, `"`); before[len(before)-2].Word {
	case "on", "once":
		return fold(name)
	case "should", "and":
		words := strings.Split(fold(name), ".")
		if negation := slices.Index(words, "not"); negation >= 0 {
			return "notto" + strings.Join(slices.Delete(words, negation, negation+1), "")
		}
		return "to" + strings.Join(words, "")
	}
	return ""
}

// gap returns what stands between two tokens that are written on one line.
func gap(before, t Token) string {
	if before.end == t.start || strings.Contains("( [ . ?. * !", before.Value) || strings.Contains(") ] . ?. ,", t.Value) {
		return ""
	}
	return " "
}

// title returns that of the test, or the set of tests, which a statement declares.
func title(n *syntax.Node) (_ string, group bool) {
	if n.Is("decorated_definition") {
		n = n.Get("definition")
	}
	name := n.Get("name").Text()
	switch {
	case n.Is("function_definition") && strings.HasPrefix(name, "test"),
		n.Is("method_declaration") && testAnnotation.MatchString(n.Child("modifiers").Text()):
		return name, false
	case n.Is("class_definition") && strings.HasPrefix(name, "Test"):
		return name, true
	case n.Is("expression_statement"):
		return source.Declared(n.Item(0))
	}
	return "", false
}

var testAnnotation = regexp.MustCompile(`@\w*Test\b`)

func (s *Statement) readDeclaration(n *syntax.Node) {
	if n.Is("export_statement", "expression_statement") {
		n = n.Item(0)
	}
	if declarator := n.Child("variable_declarator"); declarator != nil && n.Item(len(n.Items())-1) == declarator {
		n = declarator
	}
	name, value := n.Get("name", "left", "key"), n.Get("value", "right")
	if value == nil || !name.Is("identifier", "property_identifier") {
		return
	}
	s.Name = name.Text()
	if value.Is("await_expression") { // WebdriverIO awaits an element either where it is found or where it is used
		value = value.Item(0)
	}
	if n.Is("variable_declarator", "assignment") {
		s.value = slices.DeleteFunc(slices.Clone(s.Tokens), func(t Token) bool { return t.start < value.Start })
	}
}
