package observe

import (
	"bytes"
	"encoding/gob"
	"maps"
	"slices"

	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/values"
)

// saved is all that the Recorder has put into a baseline, secrets included. Unlike a recording, it fits only the same
// source of the tests and the same build of darn.
type saved struct {
	Passed   []string
	Tests    map[string]savedTest
	Pictures map[string][]byte
	Secrets  []string
}

type savedTest struct {
	// Trace has no Base in its actions, since the steps lead to those.
	Trace Trace
	Steps []savedStep
}

type savedStep struct {
	Step *runner.Step
	// Seen has no Next, and is nil if the page could not be read.
	Seen   *Step
	Screen page.Packed
	Typed  int
}

// Save returns what the Recorder has seen, in a run in which some tests have passed.
func (b *Baseline) Save(passed []string) []byte {
	s := saved{Passed: passed, Tests: map[string]savedTest{}, Pictures: b.Pictures.before, Secrets: b.Secrets.All()}
	for id := range b.tracers {
		t := savedTest{Trace: b.Trace(id)}
		for i := range t.Trace.Actions {
			t.Trace.Actions[i].Base = nil
		}
		for _, taken := range b.taken[id] {
			step := savedStep{Step: taken.step, Typed: taken.typed}
			if taken.seen != nil {
				step.Seen, step.Screen = new(*taken.seen), taken.seen.packed
				step.Seen.Next = nil
			}
			t.Steps = append(t.Steps, step)
		}
		s.Tests[id] = t
	}
	var data bytes.Buffer
	_ = gob.NewEncoder(&data).Encode(s) // what is not whole is not restored
	return data.Bytes()
}

// Restore fills an empty baseline from what Save has returned, if that has passing runs of some tests.
func (b *Baseline) Restore(data []byte, tests []string) bool {
	var s saved
	if gob.NewDecoder(bytes.NewReader(data)).Decode(&s) != nil ||
		slices.ContainsFunc(tests, func(id string) bool { return !slices.Contains(s.Passed, id) }) {
		return false
	}
	for _, text := range s.Secrets {
		b.Secrets.AddPassword("", text)
	}
	maps.Copy(b.Pictures.before, s.Pictures)
	for id, t := range s.Tests {
		for _, step := range t.Steps {
			if seen := step.Seen; seen != nil {
				seen.test, seen.packed, seen.screen = id, step.Screen, step.Screen.Unpack
				if step.Step.Kind == runner.Act {
					t.Trace.Actions[seen.Action].Base = seen
				}
				b.restoreValue(step.Step, seen)
			}
			b.keep(taken{step.Step, step.Seen, step.Typed})
		}
		b.tracer(id).trace = t.Trace
	}
	return true
}

func (b *Baseline) restoreValue(step *runner.Step, seen *Step) {
	if !fillsOneField(step, seen) {
		return
	}
	if screen, err := seen.Screen(); err == nil {
		b.Values.locked(func() { b.Values.all.Add(values.FieldOf(screen.Elements[seen.Hits[seen.Locator][0]]), step.Typed) })
	}
}
