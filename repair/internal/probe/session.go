// Package probe follows tests while they run. On the base deployment it records what each locator
// hits. On the new one it heals in flight, so that one run finds every break, or says why it will not.
// A healed run only proposes: nothing here is proof.
package probe

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/darn-ci/darn/repair/internal/appdiff"
	"github.com/darn-ci/darn/repair/internal/llm"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/secret"
	"github.com/darn-ci/darn/repair/internal/values"
)

// Session holds what the runs of one heal share.
type Session struct {
	URL     string
	Project patch.Code
	Diff    *appdiff.Diff // nil if unknown
	Model   *llm.Client   // nil if there is none
	Secrets *secret.Set
	Hint    string
	// Pictures asks for a picture of each fix's element, as it was and as it is.
	Pictures bool
	Tests    map[string]runner.Test
	// Passing holds the ids of the tests that are known to pass as they are.
	Passing map[string]bool
	// Errors holds each failing test's error, by id.
	Errors map[string]string
	// Protected reports whether a file must not be edited.
	Protected func(file string) bool
	// Found is told of each new fix.
	Found func(site fmt.Stringer, before, after string)
	// LoadValues, if set, adds the values of earlier runs to an index.
	LoadValues func(*values.Index)
	// KeepValues asks for a recording that holds the values which its tests used.
	KeepValues bool

	used     used
	baseline baseline
	book     book
	misses   misses
	talks    sync.Map // of *talk, by broken link
	hunts    sync.Map // of *hunt, by step and page
	deputies sync.Map // of match.Element, by step: a new control that does what the step's own did
	shared   sync.Map // the sites in helpers whose callers need different steps
	attempts sync.Map // the changes of steps that have been tried
	inVain   sync.Map // of []string, by test: those of them that did not help
	reviews  sync.Map // of int, by test: the number of the action after which to look at the page
	private  sync.Map // the steps that type a secret
	pictures sync.Map // of []byte, by locator: what it hit on the base deployment
	adding   sync.Mutex

	pictureCount atomic.Int32
}

// Mode says what a run may do. The zero Mode only applies the fixes that are known.
type Mode struct {
	// Heal names the tests whose breaks are healed.
	Heal map[string]bool
	// Ask lets the model decide what matching cannot.
	Ask bool
	// Impatient heals on a page that never stops loading. A first run waits, and then gives up.
	Impatient bool
	// Skip names, for each test, the fix whose actions are knocked out.
	Skip map[string]*Fix
}

// Probe observes one run on the new deployment.
type Probe struct {
	*Session
	mode   Mode
	trails trails
	setups sync.Map // of *trail, by the scope of a shared setup
	astray sync.Map // by situation: a search could not bring the page back
}

// Probe returns the observer for a run.
func (s *Session) Probe(mode Mode) *Probe { return &Probe{Session: s, mode: mode} }

// Event implements runner.Observer.
func (p *Probe) Event(test string, event page.Event) { p.trails.of(test).add(event) }

// Step implements runner.Observer.
func (p *Probe) Step(ctx context.Context, step *runner.Step, live runner.Live) {
	t := p.trails.of(step.Test)
	s := &stop{Probe: p, trail: t, watch: newWatch(step, live)}
	s.seen = p.baseline.find(step, t, p.Secrets)
	s.noteSecret(step, nil, nil)
	s.play(ctx, before)
	s.started = time.Now()
	if p.mode.Heal[step.Test] {
		s.heal(ctx)
	} else {
		s.replay(ctx)
	}
	t.with(func() { t.previous = step.Stack })
	p.noteShared(step, t)
}
