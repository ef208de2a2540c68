package observe

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/mention"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/secret"
)

// Step is one step as it went on the base deployment.
type Step struct {
	Locator string
	// Hits holds the places on its screen of what the chain hit, each of its beginnings, and its operands.
	Hits   map[string][]int
	List   bool
	Waited time.Duration // for the element to appear
	// Action is its place among the test's actions, if it is one, or -1 if that is unknown.
	Action int
	// Followed is set if the test went on after it, and Next is the step that then found an element, if any.
	Followed bool
	Next     *Step
	// Absent is set for a check that was content with nothing.
	Absent bool
	// Mentions holds, for a check, where the page's sources have its names. It is nil if they were not read.
	Mentions map[string][]mention.Mention

	test   string
	packed page.Packed // only from a live page
	screen func() (*page.Screen, error)
	swap   *strings.Replacer // turns that run's unique data into this run's; nil if there is none
}

// NewStep returns one whose chain hits some elements of a screen.
func NewStep(chain locator.Chain, screen *page.Screen, hits []int) (*Step, error) {
	packed, err := screen.Pack()
	return &Step{
		Locator: chain.String(), Hits: map[string][]int{chain.String(): hits}, packed: packed, screen: packed.Unpack,
	}, err
}

// Screen returns the step's: from before an action, or from when an assertion held.
func (s *Step) Screen() (*page.Screen, error) {
	screen, err := s.screen()
	if err == nil && s.swap != nil {
		screen.Rewrite(s.swap.Replace)
	}
	return screen, err
}

// in returns the step for a test. That of a shared setup may be from another's run, whose actions are not this one's.
func (s *Step) in(test string) *Step {
	if s.test == test {
		return s
	}
	other := *s
	other.Action = -1
	return &other
}

// with returns the step as it would have been with another run's unique data, such as a name with the time in it.
// It returns nil unless what the two runs typed explains how the chains differ.
func (s *Step) with(chain locator.Chain, typedThen, typedNow []string) *Step {
	var pairs []string
	for i, text := range typedThen[:min(len(typedThen), len(typedNow))] {
		if text != typedNow[i] {
			pairs = append(pairs, text, typedNow[i])
		}
	}
	swapped := *s
	swapped.swap, swapped.Hits = strings.NewReplacer(pairs...), map[string][]int{}
	if swapped.swap.Replace(s.Locator) != chain.String() {
		return nil
	}
	for c, hits := range s.Hits {
		swapped.Hits[swapped.swap.Replace(c)] = hits
	}
	return &swapped
}

// Baseline holds the steps that succeeded on the base deployment, from a run there, a recording or traces.
// It is safe for concurrent use.
type Baseline struct {
	Secrets  *Secrets
	Pictures *Pictures
	Values   *Values
	Mentions Mentions

	mu      sync.Mutex
	tracers map[string]*Tracer // by test
	steps   map[string][]*Step // by test and key, in order of occurrence
	latest  map[string]*Step   // by test
	taken   map[string][]taken // by test, in order
}

// taken is a step of the run on the base deployment, after its test had typed so many values.
type taken struct {
	step  *runner.Step
	seen  *Step
	typed int
}

// NewBaseline returns an empty one, which adds the secrets that it sees to a set.
func NewBaseline(secrets *secret.Set) *Baseline {
	return &Baseline{
		Secrets: &Secrets{Set: secrets}, Pictures: &Pictures{secrets: secrets, before: map[string][]byte{}},
		Values:  &Values{secrets: secrets},
		tracers: map[string]*Tracer{}, steps: map[string][]*Step{}, latest: map[string]*Step{}, taken: map[string][]taken{},
	}
}

func (b *Baseline) tracer(test string) *Tracer {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.tracers[test] == nil {
		b.tracers[test] = new(Tracer)
	}
	return b.tracers[test]
}

// Trace returns a test's, which is empty if the baseline lacks the test.
func (b *Baseline) Trace(test string) Trace { return b.tracer(test).Trace() }

// Find returns how a step of a later run went, or nil. A step that now recurs more often gets the last one.
func (b *Baseline) Find(step *runner.Step, run *Tracer) *Step {
	passed, typed, typedThen := run.occurrences(), run.Trace().Typed, b.Trace(step.Test).Typed
	b.mu.Lock()
	defer b.mu.Unlock()
	if all := b.steps[owner(step)+Key(step)]; len(all) > 0 {
		return all[min(passed[Key(step)], len(all)-1)].in(step.Test)
	}
	if all, n := b.steps[owner(step)+placeKey(step)], passed[placeKey(step)]; n < len(all) {
		return all[n].in(step.Test).with(step.Chain, typedThen, typed)
	}
	return b.findRecorded(step, typed, passed[looseKey(step.Action, step.Chain.String())])
}

// findRecorded is Find for a recording, which knows a step by its action and its locator alone.
func (b *Baseline) findRecorded(step *runner.Step, typed []string, occurrence int) *Step {
	hide, show := marks(typed)
	// A baseline from traces has each locator in one spelling. Stored traces mark only what a page did not have already.
	spellings := func(c locator.Chain) (all []string) {
		for _, text := range []string{c.String(), c.Canonical().String()} {
			all = append(all, hide.Replace(text), b.Secrets.Redact(hide.Replace(text)), text)
		}
		return all
	}
	var all []*Step
	for _, spelling := range slices.Backward(spellings(step.Chain)) {
		if found := b.steps[owner(step)+looseKey(step.Action, spelling)]; len(found) > 0 {
			all = found
		}
	}
	if len(all) == 0 {
		return nil
	}
	seen := *all[min(occurrence, len(all)-1)].in(step.Test)
	hits := seen.Hits
	seen.swap, seen.Hits = show, map[string][]int{}
	for _, chain := range Prefixes(step.Chain) {
		for _, spelling := range slices.Backward(spellings(chain)) {
			if elements, has := hits[spelling]; has {
				seen.Hits[chain.String()] = elements
			}
		}
	}
	return &seen
}

// followedBy notes the step after this one, and returns the latest that found an element. Either may be nil.
func (s *Step) followedBy(next *Step) *Step {
	if next != nil && next.Absent {
		next = nil
	}
	if s != nil {
		s.Followed, s.Next = true, next
	}
	return cmp.Or(next, s)
}

func owner(step *runner.Step) string { return cmp.Or(step.Scope, step.Test) }

// add records a step. seen is nil if its page could not be read.
func (b *Baseline) add(step *runner.Step, seen *Step) {
	typed := len(b.Trace(step.Test).Typed)
	if step.Typed != "" && typed > 0 {
		typed-- // its screen is from before that
	}
	b.keep(taken{step, seen, typed})
}

func (b *Baseline) keep(t taken) {
	step, seen := t.step, t.seen
	b.mu.Lock()
	defer b.mu.Unlock()
	b.taken[step.Test] = append(b.taken[step.Test], t)
	if b.latest[step.Test] = b.latest[step.Test].followedBy(seen); seen == nil {
		return
	}
	for _, key := range []string{Key(step), placeKey(step)} {
		b.steps[owner(step)+key] = append(b.steps[owner(step)+key], seen)
	}
}
