// Package observe follows tests as they run, and keeps what they did as plain values: a Trace of each test, and a
// Baseline of what each locator hit where the tests pass. It decides nothing.
package observe

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// Trace is what one test has done in one run, so far.
type Trace struct {
	Events  []page.Event
	Actions []Action
	Typed   []string
	// Uses holds all its steps, and is filled in only for the proof.
	Uses []Use
	// Previous is the stack of the last step.
	Previous []locator.Site
	// Worded is set once a locator with words in it has found its element.
	Worded bool
}

// Action is a step that acted on the page.
type Action struct {
	Step *runner.Step
	// What says for a person what was done, with the locator as it is repaired.
	What  string
	Event int // how many events came before it
	Began time.Time
	// Base is the same step on the base deployment, or nil.
	Base *Step
	// Previous is the stack of the step before it.
	Previous []locator.Site

	// The rest is known only in a run that heals. Screen is from before the action, and only the last one keeps it.
	Screen  *page.Screen
	Element match.Element
	Opens   explore.Kind
}

// Last returns the latest action, if there is one.
func (t Trace) Last() (Action, bool) {
	if len(t.Actions) == 0 {
		return Action{}, false
	}
	return t.Actions[len(t.Actions)-1], true
}

// During returns the events from action i until the next one. An i below 0 has none.
func (t Trace) During(i int) []page.Event {
	if i < 0 {
		return nil
	}
	if i+1 < len(t.Actions) {
		return t.Events[t.Actions[i].Event:t.Actions[i+1].Event]
	}
	return t.Events[t.Actions[i].Event:]
}

// Lately returns the events since the last action began, or all if there was none.
func (t Trace) Lately() []page.Event {
	if len(t.Actions) == 0 {
		return t.Events
	}
	return t.During(len(t.Actions) - 1)
}

// Key identifies a step from one run to the next, together with its occurrence.
func Key(step *runner.Step) string { return fmt.Sprint(step.Stack, step.Action, step.Chain.String()) }

// placeKey is like Key, for a step whose locator holds data that differs from run to run.
func placeKey(step *runner.Step) string {
	return fmt.Sprint(step.Stack, step.Action, len(Prefixes(step.Chain)))
}

// looseKey identifies a step wherever it stands in the source.
func looseKey(action, locator string) string { return "recorded " + action + " " + locator }

// Prefixes returns the chain cut after each of its links, and the same for its operands.
func Prefixes(c locator.Chain) (all []locator.Chain) {
	for i := range c {
		all = append(all, c[:i+1])
		for _, operand := range c.Operands(i) {
			all = append(all, Prefixes(operand)...)
		}
	}
	return all
}

// Tracer builds a test's trace while its steps and events come in. The zero value is ready, and safe for concurrent
// use.
type Tracer struct {
	mu     sync.Mutex
	trace  Trace
	passed map[string]int // how often each step has succeeded
}

// Trace returns a copy of what there is so far.
func (t *Tracer) Trace() Trace {
	t.mu.Lock()
	defer t.mu.Unlock()
	c := t.trace
	c.Events, c.Actions, c.Typed = slices.Clone(c.Events), slices.Clone(c.Actions), slices.Clone(c.Typed)
	return c
}

func (t *Tracer) change(do func(*Trace)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	do(&t.trace)
}

// Event adds one.
func (t *Tracer) Event(e page.Event) {
	const maxEvents = 10_000
	t.change(func(trace *Trace) {
		if len(trace.Events) < maxEvents {
			trace.Events = append(trace.Events, e)
		}
	})
}

// Forget drops all events but the first n.
func (t *Tracer) Forget(n int) { t.change(func(trace *Trace) { trace.Events = trace.Events[:n] }) }

// Acting adds an action that is about to be made, and returns its place among them.
func (t *Tracer) Acting(a Action) (n int) {
	t.change(func(trace *Trace) {
		a.Event, a.Began, a.Previous = len(trace.Events), time.Now(), trace.Previous
		if n = len(trace.Actions); n > 0 {
			trace.Actions[n-1].Screen = nil
		}
		if trace.Actions = append(trace.Actions, a); a.Step.Typed != "" {
			trace.Typed = append(trace.Typed, a.Step.Typed)
		}
	})
	return n
}

// Succeeded counts a step.
func (t *Tracer) Succeeded(step *runner.Step) {
	t.change(func(trace *Trace) {
		if t.passed == nil {
			t.passed = map[string]int{}
		}
		for _, key := range []string{Key(step), placeKey(step), looseKey(step.Action, step.Chain.String())} {
			t.passed[key]++
		}
		waits := step.Kind != runner.Absence && step.Kind != runner.Glance
		trace.Worded = trace.Worded || waits && len(step.Chain.Words()) > 0
	})
}

// Done notes that a step is over, however it went.
func (t *Tracer) Done(step *runner.Step) {
	t.change(func(trace *Trace) { trace.Previous = step.Stack })
}

func (t *Tracer) occurrences() (passed map[string]int) {
	t.change(func(*Trace) { passed = maps.Clone(t.passed) })
	return passed
}
