package hold

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/live"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// Limits keep an action that a patch has changed or added to what the old test did: it uses no destructive control of
// another kind, and does not leave the deployment's origin unless that did. A nil Limits allows anything.
type Limits struct {
	// Intent holds the words of what the old test does.
	Intent string

	known  map[string]bool // its actions
	leaves bool
	fenced sync.Map // by test
}

// NewLimits returns those of a test with some source, by the traces that there are of it without the patch.
func NewLimits(source string, traces ...observe.Trace) *Limits {
	l := &Limits{Intent: source, known: map[string]bool{}}
	for _, t := range traces {
		hosts := map[string]bool{}
		for _, e := range t.Events {
			if address, err := url.Parse(e.URL); err == nil && e.Kind == page.Navigation {
				hosts[address.Host] = true
			}
		}
		l.leaves = l.leaves || len(hosts) > 1
		for _, u := range t.Uses {
			if u.Kind == runner.Act {
				l.note(u)
			}
		}
	}
	return l
}

func (l *Limits) note(u observe.Use) {
	l.known[actionKey(u.Step)], l.Intent = true, l.Intent+" "+u.Chain.String()
	if screen, hits := u.Shown(); len(hits) > 0 {
		e := screen.Subject(hits[0])
		l.Intent += " " + explore.Name(e) + " " + e.Title + " " + e.Href
		l.leaves = l.leaves || explore.Forbidden(screen, hits[0], l.Intent) == explore.LeadsAway
	}
}

func actionKey(step *runner.Step) string { return step.Action + " " + step.Chain.String() }

// forbids says why a step may not be made, or returns "". It fences the page for an action that is new, until one
// comes that is not.
func (l *Limits) forbids(ctx context.Context, step *runner.Step, p *live.Page) string {
	if l == nil || step.Kind != runner.Act {
		return ""
	}
	if l.known[actionKey(step)] {
		l.lift(ctx, step, p)
		return ""
	}
	if err := p.Look(ctx); err != nil {
		return fmt.Sprintf("darn cannot see what it would act on: %v", err)
	}
	for _, at := range live.Known(live.Indexes(p.Hits(ctx, step.Chain))) {
		why := explore.Forbidden(p.Screen, at, l.Intent)
		if why != "" && step.Action != "hover" && step.Typed == "" && (why != explore.LeadsAway || !l.leaves) {
			return fmt.Sprintf("darn does not use %s, since %s, and the old test did nothing of the kind",
				p.Screen.Describe(at), why)
		}
	}
	if !l.leaves {
		if _, err := p.Fence(ctx, page.OnOrigin); err != nil {
			return fmt.Sprintf("darn cannot keep the page on the deployment: %v", err)
		}
		l.fenced.Store(step.Test, true)
	}
	return ""
}

// left says where the page has tried to go since the last step, if it was stopped.
func (l *Limits) left(ctx context.Context, step *runner.Step, p *live.Page) string {
	if l == nil {
		return ""
	}
	if _, fenced := l.fenced.Load(step.Test); !fenced {
		return ""
	}
	stopped, _ := p.Fence(ctx, page.OnOrigin) // a page that is gone has gone nowhere
	if len(stopped) == 0 {
		return ""
	}
	return "the action before it tried to leave the deployment, and darn stopped " +
		strings.Join(slices.Compact(stopped), ", ")
}

func (l *Limits) lift(ctx context.Context, step *runner.Step, p *live.Page) {
	if l == nil {
		return
	}
	if _, fenced := l.fenced.LoadAndDelete(step.Test); fenced {
		_, _ = p.Fence(ctx, "") // a page that is gone needs no fence
	}
}
