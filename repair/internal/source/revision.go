package source

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/source/syntax"
)

// Revision is the difference that some edits make to the syntax trees, which consists of changed
// locator chains, forms and steps and nothing else.
type Revision struct {
	project *Project
	graph   *graph
	edits   map[string][]Edit
	changes []change
	steps   []StepChange
	forms   map[*node]*node // a changed form to its new self
	origins map[*node]*node // an expression whose literals changed to its old self
}

// change is a chain or a form, before and after.
type change struct {
	before, after *node
	chain         bool
	links         []*node // of a chain, after
}

// maxRevisions bounds the revisions that a project remembers.
const maxRevisions = 64

// Revise compares the trees before and after the edits, however those are cut. It fails if they do
// anything but change locator links, spelled-out values and steps as StepKind lists, or bring in
// other code that was not there.
func (p *Project) Revise(edits []Edit) (*Revision, error) {
	var key []byte
	for _, e := range edits {
		for _, s := range []string{e.Path, strconv.Itoa(e.Offset), e.Old, e.New} {
			key = append(append(strconv.AppendInt(key, int64(len(s)), 10), ':'), s...)
		}
	}
	return p.revisions.get(string(key), func() (*Revision, error) { return p.revise(edits) })
}

func (p *Project) revise(edits []Edit) (*Revision, error) {
	r := &Revision{
		project: p, graph: p.graph(), edits: ByFile(edits), forms: map[*node]*node{}, origins: map[*node]*node{},
	}
	for _, name := range slices.Sorted(maps.Keys(r.edits)) {
		before, err := p.file(name)
		if err != nil {
			return nil, err
		}
		text, err := Splice(before.Source, r.edits[name])
		if err != nil {
			return nil, err
		}
		after, err := syntax.Parse(name, []byte(text))
		if err != nil {
			return nil, err
		}
		if err := r.compareFiles(before, after); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// Link returns what the edited source builds in place of a run-time link, or false if it is the same.
func (r *Revision) Link(link locator.Link) (locator.Chain, bool) {
	call, err := r.project.Call(link)
	if err != nil {
		return nil, false
	}
	w := r.renderer()
	w.learn(call.Slots)
	var chain locator.Chain
	if links, changed := r.successors(call.node); changed {
		chain = locator.Chain{}
		for _, n := range links {
			chain = append(chain, w.link(n, call.node, link))
		}
	} else {
		chain = locator.Chain{w.carry(link, call.Slots)}
	}
	if Same(chain, locator.Chain{link}) {
		return nil, false
	}
	return chain, true
}

// Expected returns what the assertion at a stack expects after the edits, or false if it is the same.
func (r *Revision) Expected(stack []locator.Site, old string) (string, bool) {
	t, err := r.project.Expected(stack, old)
	if err != nil {
		return "", false
	}
	if v := r.renderer().value(t); v.Text != old {
		return v.Text, true
	}
	return "", false
}

// Same reports whether two chains make the same calls, whatever the order of their options.
func Same(a, b locator.Chain) bool {
	return slices.EqualFunc(a, b, func(a, b locator.Link) bool {
		return a.Method == b.Method && SameValue(a.Arg, b.Arg) && len(a.Options) == len(b.Options) &&
			!slices.ContainsFunc(a.Options, func(o locator.Option) bool { return !SameValue(o.Value, b.Option(o.Name)) })
	})
}

// SameValue reports whether two arguments are equal.
func SameValue(a, b locator.Value) bool {
	return a.Kind == b.Kind && Plain(a) == Plain(b) && a.Flags == b.Flags && Same(a.Chain, b.Chain)
}

// successors returns the links that the edits put where a link was, if its chain has changed.
func (r *Revision) successors(link *node) ([]*node, bool) {
	i := slices.IndexFunc(r.changes, func(c change) bool {
		base, _ := peel(c.before, r.graph.isLink)
		return c.chain && c.before.Holds(link) && !base.Holds(link)
	})
	if i < 0 || !r.graph.isLink(link) {
		return nil, false
	}
	start, end := r.shift(link.File.Path, methodName(link).Start), r.shift(link.File.Path, link.End)
	var links []*node
	r.changes[i].after.Walk(func(n *node) bool {
		if !looksLikeLink(n) || methodName(n).Start < start || methodName(n).Start >= end {
			return true
		}
		_, links = peel(n, func(n *node) bool { return looksLikeLink(n) && methodName(n).Start >= start })
		return false
	})
	return links, true
}

// shift returns where an offset is after the edits. One inside an edit moves to that edit's start.
func (r *Revision) shift(file string, offset int) int {
	moved := offset
	for _, e := range r.edits[file] {
		switch {
		case e.Offset >= offset:
		case e.end() <= offset:
			moved += len(e.New) - len(e.Old)
		default:
			moved -= offset - e.Offset
		}
	}
	return moved
}

// Effect is one consequence of a revision, known without running anything. See IsUnknown.
type Effect struct {
	// Class is set if Old and New are what an assertion expects of the classes of an element.
	Class bool
	// Site is where the source changes.
	Site locator.Site
	// Use is where the change takes effect.
	Use Use
	// Ignored is set if a darn:ignore comment covers either place.
	Ignored bool
	// Before and After are the written chain, if Use locates, and Consumers what becomes of it.
	Before, After locator.Chain
	Consumers     []Use
	// Old and New are the wording, if Use expects or excludes, and the address if it awaits.
	Old, New locator.Value
	// Typed returns what is typed in the tests where this takes effect.
	Typed func() []string
}

// Effects returns all consequences of the revision. It fails if it cannot work one of them out.
func (r *Revision) Effects() ([]Effect, error) {
	var effects []Effect
	for _, c := range r.changes {
		uses := []Use{{Kind: Locates, Site: siteOf(calleeName(c.before)), node: c.before}}
		if !c.chain {
			uses = r.graph.textUses(c.before)
		}
		if len(uses) == 0 {
			uses = []Use{{Kind: Other, Site: siteOf(c.before), node: c.before}}
		}
		for _, use := range uses {
			e, ok := r.effect(c, use)
			if !ok {
				return nil, fmt.Errorf("%s: the way of this text to %s is too intricate to check", e.Site, use.Site)
			}
			// A step that is dropped proves nothing about its locator.
			used := len(e.Consumers) > 0
			e.Consumers = slices.DeleteFunc(e.Consumers, r.drops)
			if !used || len(e.Consumers) > 0 {
				effects = append(effects, e)
			}
		}
	}
	return effects, nil
}

func (r *Revision) effect(c change, use Use) (Effect, bool) {
	e := Effect{
		Site: siteOf(c.before), Use: use, Ignored: ignored(use.node.File, use.Site.Line) || coveredByIgnore(c.before),
	}
	w := r.renderer()
	static := statics{&tracer{graph: r.graph, path: use.state.path()}, unknowns{}, w}
	tests := []*node{testAround(c.before), testAround(use.node)}
	switch use.Kind {
	case Locates:
		end := r.graph.chainEnd(use.node)
		e.Before, e.After = static.chains(end)
		var calls *frame
		if use.state != nil {
			calls = use.state.calls
		}
		e.Consumers = r.graph.locatorUses(end, calls)
		for _, consumer := range e.Consumers {
			if consumer.Kind != Acted {
				tests = append(tests, testAround(consumer.node))
			}
		}
	case Expects, Excludes:
		e.Class = classMatchers[method(use.node)]
		for _, element := range r.graph.elements(wordingOf(use.node)) {
			if t := static.text(element); !w.shown[c.before] {
				e.Old, e.New = t.value(), w.value(t)
			}
		}
	case Awaits:
		t := static.text(argument(use.node, 0))
		e.Old, e.New = t.value(), w.value(t)
	default:
		return e, true
	}
	e.Typed = func() (values []string) {
		for _, test := range distinct(tests) {
			values = append(values, r.typed(test)...)
		}
		return values
	}
	return e, c.chain || w.shown[c.before]
}

func (r *Revision) typed(test *node) []string {
	if test == nil {
		return nil
	}
	values, _ := r.project.typed.get(test, func() ([]string, error) { return r.graph.valuesUsed(test, Types), nil })
	return values
}
