package probe

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// trail is what one test did in one run.
type trail struct {
	mu       sync.Mutex
	events   []runner.Event
	passed   map[string]int // how often each step has succeeded
	actions  []action
	typed    []string
	worded   bool // a locator with words in it has resolved
	needs    []*Fix
	findings []*Finding
	notes    []string
	denied   []locator.Link // checked for absence, as written
	again    bool
	skipped  bool
}

// action is a step that acted on the page.
type action struct {
	what  string
	event int // how many events came before it
	began time.Time
	seen  *sighting
	fixes []*Fix
}

type trails struct{ byTest sync.Map }

func (ts *trails) of(test string) *trail {
	t, _ := ts.byTest.LoadOrStore(test, &trail{passed: map[string]int{}})
	return t.(*trail)
}

// key identifies a step from one run to the next, together with its occurrence.
func key(step *runner.Step) string { return fmt.Sprint(step.Stack, step.Action, step.Chain.String()) }

// place is like key, for a step whose locator holds data that differs from run to run.
func place(step *runner.Step) string {
	return fmt.Sprint(step.Stack, step.Action, len(beginnings(step.Chain)))
}

// with runs f while no other step or event of the test changes the trail.
func (t *trail) with(f func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	f()
}

func (t *trail) add(e runner.Event) {
	const maxEvents = 10_000
	t.with(func() {
		if len(t.events) < maxEvents {
			t.events = append(t.events, e)
		}
	})
}

func (t *trail) occurrence(k string) (n int) {
	t.with(func() { n = t.passed[k] })
	return n
}

func (t *trail) acting(step *runner.Step, a action) {
	t.with(func() {
		a.event, a.began = len(t.events), time.Now()
		t.actions = append(t.actions, a)
		if step.Typed != "" {
			t.typed = append(t.typed, step.Typed)
		}
	})
}

// succeeded also forgets the step's earlier failures, since tests poll.
func (t *trail) succeeded(step *runner.Step) {
	t.with(func() {
		k := key(step)
		t.passed[k]++
		t.passed[place(step)]++
		t.worded = t.worded || (step.Kind != runner.Absence && step.Kind != runner.Glance && len(step.Chain.Words()) > 0)
		t.findings = slices.DeleteFunc(t.findings, func(f *Finding) bool { return f.step == k })
	})
}

func (t *trail) need(fix *Fix) {
	t.with(func() {
		if !slices.Contains(t.needs, fix) {
			t.needs = append(t.needs, fix)
		}
	})
}

func (t *trail) note(text string) {
	t.with(func() {
		if !slices.Contains(t.notes, text) {
			t.notes = append(t.notes, text)
		}
	})
}

// past is a copy of what a trail holds so far.
type past struct {
	events  []runner.Event
	actions []action
	typed   []string
	needs   []*Fix
	worded  bool
}

func (t *trail) past() (p past) {
	t.with(func() {
		p = past{slices.Clone(t.events), slices.Clone(t.actions), slices.Clone(t.typed), slices.Clone(t.needs), t.worded}
	})
	return p
}

// during returns the events from action i until the next one.
func (p past) during(i int) []runner.Event {
	if i+1 < len(p.actions) {
		return p.events[p.actions[i].event:p.actions[i+1].event]
	}
	return p.events[p.actions[i].event:]
}

// lately returns the events since the last action began, or all if there was none.
func (p past) lately() []runner.Event {
	if len(p.actions) == 0 {
		return p.events
	}
	return p.during(len(p.actions) - 1)
}
