package heal

import (
	"slices"
	"strings"
	"sync"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/page"
)

// testRun is one test in one run: its trace, and what healing has made of it.
type testRun struct {
	observe.Tracer

	mu             sync.Mutex
	needs          []*Fix
	uses           []observe.Use    // the steps that went through, as they were on the base deployment
	recent         []observe.Action // the last few, with their screens
	failures       []*Failure
	notes          []string
	checkedAbsent  []locator.Link // checked for absence, as written
	retryPatiently bool           // a more patient run could show more
	// asked counts the reasons to run the test anew. pageDirty is set if a try may have left a trace on the page.
	asked     int
	pageDirty bool
}

// with runs f while no other step of the test changes these fields.
func (t *testRun) with(f func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	f()
}

func (t *testRun) acting(a observe.Action) {
	const kept = 5
	t.Acting(a)
	t.with(func() { t.recent = append(t.recent[max(len(t.recent)+1-kept, 0):], a) })
}

// succeeded also forgets the step's earlier failures, since tests poll.
func (t *testRun) succeeded(u observe.Use) {
	t.Succeeded(u.Step)
	key := observe.Key(u.Step)
	t.with(func() {
		t.uses, t.failures = append(t.uses, u), slices.DeleteFunc(t.failures, func(f *Failure) bool { return f.is(key) })
	})
}

func (t *testRun) need(fix *Fix) {
	t.with(func() {
		if !slices.Contains(t.needs, fix) {
			t.needs = append(t.needs, fix)
		}
	})
}

func (t *testRun) needed() (fixes []*Fix) {
	t.with(func() { fixes = slices.Clone(t.needs) })
	return fixes
}

func (t *testRun) note(text string) {
	t.with(func() {
		if !slices.Contains(t.notes, text) {
			t.notes = append(t.notes, text)
		}
	})
}

func (t *testRun) rerun() { t.with(func() { t.asked++ }) }

func (t *testRun) reruns() (n int) {
	t.with(func() { n = t.asked })
	return n
}

func (t *testRun) rerunning() bool { return t.reruns() > 0 }

func (t *testRun) markPageDirty() { t.with(func() { t.asked, t.pageDirty = t.asked+1, true }) }

func (t *testRun) isPageDirty() (pageDirty bool) {
	t.with(func() { pageDirty = t.pageDirty })
	return pageDirty
}

// A setup that several tests share runs once, as a part of the first. What it needs, and what stops it, holds for all.

// shared returns what those tests take over from this one.
func (t *testRun) shared() (setup *testRun) {
	t.with(func() {
		setup = &testRun{
			needs: slices.Clone(t.needs), failures: slices.Clone(t.failures), asked: t.asked, retryPatiently: t.retryPatiently,
		}
	})
	return setup
}

// inherit takes that over, once the run has ended.
func (t *testRun) inherit(setup *testRun) {
	for _, fix := range setup.needs {
		t.need(fix)
	}
	for _, f := range setup.failures {
		if !slices.Contains(t.failures, f) {
			own := *f
			own.Reason = new(*f.Reason)
			t.failures = append(t.failures, &own)
		}
	}
	t.asked, t.retryPatiently = max(t.asked, setup.asked), t.retryPatiently || setup.retryPatiently
}

// actionName says for a person what was acted on.
func actionName(a observe.Action) string {
	if a.Screen == nil {
		return a.Step.Chain.String()
	}
	return page.Describe(a.Element)
}

// actionIntent returns the words of what was acted on.
func actionIntent(a observe.Action) string {
	words := a.Step.Chain[len(a.Step.Chain)-1:].Tokens()
	return strings.TrimSpace(explore.Name(a.Element) + " " + strings.Join(words, " "))
}
