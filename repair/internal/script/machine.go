package script

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/darn-ci/darn/repair/internal/framework"
)

// Limits on following a suite.
const (
	maxSteps  = 3_000_000
	maxDepth  = 40
	maxRounds = 50 // of one loop
	// maxWeight is for one value, and maxWork for all together. Sixty lines that each double a text would fill any memory.
	maxWeight = 200_000
	maxWork   = 10_000_000
)

var errTooIntricate = errors.New("the suite is too large or too intricate for darn to follow; run darn on a part of it")

// machine evaluates a suite with what its source alone shows. It takes every branch, and goes round a loop once for each item that it knows.
type machine struct {
	project *Project
	trace   *Trace
	modules map[string]*object
	classes []*class
	defined []function
	called  map[*node]bool
	steps   int
	work    int
	acts    int
	state
}

// state is where the machine is.
type state struct {
	test     *Test
	groups   []string
	stack    []Frame
	at       Frame // the statement that runs
	active   []*node
	branches int
	// tolerance is "swallows" or "expects" inside a block whose errors do not fail the test.
	tolerance string
	waits     bool
	results   *[]value
	suite     *robotSuite
}

func newMachine(p *Project) *machine {
	return &machine{project: p, trace: &Trace{files: map[string]*File{}}, modules: map[string]*object{}, called: map[*node]bool{}}
}

func (m *machine) run() (*Trace, error) {
	switch m.project.Framework {
	case framework.Robot, framework.RobotBrowser, framework.RobotAppium:
		m.robotTests()
	case framework.SeleniumPython, framework.PlaywrightPython, framework.AppiumPython:
		m.pythonTests()
	case framework.SeleniumJava, framework.AppiumJava:
		m.javaTests()
	default:
		m.javascriptTests()
	}
	// A function that no test is seen to call may still be called in a way that darn cannot follow.
	for i := 0; i < len(m.defined); i++ {
		if f := m.defined[i]; !m.called[f.node] {
			if f.owner != nil {
				f.self = m.construct(f.owner, nil)
			}
			m.escape(m.invoke(f, nil))
		}
	}
	if m.steps > maxSteps {
		return nil, errTooIntricate
	}
	return m.trace, nil
}

// load returns a file of the project, or nil if it cannot be read. A file that no test could load has no events.
func (m *machine) load(name string) *File {
	if m.trace.files[name] == nil && name != "" {
		if f, err := m.project.file(name); err == nil {
			m.trace.files[name] = f
		}
	}
	return m.trace.files[name]
}

// module runs a file once, outside any test, and returns its variables.
func (m *machine) module(name string) value {
	if m.modules[name] == nil {
		f := m.load(name)
		if f == nil {
			return unknown(name)
		}
		m.within(func() {
			m.state = state{}
			m.modules[name] = &object{fields: m.scope(nil), module: true}
			m.eval(f.root, m.modules[name].fields)
		})
	}
	return m.modules[name]
}

// within runs f, and then puts the machine back where it was.
func (m *machine) within(f func()) {
	saved := m.state
	f()
	m.state = saved
}

// runTest evaluates the body of a test.
func (m *machine) runTest(t *Test, body func()) {
	m.within(func() {
		m.trace.Tests, m.test, m.stack = append(m.trace.Tests, t), t, nil
		body()
	})
}

func (m *machine) emit(e *Event) *Event {
	e.Test, e.Optional, e.acts = m.test, m.tolerance == "swallows", m.acts
	e.Stack = slices.Clone(m.stack)
	if slices.Reverse(e.Stack); len(e.Stack) == 0 && m.at.statement != nil {
		e.Stack = []Frame{m.at}
	}
	m.trace.Events = append(m.trace.Events, e)
	return e
}

// escape notes that a value goes where darn cannot follow it.
func (m *machine) escape(v value) {
	switch v := v.(type) {
	case Text:
		if v.Spelled() {
			m.emit(&Event{Kind: Other, Text: v})
		}
	case list:
		m.escape(either(v))
	case either:
		for _, item := range v {
			m.escape(item)
		}
	case *object:
		// A dictionary may hold itself.
		keys := v.keys
		v.keys = nil
		for _, key := range keys {
			m.escape(v.fields.values[key])
		}
		v.keys = keys
	case element, lazyElement:
		m.use(v, Use{Purpose: Assert, Action: "evaluate"})
	case pattern:
		m.escape(v.text)
	case condition:
		m.escape(list{v.subject, v.text})
	case function:
		m.invoke(v, nil)
	}
}

func (m *machine) evalAll(nodes []*node, s *scope) (values []value) {
	for _, n := range nodes {
		values = append(values, m.eval(n, s))
	}
	return values
}

// spend gives up the whole run, by a panic that TraceWith recovers from, when there is too much to do.
func (m *machine) spend(work int) {
	if m.work += work; work > maxWeight || m.work > maxWork {
		m.work += maxWork
		panic(errTooIntricate)
	}
}

func (m *machine) eval(n *node, s *scope) value {
	if m.steps++; n == nil || m.steps > maxSteps {
		return nil
	}
	v := m.compute(n, s)
	m.spend(weight(v))
	return v
}

func (m *machine) compute(n *node, s *scope) value {
	switch n.op {
	case opLiteral:
		return Text{{Value: n.literal.Value, Literal: n.literal}}
	case opConstant:
		return constant(n.name)
	case opJoin:
		return m.join(m.evalAll(n.kids, s)...)
	case opName:
		return m.field(m.lookUp(n, s))
	case opMember:
		return m.each(m.eval(n.kids[0], s), func(v value) value { return m.field(m.member(v, n)) })
	case opIndex:
		of, key := m.eval(n.kid(0), s), m.eval(n.kid(1), s)
		return m.index(m.pick(of, key, n, n.kid(0), n.kid(1)), key)
	case opCall:
		return m.call(n, s)
	case opNamed, opSpread:
		return m.eval(n.kid(0), s)
	case opList:
		return list(m.arguments(n.kids, s).given)
	case opDict:
		d := m.dictionary()
		for _, entry := range n.kids {
			d.keys, d.literals[entry.name] = append(d.keys, entry.name), entry.literal
			m.set(d.fields, entry.name, m.eval(entry, s))
		}
		return d
	case opNot:
		return negate(m.eval(n.kid(0), s))
	case opCompare:
		return m.compare(n.name, m.eval(n.kid(0), s), m.eval(n.kid(1), s))
	case opEither:
		return m.union(m.evalAll(n.kids, s)...)
	case opFunction:
		return m.define(n, s)
	case opClass:
		return m.defineClass(n, s)
	}
	return m.execute(n, s)
}

func (m *machine) execute(n *node, s *scope) value {
	switch n.op {
	case opBlock:
		outer := m.at
		for _, statement := range n.kids {
			if statement != nil && statement.File != nil {
				m.at = Frame{statement.Span, statement, n, outer.function}
			}
			m.eval(statement, s)
		}
		m.at = outer
	case opAssign, opDeclare:
		v := m.eval(n.kid(1), s)
		m.assign(n.kid(0), v, s, n.op == opDeclare)
		return v
	case opReturn:
		if v := m.eval(n.kid(0), s); m.results != nil {
			*m.results = append(*m.results, v)
		}
	case opAssert:
		m.assert(m.eval(n.kid(0), s))
	case opIf:
		m.glance(m.eval(n.kid(0), s))
		m.branches++
		m.evalAll(n.kids[1:], s)
		m.branches--
	case opEach:
		for _, item := range m.items(m.eval(n.kid(1), s)) {
			m.assign(n.kid(0), passed(item), s, true)
			m.branches++
			m.eval(n.kid(2), s)
			m.branches--
		}
	case opTry:
		outer := m.tolerance
		if n.name != "" {
			m.tolerance = n.name
		}
		m.eval(n.kid(0), s)
		m.tolerance = outer
		m.branches++
		m.evalAll(n.kids[1:], s)
		m.branches--
	case opImport:
		m.doImport(n, s)
	default:
		m.escape(list(m.evalAll(n.kids, s)))
		return unknown(n.Code())
	}
	return nil
}

// items returns what a loop over a value goes through.
func (m *machine) items(v value) []value {
	switch v := v.(type) {
	case list:
		if len(v) > maxRounds {
			m.escape(v[maxRounds:])
		}
		if len(v) > 0 {
			return v[:min(len(v), maxRounds)]
		}
	case either:
		var all list
		for _, alternative := range v {
			all = append(all, m.items(alternative)...)
		}
		return m.items(all)
	case element, lazyElement:
		e := m.found(v).(element)
		e.find.several = true
		return []value{e}
	default:
		m.escape(v)
	}
	return []value{unknown("an item")}
}

func (m *machine) lookUp(n *node, s *scope) value {
	if n.File != nil && n.File.language == robot {
		return m.robotVariable(n, s)
	}
	switch {
	case n.name == "this" && s.self != nil:
		return s.self
	case n.name == "super" && s.owner != nil:
		return m.super(s)
	}
	holder := s.holder(n.name)
	if n.File != nil && n.File.language.implicitSelf && (holder == nil || holder.parent == nil) {
		if s.self != nil {
			if v := m.member(s.self, n); !isUnknown(v) {
				return v
			}
		}
		if holder == nil {
			return m.javaClass(n)
		}
	}
	if holder == nil {
		return unknown(n.name)
	}
	return holder.values[n.name]
}

// field returns a value without the methods that have the same name, as they may in Java.
func (m *machine) field(v value) value {
	if fields := slices.DeleteFunc(slices.Clone(alternatives(v)), isFunction); len(fields) > 0 && m.project.Framework.InJava() {
		return m.union(fields...)
	}
	return v
}

func isFunction(v value) bool {
	_, ok := v.(function)
	return ok
}

func isUnknown(v value) bool {
	_, ok := v.(unknown)
	return ok || v == nil
}

func (m *machine) assign(target *node, v value, s *scope, declares bool) {
	switch {
	case target == nil:
	case target.op == opName:
		holder := s.holder(target.name)
		self, isObject := s.self.(*object)
		switch language := target.File.language; {
		case declares || language == python || language == robot:
			holder = s
		case language.implicitSelf && isObject && (holder == nil || holder == s.owner.members):
			holder = self.fields
		case holder == nil:
			holder = s
		}
		if declares {
			delete(holder.values, target.name)
		}
		m.set(holder, target.name, v)
	case target.op == opMember:
		switch owner := m.eval(target.kids[0], s).(type) {
		case *object:
			m.set(owner.fields, target.name, v)
		case *class:
			m.set(owner.members, target.name, v)
		default:
			m.escape(v)
		}
	case target.op == opList:
		for i, kid := range target.kids {
			m.assign(kid, m.index(v, constant(strconv.Itoa(i))), s, declares)
		}
	case target.op == opDict:
		for _, kid := range target.kids {
			m.assign(kid.kid(0), m.each(v, func(v value) value { return m.member(v, kid) }), s, declares)
		}
	default:
		m.escape(v)
	}
}

// member returns the field, method or property that a node names.
func (m *machine) member(of value, n *node) value {
	var v value
	var owner *class
	switch of := of.(type) {
	case *object:
		if own, ok := of.fields.own(n.name); ok {
			if f, ok := own.(function); !ok || of.module || f.owner != nil {
				return own
			}
			v = own
		} else if exported, ok := of.fields.own("default"); ok && of.module {
			return m.member(exported, n)
		} else if of.class != nil {
			v, owner = of.class.member(n.name)
		}
	case *class:
		v, owner = of.member(n.name)
	case unknown:
		return unknown(string(of) + "." + n.name)
	case expectation:
		return m.chain(of, n.name)
	case element:
		if of.find.Call != nil && properties[n.name] != "" && n.File != nil {
			return m.framed(n, func() value {
				return m.link(of.find, Call{Method: properties[n.name], Span: fromName(n, n)}, nil, arguments{})
			})
		}
		return m.read(of, n.name)
	case lazyElement:
		return m.read(of, n.name)
	}
	if v == nil {
		return unknown(n.Code())
	}
	return m.each(v, func(v value) value {
		f, ok := v.(function)
		if !ok {
			return v
		}
		if f.self, f.owner = of, owner; f.decorator("property", "cached_property") != nil {
			return m.framed(n, func() value { return m.invoke(f, nil) })
		}
		return f
	})
}

func (m *machine) index(of, key value) value {
	return m.each(of, func(of value) value {
		name := texts(key)[0]
		known := len(alternatives(key)) == 1 && name.Known()
		m.escape(key)
		switch of := of.(type) {
		case list:
			if i, err := strconv.Atoi(name.String()); err == nil && known && i >= -len(of) && i < len(of) {
				return of[(i+len(of))%len(of)]
			}
			return passed(m.union(of...))
		case *object:
			if known {
				return m.member(of, &node{name: name.String()})
			}
			var all []value
			for _, key := range of.keys {
				all = append(all, of.fields.values[key])
			}
			return m.union(all...)
		case element, lazyElement:
			return of
		}
		m.escape(of)
		return unknown("an item")
	})
}

// doImport binds a name to a module or to a member of one. The name * takes all members.
func (m *machine) doImport(n *node, s *scope) {
	module, member := n.kids[0].name, n.kids[1].name
	if n.File.language == java {
		m.importStatic(n, s)
		return
	}
	load := func() value {
		imported := m.importModule(module, n.File)
		if isUnknown(imported) && member != "" && member != "default" {
			// It may be a module of a package.
			if inner := m.importModule(strings.TrimSuffix(module, ".")+"."+member, n.File); !isUnknown(inner) {
				return inner
			}
		}
		if isUnknown(imported) {
			return unknown(n.name)
		}
		if _, exports := imported.(*object).fields.own("default"); member == "" || member == "default" && !exports {
			return imported
		}
		if v := m.member(imported, &node{name: member}); !isUnknown(v) {
			return v
		}
		return m.importModule(strings.TrimSuffix(module, ".")+"."+member, n.File)
	}
	if n.name != "*" {
		s.pending[n.name] = load
	} else if imported, ok := m.importModule(module, n.File).(*object); ok {
		for name, v := range imported.fields.values {
			s.values[name] = v
		}
	}
}
