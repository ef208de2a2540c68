package script

import (
	"path"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/source/syntax"
)

var java = &language{read: readWith(lowerJava), constructor: "<init>", implicitSelf: true}

// methodStrategies are the names in Java's and JavaScript's By, and in @FindBy.
func methodStrategies(css string) map[string]string {
	return map[string]string{
		locator.ByID: "id", locator.ByName: "name", locator.ByClass: "className", locator.ByTag: "tagName", locator.ByCSS: css,
		locator.ByXPath: "xpath", locator.ByLink: "linkText", locator.ByPartialLink: "partialLinkText",
	}
}

var (
	scriptStrategies = methodStrategies("css")
	javaStrategies   = map[string]map[string]string{"By": methodStrategies("cssSelector"), "How": constantStrategies("CSS"), "AppiumBy": appiumMethods}
	// finders holds the strategies of the annotations that a page factory reads.
	finders = map[string]map[string]string{"FindBy": scriptStrategies, "AndroidFindBy": androidFindBy, "iOSXCUITFindBy": iosFindBy}
)

func lowerJava(l *lowering, n *syntax.Node) *node {
	switch n.Kind {
	case "string_literal":
		if n.End-n.Start >= 2 && !strings.HasPrefix(n.Text(), `"""`) {
			return l.text(n, l.file.quoted(n.Start+1, n.End-1, '"', backslashed(false)))
		}
	case "field_access":
		return l.strategyOr(n, n.Get("object"), n.Get("field"), javaStrategies)
	case "method_invocation":
		if n.Get("object") == nil {
			return l.call(n, l.lower(n.Get("name")), n.Get("arguments"))
		}
		return l.call(n, l.strategyOr(n, n.Get("object"), n.Get("name"), javaStrategies), n.Get("arguments"))
	case "object_creation_expression", "explicit_constructor_invocation":
		return l.call(n, l.lower(n.Get("type", "constructor")), n.Get("arguments"))
	case "generic_type", "class_literal", "superclass":
		return l.lower(n.Item(0))
	case "cast_expression":
		return l.lower(n.Get("value"))
	case "lambda_expression":
		return l.function(n, "", javaParameters(l, n.Get("parameters")), n.Get("body"))
	case "method_declaration":
		return l.function(n, n.Get("name").Text(), javaParameters(l, n.Get("parameters")), n.Get("body"), javaAnnotations(l, n)...)
	case "constructor_declaration":
		return l.function(n, "<init>", javaParameters(l, n.Get("parameters")), n.Get("body"))
	case "class_declaration", "interface_declaration":
		bases := l.make(opList, nil, "", l.lower(n.Get("superclass")))
		return l.make(opClass, n, n.Get("name").Text(), bases, l.block(n.Get("body")), l.make(opList, nil, "", javaAnnotations(l, n)...))
	case "field_declaration", "local_variable_declaration", "constant_declaration":
		return javaVariables(l, n)
	case "enhanced_for_statement":
		return l.make(opEach, n, "", l.lower(n.Get("name")), l.lower(n.Get("value")), l.lower(n.Get("body")))
	case "element_value_pair":
		pair := l.make(opNamed, n, n.Get("key").Text(), l.lower(n.Get("value")))
		pair.literal = l.file.strategy(n.Get("key").Start, n.Get("key").End, finders[n.Parent.Parent.Get("name").Text()])
		return pair
	case "element_value_array_initializer":
		return l.group(n)
	case "import_declaration":
		parts := strings.Split(strings.Trim(n.Text(), "; "), ".")
		if last := len(parts) - 1; n.Child("static") != nil && last > 0 {
			return l.importing(n, parts[last], parts[last-1], strings.TrimPrefix(parts[last], "*"))
		}
		return l.make(opEither, n, "")
	}
	return nil
}

func javaParameters(l *lowering, n *syntax.Node) (params []*node) {
	if n.Is("identifier") {
		return []*node{l.make(opNamed, n, n.Text())}
	}
	for _, p := range n.Items() {
		param := l.make(opNamed, p, p.Text())
		if p.Is("spread_parameter") {
			param.op, param.name = opSpread, p.Child("variable_declarator").Get("name").Text()
		} else if name := p.Get("name"); name != nil {
			param.name, param.typ = name.Text(), p.Get("type").Text()
		}
		params = append(params, param)
	}
	return params
}

func javaAnnotations(l *lowering, n *syntax.Node) (annotations []*node) {
	for _, a := range n.Child("modifiers").Items() {
		name := a.Get("name").Text()
		annotations = append(annotations, l.call(a, l.make(opName, a, name[strings.LastIndex(name, ".")+1:]), a.Get("arguments")))
	}
	return annotations
}

func javaVariables(l *lowering, n *syntax.Node) *node {
	declarations, annotations := l.make(opEither, n, ""), javaAnnotations(l, n)
	// A field may have one for each platform.
	findBy := slices.DeleteFunc(annotations, func(a *node) bool { return finders[a.kids[0].name] == nil })
	for _, a := range findBy {
		a.typ = n.Get("type").Text()
	}
	for _, item := range n.Items() {
		if !item.Is("variable_declarator") {
			continue
		}
		declaration := l.lower(item)
		if len(findBy) > 0 {
			declaration.kids[1] = l.make(opEither, n, "", findBy...)
		}
		declarations.kids = append(declarations.kids, declaration)
	}
	return declarations
}

// findBy evaluates the annotation of a field that PageFactory fills.
func (m *machine) findBy(n *node, s *scope) value {
	lazy := lazyElement{list: strings.HasPrefix(n.typ, "List")}
	for _, pair := range n.kids[1:] {
		text := texts(m.eval(pair, s))[0]
		switch {
		case pair.name == "how":
			lazy.by = text
		case pair.literal != nil:
			lazy.by = Text{{Value: pair.literal.Value, Literal: pair.literal}}
			fallthrough
		default:
			lazy.text = text
		}
	}
	return lazy
}

// javaClass returns the class of the project that a name means. Those of one package need no import.
func (m *machine) javaClass(n *node) value {
	if module, ok := m.module(m.project.Resolve(n.name+".java", n.File.Path)).(*object); ok {
		if c, ok := module.fields.own(n.name); ok {
			return c
		}
	}
	return unknown(n.name)
}

// importStatic binds one or all members of a class.
func (m *machine) importStatic(n *node, s *scope) {
	c, ok := m.javaClass(&node{name: n.kids[0].name, Span: n.Span}).(*class)
	if !ok {
		return
	}
	for name, v := range c.members.values {
		if n.name == "*" || n.name == name {
			s.values[name] = v
		}
	}
}

func (m *machine) javaTests() {
	for _, name := range m.project.names() {
		if path.Ext(name) != ".java" || strings.Contains("/"+name, "/src/main/") {
			continue
		}
		if module, ok := m.module(name).(*object); ok {
			_, qualified, _ := strings.Cut("/"+strings.TrimSuffix(path.Dir(name), "/")+"/", "/java/")
			m.javaTestsIn(module.fields, strings.ReplaceAll(qualified, "/", "."))
		}
	}
}

// javaTestsIn runs the tests of the classes in a scope, whose names start with a prefix.
func (m *machine) javaTestsIn(s *scope, prefix string) {
	for _, definition := range inOrder(s) {
		c, ok := definition.(*class)
		if !ok {
			continue
		}
		m.javaTestsIn(c.members, prefix+c.name+"$")
		if head, _, _ := strings.Cut(c.Code(), "class "+c.name); strings.Contains(head, "abstract") {
			continue
		}
		for _, method := range c.methods() {
			if method.decorator("Test", "ParameterizedTest", "RepeatedTest") != nil {
				m.javaTest(c, method, prefix+c.name)
			}
		}
	}
}

func (m *machine) javaTest(c *class, method function, group string) {
	t := &Test{Title: method.name, Groups: []string{group}, Span: method.Span}
	for _, d := range slices.Concat(c.kids[2].kids, method.kids[2].kids) {
		args := m.arguments(d.kids[1:], c.members)
		t.Skipped = t.Skipped || d.kids[0].name == "Disabled" || d.kids[0].name == "Ignore" || args.named["enabled"] == constant("false")
		tags := args.named["groups"]
		if d.kids[0].name == "Tag" {
			tags = args.get(0)
		}
		for _, piece := range texts(tags)[0] {
			if piece.Value != "" {
				t.Tags = append(t.Tags, piece.Value)
			}
		}
	}
	m.runTest(t, func() {
		self := m.construct(c, nil)
		hooks := func(when string) []function {
			return slices.DeleteFunc(c.methods(), func(f function) bool {
				return f.decorator(when, when+"Each", when+"All", when+"Method", when+"Class", when+"Test", when+"Suite") == nil
			})
		}
		for _, f := range slices.Concat(hooks("Before"), []function{method}, hooks("After")) {
			f.self = self
			m.invoke(f, nil)
		}
	})
}
