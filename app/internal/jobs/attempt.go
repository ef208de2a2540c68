package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn-ci/darn/app/internal/isolate"
	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs"
)

// attempt gathers the inputs, has the tests repaired, and stores and returns the outcome as JSON.
func (t *task) attempt(ctx context.Context) ([]byte, error) {
	runs, err := t.failedRuns(ctx)
	if err != nil {
		return nil, err
	}
	// Waiting comes before any download, since each look starts the job afresh.
	deployments, err := t.awaitPreviews(ctx, runs[0].Updated)
	if err != nil {
		return nil, err
	}
	dir, remove, err := t.tempDir()
	if err != nil {
		return nil, err
	}
	defer remove()
	p, err := t.prepare(ctx, runs, deployments, dir)
	if err != nil {
		return nil, err
	}
	out, err := t.heal(ctx, p, dir)
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(out)
	if err != nil {
		return nil, err
	}
	return data, t.store.SaveOutcome(ctx, t.key(), p.inputs, data)
}

// plan is what `darn heal` is to be run on.
type plan struct {
	checkout *vcs.Checkout
	report   message.Report
	reports  []string
	notices  []string
	// inputs is a digest that two jobs share if the second would only repeat the first.
	inputs string
}

// prepare puts the artifacts and the commit in dir, and works out the suite, the previews and the merge base.
func (t *task) prepare(ctx context.Context, runs []vcs.Run, deployments vcs.Deployments, dir string) (*plan, error) {
	failures, err := t.collect(ctx, runs, dir)
	if err != nil {
		return nil, err
	}
	var tests []repair.ReportedTest
	for _, f := range failures {
		tests = append(tests, f.tests...)
	}
	if len(tests) == 0 {
		return nil, t.explain(ctx, failures)
	}
	checkout, err := t.github.Checkout(ctx, filepath.Join(dir, "repo"), t.SHA)
	if err != nil {
		return nil, err
	}
	suites := suitesOf(checkout, tests)
	if len(suites) == 0 {
		return nil, t.explain(ctx, failures)
	}
	suite := suites[0]
	failures = slices.DeleteFunc(failures, func(f failure) bool { return !slices.Contains(suitesOf(checkout, f.tests), suite) })
	p := &plan{checkout: checkout, report: message.Report{
		Subject: t.subject(), Workflow: failures[0].run.Name, RunURL: failures[0].run.URL,
		Suite: suite,
	}}
	if p.report.Settings, err = t.settings(ctx, checkout, suite); err != nil {
		return nil, err
	}
	if len(suites) > 1 {
		p.notices = append(p.notices, fmt.Sprintf("darn repairs one suite for each commit. Tests may have failed in %s too.", strings.Join(suites[1:], ", ")))
	}
	if slices.ContainsFunc(failures, func(f failure) bool { return f.problem != nil }) {
		p.notices = append(p.notices, "An artifact had expired or was too large, so some failed tests may be missing here.")
	}
	var workflows []int64
	for _, f := range failures {
		p.reports, workflows = append(p.reports, f.dir), append(workflows, f.run.Workflow)
	}
	switch n := len(deployments.Previews); {
	case n > 0:
		if p.report.Preview = choosePreview(deployments.Previews, suite); n > 1 {
			p.notices = append(p.notices, fmt.Sprintf("This commit has %d previews. The tests ran on %q.", n, p.report.Preview.Environment))
		}
	case !repair.CanDiagnose(p.reports):
		return nil, message.NoPreview(deployments.Pending, deployments.Production)
	}
	p.inputs = digest(t.Branch, t.SHA, p.report.Preview.URL, failuresDigest(failures))
	done, err := t.store.Attempted(ctx, t.Repo.ID, p.inputs)
	if err != nil {
		return nil, err
	}
	if done && t.AskedBy == "" {
		return nil, dropped("another job has seen to the same failures")
	}

	h, err := t.findHistory(ctx, workflows, deployments.Previews, p.report.Preview)
	if err != nil {
		return nil, err
	}
	p.report.Green, p.report.Baseline = h.green, h.baseline
	if h.baseline.URL == "" {
		if p.report.Recorded, err = t.provideRecorded(ctx, checkout, suite); err != nil {
			return nil, err
		}
	}
	p.report.Base, err = t.diffBase(ctx, h)
	return p, err
}

// settings returns those that the default branch has for a suite. The branch under repair has no say in them.
func (t *task) settings(ctx context.Context, checkout *vcs.Checkout, suite string) (config.Suite, error) {
	head, err := t.github.BranchHead(ctx, t.Repo.DefaultBranch)
	if err != nil || head == "" {
		return config.Suite{}, err
	}
	data, err := checkout.FileAt(ctx, head, config.RepositoryFile)
	if err != nil {
		return config.Suite{}, err
	}
	settings, err := config.ParseRepository(data)
	if err != nil {
		return config.Suite{}, message.BadSettings(err)
	}
	return settings.Suite(suite), nil
}

// failuresDigest identifies the failed tests, whichever runs report them. Re-running a workflow changes
// it, since on a branch with no pull request that is the way to ask again.
func failuresDigest(failures []failure) string {
	attempt, tests := 0, map[string]bool{}
	for _, f := range failures {
		attempt = max(attempt, f.run.Attempt)
		for _, test := range f.tests {
			tests[digest(test.File, test.Groups, test.Title, test.Project)] = true
		}
	}
	return digest(attempt, slices.Sorted(maps.Keys(tests)))
}

// diffBase returns the commit to take the app's diff against: the merge base with the pull request's
// base, or else with the default branch. On that branch itself, it is the last commit known to pass.
func (t *task) diffBase(ctx context.Context, h history) (string, error) {
	original, err := t.original(ctx)
	if err != nil {
		return "", err
	}
	if t.Branch != t.Repo.DefaultBranch {
		base, err := t.github.MergeBase(ctx, cmp.Or(original.Base, t.Repo.DefaultBranch), t.SHA)
		if err != nil || (base != "" && base != t.SHA) {
			return base, err
		}
	}
	return cmp.Or(h.green, h.parent), nil
}

// heal runs `darn heal` as planned, with its own files in dir.
func (t *task) heal(ctx context.Context, p *plan, dir string) (outcome, error) {
	report, scratch := p.report, filepath.Join(dir, "j")
	if err := errors.Join(p.checkout.Fetch(ctx, report.Base), os.Mkdir(scratch, 0o700)); err != nil {
		return outcome{}, err
	}
	t.log.Info("repairing", "suite", report.Suite, "preview", report.Preview.URL, "baseline", report.Baseline.URL)
	var transcript string
	result, err := t.runner.Heal(ctx, isolate.Job{
		Checkout: p.checkout.Dir, Suite: filepath.Join(p.checkout.Dir, report.Suite), Scratch: scratch,
		Reports: p.reports, URL: report.Preview.URL, BaseURL: report.Baseline.URL, Base: report.Base, Settings: report.Settings, Transcript: &transcript,
	})
	if err := t.store.KeepTranscript(ctx, t.key(), t.Repo.Owner+"/"+t.Repo.Name, t.SHA, transcript); err != nil && ctx.Err() == nil {
		t.log.Warn("could not keep the model's transcript", "error", err)
	}
	failure, failed := errors.AsType[*isolate.Failure](err)
	switch {
	case failed && failure.Stage == isolate.Install:
		return outcome{Problem: message.InstallFailed(failure.Command, failure.Cause, failure.Log)}, nil
	case failed:
		return outcome{Problem: message.HealFailed(failure.Cause, failure.Log)}, nil
	case err != nil:
		return outcome{}, err
	}
	if report.Preview.URL == "" {
		// Nothing can have been proved.
		result.Changes, result.Patch = nil, ""
		result.Tests = slices.DeleteFunc(result.Tests, func(t repair.Test) bool { return t.Verdict == repair.Repaired })
	}
	result.Notices = append(p.notices, result.Notices...)
	report.Result = result
	return outcome{Report: &report}, nil
}

// tempDir returns a new folder, and the function that removes it.
func (t *task) tempDir() (dir string, remove func(), err error) {
	// The name is short because Chromium puts a socket in the job's temporary folder.
	dir, err = os.MkdirTemp("", "darn")
	return dir, func() {
		if err := os.RemoveAll(dir); err != nil {
			t.log.Warn("could not remove the job's folder", "error", err)
		}
	}, err
}
