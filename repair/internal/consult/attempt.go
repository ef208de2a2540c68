package consult

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/agent"
	"github.com/darn-ci/darn/repair/internal/heal"
	"github.com/darn-ci/darn/repair/internal/hold"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/pagetools"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/project"
	"github.com/darn-ci/darn/repair/internal/prompt"
	"github.com/darn-ci/darn/repair/internal/proof"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/result"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/view"
)

// attempt is a run of the test with one patch.
type attempt struct {
	patch []*heal.Fix
	files map[string][]byte
	code  patch.Code // the source with the patch
	run   *hold.Run
	// scene is set while the test is held. step is the one that it fails at, or else the one that matters most, or nil.
	scene *hold.Scene
	step  *runner.Step
	// failure says how the test fails, and page where.
	failure, page string
	// reached counts the steps that went through.
	reached int

	passes     bool
	comparison proof.Comparison
	// doubted is a view of the page at the step, if the proof has a doubt about that.
	doubted string
}

// runError is a failure to run the tests, which ends the job.
type runError struct{ error }

func (e runError) Unwrap() error { return e.error }

func (a *attempt) end() error {
	if a == nil {
		return nil
	}
	a.scene = nil
	if _, err := a.run.End(); err != nil {
		return runError{err}
	}
	return nil
}

// cause tells the failure at a step from those of other kinds. It is empty for any other ending.
func (a *attempt) cause() string {
	if a.page == "" {
		return ""
	}
	return fmt.Sprint(a.page, a.step.Action, a.step.Chain.String(), a.step.Expected, a.failure)
}

func (a *attempt) stuckAt(cause string) bool { return !a.passes && a.cause() == cause }

// final reports whether the test passes, and no other patch is likely to fare better.
func (a *attempt) final() bool { return a.passes && !Improvable(a.comparison) }

func (a *attempt) summary() string {
	switch {
	case a.passes && len(a.comparison.Against()) > 0:
		return a.comparison.Against()[0].Reason.String()
	case a.passes:
		return "the test passes with it"
	case a.page != "":
		return hold.Call(a.step) + ": " + reason.Clip(prompt.Flat(a.failure))
	}
	return reason.Headline(a.failure)
}

// beyondRepair holds the findings about what the app has changed, as opposed to how the patch follows that.
var beyondRepair = []*reason.Kind{
	reason.OtherName, reason.Reworded, reason.Guessed, reason.AddedBlind, reason.Dismisses, reason.LostRole,
	reason.LostName, reason.LostType,
}

// Improvable reports whether another patch may get a better verdict than one that passes.
func Improvable(c proof.Comparison) bool {
	all := c.Against()
	open := slices.DeleteFunc(slices.Clone(all), func(f proof.Finding) bool {
		return slices.Contains(beyondRepair, f.Reason.Kind) || f.Reason.Cause == reason.Broken
	})
	return len(open) > 0 && (len(open) == len(all) || open[0].Result == result.Fails && open[0] == all[0])
}

// attempt makes a patch the latest one, and runs the test with it.
func (v *conversation) attempt(ctx context.Context, fixes []*heal.Fix) error {
	if err := v.now.end(); err != nil {
		return err
	}
	files, err := v.Guarded(fixes)
	if err != nil {
		return runError{err}
	}
	source, err := project.Read(project.Earlier(v.Code.FS(), files), "the patched suite")
	if err != nil {
		return runError{err}
	}
	a := &attempt{patch: fixes, files: files, code: source.Code}
	v.now, v.attempts = a, v.attempts+1
	trace := v.start(ctx, nil)
	now := trace.Whole(v.ID)
	if a.reached = len(now.Uses); a.scene != nil {
		a.step, a.failure, a.page = a.scene.Step, a.scene.Failure, lastPage(now)
		return nil
	}
	outcome, err := a.run.End()
	if err != nil {
		return runError{err}
	}
	if len(now.Uses) > 0 {
		a.step = now.Uses[len(now.Uses)-1].Step
	}
	if r, ran := outcome.Results[v.ID]; !ran {
		a.failure = reason.NotRun(v.Test, outcome, v.Tests).String()
	} else if a.failure = r.Error; r.Passed {
		return v.judge(ctx, a, trace)
	}
	return nil
}

func lastPage(t observe.Trace) (path string) {
	for _, e := range t.Events {
		if e.Kind == page.Navigation {
			path = e.URL
		}
	}
	return observe.Route(path)
}

// start runs the test with the latest patch, until it fails or comes to a step, which may be nil.
func (v *conversation) start(ctx context.Context, at *runner.Step) *observe.Baseline {
	a, base, trace := v.now, v.Baseline.Whole(v.ID), observe.NewBaseline(v.Secrets.Set)
	trace.Mentions.Former = map[string][]string{v.ID: base.CheckedNames()}
	a.run = hold.Start(hold.Options{
		Trace: trace, Optional: a.code.Optional, Limits: v.limits, Patience: base.Patience(), At: at,
	},
		func(observer runner.Observer) (*runner.Outcome, error) {
			return v.Run(ctx, runner.Run{On: v.Site, Tests: []runner.Test{v.Test}, Patched: a.files, Observer: observer})
		})
	if a.run.Held != nil {
		a.scene = hold.NewScene(a.run.Held, trace, v.Baseline, v.limits.Intent)
	}
	return trace
}

// baseTraces returns those of the test and of the ones that have to pass before it.
func (v *conversation) baseTraces() (traces []observe.Trace) {
	for _, id := range append([]string{v.ID}, v.After...) {
		traces = append(traces, v.Baseline.Whole(id))
	}
	return traces
}

// judge has the checks look at a run that has passed, and runs the other tests that the patch may have broken.
func (v *conversation) judge(ctx context.Context, a *attempt, trace *observe.Baseline) error {
	changed := slices.Concat(observe.Without(a.patch, v.Patch), observe.Without(v.Patch, a.patch))
	others := slices.DeleteFunc(slices.Clone(v.Passing), func(t runner.Test) bool {
		return len(Reaching(changed, t, v.Tests)) == 0
	})
	if len(others) > 0 {
		outcome, err := v.Run(ctx, runner.Run{On: v.Site, Tests: others, Patched: a.files})
		if err != nil {
			return runError{err}
		}
		for _, t := range others {
			if r := outcome.Results[t.ID]; !r.Passed {
				a.failure = fmt.Sprintf("it passes, but the patch breaks the test %q\n%s", t.Title, r.Error)
				return nil
			}
		}
	}
	if a.passes = true; v.Compared {
		was := map[string]observe.Trace{}
		for id := range v.Tests {
			was[id] = v.Baseline.Whole(id)
		}
		now := map[string]observe.Trace{v.ID: trace.Whole(v.ID)}
		a.comparison = proof.Compare(observe.WithSetups(v.Test, was), observe.WithSetups(v.Test, now), v.Diff)
	}
	if against := a.comparison.Against(); len(against) > 0 && against[0].Step != nil {
		a.step = against[0].Step
		a.doubted = v.recorded(trace.Whole(v.ID), a.step)
	}
	if v.best == nil || a.comparison.Weight() < v.best.comparison.Weight() {
		v.best = a
	}
	return nil
}

// recorded returns a small view of the page that a trace has for a step, or "".
func (v *conversation) recorded(t observe.Trace, step *runner.Step) string {
	for _, u := range t.Uses {
		if observe.Key(u.Step) != observe.Key(step) {
			continue
		}
		if screen, hits := u.Shown(); screen != nil {
			return view.Of(screen, view.Options{Room: v.kit.Room / 3, Mask: v.Model.Scrub, Marked: hits[:min(len(hits), 2)]})
		}
	}
	return ""
}

// page returns that of the held test. One that has ended is run again, up to the step that matters most.
func (v *conversation) page(ctx context.Context) (*pagetools.Page, error) {
	a := v.now
	if (a.scene == nil || a.scene.Alive.Err() != nil) && a.step != nil && v.attempts < maxAttempts {
		if err := a.end(); err != nil {
			return nil, err
		}
		v.attempts++
		v.start(ctx, a.step)
	}
	if a.scene == nil {
		return nil, agent.Refuse("the test is not held at any step, so there is no page")
	}
	return a.scene.Page, nil
}

// describe adds to an answer how the latest attempt went, and the source that the model has yet to see.
func (v *conversation) describe(ctx context.Context, answer agent.Answer) agent.Answer {
	const errorRoom = 300
	a := v.now
	answer = v.showSource(answer)
	switch {
	case a.scene != nil:
		return a.scene.Describe(ctx, &v.kit, answer)
	case !a.passes:
		return answer.With("The test fails", prompt.Log(v.Model.Scrub(a.failure), errorRoom))
	}
	var findings []string
	for _, f := range a.comparison.Against() {
		findings = append(findings, f.Reason.String())
	}
	answer.Text += " The test passes, but the proof has doubts. If another patch would answer them, make it. If not, " +
		"call finish."
	return answer.With("The doubts", strings.Join(findings, "\n")).Showing("The page at the first of them", a.doubted)
}
