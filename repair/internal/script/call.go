package script

import (
	"cmp"
	"slices"
	"strconv"
)

// arguments are those of one call.
type arguments struct {
	given []value
	named map[string]value
	names []string
}

// get returns the argument at a position or with one of the names, or nil.
func (a arguments) get(i int, names ...string) value {
	for _, name := range names {
		if v, ok := a.named[name]; ok {
			return v
		}
	}
	if i >= 0 && i < len(a.given) {
		return a.given[i]
	}
	return nil
}

func (a arguments) all() list {
	all := list(slices.Clone(a.given))
	for _, name := range a.names {
		all = append(all, a.named[name])
	}
	return all
}

func (a *arguments) name(name string, v value) {
	if a.named == nil {
		a.named = map[string]value{}
	}
	a.named[name] = v
	a.names = append(a.names, name)
}

func (m *machine) arguments(nodes []*node, s *scope) (a arguments) {
	for _, n := range nodes {
		switch v := m.eval(n, s); {
		case n == nil:
		case n.op == opNamed:
			a.name(n.name, v)
		case n.op == opSpread:
			m.spread(&a, v)
		default:
			a.given = append(a.given, v)
		}
	}
	return a
}

func (m *machine) spread(a *arguments, v value) {
	if d, ok := v.(*object); ok {
		for _, key := range d.keys {
			a.name(key, d.fields.values[key])
		}
		return
	}
	first, ok := alternatives(v)[0].(list)
	if !ok {
		a.given = append(a.given, v)
	}
	for i := range first {
		a.given = append(a.given, m.index(v, constant(strconv.Itoa(i))))
	}
}

// framed runs f as a call at a node.
func (m *machine) framed(n *node, f func() value) value {
	frame := m.at
	frame.Span = n.Span
	if n.File == nil {
		return f()
	}
	m.stack = append(m.stack, frame)
	defer func() { m.stack = m.stack[:len(m.stack)-1] }()
	return f()
}

func (m *machine) call(n *node, s *scope) value {
	if n.File.language == robot {
		return m.framed(n, func() value { return m.keyword(n.kids, s) })
	}
	callee := n.kids[0]
	var receiver, target value
	switch callee.op {
	case opMember:
		receiver = m.eval(callee.kids[0], s)
	case opName:
		target = m.lookUp(callee, s)
	default:
		target = m.eval(callee, s)
	}
	if v, ok := m.structure(n, s); ok {
		return v
	}
	args := m.arguments(n.kids[1:], s)
	return m.framed(n, func() value {
		if callee.op != opMember {
			if parent, ok := target.(*object); ok && callee.name == "super" {
				return m.callSuper(parent, n, args)
			}
			return m.apply(target, nil, n, args)
		}
		return m.each(receiver, func(receiver value) value {
			switch receiver.(type) {
			case *object, *class:
				return m.apply(m.member(receiver, callee), receiver, n, args)
			}
			return m.library(receiver, n, args)
		})
	})
}

// apply calls a value. Of several overloads it takes those that suit the arguments.
func (m *machine) apply(target, receiver value, n *node, args arguments) value {
	if overloads, ok := target.(either); ok {
		if fitting := slices.DeleteFunc(slices.Clone(overloads), func(v value) bool {
			f, ok := v.(function)
			return !ok || !f.suits(args)
		}); len(fitting) > 0 {
			target = fitting
		}
	}
	return m.each(target, func(target value) value {
		switch target := target.(type) {
		case function:
			return m.invoke(target, &args)
		case *class:
			return m.construct(target, &args)
		case Text:
			return list{target, args.get(0)} // By.id("email")
		}
		return m.library(receiver, n, args)
	})
}

func (f function) suits(args arguments) bool {
	params := f.kids[0].kids
	if len(params) != len(args.given) {
		return len(params) > 0 && params[len(params)-1].op == opSpread
	}
	for i, p := range params {
		var kind string
		switch args.given[i].(type) {
		case list:
			kind = "By"
		case Text:
			kind = "String"
		case element, lazyElement:
			kind = "WebElement"
		}
		if kind != "" && kind != p.typ && slices.Contains([]string{"By", "String", "WebElement"}, p.typ) {
			return false
		}
	}
	return true
}

func (m *machine) define(n *node, s *scope) value {
	f := function{node: n, closure: s}
	if s.owner != nil && s == s.owner.members {
		f.owner, f.closure = s.owner, s.parent
	}
	if n.name == "" {
		return f
	}
	if len(m.active) == 0 {
		m.defined = append(m.defined, f)
	}
	if earlier, ok := s.own(n.name); ok && n.File.language == java {
		s.values[n.name] = append(either(alternatives(earlier)), f)
	} else {
		s.values[n.name] = f
	}
	return f
}

// invoke runs a function. Without arguments, its parameters are unknown.
func (m *machine) invoke(f function, args *arguments) (result value) {
	if slices.Contains(m.active, f.node) || len(m.active) > maxDepth {
		if args != nil {
			m.escape(args.all())
		}
		return unknown(f.name)
	}
	m.called[f.node] = true
	s, params := m.scope(f.closure), f.kids[0].kids
	if f.self != nil {
		s.self, s.owner = f.self, cmp.Or(f.owner, s.owner)
		if f.File.language.explicitSelf && f.owner != nil && len(params) > 0 && f.decorator("staticmethod") == nil {
			s.values[params[0].name], params = f.self, params[1:]
		}
	}
	for i, p := range params {
		var v value
		switch {
		case args == nil:
		case p.op == opSpread && p.typ == "named":
			v = m.leftover(*args, params)
		case p.op == opSpread:
			v = list(args.given[min(i, len(args.given)):])
		default:
			v = args.get(i, p.name)
		}
		if v == nil && p.op == opNamed {
			v = m.eval(p.kid(0), s)
		}
		if v == nil {
			v = unknown(p.name)
		}
		if p.op == opDict || p.op == opList {
			m.assign(p, v, s, true)
		} else {
			s.values[p.name] = passed(v)
		}
	}
	m.within(func() {
		m.active = append(slices.Clip(m.active), f.node)
		m.results = new([]value)
		m.at.function = f.node
		m.eval(f.kids[1], s)
		result = m.union(*m.results...)
	})
	return result
}

// leftover returns the named arguments that no parameter takes.
func (m *machine) leftover(args arguments, params []*node) value {
	d := m.dictionary()
	for _, name := range args.names {
		if !slices.ContainsFunc(params, func(p *node) bool { return p.name == name }) {
			d.keys = append(d.keys, name)
			d.fields.values[name] = args.named[name]
		}
	}
	return d
}

func (m *machine) defineClass(n *node, s *scope) value {
	c := &class{node: n, members: m.scope(s)}
	c.members.self, c.members.owner = c, c
	s.values[n.name] = c
	for _, base := range m.evalAll(n.kids[0].kids, s) {
		if base, ok := base.(*class); ok && !base.inherits(c) {
			c.bases = append(c.bases, base)
		}
	}
	m.eval(n.kids[1], c.members)
	if len(m.active) == 0 {
		for name := range c.members.values {
			m.owners[name] = append(m.owners[name], c)
		}
	}
	return c
}

func (c *class) inherits(other *class) bool {
	return c == other || slices.ContainsFunc(c.bases, func(base *class) bool { return base.inherits(other) })
}

func (m *machine) construct(c *class, args *arguments) value {
	o := &object{class: c, fields: m.scope(nil)}
	m.initialize(o, c.File.language, args)
	return o
}

func (m *machine) initialize(o *object, l *language, args *arguments) {
	switch constructor := m.member(o, &node{name: l.constructor}); {
	case isUnknown(constructor) && args != nil:
		m.escape(args.all())
	case isUnknown(constructor):
	case args == nil:
		m.escape(constructor)
	default:
		m.apply(constructor, o, nil, *args)
	}
}

// super returns the running method's object as its base class sees it.
func (m *machine) super(s *scope) value {
	self, ok := s.self.(*object)
	if !ok || len(s.owner.bases) == 0 {
		return unknown("super")
	}
	// Its methods are bound to this view, so it keeps the other members of the whole class too.
	view := &class{node: s.owner.node, members: m.scope(nil), bases: append(slices.Clone(s.owner.bases), self.class)}
	return &object{class: view, fields: self.fields}
}

func (m *machine) callSuper(parent *object, n *node, args arguments) value {
	if !n.File.language.explicitSelf {
		m.initialize(parent, n.File.language, &args)
	}
	return parent
}

// byMethodName calls the one method of the project that has a name, for an object whose class is not known.
func (m *machine) byMethodName(n *node, args arguments) (value, bool) {
	callee := n.kids[0]
	owners := m.owners[callee.name]
	if len(owners) != 1 || callee.op != opMember || len(m.active) > maxDepth {
		return nil, false
	}
	method := m.member(m.construct(owners[0], nil), callee)
	if !slices.ContainsFunc(alternatives(method), isFunction) {
		return nil, false
	}
	return m.apply(method, nil, n, args), true
}
