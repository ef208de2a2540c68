package probe

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// trail is what one test did in one run.
type trail struct {
	mu       sync.Mutex
	events   []page.Event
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
	previous []locator.Site // the stack of the last step
	// asked counts the reasons to run the test anew. stumbled is set if a try may have left a trace on the page.
	asked    int
	stumbled bool
}

// action is a step that acted on the page.
type action struct {
	step  *runner.Step
	what  string
	event int // how many events came before it
	began time.Time
	seen  *sighting
	fixes []*Fix

	previous []locator.Site // the stack of the step before it
	// The rest is known only in a run that heals. The screen is kept for the last action alone.
	screen  *page.Screen
	element match.Element
	opens   explore.Kind
}

// name says for a person what was acted on.
func (a action) name() string {
	if a.screen == nil {
		return a.step.Chain.String()
	}
	return page.Describe(a.element)
}

// intent returns the words of what was acted on.
func (a action) intent() string {
	return strings.TrimSpace(explore.Name(a.element) + " " + strings.Join(a.step.Chain[len(a.step.Chain)-1:].Tokens(), " "))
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

func (t *trail) add(e page.Event) {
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
		a.step, a.event, a.began, a.previous = step, len(t.events), time.Now(), t.previous
		if n := len(t.actions); n > 0 {
			t.actions[n-1].screen = nil
		}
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
		t.passed[loose(step.Action, step.Chain.String())]++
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

func (t *trail) rerun() { t.with(func() { t.asked++ }) }

func (t *trail) stumble() { t.with(func() { t.asked, t.stumbled = t.asked+1, true }) }

func (t *trail) reruns() (n int) {
	t.with(func() { n = t.asked })
	return n
}

func (t *trail) rerunning() bool { return t.reruns() > 0 }

func (t *trail) note(text string) {
	t.with(func() {
		if !slices.Contains(t.notes, text) {
			t.notes = append(t.notes, text)
		}
	})
}

// past is a copy of what a trail holds so far.
type past struct {
	events   []page.Event
	actions  []action
	typed    []string
	needs    []*Fix
	worded   bool
	previous []locator.Site
	stumbled bool
}

func (t *trail) past() (p past) {
	t.with(func() {
		p = past{slices.Clone(t.events), slices.Clone(t.actions), slices.Clone(t.typed), slices.Clone(t.needs), t.worded, t.previous, t.stumbled}
	})
	return p
}

func (p past) last() (action, bool) {
	if len(p.actions) == 0 {
		return action{}, false
	}
	return p.actions[len(p.actions)-1], true
}

// during returns the events from action i until the next one.
func (p past) during(i int) []page.Event {
	if i < 0 {
		return nil
	}
	if i+1 < len(p.actions) {
		return p.events[p.actions[i].event:p.actions[i+1].event]
	}
	return p.events[p.actions[i].event:]
}

// lately returns the events since the last action began, or all if there was none.
func (p past) lately() []page.Event {
	if len(p.actions) == 0 {
		return p.events
	}
	return p.during(len(p.actions) - 1)
}
