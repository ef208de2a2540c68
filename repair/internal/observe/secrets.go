package observe

import (
	"sync"

	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/secret"
	"github.com/darn-ci/darn/repair/internal/trace"
)

// Secrets adds to a set the secrets that steps type.
type Secrets struct {
	*secret.Set

	mu      sync.Mutex
	private map[string]bool // the steps that type one
}

// NoteField notes what a step types, if its locator or the elements that it hits on a screen suggest a secret.
func (s *Secrets) NoteField(step *runner.Step, screen *page.Screen, hits []int) {
	names := step.Chain.String()
	for _, i := range hits {
		e := screen.Elements[i]
		names += " " + e.Type + " " + e.Name + " " + e.Label
	}
	if step.Typed == "" || !secret.Sensitive(names) {
		return
	}
	s.Add(step.Typed)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.private == nil {
		s.private = map[string]bool{}
	}
	s.private[Key(step)] = true
}

// NoteTyped takes in what a step has typed, where that was not known before.
func (s *Secrets) NoteTyped(step *runner.Step, t *Tracer, effect runner.Effect) {
	if effect.Typed == "" || step.Typed == "" {
		return
	}
	t.change(func(trace *Trace) {
		if n := len(trace.Typed); n > 0 {
			trace.Typed[n-1] = effect.Typed
		}
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.private[Key(step)] {
		s.Add(effect.Typed)
	}
}

// NoteTraced notes the passwords and the cookies in one of Playwright's traces.
func (s *Secrets) NoteTraced(t *trace.Trace) {
	if t.Stripped {
		return
	}
	for _, password := range t.Passwords() {
		s.AddPassword("", password)
	}
	for credential := range t.Credentials {
		s.AddUnlessPlain(credential)
	}
}
