package source

import (
	"regexp"
	"slices"
	"strings"
)

// discards reports whether an expression's value has no bearing on the test.
func discards(n *node) bool {
	call, i := callWith(n)
	return n.Up().Is("expression_statement", "type_query") || receiver(call).Text() == "console" ||
		method(call) == "step" && i == 0 || isExpect(call) && i == 1
}

func (w *walker) textArrives(n *node, s *state) {
	if form := formAround(n); form != nil && !s.inside {
		at := s.place
		at.forms = w.push(form, at.forms)
		w.become(form, at, s)
		return
	}
	switch call, i := callWith(n); {
	case call == nil:
		w.use(Other, n, s)
	case w.isLink(call), w.takesSelector(call) && i == 0 && !s.inside:
		w.use(Locates, call, s)
	case wordingOf(call) == n && expectOf(call) != nil:
		if _, negated := matcherOf(expectOf(call)); negated {
			w.use(Excludes, call, s)
		} else {
			w.use(Expects, call, s)
		}
	case awaiters[method(call)] && i == 0 && !s.inside:
		w.use(Awaits, call, s)
	case typing[method(call)]:
		w.use(Types, call, s)
	default:
		w.use(Other, call, s)
	}
}

func (w *walker) locatorArrives(n *node, s *state) {
	on := callOn(n)
	with, _ := callWith(n)
	switch {
	case isExpect(with):
		w.expect(with, s)
	case s.derived:
		if on != nil {
			w.become(on, s.place, s)
		}
	case w.isLink(with):
		w.become(with, s.place, s)
	case s.inside:
		w.use(Asserted, n, s)
	case w.isLink(on):
		w.become(on, s.place, s)
	case on != nil:
		w.consume(on, s)
	case method(with) == "dragTo":
		w.use(Acted, with, s)
	default:
		w.use(Asserted, n, s)
	}
}

var (
	awaitsAbsence  = regexp.MustCompile(`state["']?\s*:\s*["'\x60](?:hidden|detached)`)
	assertsAbsence = regexp.MustCompile(`(?:visible|attached)["']?\s*:\s*false`)
	presence       = set("toBeVisible toBeAttached toBeInViewport")
)

// consume records a method that is called on the locator.
func (w *walker) consume(call *node, s *state) {
	switch name := method(call); {
	case actions[name]:
		w.use(Acted, call, s)
	case awaitsAbsence.MatchString(call.Get("arguments").Text()):
		w.use(Absent, call, s)
	default:
		w.use(Asserted, call, s)
		w.become(call, place{derived: true}, s)
	}
}

func (w *walker) expect(expect *node, s *state) {
	matcher, negated := matcherOf(expect)
	if matcher == nil {
		w.use(Asserted, expect, s)
		return
	}
	name, args := method(matcher), matcher.Get("arguments").Text()
	absent := name == "toBeHidden" || name == "toHaveCount" && argument(matcher, 0).Text() == "0" ||
		assertsAbsence.MatchString(args)
	if absent != negated && (absent || presence[name]) {
		w.use(Absent, matcher, s)
		return
	}
	var expected []string
	for _, arg := range arguments(matcher) {
		if name == "toHaveCount" {
			break
		}
		for _, element := range w.elements(arg) {
			expected = append(expected, w.literalsInto(element)...)
		}
	}
	w.use(Asserted, matcher, s, expected...)
}

// literalsInto returns all text that may reach an expression, from any caller.
func (g *graph) literalsInto(n *node) []string {
	var found []string
	seen := map[*cell]bool{}
	var visit func(c *cell)
	visit = func(c *cell) {
		if c == nil || seen[c] {
			return
		}
		seen[c] = true
		for _, e := range c.in {
			visit(e.from)
		}
		if f := shape(c.node); f != nil {
			for _, part := range f.Parts {
				if part.Hole != nil {
					visit(g.cells[part.Hole.expr])
				} else if strings.TrimSpace(part.Literal) != "" {
					found = append(found, part.Literal)
				}
			}
		}
	}
	visit(g.cells[n])
	if g.cells[n] == nil {
		visit(&cell{node: n})
	}
	return found
}

// asksForOtherKey reports whether a call such as t('b') cannot return what table[key] read under 'a'.
func (g *graph) asksForOtherKey(leave, lookup *edge) bool {
	key := g.declared[computedKey(lookup.to.node)]
	i := slices.IndexFunc(parameters(leave.from.owner.node), func(p *node) bool {
		return p == key || p.Get("pattern") == key
	})
	if key == nil || i < 0 || len(g.cells[key].in) > 1 && key.Field == "pattern" {
		return false
	}
	arg := argument(leave.leave, i)
	return arg.Is("string") && stringValue(arg) != lookup.key
}

// testAround returns the test that holds n, or nil.
func testAround(n *node) *node {
	for n != nil && testRole(n) != "test" {
		n = n.Parent
	}
	return n
}

// handedOver returns the expressions in a scope that are arguments or the values of properties.
func handedOver(scope *node) []*node {
	var found []*node
	scope.Walk(func(n *node) bool {
		if n.Is("string", "template_string", "identifier", "member_expression") &&
			(n.Parent.Is("arguments", "array") || n.Field == "value") {
			found = append(found, n)
		}
		return true
	})
	return found
}
