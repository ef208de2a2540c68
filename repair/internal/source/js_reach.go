package source

import "slices"

// Reaches returns a function that reports whether the test that starts at a line may use anything
// that the revision changes.
func (r *Revision) Reaches() func(file string, line int) bool {
	s := &spread{graph: r.graph, seen: map[*node]bool{}}
	for _, c := range r.steps {
		s.runs(c.node)
	}
	for _, c := range r.changes {
		uses := []Use{{Kind: Locates, node: c.before}}
		if !c.chain {
			uses = r.graph.textUses(c.before)
		}
		for _, use := range uses {
			if use.Kind != Locates {
				s.runs(use.node)
				continue
			}
			// A value that a test passes to a helper concerns that test, not all who call the helper.
			if use.state != nil && use.state.calls != nil && !r.graph.keeps(use.node) {
				s.runs(use.state.calls.outermost())
				continue
			}
			for _, consumer := range r.graph.locatorUses(r.graph.chainEnd(use.node), nil) {
				s.runs(consumer.node)
			}
		}
	}
	return s.reaches
}

// Runs returns a function that reports whether the test that starts at a line may run the statement at an offset of a
// file. Where darn sees no test run it, any may.
func (p *Project) Runs(name string, offset int) func(file string, line int) bool {
	s := &spread{graph: p.graph(), seen: map[*node]bool{}}
	if f, err := p.file(name); err == nil {
		at := f.Root
		f.Root.Walk(func(n *node) bool {
			if n.Start <= offset && offset < n.End {
				at = n
			}
			return at == n && n.Start < offset || n == f.Root
		})
		s.runs(at)
	}
	s.everything = s.everything || len(s.tests) == 0
	return s.reaches
}

func (s *spread) reaches(file string, line int) bool {
	return s.everything ||
		slices.ContainsFunc(s.tests, func(n *node) bool { return n.File.Path == file && covers(n, line) })
}

func (f *frame) outermost() *node {
	for f.next != nil {
		f = f.next
	}
	return f.node
}

// keeps reports whether the locator of a call is stored or returned rather than used on the spot.
func (g *graph) keeps(call *node) bool { return g.isLink(call) && g.carried[g.chainEnd(call)] }

// spread finds the tests that run a piece of code.
type spread struct {
	*graph
	seen       map[*node]bool
	tests      []*node // tests, groups and whole files
	everything bool
}

func (s *spread) runs(n *node) {
	fn := n.Within(functionKinds...)
	if fn == nil {
		s.tests = append(s.tests, n.File.Root)
		s.everything = s.everything || !declaresTests(n.File.Root)
		return
	}
	if s.seen[fn] {
		return
	}
	s.seen[fn] = true
	call, _ := callWith(fn)
	fixture, isFixture := s.fixtures[fn]
	switch role := testRole(call); {
	case isFixture:
		s.everything = s.everything || fixture.auto
		for _, e := range fixture.slot.out {
			if e.to.node != nil {
				s.runs(e.to.node)
			}
		}
	case role == "test", role == "group":
		s.tests = append(s.tests, call)
		// A test that a function declares may be reported at that function's call.
		if outer := call.Within(functionKinds...); len(s.callers[outer]) > 0 {
			s.tests = append(s.tests, s.callers[outer]...)
		}
	default:
		s.called(fn)
	}
}

// called marks whatever calls a function, reads it as a getter or hands it to other code.
func (s *spread) called(fn *node) {
	for _, call := range s.callers[fn] {
		s.runs(call)
	}
	w := s.walker()
	w.become(fn, place{}, nil)
	w.run(fn, Other, func(n *node, at *state) {
		if !at.inside && n.Field != "function" {
			s.runs(n)
		}
	})
	if fn.Child("get") != nil {
		for _, e := range s.cells[fn].objects[0].result.out {
			for _, reader := range e.to.out {
				if reader.to.node != nil {
					s.runs(reader.to.node)
				}
			}
		}
	}
}

func declaresTests(root *node) bool {
	found := false
	root.Walk(func(n *node) bool {
		found = found || testRole(n) == "test"
		return !found
	})
	return found
}
