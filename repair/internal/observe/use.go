package observe

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// Use is a step that went through, with what it hit and what it caused.
type Use struct {
	*runner.Step
	// Seen is nil if the step's screen is not known.
	Seen *Step
	// Events holds those from an action until the next. Traced is set if they are known.
	Events []page.Event
	Traced bool
	// Edited is set if a patch is known to bear on the step, which it may do without changing its locator.
	Edited bool
}

// Shown returns the step's screen and what it hit there. The screen is nil if it is not known.
func (u Use) Shown() (*page.Screen, []int) {
	if u.Seen == nil {
		return nil, nil
	}
	screen, err := u.Seen.Screen()
	if err != nil {
		return nil, nil
	}
	return screen, u.Seen.Hits[u.Chain.String()]
}

// Use returns a step as it went in a trace, where it was seen so.
func (t Trace) Use(step *runner.Step, seen *Step) Use {
	u := Use{Step: step, Seen: seen}
	if step.Kind == runner.Act && seen != nil && seen.Action >= 0 && seen.Action < len(t.Actions) {
		u.Events, u.Traced = t.During(seen.Action), true
	}
	return u
}

// Whole returns a test's trace with its Uses, as far as the Recorder has seen it.
func (b *Baseline) Whole(test string) Trace {
	t := b.Trace(test)
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, taken := range b.taken[test] {
		t.Uses = append(t.Uses, t.Use(taken.step, taken.seen))
	}
	return t
}

// Patience returns how long a step may need on a page that seems to have nothing more to do, by what those of a trace
// waited.
func (t Trace) Patience() (longest time.Duration) {
	for _, u := range t.Uses {
		if u.Seen != nil {
			longest = max(longest, u.Seen.Waited*3/2)
		}
	}
	return longest
}

// InScope reports whether the tests of a file share the setup with a scope.
func InScope(file, scope string) bool { return scope == "." || strings.HasPrefix(file+"/", scope+"/") }

// WithSetups returns a test's trace with the uses of every setup that it shares. Those ran as a part of whichever test
// came first.
func WithSetups(test runner.Test, traces map[string]Trace) Trace {
	setups := map[string][]Use{}
	for _, id := range slices.Sorted(maps.Keys(traces)) {
		own := map[string][]Use{}
		for _, u := range traces[id].Uses {
			if u.Scope != "" && InScope(test.File, u.Scope) {
				own[u.Scope] = append(own[u.Scope], u)
			}
		}
		maps.Copy(setups, own)
	}
	t := traces[test.ID]
	t.Uses = slices.DeleteFunc(slices.Clone(t.Uses), func(u Use) bool { return u.Scope != "" })
	for _, scope := range slices.Backward(slices.Sorted(maps.Keys(setups))) {
		t.Uses = slices.Concat(setups[scope], t.Uses)
	}
	return t
}
