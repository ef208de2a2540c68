package probe

import (
	"crypto/sha256"
	"fmt"
	"sync"

	"github.com/darn-ci/darn/repair/internal/explore"
)

// misses remembers where waiting or searching for an element was in vain, so that the tests which
// fail for one cause share one diagnosis.
type misses struct {
	waited   sync.Map // by situation
	searched sync.Map // of []string, by situation: the places that were opened
	found    sync.Map // by situation: a search has succeeded, and each test needs its own for its added steps
}

// situation is the same for two tests that use one locator in one way, after the same action, among the same controls.
type situation [sha256.Size]byte

func (s *stop) situation() situation {
	sum := sha256.New()
	_, _ = fmt.Fprintln(sum, s.chain(), s.step.Action, pathOf(s.screen.URL), s.wayHere(), s.mayLeave(s.trail.past()), s.seen == nil)
	for i, e := range s.screen.Elements {
		if !e.Hidden && s.screen.Control(i) == i {
			_, _ = fmt.Fprintln(sum, e.Role, explore.Name(e))
		}
	}
	return situation(sum.Sum(nil))
}

// awaitsSearch reports whether another test's search is to go on in the next run, and may then answer for this test too.
func (p *Probe) awaitsSearch(here situation) bool {
	_, astray := p.astray.Load(here)
	_, found := p.misses.found.Load(here)
	return astray && !found
}

func (p *Probe) noteSearch(here situation, outcome explore.Outcome, places []string) {
	switch outcome {
	case explore.Exhausted:
		p.misses.searched.Store(here, places)
	case explore.Astray:
		p.astray.Store(here, true)
	default:
		p.misses.found.Store(here, true)
	}
}
