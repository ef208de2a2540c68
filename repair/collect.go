package repair

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/probe"
	"github.com/darn-ci/darn/repair/internal/project"
	"github.com/darn-ci/darn/repair/internal/report"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// NotInSuite is the Reason for a reported test that the suite lacks.
const NotInSuite = "the suite has no such test"

// collect finds the failing tests, in the reports or by running the suite.
func (j *job) collect(ctx context.Context) (err error) {
	var reported *report.Report
	if len(j.Reports) > 0 {
		if reported, err = report.Read(j.Reports...); err != nil {
			return err
		}
	}
	if err := j.list(ctx); err != nil {
		return err
	}
	if reported != nil {
		err = j.collectReported(reported)
	} else {
		err = j.collectByRunning(ctx)
	}
	if err != nil {
		return err
	}
	if err := j.keepChosen(); err != nil {
		return err
	}
	// Tests that never started behind a failing one have to run once that is repaired.
	failing := map[string]bool{}
	for _, c := range j.cases {
		failing[c.ID] = true
	}
	open := func(id string) bool { return failing[id] }
	for _, t := range j.tests {
		if _, failed := j.session.Errors[t.ID]; !t.Skipped && !j.passed[t.ID] && !failed && slices.ContainsFunc(t.After, open) {
			j.cases = append(j.cases, &testCase{Test: t, blocked: true})
		}
	}
	j.dropOptedOut()
	return nil
}

// keepChosen drops the failures that were not asked for, unless one that was has to run after them.
func (j *job) keepChosen() error {
	if len(j.OnlyTests) == 0 {
		return nil
	}
	chosen := slices.DeleteFunc(slices.Clone(j.tests), func(t runner.Test) bool { return !titled(t, j.OnlyTests) })
	if len(chosen) == 0 {
		return fmt.Errorf("no test has a title like %q; give a part of the title as the report shows it", j.OnlyTests[0])
	}
	j.cases = slices.DeleteFunc(j.cases, func(c *testCase) bool {
		return !slices.ContainsFunc(chosen, func(t runner.Test) bool { return t.ID == c.ID || slices.Contains(t.After, c.ID) })
	})
	return nil
}

// titled reports whether a test's title, with its groups before it, holds one of the texts.
func titled(t runner.Test, texts []string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return TitleHolds(strings.Join(t.Groups, "")+t.Title, text) })
}

func (j *job) dropOptedOut() {
	for _, c := range j.open(func(*testCase) bool { return true }) {
		if why := j.optedOut(c.Test); why != "" {
			c.settle(&probe.Finding{Reason: "it is opted out of repairs by " + why, Next: "Repair it by hand, or drop the opt-out."})
		}
	}
}

func (j *job) list(ctx context.Context) (err error) {
	j.tests, err = j.Suite.List(ctx)
	for _, t := range j.tests {
		j.session.Tests[t.ID] = t
	}
	return framework.ExplainEncoding(j.Files, err)
}

func (j *job) fail(t runner.Test, log string) *testCase {
	c := &testCase{Test: t}
	j.cases, j.session.Errors[t.ID] = append(j.cases, c), log
	return c
}

func (j *job) collectByRunning(ctx context.Context) error {
	j.Say("Running %s against %s", project.Count(len(j.tests), "test"), j.URL)
	outcome, err := j.run(ctx, j.tests, nil)
	if err != nil {
		return err
	}
	for _, t := range j.tests {
		switch result, ran := outcome.Results[t.ID]; {
		case result.Passed:
			j.passed[t.ID] = true
		case ran:
			j.fail(t, result.Error)
		case len(outcome.Results) == 0 && len(outcome.Errors) > 0 && !t.Skipped:
			j.fail(t, outcome.Errors[0]).settle(j.session.NotRun(t, outcome))
		}
	}
	return nil
}

func (j *job) collectReported(r *report.Report) error {
	byTitle := map[string][]runner.Test{}
	for _, t := range j.tests {
		byTitle[titleKey(j.Framework, t.Title)] = append(byTitle[titleKey(j.Framework, t.Title)], t)
	}
	unknown := 0
	for _, reported := range r.Tests {
		tests := j.named(reported, byTitle[titleKey(j.Framework, cmp.Or(reported.Method, reported.Title))])
		if len(tests) == 0 && reported.Status == report.Failed {
			unknown++
			stray := runner.Test{ID: fmt.Sprint("reported ", unknown), Title: reported.Title, File: reported.File, Line: reported.Line, Project: reported.Project}
			j.fail(stray, reported.Message).settle(&probe.Finding{
				Reason: NotInSuite, Next: "Check that the report is from this suite and this commit.",
			})
		}
		for _, t := range tests {
			if _, known := j.session.Errors[t.ID]; reported.Status == report.Failed && !known {
				j.fail(t, reported.Message)
			}
			// A test with rows of data passes only if none of them fails.
			_, failed := j.session.Errors[t.ID]
			passed := reported.Status == report.Passed || reported.Status == report.Flaky
			j.passed[t.ID] = !failed && (j.passed[t.ID] || passed)
		}
	}
	switch {
	case unknown > 0 && unknown == len(j.cases):
		return fmt.Errorf("none of the report's failing tests, such as %q in %s, is in %s; give a report of this suite at this commit", j.cases[0].Title, j.cases[0].File, j.Dir)
	case len(j.cases) == 0 && len(r.Errors) > 0:
		return fmt.Errorf("the reported run failed outside its tests (%s); fix that, since there is no failing test to repair", firstLine(r.Errors[0]))
	}
	for _, problem := range r.Errors {
		j.notices = append(j.notices, "Besides its tests, the reported run has an error: "+strings.TrimSuffix(firstLine(problem), ".")+".")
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
func (j *job) named(r report.Test, tests []runner.Test) []runner.Test {
	tests = slices.DeleteFunc(slices.Clone(tests), func(t runner.Test) bool {
		a, b := "/"+strings.ToLower(t.File), "/"+strings.ToLower(strings.TrimLeft(r.File, "./"))
		sameFile := strings.HasSuffix(a, b) || strings.HasSuffix(b, a)
		if j.Framework.ExactReports {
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
