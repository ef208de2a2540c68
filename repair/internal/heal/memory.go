package heal

import (
	"crypto/sha256"
	"fmt"
	"sync"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/match"
)

// memory holds what a session's tests and runs have found out, so that one cause costs one diagnosis.
type memory struct {
	conversations table[string, *conversation] // by broken link
	searches      table[string, *sharedSearch] // by step and page
	// equivalents holds, by step, a new control that does what the step's own did.
	equivalents table[string, match.Element]
	// sharedHelpers holds the sites in helpers whose callers need different steps.
	sharedHelpers table[locator.Site, bool]
	tried         table[string, bool]     // the changes that are tried once only
	inVain        table[string, []string] // by test: those of them that did not help, for a person
	reviews       table[string, int]      // by test: the number of the action after which to look at the page

	waited   table[situation, bool]     // a wait was in vain
	searched table[situation, []string] // and so was a search, behind these places
	found    table[situation, bool]     // a search has succeeded, and each test needs its own for its added steps
}

// table is a map for the tests that run side by side. The zero value is empty.
type table[K comparable, V any] struct {
	mu      sync.Mutex
	entries map[K]V
}

func (t *table[K, V]) get(key K) (value V, found bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	value, found = t.entries[key]
	return value, found
}

// add returns a key's value, which is the given one unless it had another.
func (t *table[K, V]) add(key K, value V) (_ V, had bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if earlier, had := t.entries[key]; had {
		return earlier, true
	}
	t.put(key, value)
	return value, false
}

func (t *table[K, V]) set(key K, value V) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.put(key, value)
}

func (t *table[K, V]) put(key K, value V) {
	if t.entries == nil {
		t.entries = map[K]V{}
	}
	t.entries[key] = value
}

func (t *table[K, V]) delete(key K) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.entries, key)
}

// situation is the same for two tests that use one locator in one way, after the same action, among the same controls.
type situation [sha256.Size]byte

func (s *pausedStep) situation() situation {
	sum := sha256.New()
	_, _ = fmt.Fprintln(sum, s.chain(), s.Step.Action, observe.Path(s.Screen.URL), s.wayHere(),
		mayLeave(s.Break, s.trace()), s.Seen == nil)
	for i, e := range s.Screen.Elements {
		if !e.Hidden && s.Screen.Control(i) == i {
			_, _ = fmt.Fprintln(sum, e.Role, explore.Name(e))
		}
	}
	return situation(sum.Sum(nil))
}

// awaitsSearch reports whether another test's search is to go on in the next run, and may then answer for this test
// too.
func (r *Run) awaitsSearch(here situation) bool {
	_, notRestored := r.notRestored.get(here)
	_, found := r.memory.found.get(here)
	return notRestored && !found
}

func (r *Run) noteSearch(here situation, outcome explore.Outcome, places []string) {
	switch outcome {
	case explore.Exhausted:
		r.memory.searched.set(here, places)
	case explore.Astray:
		r.notRestored.set(here, true)
	default:
		r.memory.found.set(here, true)
	}
}
