package repair

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/probe"
	"github.com/darn-ci/darn/repair/internal/project"
	"github.com/darn-ci/darn/repair/internal/report"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/trace"
)

// CanDiagnose reports whether reports hold a failing test's trace, from which Heal can tell something with no deployment.
func CanDiagnose(reports []string) bool { return trace.AnyFailed(reports) }

func holdsTraces(name string) bool {
	if archive, _ := zip.OpenReader(name); archive != nil { // anything else is no zip
		return archive.Close() == nil
	}
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// eachTrace calls visit with each trace in paths that is of one of the tests, once for each such test.
func eachTrace(ctx context.Context, paths []string, tests []runner.Test, visit func(runner.Test, *trace.Trace)) error {
	return trace.Each(paths, func(t *trace.Trace) error {
		for _, test := range tests {
			if t.IsOf(test.File, append(slices.Clip(test.Groups), test.Title)) {
				visit(test, t)
			}
		}
		return ctx.Err()
	})
}

// replay is eachTrace with a browser that shows the traces' pages.
func (j *job) replay(ctx context.Context, paths []string, tests []runner.Test, visit func(runner.Test, *trace.Trace, runner.Show)) error {
	if j.Traces == nil {
		return fmt.Errorf("darn reads traces only for Playwright Test, and this suite is for %s", j.Framework)
	}
	return j.Traces.Replay(ctx, func(show runner.Show) error {
		return eachTrace(ctx, paths, tests, func(test runner.Test, t *trace.Trace) { visit(test, t, show) })
	})
}

// recordFromTraces takes the baseline of some tests from the traces in which they pass.
func (j *job) recordFromTraces(ctx context.Context, tests []runner.Test) error {
	done := map[string]bool{}
	return j.replay(ctx, []string{j.baselineFile()}, tests, func(test runner.Test, t *trace.Trace, show runner.Show) {
		if t.Error == "" && !done[test.ID] {
			j.recorded, done[test.ID] = append(j.recorded, j.session.FromTrace(ctx, test, t, show)), true
		}
	})
}

// diagnose is all that is done with no deployment: it gives each failing test a verdict from its trace.
func (j *job) diagnose(ctx context.Context) error {
	reported, err := report.Read(j.Reports...)
	if err != nil && !errors.Is(err, report.ErrNotFound) {
		return err
	}
	if err := j.list(ctx); err != nil {
		return err
	}
	tests := slices.DeleteFunc(slices.Clone(j.tests), func(t runner.Test) bool { return t.Browser != "chromium" })
	if reported != nil {
		if err := j.collectReported(reported); err != nil {
			return err
		}
	} else if err := eachTrace(ctx, j.Reports, tests, func(test runner.Test, t *trace.Trace) {
		if _, known := j.session.Errors[test.ID]; t.Error != "" && !known {
			j.fail(test, t.Error)
		}
	}); err != nil {
		return err
	}
	if len(j.cases) == 0 && reported == nil {
		return fmt.Errorf("none of the failing traces is of a test in %s; give those of this suite at this commit", j.Dir)
	}
	j.dropOptedOut()
	cases := j.open(func(*testCase) bool { return true })
	if err := j.recall(ctx, cases); err != nil {
		return err
	}
	j.Say("Reading the traces of %s", project.Count(len(cases), "test"))
	err = j.replay(ctx, j.Reports, testsOf(cases), func(test runner.Test, t *trace.Trace, show runner.Show) {
		for _, c := range j.open(func(c *testCase) bool { return c.ID == test.ID && t.Error != "" }) {
			for _, step := range t.Steps {
				step.Site.File = j.ownFile(step.Site.File)
			}
			c.settle(j.session.Diagnose(ctx, test, t, show))
		}
	})
	for _, c := range j.open(func(*testCase) bool { return true }) {
		c.settle(&probe.Finding{Reason: "it has no trace, and there is no deployment to run it on", Next: "Run the tests with trace: 'retain-on-failure'."})
	}
	j.notices = append(j.notices, fmt.Sprintf("Unverified: no test was rerun, and all that follows is read from traces, because %v.", j.HeadDown))
	return err
}

// ownFile returns the project's file that had a path on another machine, or else the path's last part.
func (j *job) ownFile(path string) string {
	for rest := strings.ReplaceAll(path, `\`, "/"); ; {
		_, shorter, more := strings.Cut(rest, "/")
		if file, err := j.Files.Open(rest); err == nil {
			_ = file.Close()
			return rest
		}
		if !more {
			return rest
		}
		rest = shorter
	}
}
