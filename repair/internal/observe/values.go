package observe

import (
	"cmp"
	"context"
	"net/http"
	"sync"

	"github.com/darn-ci/darn/repair/internal/live"
	"github.com/darn-ci/darn/repair/internal/recording"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/secret"
	"github.com/darn-ci/darn/repair/internal/values"
	"github.com/darn-ci/darn/repair/match"
)

// Values holds those that real runs used: each test on the base deployment, and all together.
type Values struct {
	// Keep asks for a recording that holds the values which its tests typed and fetched.
	Keep bool
	// Load, if set, adds the values of earlier runs to an index. It is called once, when a value is first needed.
	Load func(*values.Index)

	secrets *secret.Set
	mu      sync.Mutex
	all     *values.Index
	byTest  map[string]*values.Index
}

func (v *Values) locked(do func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.all == nil {
		v.all, v.byTest = values.New(v.secrets), map[string]*values.Index{}
	}
	do()
}

// For returns what real runs have for a field, the best first.
func (v *Values) For(field match.Element) (found []values.Value) {
	v.locked(func() {
		if v.Load != nil {
			v.Load(v.all)
		}
		v.Load, found = nil, v.all.ForElement(field)
	})
	return found
}

// note indexes what a step has typed, and with Keep what its page has fetched.
func (v *Values) note(ctx context.Context, step *runner.Step, p *live.Page, seen *Step, effect runner.Effect) {
	var fetched []string
	if v.Keep {
		fetched, _ = p.Fetched(ctx) // the browser may have dropped them
	}
	v.locked(func() {
		if v.byTest[step.Test] == nil {
			v.byTest[step.Test] = values.New(v.secrets)
		}
		for _, x := range []*values.Index{v.all, v.byTest[step.Test]} {
			if fillsOneField(step, seen) {
				x.Add(values.FieldOf(p.Screen.Elements[seen.Hits[seen.Locator][0]]), cmp.Or(effect.Typed, step.Typed))
			}
			for _, body := range fetched {
				x.AddBody("", "application/json", body, false, http.StatusOK)
			}
		}
	})
}

func fillsOneField(step *runner.Step, seen *Step) bool {
	return step.Typed != "" && step.Action != "press" && seen != nil && len(seen.Hits[seen.Locator]) == 1
}

// of returns a test's values, without those that any test has shown to be private.
func (v *Values) of(test string) (own []recording.Value) {
	v.locked(func() {
		for _, value := range v.byTest[test].All() {
			if f := value.Field; v.all.Shows(value) {
				own = append(own, recording.Value{Label: f.Label, Name: f.Name, Type: f.Type, Within: f.Within, Text: value.Text})
			}
		}
	})
	return own
}
