package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
)

// UseKind says what becomes of a text or a locator.
type UseKind int

// The uses of a text, then those of a locator.
const (
	Other    UseKind = iota // anything that is not understood
	Locates                 // it is an argument of a link
	Expects                 // it is the wording that an assertion expects
	Excludes                // it is wording that an assertion expects not to find
	Types                   // it is typed or selected
	Awaits                  // it is the address of a request that the test waits for

	Acted    // it is clicked, filled and so on
	Asserted // it is asserted, awaited or read, or goes out of sight
	Absent   // it is expected to be gone or hidden
)

// Use is a place where a value ends up.
type Use struct {
	Kind UseKind
	Site locator.Site
	// Expected holds the values that an asserted locator is compared with.
	Expected []string

	node  *node // the call, or else the expression
	state *state
}

// Uses returns every place where the value of a form may end up.
func (p *Project) Uses(f *Form) []Use { return p.graph().textUses(f.node) }

// state is one step of a value's way through the graph.
type state struct {
	place
	prev *state
}

type place struct {
	cell    *cell
	inside  bool   // the cell holds a container or function that holds the value
	derived bool   // the cell holds something that was read from the locator
	calls   *frame // the calls that the value has entered and not left
	forms   *frame // the templates that it has become part of
	lookup  *edge  // the read with a computed key that it last passed
}

// frame is an interned list, so that equal lists are equal pointers.
type frame struct {
	node *node
	next *frame
}

// maxStates bounds the walk from one value. Past it, the value counts as out of sight.
const maxStates = 200_000

type walker struct {
	*graph
	queue  []*state
	seen   map[place]bool
	frames map[frame]*frame
	extra  map[*node]*cell
	uses   []Use
}

func (g *graph) walker() *walker {
	return &walker{graph: g, seen: map[place]bool{}, frames: map[frame]*frame{}, extra: map[*node]*cell{}}
}

func (w *walker) push(n *node, next *frame) *frame {
	for f := next; f != nil; f = f.next {
		if f.node == n {
			return next
		}
	}
	key := frame{n, next}
	if w.frames[key] == nil {
		w.frames[key] = &key
	}
	return w.frames[key]
}

func (w *walker) goTo(at place, prev *state) {
	if !w.seen[at] {
		w.seen[at] = true
		w.queue = append(w.queue, &state{at, prev})
	}
}

// become continues the walk at an expression that is made from the value.
func (w *walker) become(n *node, at place, prev *state) {
	at.cell, at.inside = w.cells[n], false
	if at.cell == nil {
		if w.extra[n] == nil {
			w.extra[n] = &cell{node: n}
		}
		at.cell = w.extra[n]
	}
	w.goTo(at, prev)
}

func (w *walker) use(kind UseKind, n *node, s *state, expected ...string) {
	w.uses = append(w.uses, Use{Kind: kind, Site: siteOf(calleeName(n)), Expected: expected, node: n, state: s})
}

// run follows the edges, and calls arrive wherever they do not say what happens next.
func (w *walker) run(start *node, lost UseKind, arrive func(*node, *state)) []Use {
	for ; len(w.queue) > 0; w.queue = w.queue[1:] {
		s := w.queue[0]
		if len(w.seen) > maxStates {
			w.use(lost, start, s)
			break
		}
		for _, e := range s.cell.out {
			if at, ok := w.cross(e, s.place); ok {
				w.goTo(at, s)
			}
		}
		if s.cell.owner != nil {
			at := s.place
			at.cell, at.inside = s.cell.owner, true
			w.goTo(at, s)
		}
		if n := s.cell.node; n != nil && !w.carried[n] && (!s.inside || !w.opened[n]) && !discards(n) {
			arrive(n, s)
		}
	}
	return w.uses
}

func (w *walker) cross(e *edge, at place) (place, bool) {
	at.cell = e.to
	switch {
	case e.key != anyKey:
		at.lookup = e
	case e.enter != nil:
		at.calls = w.push(e.enter, at.calls)
	case e.leave != nil && at.lookup != nil && w.asksForOtherKey(e, at.lookup):
		return at, false
	case e.leave != nil && at.calls != nil && slices.Contains(w.callers[e.from.owner.node], at.calls.node):
		// A value that came in through one call goes out through the same.
		entered := at.calls.node
		at.calls = at.calls.next
		return at, entered == e.leave
	case e.leave != nil:
		at.calls, at.lookup = nil, nil
	}
	return at, true
}

func (g *graph) textUses(form *node) []Use {
	w := g.walker()
	w.become(form, place{}, nil)
	return w.run(form, Other, w.textArrives)
}

// locatorUses returns the uses of the locator that a call builds. Calls is how it was entered.
func (g *graph) locatorUses(call *node, calls *frame) []Use {
	w := g.walker()
	if g.takesSelector(call) {
		w.consume(call, nil)
		return w.run(call, Asserted, w.locatorArrives)
	}
	w.become(call, place{calls: calls}, nil)
	return w.run(call, Asserted, w.locatorArrives)
}

func (s *state) path() map[*node]bool {
	path := map[*node]bool{}
	for ; s != nil; s = s.prev {
		if s.cell.node != nil {
			path[s.cell.node] = true
		}
	}
	return path
}

// Typed returns the values that are typed in the test that a form is written in.
func (p *Project) Typed(f *Form) []string { return p.graph().valuesUsed(testAround(f.node), Types) }

// Expectations returns the wording that is expected in the test that a form is written in.
func (p *Project) Expectations(f *Form) []string {
	return p.graph().valuesUsed(testAround(f.node), Expects)
}

func (g *graph) valuesUsed(scope *node, kind UseKind) []string {
	var values []string
	for _, n := range handedOver(scope) {
		t := (&tracer{graph: g}).text(n)
		unknowns{}.settle(t, nil)
		if t.Form != nil && !strings.ContainsFunc(t.Value, IsUnknown) &&
			slices.ContainsFunc(g.textUses(n), func(u Use) bool { return u.Kind == kind }) {
			values = append(values, t.Value)
		}
	}
	return values
}

// Describe says what a use does with a text, for a message.
func (u Use) Describe() string {
	verb := map[UseKind]string{
		Locates: "part of a locator", Expects: "expected", Excludes: "expected", Types: "typed",
	}[u.Kind]
	if verb == "" {
		verb = "used as something other than a locator"
	}
	return fmt.Sprintf("%s at %s", verb, u.Site)
}
