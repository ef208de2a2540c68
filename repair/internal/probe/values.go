package probe

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/recording"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/values"
)

// used holds the values of the runs that a session knows: those of each test on the base deployment, and all together.
type used struct {
	mu     sync.Mutex
	all    *values.Index
	byTest map[string]*values.Index
	loaded bool
}

// withUsed calls do with the index of all runs, under a lock.
func (s *Session) withUsed(do func(*values.Index)) {
	s.used.mu.Lock()
	defer s.used.mu.Unlock()
	if s.used.all == nil {
		s.used.all, s.used.byTest = values.New(s.Secrets), map[string]*values.Index{}
	}
	do(s.used.all)
}

// noteValues indexes what a step has typed, and with KeepValues what its page has fetched.
func (r recorder) noteValues(ctx context.Context, step *runner.Step, live runner.Live, seen *sighting, effect runner.Effect) {
	var fetched []string
	if r.KeepValues {
		fetched, _ = live.Fetched(ctx) // the browser may have dropped them
	}
	var fields []values.Field
	if step.Typed != "" && step.Action != "press" && seen != nil {
		if screen, err := seen.screen(); err == nil {
			for _, i := range seen.hits[seen.locator] {
				fields = append(fields, values.FieldOf(screen.Elements[i]))
			}
		}
	}
	r.withUsed(func(all *values.Index) {
		if r.used.byTest[step.Test] == nil {
			r.used.byTest[step.Test] = values.New(r.Secrets)
		}
		for _, x := range []*values.Index{all, r.used.byTest[step.Test]} {
			if len(fields) == 1 {
				x.Add(fields[0], cmp.Or(effect.Typed, step.Typed))
			}
			for _, body := range fetched {
				x.AddBody("", "application/json", body, false, http.StatusOK)
			}
		}
	})
}

// valuesOf returns a test's values, without those that any test has shown to be private.
func (s *Session) valuesOf(test string) (own []recording.Value) {
	s.withUsed(func(all *values.Index) {
		for _, v := range s.used.byTest[test].All() {
			if f := v.Field; all.Shows(v) {
				own = append(own, recording.Value{Label: f.Label, Name: f.Name, Type: f.Type, Within: f.Within, Text: v.Text})
			}
		}
	})
	return own
}

// usedFor returns what real runs have for a field of the screen, the best first.
func (s *stop) usedFor(field int) (found []values.Value) {
	e := s.screen.Elements[field]
	if explore.Private(e) {
		return nil
	}
	s.withUsed(func(all *values.Index) {
		if !s.used.loaded && s.LoadValues != nil {
			s.LoadValues(all)
		}
		s.used.loaded, found = true, all.ForElement(e)
	})
	return slices.DeleteFunc(found, func(v values.Value) bool {
		return e.Tag == "select" && explore.Option(s.screen, explore.Options(s.screen, field), v.Text) < 0
	})
}

// filling returns the action that satisfies a field, and says where its value is from.
func (s *stop) filling(field int) (action locator.Action, origin string, ok bool) {
	action, from, ok := explore.Filling(s.screen, field, s.data())
	if from != "" {
		return action, " (with the suite's own " + from + ")", ok
	} else if action.Value == "" {
		return action, "", ok
	}
	found := s.usedFor(field)
	if len(found) == 0 {
		return action, " (with a value that darn chose)", ok
	}
	if action.Value = found[0].Text; found[0].Masked {
		return action, " (with a stand-in for the personal data of a recorded run)", ok
	}
	return action, " (with a value from a recorded run)", ok
}
