package script

import (
	"maps"
	"slices"
)

// value is what an expression may yield: a Text, or one of the types below.
type value any

type (
	// unknown comes from outside the project, or from the run. It holds the code that names it.
	unknown  string
	constant string
	list     []value
	either   []value

	// object is an instance, a dictionary or a module.
	object struct {
		class  *class
		fields *scope
		// keys are a dictionary's, in order, and literals the strategies among them.
		keys     []string
		literals map[string]*Literal
		module   bool
	}
	class struct {
		*node
		bases   []*class
		members *scope
	}
	function struct {
		*node
		closure *scope
		self    value
		owner   *class
	}

	// pattern is a regular expression.
	pattern struct {
		text  Text
		flags string
	}

	// element is what a find returned.
	element struct{ find *Event }
	// lazyElement is found anew at each use, as a field with @FindBy is.
	lazyElement struct {
		by, text Text
		list     bool
	}
	// reading is something that was read from an element. what is "text", "shown", "count" or "other".
	reading struct {
		find    *Event
		use     int
		what    string
		negated bool
	}
	// claim is a reading and the text or number that it is compared with.
	claim struct {
		reading
		text    *Event
		number  constant
		partial bool
	}
	// condition is what an explicit wait waits for.
	condition struct {
		subject, text value
		use           Use
		list          bool
	}
	// expectation is expect(subject), before its matcher.
	expectation struct {
		subject value
		negated bool
	}
)

// maxAlternatives is how many values an expression may have before darn loses sight of it.
const maxAlternatives = 32

func alternatives(v value) []value {
	if e, ok := v.(either); ok {
		return e
	}
	return []value{v}
}

// weight is about the number of pieces that it takes to spell a value out.
func weight(v value) (sum int) {
	switch v := v.(type) {
	case Text:
		for _, p := range v {
			sum += 1 + len(p.Value)/64
		}
	case list:
		return weight(either(v))
	case either:
		for _, item := range v {
			sum += max(1, weight(item))
		}
	}
	return sum
}

// union returns a value that is any of the given ones.
func (m *machine) union(values ...value) value {
	var all either
	for _, v := range values {
		for _, alternative := range alternatives(v) {
			text, isText := alternative.(Text)
			if alternative != nil && !slices.ContainsFunc(all, func(known value) bool {
				other, ok := known.(Text)
				return ok && isText && slices.Equal(other, text)
			}) {
				all = append(all, alternative)
			}
		}
	}
	switch {
	case len(all) == 0:
		return nil
	case len(all) == 1:
		return all[0]
	case len(all) > maxAlternatives:
		m.escape(all)
		return unknown("one of many")
	}
	return all
}

// each applies f to every alternative of a value.
func (m *machine) each(v value, f func(value) value) value {
	var results []value
	for _, alternative := range alternatives(v) {
		results = append(results, f(alternative))
	}
	return m.union(results...)
}

// texts returns what a value may read as.
func texts(v value) (all []Text) {
	for _, alternative := range alternatives(v) {
		switch v := alternative.(type) {
		case Text:
			all = append(all, v)
		case constant:
			all = append(all, plain(string(v)))
		case list:
			var joined Text
			for _, item := range v {
				joined = slices.Concat(joined, Text{{Unknown: "a list"}}, texts(item)[0])
			}
			all = append(all, joined)
		case unknown:
			all = append(all, Text{{Unknown: string(v) + " "}})
		default:
			all = append(all, Text{{Unknown: "a value"}})
		}
	}
	return all
}

// passed marks the texts in a value as depending on a caller.
func passed(v value) value {
	switch v := v.(type) {
	case Text:
		v = slices.Clone(v)
		for i := range v {
			v[i].passed = true
		}
		return v
	case constant:
		return v
	case either:
		marked := make(either, len(v))
		for i := range v {
			marked[i] = passed(v[i])
		}
		return marked
	}
	return v
}

// join returns the values' texts in a row.
func (m *machine) join(parts ...value) value {
	joined := []Text{nil}
	for _, part := range parts {
		var longer []Text
		_, number := part.(constant)
		for _, text := range texts(part) {
			text = slices.Clone(text)
			for i, p := range text {
				// What was a template already keeps its own holes.
				text[i].Hole = p.Hole || p.Unknown != "" || number || p.passed && len(text) == 1
			}
			for _, start := range joined {
				m.spend(len(start) / 8)
				longer = append(longer, slices.Concat(start, text))
			}
		}
		joined = longer
		if len(joined) > maxAlternatives {
			m.escape(list(parts))
			return unknown("one of many")
		}
	}
	values := make([]value, len(joined))
	for i, text := range joined {
		values[i] = text
	}
	return m.union(values...)
}

// scope holds variables. Those of a file or a class are worked out when first needed.
type scope struct {
	values  map[string]value
	pending map[string]func() value
	parent  *scope
	self    value
	owner   *class
	// branches is how deep in conditions and loops the scope was made.
	branches int
}

func (m *machine) scope(parent *scope) *scope {
	s := &scope{values: map[string]value{}, pending: map[string]func() value{}, parent: parent, branches: m.branches}
	if parent != nil {
		s.self, s.owner = parent.self, parent.owner
	}
	return s
}

func (s *scope) own(name string) (value, bool) {
	if compute := s.pending[name]; compute != nil {
		delete(s.pending, name)
		s.values[name] = compute()
	}
	v, ok := s.values[name]
	return v, ok
}

// holder returns the nearest scope that has a variable, or nil.
func (s *scope) holder(name string) *scope {
	for ; s != nil; s = s.parent {
		if _, ok := s.own(name); ok {
			return s
		}
	}
	return nil
}

// set gives a variable a value. In a branch it may also keep the one it had.
func (m *machine) set(s *scope, name string, v value) {
	if old, ok := s.own(name); ok && m.branches > s.branches {
		v = m.union(old, v)
	}
	s.values[name] = v
	if text, ok := v.(Text); ok && len(text) == 1 && text[0].Literal != nil && !text[0].passed {
		m.trace.Data = append(m.trace.Data, Datum{name, text[0]})
	}
}

func (m *machine) dictionary() *object {
	return &object{fields: m.scope(nil), literals: map[string]*Literal{}}
}

// member returns a class's own or inherited member, and the class that has it.
func (c *class) member(name string) (value, *class) {
	if v, ok := c.members.own(name); ok {
		return v, c
	}
	for _, base := range c.bases {
		if v, owner := base.member(name); owner != nil {
			return v, owner
		}
	}
	return nil, nil
}

// decorator returns the decorator or annotation of a definition that has one of the names, or nil.
func (n *node) decorator(names ...string) *node {
	for i := 0; n.kid(2) != nil && i < len(n.kids[2].kids); i++ {
		d := n.kids[2].kids[i]
		callee := d
		if d.op == opCall {
			callee = d.kids[0]
		}
		if slices.Contains(names, callee.name) {
			return d
		}
	}
	return nil
}

// inOrder returns the functions and classes of a scope as they stand in their files.
func inOrder(s *scope) (definitions []value) {
	start := func(v value) int {
		if c, ok := v.(*class); ok {
			return c.Start
		}
		return v.(function).Start
	}
	for _, name := range slices.Sorted(maps.Keys(s.values)) {
		switch v := s.values[name].(type) {
		case function, *class:
			definitions = append(definitions, v)
		case either:
			definitions = append(definitions, slices.DeleteFunc(slices.Clone(v), func(v value) bool { return !isFunction(v) })...)
		}
	}
	slices.SortStableFunc(definitions, func(a, b value) int { return start(a) - start(b) })
	return definitions
}

// methods returns a class's own and inherited methods, those of its bases first.
func (c *class) methods() (all []function) {
	for _, base := range c.bases {
		all = append(all, base.methods()...)
	}
	for _, v := range inOrder(c.members) {
		if f, ok := v.(function); ok {
			all = append(slices.DeleteFunc(all, func(inherited function) bool { return inherited.name == f.name && inherited.owner != c }), f)
		}
	}
	return all
}
