package probe

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/recording"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/trace"
)

func stepOf(test string, traced *trace.Step) *runner.Step {
	step := &runner.Step{
		Test: test, Kind: runner.Assert, Action: traced.Action, Chain: traced.Chain, Stack: []locator.Site{traced.Site},
		Strict: traced.Strict, Negated: traced.Negated, Expected: traced.Expected, Typed: traced.Typed, Visible: traced.Action == "click" || traced.Action == "to.be.visible",
		List: strings.HasSuffix(traced.Action, "count") || strings.HasSuffix(traced.Action, ".array"),
	}
	switch {
	case traced.Acts:
		step.Kind = runner.Act
	case traced.Action == "to.be.visible" && traced.Negated, traced.Action == "to.be.hidden" && !traced.Negated, step.List && slices.Equal(traced.Expected, []string{"0"}):
		step.Kind = runner.Absence
	}
	return step
}

// FromTrace returns what the Recorder would have seen of a test whose trace shows it passing.
func (s *Session) FromTrace(ctx context.Context, test runner.Test, t *trace.Trace, show runner.Show) recording.Test {
	s.noteTraced(t)
	own := &Session{Secrets: s.Secrets, URL: t.Deployment()}
	events := t.Events
	tell := func(until float64) {
		for ; len(events) > 0 && events[0].Time < until; events = events[1:] {
			own.Recorder().Event(test.ID, events[0].Event)
		}
	}
	for _, traced := range t.Steps {
		tell(traced.Time)
		step := stepOf(test.ID, traced)
		step.Visible, step.Strict = false, false // it passed, whatever a page without its pictures looks like
		if live, err := show(t, traced); err == nil && !traced.Failed && newWatch(step, live).resolves(ctx, step.Chain) {
			own.Recorder().Step(ctx, step, live)
		} else if step.Kind == runner.Act {
			own.baseline.trails.of(test.ID).acting(step, action{})
		}
	}
	tell(math.Inf(1))
	return own.Recording(test)
}

const nextPreview = "Check this by hand, or run darn against a deployment of this commit."

// Diagnose says why a test failed, from its trace alone. Nothing that it proposes has been tried.
func (s *Session) Diagnose(ctx context.Context, test runner.Test, t *trace.Trace, show runner.Show) *Finding {
	s.noteTraced(t)
	at := len(t.Steps) - 1
	for at >= 0 && !t.Steps[at].Failed {
		at--
	}
	if at < 0 {
		return &Finding{Reason: "the test fails, but not on a locator: " + headline(t.Error), Next: nextPreview}
	}
	s.URL = cmp.Or(t.Deployment(), s.URL)
	p := s.Probe(Mode{})
	trail := p.trails.of(test.ID)
	for _, e := range t.Events {
		trail.add(e.Event)
	}
	for _, earlier := range t.Steps[:at] {
		step := stepOf(test.ID, earlier)
		if step.Typed != "" {
			trail.acting(step, action{})
		}
		trail.succeeded(step)
	}
	step := stepOf(test.ID, t.Steps[at])
	live, err := show(t, t.Steps[at])
	stop := &stop{Probe: p, watch: newWatch(step, live), trail: trail, seen: s.baseline.find(step, trail, s.Secrets)}
	if err == nil {
		err = stop.look(ctx)
	}
	if err != nil {
		return &Finding{Reason: fmt.Sprintf("%s fails, and darn cannot see why: %v", stop.where(), err), Next: nextPreview}
	}
	f := stop.diagnose(ctx, t.Error)
	for _, e := range t.Events {
		if e.Kind == page.Crash {
			f.Evidence = append(f.Evidence, "exception: "+clip(e.Text))
		} else if e.Status >= 500 && !telemetry.MatchString(e.URL) {
			f.Evidence = append(f.Evidence, fmt.Sprintf("%s %s answers %d", e.Method, pathOf(e.URL), e.Status))
		}
	}
	f.Evidence = slices.Compact(f.Evidence)
	return f
}

func (s *stop) diagnose(ctx context.Context, message string) *Finding {
	chain := s.step.Chain
	var scope []runner.Hit
	for i := range chain {
		hits := s.hits(ctx, chain[:i+1])
		if q := s.newSearch(chain, i, true, scope); len(hits) == 0 && s.step.Kind != runner.Absence && !s.excused(ctx, q, hits) {
			return s.guessAt(ctx, q)
		}
		scope = hits
	}
	var shown []string
	for _, i := range known(indexes(scope)) {
		shown = append(shown, s.screen.Elements[i].Text)
	}
	switch {
	case s.step.Action == "to.have.count":
		return s.failure(runner.Effect{Received: []string{fmt.Sprint(len(scope))}})
	case len(scope) > 1 && !s.step.List:
		return &Finding{Reason: fmt.Sprintf("%s matches %d elements", s.where(), len(scope)), Next: nextPreview}
	case !strings.Contains(s.step.Action, ".text") || len(s.step.Expected) == 0 || s.step.Negated:
		return &Finding{Reason: fmt.Sprintf("%s is there, but the step fails: %s", s.where(), headline(message)), Next: nextPreview}
	}
	f := s.failure(runner.Effect{Received: shown})
	if f.Cause == Broken && patch.Rewording(strings.Join(s.step.Expected, ", "), strings.Join(shown, ", ")) == nil {
		f.Cause, f.Next = Undecided, "If only the wording has changed, update the test."
	}
	return f
}

// guessAt looks for what a link that finds nothing may have become.
func (s *stop) guessAt(ctx context.Context, q search) *Finding {
	if finding := s.environment(); finding != nil {
		return finding
	}
	f := &Finding{Reason: s.where() + " finds nothing on the page that the trace shows", Next: nextPreview}
	r := s.rank(q)
	if len(r.Candidates) == 0 || r.Candidates[0].Probability < plausibly {
		return f
	}
	top := r.Candidates[0]
	f.Evidence = []string{"the nearest there is " + s.screen.Describe(top.Index)}
	words := q.chain[q.at : q.at+1].Words()
	if !r.Sure || s.step.Kind != runner.Act && len(words) > 0 && !bears(s.screen.Elements[top.Index], words[0].Plain()) {
		return f
	}
	for _, round := range locator.Propose(q.link(), locator.Goal{Screen: s.screen, Elements: nodes(top), List: q.list, Scope: q.scope}) {
		for _, links := range round {
			if s.reaches(q, indexes(s.hits(ctx, slices.Concat(q.chain[:q.at], links))), nodes(top)) {
				f.Evidence = []string{fmt.Sprintf("unverified proposal: %s in place of %s, which finds %s there", links, q.link(), s.screen.Describe(top.Index))}
				return f
			}
		}
	}
	return f
}
