package script

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// robotSuite is what the tests of one file see.
type robotSuite struct {
	variables *scope
	keywords  []function
	imported  map[string]bool
}

func (m *machine) robotTests() {
	for _, name := range m.project.names() {
		if !strings.EqualFold(path.Ext(name), ".robot") || m.load(name) == nil {
			continue
		}
		f := m.load(name)
		settings := map[string]*node{}
		for _, n := range f.root.kids {
			if n.op == opNamed {
				settings[strings.Replace(n.name, "task", "test", 1)] = n
			}
		}
		m.suite = &robotSuite{variables: m.scope(nil), imported: map[string]bool{}}
		m.importResource(f)
		m.setting(settings["suitesetup"], m.scope(nil))
		for _, n := range f.root.kids {
			if n.typ == isTest {
				m.runTest(&Test{Title: n.name, Span: n.Span}, func() { m.robotTest(n, settings) })
			}
		}
		m.setting(settings["suiteteardown"], m.scope(nil))
	}
}

// setting runs the keyword of a setup or a teardown.
func (m *machine) setting(n *node, s *scope) {
	if n != nil && len(n.kids) > 0 {
		m.within(func() {
			m.at = Frame{}
			m.eval(&node{op: opCall, kids: n.kids, Span: n.Span}, s)
		})
	}
}

func (m *machine) robotTest(test *node, settings map[string]*node) {
	s := m.scope(nil)
	own := func(name string) *node {
		if n := test.decorator(name); n != nil {
			return n
		}
		return settings["test"+name]
	}
	m.setting(own("setup"), s)
	if template := own("template").kid(0); template != nil && template.Code() != "NONE" {
		test.kids[1].statements(func(step *node) {
			if step.op == opCall {
				m.setting(&node{kids: append([]*node{template}, step.kids...), Span: step.Span}, s)
			}
		})
	} else {
		m.eval(test.kids[1], s)
	}
	m.setting(own("teardown"), s)
}

// importResource takes in a file's variables and keywords, and those of what it imports. The first of a name wins.
func (m *machine) importResource(f *File) {
	suite := m.suite
	if f == nil || suite.imported[f.Path] {
		return
	}
	suite.imported[f.Path] = true
	provide := func(name string, compute func() value) {
		if _, has := suite.variables.values[name]; !has && suite.variables.pending[name] == nil {
			suite.variables.pending[name] = compute
		}
	}
	for _, n := range f.root.kids {
		switch {
		case n.op == opDeclare:
			provide(n.kids[0].name, func() (v value) {
				m.within(func() { m.stack, m.branches = nil, 0; v = m.eval(n.kids[1], suite.variables) })
				m.set(m.scope(nil), strings.Trim(n.kids[0].Code(), "${}= "), v)
				return v
			})
		case n.op == opFunction && n.typ != isTest:
			suite.keywords = append(suite.keywords, function{node: n})
		}
	}
	for _, n := range f.root.kids {
		if n.op != opNamed || len(n.kids) == 0 || (n.name != "resource" && n.name != "variables") {
			continue
		}
		if name := m.importedFile(n.kids[0], f); n.name == "resource" {
			m.importResource(m.load(name))
		} else if variables := m.variableFile(name); variables != nil {
			for key, v := range variables.values {
				provide(normal(strings.TrimPrefix(strings.TrimPrefix(key, "LIST__"), "DICT__")), func() value { return v })
			}
		}
	}
}

// importedFile returns the project's file that an import names, or "".
func (m *machine) importedFile(cell *node, from *File) string {
	text := texts(m.eval(cell, m.suite.variables))[0]
	// What follows an unknown folder, such as ${CURDIR}, still tells the file.
	for i, p := range slices.Backward(text) {
		if p.Unknown != "" {
			text = text[i+1:]
			break
		}
	}
	name := strings.TrimPrefix(text.String(), "/")
	if beside := path.Join(path.Dir(from.Path), name); m.project.has(beside) {
		return beside
	}
	if found := m.project.Resolve(strings.TrimLeft(path.Clean(name), "./"), from.Path); found != "" {
		return found
	}
	return m.project.Resolve(strings.ReplaceAll(name, ".", "/")+".py", from.Path)
}

func (m *machine) variableFile(name string) *scope {
	module, ok := m.module(name).(*object)
	if !ok {
		return nil
	}
	for _, maker := range []string{"get_variables", "getVariables", strings.TrimSuffix(path.Base(name), ".py")} {
		switch made := module.fields.values[maker].(type) {
		case *class:
			return made.members
		case function:
			if d, ok := m.invoke(made, nil).(*object); ok {
				return d.fields
			}
		}
	}
	return module.fields
}

var builtInVariables = map[string]value{"empty": Text{}, "space": plain(" "), "/": plain("/"), "true": constant("true"), "false": constant("false")}

func (m *machine) robotVariable(n *node, s *scope) value {
	name := texts(m.eval(n.kid(0), s))[0]
	if n.kid(0) == nil {
		name = plain(n.name)
	}
	if n.kid(0) != nil && n.kids[0].op != opLiteral {
		m.escape(name)
	}
	find := func(name string) value {
		if v, ok := s.own(normal(name)); ok {
			return v
		}
		if v, ok := m.suite.variables.own(normal(name)); ok {
			return v
		}
		return builtInVariables[normal(name)]
	}
	if _, err := strconv.Atoi(name.String()); err == nil && name.Known() {
		return constant(name.String())
	}
	if !name.Known() || strings.HasPrefix(n.Code(), "%") {
		return unknown(n.Code())
	}
	if v := find(name.String()); v != nil {
		return v
	}
	// ${page.email} and ${page["email"]} reach into a value.
	steps := strings.FieldsFunc(name.String(), func(r rune) bool { return strings.ContainsRune(`.[]"'`, r) })
	var v value
	if len(steps) > 1 {
		v = find(steps[0])
		for _, step := range steps[1:] {
			if _, isClass := v.(*class); isClass {
				v = m.member(v, &node{name: step})
			} else {
				v = m.index(v, plain(step))
			}
		}
	}
	if isUnknown(v) {
		return unknown(n.Code())
	}
	return v
}

// keyword runs a call, of which the first cell names the keyword.
func (m *machine) keyword(cells []*node, s *scope) value {
	if len(cells) == 0 {
		return nil
	}
	name := texts(m.eval(cells[0], s))[0]
	for _, name := range unprefixed(name) {
		for _, f := range m.suite.keywords {
			if embedded, ok := embeddedArguments(f.name, name); ok {
				return m.userKeyword(f, embedded, cells[1:], s)
			}
		}
	}
	if cells[0].op != opConstant && cells[0].op != opLiteral {
		m.escape(name)
	}
	names := unprefixed(name)
	for _, name := range slices.Backward(names) {
		if result, ok := m.libraryKeyword(name.String(), cells[1:], s); ok {
			return result
		}
	}
	last := normal(names[len(names)-1].String())
	if m.project.Framework.Mobile() && (last == "goback" || last == "executescript") {
		whole := &node{Span: Span{cells[0].File, cells[0].Start, cells[len(cells)-1].End}}
		if args := m.robotArguments(cells[1:], s, nil); !m.gesture(last, whole, args) {
			return m.plainKeyword(last, args)
		}
		return nil
	}
	return m.builtIn(last, cells[1:], s)
}

var keywordPrefix = regexp.MustCompile(`(?i)^((given|when|then|and|but) |[\w -]+\.)`)

// unprefixed returns a keyword's name, and the same without each Given or Library. before it.
func unprefixed(name Text) []Text {
	names := []Text{name}
	for len(name) > 0 && keywordPrefix.MatchString(name[0].Value) {
		cut := len(keywordPrefix.FindString(name[0].Value))
		name = slices.Clone(name)
		name[0].Value, name[0].From = name[0].Value[cut:], name[0].From+cut
		names = append(names, name)
	}
	return names
}

var embeddedArgument = regexp.MustCompile(`\$\{([^{}:]+)(?::(?:[^{}]|\{[^{}]*\})*)?\}`)

// embeddedArguments reports whether a call means a keyword, and returns the values that stand in its name.
func embeddedArguments(keyword string, call Text) (map[string]value, bool) {
	if !strings.Contains(keyword, "${") {
		return nil, call.Known() && normal(keyword) == normal(call.String())
	}
	// An unknown piece takes up one place, so that it falls into an argument.
	call = slices.Clone(call)
	for i := range call {
		if call[i].Unknown != "" {
			call[i].Value = "\x00"
		}
	}
	fixed := embeddedArgument.Split(keyword, -1)
	for i := range fixed {
		fixed[i] = regexp.QuoteMeta(fixed[i])
	}
	pattern, err := regexp.Compile("(?is)^" + strings.Join(fixed, "(.*?)") + "$")
	if err != nil || !pattern.MatchString(call.String()) {
		return nil, false
	}
	at, values := pattern.FindStringSubmatchIndex(call.String()), map[string]value{}
	for i, name := range embeddedArgument.FindAllStringSubmatch(keyword, -1) {
		text := call.slice(at[2*i+2], at[2*i+3])
		for i := range text {
			text[i].Value = strings.TrimPrefix(text[i].Value, "\x00")
		}
		values[normal(name[1])] = passed(text)
	}
	return values, true
}

// robotArguments evaluates cells. One like name=value is named if the keyword has such a parameter, or "**".
func (m *machine) robotArguments(cells []*node, s *scope, params []string) (args arguments) {
	for _, cell := range cells {
		first, parts := cell, []*node(nil)
		if cell.op == opJoin && len(cell.kids) > 0 {
			first, parts = cell.kids[0], cell.kids[1:]
		}
		var name string
		if first.op == opLiteral && !strings.Contains(first.literal.Code(), `\=`) {
			if before, _, found := strings.Cut(first.literal.Value, "="); found && (slices.Contains(params, normal(before)) || slices.Contains(params, "**")) {
				name = before
			}
		}
		switch {
		case cell.op == opSpread:
			m.spread(&args, m.eval(cell, s))
		case name == "":
			args.given = append(args.given, m.eval(cell, s))
		default:
			values := m.evalAll(parts, s)
			if rest := texts(m.eval(first, s))[0].slice(len(name)+1, len(first.literal.Value)); len(rest) > 0 || len(values) == 0 {
				values = append([]value{rest}, values...)
			}
			if len(values) > 1 {
				values[0] = m.join(values...)
			}
			if slices.Contains(params, normal(name)) {
				name = normal(name)
			}
			args.name(name, values[0])
		}
	}
	return args
}

func (m *machine) userKeyword(f function, embedded map[string]value, cells []*node, s *scope) value {
	var params []string
	for _, p := range f.kids[0].kids {
		params = append(params, p.name)
		if p.typ == "named" {
			params = append(params, "**")
		}
	}
	args := m.robotArguments(cells, s, params)
	// Its embedded arguments are its first parameters, and its own settings its first and last steps.
	whole := *f.node
	whole.kids = slices.Clone(f.kids)
	list, body := &node{op: opList, kids: slices.Clone(f.kids[0].kids)}, &node{op: opEither, kids: []*node{f.kids[1]}}
	for name, v := range embedded {
		list.kids = append(list.kids, &node{op: opNamed, name: name})
		args.name(name, v)
	}
	for _, setting := range f.kids[2].kids {
		switch call := (&node{op: opCall, kids: setting.kids, Span: setting.Span}); setting.name {
		case "return":
			body.kids = append(body.kids, &node{op: opReturn, kids: setting.kids})
		case "setup", "teardown":
			body.kids = append(body.kids, call)
		}
	}
	if slices.ContainsFunc(m.active, func(n *node) bool { return n.Span == f.Span }) {
		m.escape(args.all())
		return unknown(f.name)
	}
	whole.kids[0], whole.kids[1] = list, body
	return m.invoke(function{node: &whole}, &args)
}
