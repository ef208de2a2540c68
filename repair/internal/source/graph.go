package source

import (
	"maps"
	"slices"
)

// graph records where values may flow in the test code. It follows objects, classes and functions
// to a fixed point so as to connect properties and calls; other values are traced along its edges
// on demand. It is immutable once built.
type graph struct {
	cells    map[*node]*cell
	declared map[*node]*node      // a variable's use to its declaration
	carried  map[*node]bool       // the edges say all that happens to this expression's value
	opened   map[*node]bool       // the edges say all that happens to this container's contents
	callers  map[*node][]*node    // by function
	resolved map[*node]bool       // calls of the project's own functions
	calls    map[string][]*node   // by file
	fixtures map[*node]fixtureDef // by function
	// page and locator stand for all of Playwright's pages and locators.
	page, locator *object

	pending []func()
	reads   map[read]bool
}

type fixtureDef struct {
	slot *cell
	auto bool
}

// cell holds values: it is an expression, a variable, a property or a function's result.
type cell struct {
	node    *node // nil for a property or a result
	owner   *cell // the container or function that a property or result belongs to
	varies  bool  // a parameter or a loop variable
	in, out []*edge
	objects []*object
	watch   []func(*object)
}

type edge struct {
	from, to     *cell
	enter, leave *node  // the call through which an argument or a result passes
	key          string // the property, when it is read with a computed key
	guess        bool   // connected by name alone
}

// object is an object or array literal, a module, a function, a class or all instances of a class.
type object struct {
	node     *node
	home     *cell // where it is created, if it is traced as a container
	slots    map[string]*cell
	own      map[string]bool // the keys that hide those of bases
	bases    *cell           // superclass, spread objects, re-exported modules
	scanners []*cell         // readers of every property
	class    *node           // of instances
	instance *object         // of a class
	self     *cell           // what "this" may be in a class
	result   *cell           // of a function
}

// anyKey stands for a key that is computed.
const anyKey = ""

type read struct {
	of  *object
	key string
	to  *cell
}

func (g *graph) cell(n *node) *cell {
	if n == nil {
		return &cell{}
	}
	if g.cells[n] == nil {
		g.cells[n] = &cell{node: n}
	}
	return g.cells[n]
}

func (g *graph) holds(n *node, o *object) bool {
	return g.cells[n] != nil && slices.Contains(g.cells[n].objects, o)
}

func (g *graph) add(c *cell, o *object) {
	if slices.Contains(c.objects, o) {
		return
	}
	c.objects = append(c.objects, o)
	out, watch := c.out, c.watch
	g.pending = append(g.pending, func() {
		for _, e := range out {
			g.add(e.to, o)
		}
		for _, f := range watch {
			f(o)
		}
	})
}

// each calls f once for every object that is or will be in c.
func (g *graph) each(c *cell, f func(*object)) {
	c.watch = append(c.watch, f)
	for _, o := range c.objects {
		g.pending = append(g.pending, func() { f(o) })
	}
}

func (g *graph) join(e edge) {
	e.from.out = append(e.from.out, &e)
	e.to.in = append(e.to.in, &e)
	for _, o := range e.from.objects {
		g.add(e.to, o)
	}
}

// flow connects an expression to the place where its value goes.
func (g *graph) flow(from *node, to *cell) {
	if from != nil {
		g.carried[from] = true
		g.join(edge{from: g.cell(from), to: to})
	}
}

func (g *graph) solve() {
	for len(g.pending) > 0 {
		next := g.pending[0]
		g.pending = g.pending[1:]
		next()
	}
}

func newObject(n *node) *object {
	return &object{node: n, slots: map[string]*cell{}, own: map[string]bool{}, bases: &cell{}}
}

func (g *graph) slot(o *object, key string) *cell {
	if o.slots[key] == nil {
		o.slots[key] = &cell{owner: o.home}
		for _, to := range o.scanners {
			g.join(edge{from: o.slots[key], to: to, key: key})
		}
	}
	return o.slots[key]
}

// define returns the slot of a property that the object itself declares.
func (g *graph) define(o *object, key string) *cell {
	o.own[key] = true
	return g.slot(o, key)
}

// read connects a property of whatever is in from.
func (g *graph) read(from *cell, key string, to *cell) {
	g.each(from, func(o *object) {
		if o == g.page || o == g.locator || g.reads[read{o, key, to}] {
			return
		}
		g.reads[read{o, key, to}] = true
		if key == anyKey {
			o.scanners = append(o.scanners, to)
			for _, name := range slices.Sorted(maps.Keys(o.slots)) {
				g.join(edge{from: o.slots[name], to: to, key: name})
			}
		} else {
			g.join(edge{from: g.slot(o, key), to: to})
			g.join(edge{from: g.slot(o, anyKey), to: to})
		}
		// A spread may come after a key and override it, so only classes hide their bases.
		if key == anyKey || !o.own[key] || o.home != nil {
			g.read(o.bases, key, to)
		}
	})
}
