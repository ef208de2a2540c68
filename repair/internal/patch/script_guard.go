package patch

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/darn-ci/darn/repair/internal/appdiff"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/script"
	"github.com/darn-ci/darn/repair/internal/source"
)

// Guard puts a revision of a script into the terms that the rules are written in.
func (c scriptCode) Guard(edits []Edit, diff *appdiff.Diff, allow Allow) error {
	r, err := c.revise(edits)
	if err != nil {
		return err
	}
	for _, s := range r.dropped {
		if err := r.checkDropped(s); err != nil {
			return fmt.Errorf("%s: %w", s.Site(), err)
		}
	}
	for _, added := range r.added {
		site := added.beside.Site()
		for i, a := range added.actions {
			change := source.StepChange{Kind: source.Added, Site: site, Ignored: r.ignored(site), Action: a, Earlier: i}
			if err := checkStep(change, func() []locator.Chain { return r.fields(added.beside) }); err != nil {
				return fmt.Errorf("%s: %w", site, err)
			}
		}
	}
	var effects []source.Effect
	for _, l := range slices.SortedFunc(maps.Keys(r.changed), func(a, b *script.Literal) int {
		return a.Start - b.Start
	}) {
		own, err := r.effects(l)
		if err != nil {
			return fmt.Errorf("%s: %w", siteOf(l), err)
		}
		effects = append(effects, own...)
	}
	for _, e := range r.before.Events {
		if r.reindexes(e) {
			if err := r.checkIndex(e); err != nil {
				return fmt.Errorf("%s: %w", e.Stack[0].Site(), err)
			}
		}
		if (r.rewrites(e) || r.reindexes(e)) && r.after[e] != nil && !r.idle(e) {
			effects = append(effects, r.effect(e, e.Stack[0].Site()))
		}
	}
	return judgeAll(effects, diff, allow)
}

func (r *scriptRevision) ignored(site locator.Site) bool {
	return r.before.File(site.File).Ignored(site.Line)
}

func (r *scriptRevision) checkDropped(s script.Statement) error {
	switch {
	case r.ignored(s.Site()):
		return errIgnored
	case !s.Plain() || s.Sole():
		return errors.New("this statement may not be dropped")
	}
	for _, e := range r.before.Events {
		// A text that is only looked up by, or compared, does nothing. A call that darn cannot follow has no text.
		idle := e.Kind == script.Other && len(e.Text) > 0 || e.Call != nil
		if s.Holds(e) && !idle &&
			(!e.Locates() || len(e.Uses) == 0 || slices.ContainsFunc(e.Counted(), func(u script.Use) bool {
				return u.Purpose != script.Act || !slices.Contains([]string{"click", "dblclick", "hover", "scope"}, u.Action)
			})) {
			return errors.New("a step may be dropped only if it does nothing but click or hover")
		}
	}
	return nil
}

// fields returns the locators of the fields that the tests around a statement give a value.
func (r *scriptRevision) fields(s script.Statement) (chains []locator.Chain) {
	tests := map[*script.Test]bool{nil: true}
	for _, e := range r.before.Events {
		tests[e.Test] = tests[e.Test] || s.Holds(e)
	}
	enters := func(u script.Use) bool { return u.Text != nil && u.Text.Kind == script.Types || u.Action == "check" }
	for _, e := range r.before.Events {
		if tests[e.Test] && e.Kind == script.Finds && slices.ContainsFunc(e.Uses, enters) {
			chains = append(chains, r.chain(e))
		}
	}
	return chains
}

// effects returns what follows from the change of a literal.
func (r *scriptRevision) effects(l *script.Literal) (effects []source.Effect, err error) {
	only := map[*script.Literal]bool{l: true}
	for _, e := range r.before.Events {
		if r.after[e] == nil || !e.Touches(only) || r.idle(e) {
			continue
		}
		effect := r.effect(e, siteOf(l))
		if slices.ContainsFunc(e.By, func(p script.Piece) bool { return p.Literal == l }) &&
			!slices.ContainsFunc(e.Text, func(p script.Piece) bool { return r.changed[p.Literal] }) && r.sharesStrategy(e, l) {
			return nil, fmt.Errorf("the strategy also serves the locator at %s", effect.Use.Site)
		}
		effects = append(effects, effect)
	}
	if len(effects) == 0 {
		return nil, errOtherCode
	}
	return effects, nil
}

// effect returns what an edit at a site does to an event.
func (r *scriptRevision) effect(e *script.Event, site locator.Site) source.Effect {
	after := r.after[e]
	effect := source.Effect{Site: site, Use: source.Use{Site: site}, Ignored: r.ignored(site)}
	effect.Typed = func() []string { return r.valuesIn(e.Test, script.Types) }
	for _, f := range slices.Backward(e.Stack) {
		effect.Use.Site, effect.Ignored = f.Site(), effect.Ignored || r.ignored(f.Site())
	}
	switch e.Kind {
	case script.Finds:
		effect.Use.Kind, effect.Before, effect.After = source.Locates, r.chain(e), r.chain(after)
		if e.Call != nil {
			effect.Before, effect.After = locator.Chain{e.Call.Static()}, nil
			for _, call := range r.calls(e) {
				effect.After = append(effect.After, call.Static())
			}
		}
		for _, tip := range e.Tips() {
			effect.Consumers = append(effect.Consumers, consumers(tip)...)
			for _, use := range tip.Handled {
				effect.Ignored = effect.Ignored ||
					slices.ContainsFunc(use.Stack, func(f script.Frame) bool { return r.ignored(f.Site()) })
			}
		}
	case script.Expects:
		effect.Use.Kind, effect.Class = source.Expects, e.Class
		if e.Negated {
			effect.Use.Kind = source.Excludes
		}
		effect.Old, effect.New = locator.Text(e.Text.Static()), locator.Text(after.Text.Static())
	case script.Awaits:
		effect.Use.Kind = source.Awaits
		effect.Old, effect.New = locator.Text(e.Text.Static()), locator.Text(after.Text.Static())
	case script.Types:
		effect.Use.Kind = source.Types
	}
	return effect
}

// idle reports whether a test only builds a locator that others use, as a page object's constructor does.
func (r *scriptRevision) idle(e *script.Event) bool {
	used := func(e *script.Event) bool {
		return slices.ContainsFunc(e.Tips(), func(tip *script.Event) bool { return len(tip.Uses) > 0 })
	}
	return e.Call != nil && !used(e) && slices.ContainsFunc(r.before.Events, func(other *script.Event) bool {
		return other.Call != nil && other.Call.Span == e.Call.Span && slices.Equal(other.Text, e.Text) && used(other)
	})
}

// sharesStrategy reports whether a strategy is also that of a find with another value.
func (r *scriptRevision) sharesStrategy(e *script.Event, strategy *script.Literal) bool {
	return slices.ContainsFunc(r.before.Events, func(other *script.Event) bool {
		return other.Kind == script.Finds && other.Touches(map[*script.Literal]bool{strategy: true}) &&
			other.Text.Static() != e.Text.Static()
	})
}

func consumers(e *script.Event) (uses []source.Use) {
	for _, u := range e.Counted() {
		kind := source.Asserted
		switch u.Purpose {
		case script.Act:
			kind = source.Acted
		case script.Absence:
			kind = source.Absent
		}
		uses = append(uses, source.Use{Kind: kind, Expected: u.Compared})
	}
	return uses
}
