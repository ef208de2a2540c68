package probe

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"github.com/darn-ci/darn/internal/clock"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/secret"
)

// afterAction gives an action's requests time to leave before the test can end.
const afterAction = 60 * time.Millisecond

// sighting is one step as it went on the base deployment.
type sighting struct {
	test    string
	screen  func() (*page.Screen, error)
	locator string
	swap    *strings.Replacer // turns that run's unique data into this run's; nil if there is none
	hits    map[string][]int  // of the chain, each of its beginnings, and its operands
	waited  time.Duration     // for the element to appear
	action  int               // its place among the test's actions, if it is one; -1 if that is unknown
	list    bool
	// followed is set if the test went on after it, and next is the step that then found an element, if any.
	followed bool
	next     *sighting
}

// baseline holds the steps that succeeded on the base deployment.
type baseline struct {
	trails    trails
	mu        sync.Mutex
	sightings map[string][]*sighting // by test and step, in order of occurrence
	latest    map[string]*sighting   // by test
	taken     map[string][]taken     // by test, in order
}

// taken is a step of the run on the base deployment, after its test had typed so many values.
type taken struct {
	step  *runner.Step
	seen  *sighting
	typed int
}

// find returns the sighting of a step, or nil. A step that now recurs more often gets the last one.
func (b *baseline) find(step *runner.Step, t *trail, secrets *secret.Set) *sighting {
	b.mu.Lock()
	defer b.mu.Unlock()
	if all := b.sightings[owner(step)+key(step)]; len(all) > 0 {
		return all[min(t.occurrence(key(step)), len(all)-1)].in(step.Test)
	}
	if all, n := b.sightings[owner(step)+place(step)], t.occurrence(place(step)); n < len(all) {
		return all[n].in(step.Test).with(step.Chain, b.trails.of(step.Test).past().typed, t.past().typed)
	}
	return b.recorded(step, t, secrets)
}

func owner(step *runner.Step) string { return cmp.Or(step.Scope, step.Test) }

// in returns the sighting for a test. That of a shared setup may be from another's run, whose actions are not this one's.
func (s *sighting) in(test string) *sighting {
	if s.test == test {
		return s
	}
	other := *s
	other.action = -1
	return &other
}

// with returns the sighting as it would have been with another run's unique data, such as a name with
// the time in it. It returns nil unless what the two runs typed explains how the chains differ.
func (s *sighting) with(chain locator.Chain, typedThen, typedNow []string) *sighting {
	var pairs []string
	for i, text := range typedThen[:min(len(typedThen), len(typedNow))] {
		if text != typedNow[i] {
			pairs = append(pairs, text, typedNow[i])
		}
	}
	swapped := *s
	swapped.swap, swapped.hits = strings.NewReplacer(pairs...), map[string][]int{}
	if swapped.swap.Replace(s.locator) != chain.String() {
		return nil
	}
	for c, hits := range s.hits {
		swapped.hits[swapped.swap.Replace(c)] = hits
	}
	return &swapped
}

func (s *sighting) unpack() (*page.Screen, error) {
	screen, err := s.screen()
	if err == nil && s.swap != nil {
		screen.Rewrite(s.swap.Replace)
	}
	return screen, err
}

// add records a step. s is nil for one that found no element.
func (b *baseline) add(step *runner.Step, s *sighting) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.sightings == nil {
		b.sightings, b.latest, b.taken = map[string][]*sighting{}, map[string]*sighting{}, map[string][]taken{}
	}
	typed := len(b.trails.of(step.Test).past().typed)
	if step.Typed != "" && typed > 0 {
		typed-- // its screen is from before that
	}
	b.taken[step.Test] = append(b.taken[step.Test], taken{step, s, typed})
	if latest := b.latest[step.Test]; latest != nil {
		latest.followed, latest.next = true, s
	}
	if s == nil {
		return
	}
	b.latest[step.Test] = s
	for _, k := range []string{key(step), place(step)} {
		b.sightings[owner(step)+k] = append(b.sightings[owner(step)+k], s)
	}
}

// recorder observes the run on the base deployment.
type recorder struct{ *Session }

// Recorder returns the observer for the run on the base deployment.
func (s *Session) Recorder() runner.Observer { return recorder{s} }

func (r recorder) Event(test string, event page.Event) { r.baseline.trails.of(test).add(event) }

// Step records an action's screen before it is done, and an assertion's once it holds.
func (r recorder) Step(ctx context.Context, step *runner.Step, live runner.Live) {
	if step.Kind == runner.Absence {
		r.baseline.add(step, nil)
		return
	}
	w, t := newWatch(step, live), r.baseline.trails.of(step.Test)
	var seen *sighting
	var plan runner.Plan
	if step.Kind == runner.Act {
		found, _ := w.until(ctx, step.Timeout(), func() bool { return w.resolves(ctx, step.Chain) }, func(page.Activity) bool { return false })
		waited := w.elapsed()
		if found {
			// What is still loading around the element would later look new.
			w.until(ctx, waited+time.Second, never, func(a page.Activity) bool { return a.Requests == 0 && !a.Busy && a.QuietMS >= 100 })
			seen = r.sight(ctx, step, live, waited)
		} else {
			plan.TimeoutMS = briefMS
		}
		if seen != nil {
			seen.action = len(t.past().actions)
		}
		t.acting(step, action{seen: seen})
	}
	effect, err := live.Perform(ctx, plan)
	if r.noteTyped(step, t, effect); err != nil || !effect.OK {
		return
	}
	if step.Kind == runner.Act {
		clock.Sleep(ctx, afterAction)
	} else {
		seen = r.sight(ctx, step, live, w.elapsed())
	}
	r.noteValues(ctx, step, live, seen, effect)
	r.baseline.add(step, seen)
}

// sight returns nil if the page cannot be read, and the step then has no baseline.
func (r recorder) sight(ctx context.Context, step *runner.Step, live runner.Live, waited time.Duration) *sighting {
	screen, err := live.Snapshot(ctx, false)
	if err != nil {
		return nil
	}
	chains := beginnings(step.Chain)
	hits, err := live.Resolve(ctx, chains...)
	if err != nil {
		return nil
	}
	seen := &sighting{test: step.Test, locator: step.Chain.String(), list: step.List, hits: map[string][]int{}, waited: waited}
	for i, chain := range chains {
		seen.hits[chain.String()] = known(indexes(hits[i]))
	}
	r.noteSecret(step, screen, seen.hits[step.Chain.String()])
	r.pictureBefore(ctx, step, live, screen, seen.hits[step.Chain.String()])
	packed, err := screen.Pack()
	if err != nil {
		return nil
	}
	seen.screen = packed.Unpack
	return seen
}

// beginnings returns the chain cut after each of its links, and the same for its operands.
func beginnings(c locator.Chain) (all []locator.Chain) {
	for i := range c {
		all = append(all, c[:i+1])
		for _, operand := range c.Operands(i) {
			all = append(all, beginnings(operand)...)
		}
	}
	return all
}
