package repair

import (
	"context"
	"fmt"
	"slices"

	"github.com/darn-ci/darn/repair/internal/appdiff"
	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/heal"
	"github.com/darn-ci/darn/repair/internal/llm"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/project"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// job is one heal: what its stages share. heal.go lists the stages.
type job struct {
	Options
	*project.Project
	session *heal.Session
	stored  storedBaseline

	tests   []runner.Test
	cases   cases
	alsoRan []runner.Test
	notices []string
	runs    int
	runsOf  map[string]int
}

func newJob(p *project.Project, o Options) (*job, error) {
	diff, err := appdiff.Parse(o.AppDiff)
	if err != nil {
		return nil, fmt.Errorf("read the app's diff: %w", err)
	}
	j := &job{Options: o, Project: p, runsOf: map[string]int{}}
	baseline := observe.NewBaseline(p.Secrets)
	baseline.Pictures.Wanted, baseline.Values.Keep, baseline.Values.Load = o.Screenshots, o.KeepValues, j.loadValues
	j.session = &heal.Session{
		Site: p.Head, Code: p.Code, Diff: diff, Baseline: baseline, Secrets: baseline.Secrets, Hint: o.Hint,
		Tests: map[string]runner.Test{}, Passing: map[string]bool{}, Errors: map[string]string{}, Protected: o.protected,
		Followed: map[string]bool{},
		Found:    func(site fmt.Stringer, before, after string) { p.Say("  %s: %s → %s", site, before, after) },
	}
	if o.Model.Name != "" {
		j.session.Model = llm.New(o.Model, p.Secrets.Redact, o.Transcript)
	}
	return j, checkIgnoredPaths(j)
}

func (j *job) notice(format string, args ...any) {
	j.notices = append(j.notices, fmt.Sprintf(format, args...))
}

// list learns the suite's tests.
func (j *job) list(ctx context.Context) (err error) {
	j.tests, err = j.Suite.List(ctx)
	for _, t := range j.tests {
		j.session.Tests[t.ID] = t
	}
	return framework.ExplainEncoding(j.Files, err)
}

// fail opens a case for a test.
func (j *job) fail(t runner.Test, log string) *testCase {
	c := newCase(t, false)
	j.cases, j.session.Errors[t.ID] = append(j.cases, c), log
	return c
}

// failed reports whether a test is known to fail.
func (j *job) failed(t runner.Test) bool {
	_, failed := j.session.Errors[t.ID]
	return failed
}

// run makes one run of the framework, and counts that.
func (j *job) run(ctx context.Context, run runner.Run) (*runner.Outcome, error) {
	run.Finished = func(id string, r runner.Result) {
		status := "failed"
		if r.Passed {
			status = "passed"
		}
		j.Say("  %s %s", status, j.session.Tests[id].Title)
	}
	outcome, err := j.Suite.Run(ctx, run)
	if err != nil {
		return nil, fmt.Errorf("run the tests: %w", err)
	}
	j.runs++
	for id := range outcome.Results {
		j.runsOf[id]++
	}
	return outcome, nil
}

// runHealing runs tests on the new deployment with the fixes so far, and returns a report for each.
func (j *job) runHealing(
	ctx context.Context, tests []runner.Test, mode heal.Mode,
) (map[string]heal.Report, *runner.Outcome, error) {
	run := j.session.Run(mode)
	outcome, err := j.run(ctx, runner.Run{On: j.Head, Tests: tests, Observer: run.Observer()})
	if err != nil {
		return nil, nil, err
	}
	return run.Reports(tests, outcome), outcome, nil
}

// keep returns the items that pass a test.
func keep[S ~[]E, E any](all S, test func(E) bool) S {
	return slices.DeleteFunc(slices.Clone(all), func(e E) bool { return !test(e) })
}
