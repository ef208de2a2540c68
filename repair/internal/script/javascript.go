package script

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/source/syntax"
)

var javascript = &language{read: readWith(lowerJavaScript), constructor: "constructor"}

func lowerJavaScript(l *lowering, n *syntax.Node) *node {
	switch n.Kind {
	case "string", "template_string":
		if quote := n.Text()[0]; n.End-n.Start >= 2 {
			holes := slices.DeleteFunc(n.Items(), func(item *syntax.Node) bool { return !item.Is("template_substitution") })
			return l.template(n, n.Start+1, n.End-1, holes, func(start, end int) *Literal {
				return l.file.quoted(start, end, quote, backslashed(false), map[byte][]string{'`': {"${", `\${`}}[quote]...)
			})
		}
	case "regex":
		if body := n.Get("pattern"); body != nil {
			lowered := l.make(opPattern, n, n.Get("flags").Text())
			lowered.literal = l.file.decoded(body.Start, body.End, verbatim)
			lowered.literal.encode = func(before, part, after string) (string, bool) {
				return part, wholePattern.MatchString(before + part + after)
			}
			return lowered
		}
	case "member_expression":
		if n.Text() == "module.exports" {
			return l.make(opName, n, "default")
		}
		if object := n.Get("object").Text(); object == "module.exports" || object == "exports" {
			return l.make(opName, n, n.Get("property").Text())
		}
		return l.strategyOr(n, n.Get("object"), n.Get("property"), map[string]map[string]string{"By": scriptStrategies})
	case "call_expression", "new_expression":
		return l.call(n, l.lower(n.Get("function", "constructor")), n.Get("arguments"))
	case "arrow_function", "function", "function_expression", "function_declaration", "method_definition":
		f := l.function(n, n.Get("name").Text(), scriptParameters(l, n.Get("parameters", "parameter")), n.Get("body"))
		if n.Child("get") != nil {
			f.kids[2].kids = []*node{l.make(opName, n, "property")}
		}
		return f
	case "class", "class_declaration", "abstract_class_declaration":
		base := n.Child("class_heritage").Item(0)
		if base.Is("extends_clause") {
			base = base.Item(0)
		}
		return l.make(opClass, n, n.Get("name").Text(), l.make(opList, nil, "", l.lower(base)), l.block(n.Get("body")), l.make(opList, nil, ""))
	case "field_definition", "public_field_definition":
		name := n.Get("property", "name")
		return l.make(opDeclare, n, "", l.make(opName, name, name.Text()), l.lower(n.Get("value")))
	case "lexical_declaration", "variable_declaration":
		return l.make(opEither, n, "", l.all(n.Items())...)
	case "for_in_statement":
		return l.make(opEach, n, "", l.lower(n.Get("left")), l.lower(n.Get("right")), l.lower(n.Get("body")))
	case "export_statement":
		exported := l.lower(n.Get("declaration", "value"))
		if n.Child("default") != nil {
			return l.make(opDeclare, n, "", l.make(opName, n, "default"), exported)
		}
		if from := n.Get("source"); from != nil {
			return l.importing(n, "*", strings.Trim(from.Text(), `"'`), "")
		}
		return l.make(opEither, n, "", exported)
	case "import_statement":
		return scriptImport(l, n)
	}
	return nil
}

func scriptParameters(l *lowering, n *syntax.Node) (params []*node) {
	items := n.Items()
	if n.Is("identifier") {
		items = []*syntax.Node{n}
	}
	for _, p := range items {
		pattern := cmp.Or(p.Get("pattern", "left"), p)
		switch {
		case pattern.Is("rest_pattern"):
			params = append(params, l.make(opSpread, p, pattern.Item(0).Text()))
		case pattern.Is("object_pattern", "array_pattern"):
			params = append(params, l.lower(pattern))
		default:
			params = append(params, l.make(opNamed, p, pattern.Text(), l.lower(p.Get("value", "right"))))
		}
	}
	return params
}

func scriptImport(l *lowering, n *syntax.Node) *node {
	imports, module := l.make(opEither, n, ""), strings.Trim(n.Get("source").Text(), `"'`)
	n.Child("import_clause").Walk(func(item *syntax.Node) bool {
		switch item.Kind {
		case "identifier":
			imports.kids = append(imports.kids, l.importing(item, item.Text(), module, "default"))
		case "namespace_import":
			imports.kids = append(imports.kids, l.importing(item, item.Item(0).Text(), module, ""))
		case "import_specifier":
			imports.kids = append(imports.kids, l.importing(item, item.Get("alias", "name").Text(), module, item.Get("name").Text()))
		default:
			return true
		}
		return false
	})
	return imports
}

var (
	declaresTests = regexp.MustCompile(`(?m)^\x{FEFF}?\s*(it|test|specify)(\.\w+)?\(`)
	structural    = regexp.MustCompile(`^(x?)(describe|context|suite|it|test|specify|before|after|beforeEach|afterEach|beforeAll|afterAll)(?:\.(only|skip))?$`)
	wholePattern  = regexp.MustCompile(`^(\\.|\[(\\.|[^\]\\\n])*\]|[^/\\\[\n])+$`) // it may stand between slashes
	tagInTitle    = regexp.MustCompile(`@\S+`)
)

func (m *machine) javascriptTests() {
	var specs []string
	for _, name := range m.project.names() {
		if languageOf(name) != javascript {
			continue
		}
		switch text, err := syntax.Read(m.project.FS, name); {
		case err != nil && testFolder.MatchString(name):
			m.module(name) // which notes why it cannot be read
		case declaresTests.Match(text) && (m.cypress == nil || isCypressSpec(name, text)):
			specs = append(specs, name)
		case m.cypress != nil && !declaresTests.Match(text) && cypressSupport.Match(text) && usesCypress.Match(text):
			m.module(name)
		}
	}
	for _, name := range specs {
		m.module(name)
	}
}

// structure evaluates the calls that shape a suite or a page object, and reports whether this is one.
func (m *machine) structure(n *node, s *scope) (value, bool) {
	if finders[n.kids[0].name] != nil && n.typ != "" {
		return m.findBy(n, s), true
	}
	if n.File.language != javascript {
		return nil, false
	}
	if n.kids[0].Code() == "require" {
		imported := m.importModule(texts(m.eval(n.kid(1), s))[0].String(), n.File)
		if module, ok := imported.(*object); ok && module.fields.values["default"] != nil {
			return module.fields.values["default"], true
		}
		return imported, true
	}
	word := structural.FindStringSubmatch(n.kids[0].Code())
	if word == nil {
		return nil, false
	}
	args := m.arguments(n.kids[1:], s)
	body, _ := args.get(len(args.given) - 1).(function)
	title, skipped := texts(args.get(0))[0], word[1] == "x" || word[3] == "skip"
	switch {
	case body.node == nil:
	case slices.Contains([]string{"it", "test", "specify"}, word[2]):
		t := &Test{Title: title.Static(), Groups: m.groups, Skipped: skipped, Span: n.Span}
		t.Tags = tagInTitle.FindAllString(strings.Join(m.groups, " ")+" "+t.Title, -1)
		t.Shares = m.shares
		m.runTest(t, func() { m.invoke(body, nil) })
	case strings.HasPrefix(word[2], "before"), strings.HasPrefix(word[2], "after"):
		m.invoke(body, nil)
	case !skipped:
		m.within(func() {
			m.groups = append(slices.Clip(m.groups), title.Static())
			if options, ok := args.get(1).(*object); ok && options.fields.values["testIsolation"] != nil {
				m.shares = options.fields.values["testIsolation"] == constant("false")
			}
			m.invoke(body, nil)
		})
	}
	return nil, true
}
