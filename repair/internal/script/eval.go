package script

// How the machine evaluates each kind of node.

func (m *machine) evalAll(nodes []*node, s *scope) (values []value) {
	for _, n := range nodes {
		values = append(values, m.eval(n, s))
	}
	return values
}

func (m *machine) eval(n *node, s *scope) value {
	m.steps++
	if n == nil || m.steps > maxSteps {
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
	case opPattern:
		return pattern{Text{{Value: n.literal.Value, Literal: n.literal}}, n.name}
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
			d.keys = append(d.keys, entry.name)
			d.literals[entry.name] = entry.literal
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
