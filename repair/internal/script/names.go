package script

import (
	"slices"
	"strconv"

	"github.com/darn-ci/darn/repair/internal/framework"
)

// Reading and setting variables, members and items.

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
	if fields := slices.DeleteFunc(slices.Clone(alternatives(v)), isFunction); len(fields) > 0 && m.project.Framework.Language == framework.Java {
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
		f.self, f.owner = of, owner
		if f.decorator("property", "cached_property") != nil {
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
