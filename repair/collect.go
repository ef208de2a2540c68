package repair

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/project"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/report"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/source"
)

// NotInSuite is the Reason for a reported test that the suite lacks.
var NotInSuite = reason.New(reason.NotInSuite).String()

// collect finds the failing tests, in the reports or by running the suite.
func collect(ctx context.Context, j *job) (err error) {
	var reported *report.Report
	if len(j.Reports) > 0 {
		if reported, err = report.Read(j.Reports...); err != nil {
			return err
		}
	}
	if err := j.list(ctx, j.namedFiles(reported)...); err != nil {
		return err
	}
	wanted, err := j.wanted()
	if err != nil {
		return err
	}
	if reported != nil {
		err = collectReported(j, reported)
	} else {
		err = collectByRunning(ctx, j, wanted)
	}
	if err != nil {
		return err
	}
	if len(wanted) < len(j.tests) {
		j.cases = keep(j.cases, func(c *testCase) bool {
			return slices.ContainsFunc(wanted, func(t runner.Test) bool { return t.ID == c.ID })
		})
	}
	// Tests that never started behind a failing one have to run once that is repaired.
	failing := func(id string) bool {
		return slices.ContainsFunc(j.cases, func(c *testCase) bool { return c.ID == id && !c.blocked })
	}
	for _, t := range wanted {
		if !t.Skipped && !j.session.Passing[t.ID] && !j.failed(t) && slices.ContainsFunc(t.After, failing) {
			j.cases = append(j.cases, newCase(t, true))
		}
	}
	declineOptedOut(j)
	return nil
}

func collectByRunning(ctx context.Context, j *job, tests []runner.Test) error {
	j.Say("Running %s against %s", project.Count(len(tests), "test"), j.Head)
	outcome, err := j.run(ctx, runner.Run{On: j.Head, Tests: tests})
	if err != nil {
		return err
	}
	for _, t := range tests {
		switch result, ran := outcome.Results[t.ID]; {
		case result.Passed:
			j.session.Passing[t.ID] = true
		case ran:
			j.fail(t, result.Error)
		case len(outcome.Results) == 0 && len(outcome.Errors) > 0 && !t.Skipped:
			j.fail(t, outcome.Errors[0]).decline(reason.NotRun(t, outcome, j.session.Tests))
		}
	}
	return nil
}

func collectReported(j *job, r *report.Report) error {
	byTitle := map[string][]runner.Test{}
	for _, t := range j.tests {
		byTitle[titleKey(j.Framework, t.Title)] = append(byTitle[titleKey(j.Framework, t.Title)], t)
	}
	open := keep(j.tests, func(t runner.Test) bool { return strings.ContainsFunc(t.ID, source.IsUnknown) })
	unknown := 0
	for _, reported := range r.Tests {
		tests := named(j.Framework, reported, byTitle[titleKey(j.Framework, cmp.Or(reported.Method, reported.Title))])
		if len(tests) == 0 {
			tests = named(j.Framework, reported, keep(open, func(t runner.Test) bool { return t.MayBeTitled(reported.Title) }))
		}
		if len(tests) == 0 && reported.Status == report.Failed {
			unknown++
			stray := runner.Test{
				ID: fmt.Sprint("reported ", unknown), Title: reported.Title, File: reported.File, Line: reported.Line,
				Project: reported.Project,
			}
			j.fail(stray, reported.Message).decline(reason.New(reason.NotInSuite))
		}
		for _, t := range tests {
			if reported.Status == report.Failed && !j.failed(t) {
				j.fail(t, reported.Message)
			}
			// A test with rows of data passes only if none of them fails.
			passed := reported.Status == report.Passed || reported.Status == report.Flaky
			j.session.Passing[t.ID] = !j.failed(t) && (j.session.Passing[t.ID] || passed)
		}
	}
	switch {
	case unknown > 0 && unknown == len(j.cases):
		return fmt.Errorf("none of the report's failing tests, such as %q in %s, is in %s; "+
			"give a report of this suite at this commit", j.cases[0].Title, j.cases[0].File, j.Dir)
	case len(j.cases) == 0 && len(r.Errors) > 0:
		return fmt.Errorf("the reported run failed outside its tests (%s); fix that, "+
			"since there is no failing test to repair", reason.FirstLine(r.Errors[0]))
	}
	for _, problem := range r.Errors {
		j.notice("Besides its tests, the reported run has an error: %s.", strings.TrimSuffix(reason.FirstLine(problem), "."))
	}
	j.Say("The reports name %s", project.Count(len(j.cases), "failing test"))
	return nil
}

// titleKey returns what is left of a title in any report of the suite's framework.
func titleKey(f framework.Framework, title string) string {
	switch f.Titles {
	case framework.MethodTitles:
		return report.MethodName(title)
	case framework.LetterTitles:
		return runner.Letters(title)
	}
	return title
}

// named returns the tests, among those of its title, that a report's entry can mean.
func named(f framework.Framework, r report.Test, tests []runner.Test) []runner.Test {
	tests = slices.DeleteFunc(slices.Clone(tests), func(t runner.Test) bool {
		a, b := "/"+strings.ToLower(t.File), "/"+strings.ToLower(strings.TrimLeft(r.File, "./"))
		sameFile := strings.HasSuffix(a, b) || strings.HasSuffix(b, a)
		if f.ExactReports {
			return !sameFile || !slices.Equal(t.Groups, r.Groups)
		}
		return !sameFile && r.File != ""
	})
	// The other frameworks' reports put a file's name, or a class's, somewhere among the groups.
	mentioned := func(name string) bool {
		return strings.Contains(runner.Letters(strings.Join(r.Groups, "")), runner.Letters(name))
	}
	// Some reports give no project or line, so these only narrow a choice.
	for _, same := range []func(runner.Test) bool{
		func(t runner.Test) bool { return t.Project == r.Project },
		func(t runner.Test) bool { return t.File == r.File },
		func(t runner.Test) bool { return mentioned(strings.TrimSuffix(path.Base(t.File), path.Ext(t.File))) },
		func(t runner.Test) bool { return mentioned(strings.Join(t.Groups, "")) },
		func(t runner.Test) bool { return t.Line == r.Line },
	} {
		if slices.ContainsFunc(tests, same) {
			tests = slices.DeleteFunc(tests, func(t runner.Test) bool { return !same(t) })
		}
	}
	return tests
}
