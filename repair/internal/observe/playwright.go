package observe

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/deploy"
	"github.com/darn-ci/darn/repair/internal/live"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/recording"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/trace"
)

// TracedStep returns a step of one of Playwright's traces as a run would have told of it.
func TracedStep(test string, traced *trace.Step) *runner.Step {
	step := &runner.Step{
		Test: test, Kind: runner.Assert, Action: traced.Action, Chain: traced.Chain, Stack: []locator.Site{traced.Site},
		Strict: traced.Strict, Negated: traced.Negated, Expected: traced.Expected, Typed: traced.Typed,
		Visible: traced.Action == "click" || traced.Action == "to.be.visible",
		List:    strings.HasSuffix(traced.Action, "count") || strings.HasSuffix(traced.Action, ".array"),
	}
	switch {
	case traced.Acts:
		step.Kind = runner.Act
	case traced.Action == "to.be.visible" && traced.Negated, traced.Action == "to.be.hidden" && !traced.Negated,
		step.List && slices.Equal(traced.Expected, []string{"0"}):
		step.Kind = runner.Absence
	}
	return step
}

// FromTrace returns what the Recorder would have seen of a test whose trace shows it passing.
func (b *Baseline) FromTrace(ctx context.Context, test runner.Test, t *trace.Trace, show runner.Show) recording.Test {
	b.Secrets.NoteTraced(t)
	own := NewBaseline(b.Secrets.Set)
	events := t.Events
	tell := func(until float64) {
		for ; len(events) > 0 && events[0].Time < until; events = events[1:] {
			own.Recorder().Event(test.ID, events[0].Event)
		}
	}
	for _, traced := range t.Steps {
		tell(traced.Time)
		step := TracedStep(test.ID, traced)
		step.Visible, step.Strict = false, false // it passed, whatever a page without its pictures looks like
		shown, err := show(t, traced)
		if err == nil && !traced.Failed &&
			(step.Kind == runner.Absence || step.Usable((&live.Page{Live: shown}).Hits(ctx, step.Chain))) {
			own.Recorder().Step(ctx, step, shown)
		} else if step.Kind == runner.Act {
			own.tracer(test.ID).Acting(Action{Step: step})
		}
	}
	tell(math.Inf(1))
	return own.Recording(test, deploy.Base(t.Deployment()).Address())
}
