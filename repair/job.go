package repair

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/appdiff"
	"github.com/darn-ci/darn/repair/internal/llm"
	"github.com/darn-ci/darn/repair/internal/probe"
	"github.com/darn-ci/darn/repair/internal/project"
	"github.com/darn-ci/darn/repair/internal/recording"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// job is one heal.
type job struct {
	Options
	*project.Project
	session *probe.Session

	// traced is set if the baseline is made of traces.
	traced   bool
	recorded []recording.Test
	tests    []runner.Test
	passed   map[string]bool // the tests known to pass without a patch
	cases    []*testCase
	alsoRan  []runner.Test
	notices  []string
	runs     int
	runsOf   map[string]int
}

func newJob(p *project.Project, o Options) (*job, error) {
	j := &job{Options: o, Project: p, passed: map[string]bool{}, runsOf: map[string]int{}}
	diff, err := appdiff.Parse(o.AppDiff)
	if err != nil {
		return nil, fmt.Errorf("read the app's diff: %w", err)
	}
	j.session = &probe.Session{
		URL: p.Head.URL, Project: p.Code, Diff: diff, Secrets: p.Secrets, Hint: o.Hint, Pictures: o.Screenshots,
		Tests: map[string]runner.Test{}, Passing: j.passed, Errors: map[string]string{}, Protected: j.protected,
		LoadValues: j.loadValues, KeepValues: o.KeepValues,
		Found: func(site fmt.Stringer, before, after string) { p.Say("  %s: %s → %s", site, before, after) },
	}
	if o.Model.Name != "" {
		j.session.Model = llm.New(o.Model, p.Secrets.Redact, o.Transcript)
	}
	return j, j.checkIgnoredPaths()
}

// testCase is a failing test on its way to a verdict.
type testCase struct {
	runner.Test
	// blocked is set if the test only failed to start, behind one that failed.
	blocked bool
	probe.Account
	// knockedOut holds, for each fix that was tried, whether the test failed when its action was skipped.
	knockedOut map[*probe.Fix]bool
	verdict    Verdict
}

func (c *testCase) settle(f *probe.Finding) {
	c.Finding = f
	c.verdict = map[probe.Cause]Verdict{probe.Undecided: Unrepaired, probe.Broken: Bug, probe.Gone: Removed, probe.Environment: Environment}[f.Cause]
}

// run runs tests once on the new version, and runBase on the old.
func (j *job) run(ctx context.Context, tests []runner.Test, observer runner.Observer) (*runner.Outcome, error) {
	return j.start(ctx, runner.Run{On: j.Head, Tests: tests, Observer: observer})
}

func (j *job) runBase(ctx context.Context, tests []runner.Test, observer runner.Observer) (*runner.Outcome, error) {
	return j.start(ctx, runner.Run{On: j.Base, Tests: tests, Observer: observer})
}

// start makes a run, and counts that.
func (j *job) start(ctx context.Context, run runner.Run) (*runner.Outcome, error) {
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

// open returns the cases that have no verdict yet and pass the test.
func (j *job) open(test func(*testCase) bool) []*testCase {
	return slices.DeleteFunc(slices.Clone(j.cases), func(c *testCase) bool { return c.verdict != "" || !test(c) })
}

func testsOf(cases []*testCase) []runner.Test {
	tests := make([]runner.Test, len(cases))
	for i, c := range cases {
		tests[i] = c.Test
	}
	return tests
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
