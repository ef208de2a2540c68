package repair

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/report"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/trace"
)

// CanDiagnose reports whether reports hold a failing test's trace, from which Heal can tell something with no
// deployment.
func CanDiagnose(reports []string) bool { return trace.AnyFailed(reports) }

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

// showTraces is eachTrace with a browser that shows the traces' pages.
func showTraces(
	ctx context.Context, j *job, paths []string, tests []runner.Test, visit func(runner.Test, *trace.Trace, runner.Show),
) error {
	if j.Traces == nil {
		return fmt.Errorf("darn reads traces only for Playwright Test, and this suite is for %s", j.Framework)
	}
	return j.Traces.Replay(ctx, func(show runner.Show) error {
		return eachTrace(ctx, paths, tests, func(test runner.Test, t *trace.Trace) { visit(test, t, show) })
	})
}

// diagnose gives each failing test a verdict from its trace.
func diagnose(ctx context.Context, j *job) error {
	reported, err := report.Read(j.Reports...)
	if err != nil && !errors.Is(err, report.ErrNotFound) {
		return err
	}
	if err := j.list(ctx); err != nil {
		return err
	}
	tests := keep(j.tests, func(t runner.Test) bool { return t.Browser == "chromium" })
	if reported != nil {
		if err := collectReported(j, reported); err != nil {
			return err
		}
	} else if err := eachTrace(ctx, j.Reports, tests, func(test runner.Test, t *trace.Trace) {
		if t.Error != "" && !j.failed(test) {
			j.fail(test, t.Error)
		}
	}); err != nil {
		return err
	}
	if len(j.cases) == 0 && reported == nil {
		return fmt.Errorf("none of the failing traces is of a test in %s; give those of this suite at this commit", j.Dir)
	}
	declineOptedOut(j)
	open := j.cases.open()
	if err := loadStoredBaseline(ctx, j, open.tests()); err != nil {
		return err
	}
	j.Say("Reading the traces of %s", open)
	err = showTraces(ctx, j, j.Reports, open.tests(), func(test runner.Test, t *trace.Trace, show runner.Show) {
		for _, c := range keep(open.open(), func(c *testCase) bool { return c.ID == test.ID && t.Error != "" }) {
			for _, step := range t.Steps {
				step.Site.File = ownFile(j.Files, step.Site.File)
			}
			c.Failure = j.session.Diagnose(ctx, test, t, show)
			c.decline(c.Failure.Reason)
		}
	})
	for _, c := range open.open() {
		c.decline(reason.New(reason.NoTrace))
	}
	j.notice("Unverified: no test was rerun, and all that follows is read from traces, because %v.", j.HeadDown)
	return err
}

// ownFile returns the project's file that had a path on another machine, or else the path's last part.
func ownFile(files fs.FS, path string) string {
	for rest := strings.ReplaceAll(path, `\`, "/"); ; {
		_, shorter, more := strings.Cut(rest, "/")
		if file, err := files.Open(rest); err == nil {
			_ = file.Close()
			return rest
		}
		if !more {
			return rest
		}
		rest = shorter
	}
}
