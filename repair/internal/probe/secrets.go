package probe

import (
	"context"
	"slices"

	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/secret"
	"github.com/darn-ci/darn/repair/internal/trace"
)

// noteSecret remembers what a step types, if its locator or its element suggests a secret.
func (s *Session) noteSecret(step *runner.Step, screen *page.Screen, hits []int) {
	if step.Typed == "" {
		return
	}
	names := step.Chain.String()
	for _, i := range hits {
		e := screen.Elements[i]
		names += " " + e.Type + " " + e.Name + " " + e.Label
	}
	if secret.Sensitive(names) {
		s.Secrets.Add(step.Typed)
		s.private.Store(key(step), true)
	}
}

// noteNativeSecret is noteSecret for the field that a step is about to type into on a phone. A web page tells of its
// password fields by itself.
func (s *stop) noteNativeSecret(ctx context.Context) {
	if s.step.Typed != "" && s.step.Chain[0].Dialect.Native() && (s.screen != nil || s.look(ctx) == nil) {
		hits := known(indexes(s.hits(ctx, s.step.Chain)))
		s.noteSecret(s.step, s.screen, slices.DeleteFunc(hits, func(i int) bool { return i >= len(s.screen.Elements) }))
	}
}

// noteTyped takes in what a step has typed, where that was not known before.
func (s *Session) noteTyped(step *runner.Step, t *trail, effect runner.Effect) {
	if effect.Typed == "" || step.Typed == "" {
		return
	}
	t.with(func() {
		if n := len(t.typed); n > 0 {
			t.typed[n-1] = effect.Typed
		}
	})
	if _, private := s.private.Load(key(step)); private {
		s.Secrets.Add(effect.Typed)
	}
}

// noteTraced remembers the passwords and the cookies in a trace.
func (s *Session) noteTraced(t *trace.Trace) {
	if t.Stripped {
		return
	}
	for _, password := range t.Passwords() {
		s.Secrets.AddPassword("", password)
	}
	for credential := range t.Credentials {
		s.Secrets.AddUnlessPlain(credential)
	}
}

// untyped returns the texts that the test is to type, and has not typed yet here or on the base deployment. Until
// their fields have been seen, any of them may be a password.
func (s *stop) untyped() *secret.Set {
	test, texts := s.Tests[s.step.Test], new(secret.Set)
	seen := slices.Concat(s.trail.past().typed, s.baseline.trails.of(test.ID).past().typed)
	for _, text := range append(s.Project.TypedIn(test.File, test.Line), s.step.Typed) {
		if !slices.Contains(seen, text) {
			texts.Add(text)
		}
	}
	return texts
}
