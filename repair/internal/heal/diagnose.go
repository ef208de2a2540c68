package heal

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/live"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/trace"
)

// Diagnose says why a test failed, from its trace alone. Nothing that it proposes has been tried.
func (s *Session) Diagnose(ctx context.Context, test runner.Test, t *trace.Trace, show runner.Show) *Failure {
	s.Secrets.NoteTraced(t)
	at := len(t.Steps) - 1
	for at >= 0 && !t.Steps[at].Failed {
		at--
	}
	if at < 0 {
		return fail(reason.TracedElsewhere, reason.Headline(t.Error))
	}
	s.Site.URL = cmp.Or(t.Deployment(), s.Site.URL)
	run := s.Run(Mode{})
	tracer := run.test(test.ID)
	for _, e := range t.Events {
		tracer.Event(e.Event)
	}
	for _, earlier := range t.Steps[:at] {
		step := observe.TracedStep(test.ID, earlier)
		if step.Typed != "" {
			tracer.Acting(observe.Action{Step: step})
		}
		tracer.Succeeded(step)
	}
	shown, err := show(t, t.Steps[at])
	paused := run.pause(observe.TracedStep(test.ID, t.Steps[at]), shown)
	if err == nil {
		err = paused.look(ctx)
	}
	if err != nil {
		return fail(reason.TracedUnreadable, paused.where(), err)
	}
	f := diagnose(ctx, paused, t.Error)
	f.Step = paused.Step
	for _, e := range t.Events {
		if e.Kind == page.Crash {
			f.Evidence = append(f.Evidence, "exception: "+reason.Clip(e.Text))
		} else if e.Status >= 500 && !observe.Telemetry(e.URL) {
			f.Evidence = append(f.Evidence, fmt.Sprintf("%s %s answers %d", e.Method, observe.Path(e.URL), e.Status))
		}
	}
	f.Evidence = slices.Compact(f.Evidence)
	return f
}

func diagnose(ctx context.Context, s *pausedStep, message string) *Failure {
	chain := s.Step.Chain
	var scope []runner.Hit
	for i := range chain {
		hits := s.hits(ctx, chain[:i+1])
		q := s.newQuery(chain, i, true, scope)
		if len(hits) == 0 && s.Step.Kind != runner.Absence && !otherSideOfOr(ctx, s, q, hits) {
			return guessAt(ctx, s, q)
		}
		scope = hits
	}
	var shown []string
	for _, i := range live.Known(live.Indexes(scope)) {
		shown = append(shown, s.Screen.Elements[i].Text)
	}
	switch {
	case s.Step.Action == "to.have.count":
		return s.failure(runner.Effect{Received: []string{fmt.Sprint(len(scope))}})
	case len(scope) > 1 && !s.Step.List:
		return fail(reason.TracedAmbiguous, s.where(), len(scope))
	case !strings.Contains(s.Step.Action, ".text") || len(s.Step.Expected) == 0 || s.Step.Negated:
		return fail(reason.TracedStepFails, s.where(), reason.Headline(message))
	}
	return s.failure(runner.Effect{Received: shown})
}

// guessAt looks for what a link that finds nothing may have become.
func guessAt(ctx context.Context, s *pausedStep, q linkQuery) *Failure {
	if failure := s.environment(); failure != nil {
		return failure
	}
	f := fail(reason.TracedMissing, s.where())
	r := rank(s.Break, q)
	if len(r.Candidates) == 0 || r.Candidates[0].Probability < plausibly {
		return f
	}
	top := r.Candidates[0]
	f.Evidence = []string{"the nearest there is " + s.Screen.Describe(top.Index)}
	words := q.chain[q.at : q.at+1].Words()
	if !r.Sure || s.Step.Kind != runner.Act && len(words) > 0 && !hasText(s.Screen.Elements[top.Index], words[0].Plain()) {
		return f
	}
	for _, round := range locator.Propose(q.link(),
		locator.Goal{Screen: s.Screen, Elements: nodes(top), List: q.list, Scope: q.scope}) {
		for _, links := range round {
			if reaches(s.Break, q, live.Indexes(s.hits(ctx, slices.Concat(q.chain[:q.at], links))), nodes(top)) {
				f.Evidence = []string{
					fmt.Sprintf("unverified proposal: %s in place of %s, which finds %s there", links, q.link(),
						s.Screen.Describe(top.Index)),
				}
				return f
			}
		}
	}
	return f
}
