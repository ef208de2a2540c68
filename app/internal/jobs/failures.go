package jobs

import (
	"context"
	"regexp"
	"slices"
	"time"

	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/vcs"
)

const runPatience = 6 * time.Hour

// failure is a failed workflow run or another App's check, and what it left.
type failure struct {
	name, url string
	ended     time.Time
	// run is zero for another App's check, whose id is check.
	run   vcs.Run
	check int64
	jobs  []vcs.Job
	// artifacts holds the names of all that the run has, and parts those that were downloaded, with any logs.
	artifacts []string
	parts     []*part
	// problem says why it names no failed test, and partial is set if some may be missing.
	problem *message.Problem
	partial bool
	// green is set when every artifact was read, and the reports show that nothing failed in the tests.
	green bool
	// logsRead is set once the logs of its jobs have been looked at.
	logsRead bool
}

func (f *failure) hasTests() bool {
	return slices.ContainsFunc(f.parts, func(p *part) bool { return len(p.tests) > 0 })
}

// inSuite reports whether any of its failed tests has been found to be a suite's.
func (f *failure) inSuite() bool {
	return slices.ContainsFunc(f.parts, func(p *part) bool { return len(p.suites) > 0 })
}

// names returns what a suite's checks are matched against.
func (f *failure) names() []string {
	names := []string{f.name}
	for _, job := range f.jobs {
		names = append(names, job.Name, f.name+" / "+job.Name)
	}
	return names
}

// configured returns the suites whose settings name this failure, unless its reports clear them.
func (f *failure) configured(settings config.Repository) []config.Suite {
	return slices.DeleteFunc(slices.Clone(settings.Suites), func(s config.Suite) bool { return f.green || !s.Checks.Match(f.names()...) })
}

// awaitRun returns errWaiting until the run that the job is for has ended. That takes one request for each look.
func (t *task) awaitRun(ctx context.Context) error {
	runs, err := t.github.RunsOfCommit(ctx, t.SHA)
	if time.Since(t.job.CreatedAt) < runPatience && slices.ContainsFunc(runs, func(r vcs.Run) bool { return r.ID == t.Run && r.Conclusion == "" }) {
		return errWaiting
	}
	return err
}

// failures returns the commit's, of which there is at least one, once the run that the job is for has ended.
// It also waits for the workflows that the branch's repair is for, lest it take that away in between.
func (t *task) failures(ctx context.Context) ([]*failure, error) {
	runs, err := t.github.RunsOfCommit(ctx, t.SHA)
	if err != nil {
		return nil, err
	}
	runs = slices.DeleteFunc(runs, func(r vcs.Run) bool { return r.Fork != t.Fork || (!t.Fork && namesBranch(r) && r.Branch != t.Branch) })
	failures, err := t.thirdPartyFailures(ctx)
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		if vcs.Failed(run.Conclusion) {
			failures = append(failures, &failure{name: run.Name, url: run.URL, ended: run.Updated, run: run})
		}
	}
	awaited := slices.ContainsFunc(runs, func(r vcs.Run) bool {
		switch {
		case r.Conclusion != "":
			return false
		case r.ID == t.Run:
			return true
		case t.AskedBy != "":
			return len(failures) == 0
		}
		return slices.Contains(t.offered.Workflows, r.Workflow)
	})
	switch {
	case awaited && time.Since(t.job.CreatedAt) >= runPatience && t.AskedBy == "":
		return nil, dropped("the run has not ended")
	case awaited && time.Since(t.job.CreatedAt) >= runPatience:
		return nil, message.StillRunning()
	case awaited && t.AskedBy != "":
		return nil, t.wait(ctx, "the workflow to end")
	case awaited:
		return nil, errWaiting
	case len(failures) > 0:
		return failures, nil
	case t.AskedBy != "" && t.mistakes != nil:
		return nil, message.BadSettings(t.mistakes)
	case t.AskedBy != "":
		return nil, message.NothingFailed()
	}
	return nil, dropped("the run did not fail")
}

// thirdPartyFailures returns the failed checks of other Apps that a suite names.
func (t *task) thirdPartyFailures(ctx context.Context) (failures []*failure, err error) {
	settings := t.target.Settings
	if !slices.ContainsFunc(settings.Suites, func(s config.Suite) bool { return len(s.Checks) > 0 }) {
		return nil, nil
	}
	checks, err := t.github.Checks(ctx, t.SHA)
	for _, check := range checks {
		f := &failure{name: check.Name, url: check.URL, ended: check.Ended, check: check.ID}
		if check.ThirdParty() && vcs.Failed(check.Conclusion) && len(f.configured(settings)) > 0 {
			failures = append(failures, f)
		}
	}
	return failures, err
}

var uiTestWords = regexp.MustCompile(`(?i)playwright|selenium|webdriver|wdio|appium|robot|e2e|end.to.end|\b(ui|browser).?tests?\b`)

// explain returns the error with which to end a job that found no UI test to repair. Most failed runs
// are a linter's or a compiler's, so it is a problem to report only if a person asked, or if a name in
// the run suggests UI tests and no report clears them.
func (t *task) explain(failures []*failure) error {
	i := slices.IndexFunc(failures, func(f *failure) bool {
		names := append(f.names(), f.artifacts...)
		for _, job := range f.jobs {
			names = append(names, job.FailedSteps...)
		}
		return !f.green && slices.ContainsFunc(names, uiTestWords.MatchString)
	})
	if i < 0 && t.AskedBy == "" {
		return dropped("no UI test failed")
	}
	f := failures[max(i, 0)]
	t.failed = t.failed.with([]*failure{f})
	switch {
	case t.mistakes != nil:
		return message.BadSettings(t.mistakes)
	case f.hasTests() || f.problem == nil:
		return message.NoSuite()
	}
	return f.problem
}
