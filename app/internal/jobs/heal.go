package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/darn-ci/darn/app/internal/deliver"
	"github.com/darn-ci/darn/app/internal/isolate"
	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/app/internal/scratch"
	"github.com/darn-ci/darn/app/internal/store"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs"
)

// suiteOutcome is what came of one suite. It has a Report or a Problem.
type suiteOutcome struct {
	Report     *message.Report  `json:"report,omitempty"`
	Problem    *message.Problem `json:"problem,omitempty"`
	Transcript string           `json:"transcript,omitempty"`
}

// healOne has the i-th suite repaired, in a checkout that no other suite's code has touched. The first gets the given one.
func (t *task) healOne(ctx context.Context, suites []*suite, i int, checkout *vcs.Checkout, ignored []string, dir scratch.Dir) (_ *suiteOutcome, err error) {
	s := suites[i]
	if i >= maxSuites {
		return &suiteOutcome{Problem: message.TooManySuites(s.Folder, maxSuites)}, nil
	}
	if i > 0 {
		if checkout, err = t.github.Checkout(ctx, dir.Path(fmt.Sprint(i)), t.SHA); err != nil {
			return nil, err
		}
	}
	var out suiteOutcome
	report, err := t.heal(ctx, s, checkout, isolate.Job{
		Checkout: checkout.Dir, Suite: filepath.Join(checkout.Dir, s.Folder), Scratch: checkout.Dir + "j", Repo: t.Repo.ID, Fork: t.Fork,
		Settings: s.settings, Budget: t.target.Settings.Budget, Suites: min(len(suites), maxSuites), Flags: t.flags(s, ignored), Transcript: &out.Transcript,
	})
	switch {
	case err == nil:
		out.Report = &report
	case !errors.As(err, &out.Problem):
		return nil, err
	case len(suites) > 1:
		out.Problem.Suite = s.Folder
	}
	return &out, nil
}

// healAll has each suite repaired that is not done yet. first is a checkout that no code has run in.
func (t *task) healAll(ctx context.Context, suites []*suite, first *vcs.Checkout, ignored []string, dir scratch.Dir) (out deliver.Outcome, err error) {
	var transcripts string
	for i, s := range suites {
		if s.Done == nil {
			if s.Done, err = t.healOne(ctx, suites, i, first, ignored, dir); err == nil {
				err = t.saveSuites(ctx, suites)
			}
			if err != nil {
				return out, err
			}
		}
		transcripts += s.Done.Transcript
		if s.Done.Problem != nil {
			out.Problems = append(out.Problems, s.Done.Problem)
		} else {
			out.Reports = append(out.Reports, *s.Done.Report)
		}
	}
	if err := t.store.KeepTranscript(ctx, t.key(), t.Repo.String(), t.SHA, transcripts); err != nil {
		return out, err
	}
	for _, report := range out.Reports {
		if len(suites) > 1 { // an artifact may hold the reports of several
			report.Result.Tests = slices.DeleteFunc(report.Result.Tests, func(test repair.Test) bool { return test.Reason == repair.NotInSuite })
		}
		if err := t.keep(ctx, report); err != nil {
			return out, err
		}
	}
	return out, nil
}

// flags returns those of `darn heal` that the settings and the commands call for.
func (t *task) flags(s *suite, ignored []string) (flags []string) {
	if t.target.Settings.TakesScreenshots() {
		flags = append(flags, "--screenshots")
	}
	if t.Hint != "" {
		flags = append(flags, "--hint="+t.Hint)
	}
	if len(t.accepted()) > 0 {
		flags = append(flags, "--accept-wording")
	}
	for _, title := range s.only {
		flags = append(flags, "--test="+strings.ReplaceAll(title, "\x00", ""))
	}
	for _, text := range ignored {
		flags = append(flags, "--ignore-test="+text)
	}
	return flags
}

// heal completes a job for a suite, and runs it.
func (t *task) heal(ctx context.Context, s *suite, checkout *vcs.Checkout, job isolate.Job) (report message.Report, err error) {
	report = message.Report{
		Subject: t.target.Subject, Workflow: s.failures[0].name, RunURL: s.failures[0].url, Suite: s.Folder, Settings: s.settings, Preview: s.site.preview,
	}
	if job.Reports, err = s.gather(checkout.Dir + "r"); err != nil {
		return report, err
	}
	if s.site.problem != nil && !repair.CanDiagnose(job.Reports) {
		return report, s.site.problem
	}
	if job.Secrets, err = t.secrets(); err != nil {
		return report, err
	}
	if err := t.provideSites(ctx, s, checkout, &job, &report); err != nil {
		return report, err
	}
	if err := errors.Join(checkout.Fetch(ctx, report.Base), os.Mkdir(job.Scratch, 0o700)); err != nil {
		return report, err
	}
	what := "all tests"
	if len(s.tests) > 0 {
		what = message.Count(len(s.tests), "failed test")
	}
	if err := errors.Join(
		t.step(ctx, store.RunRunning, fmt.Sprintf("Working on %s in %s", what, folderName(s.Folder))),
		t.store.SetRunLink(ctx, t.key(), "Failed: "+report.Workflow, report.RunURL),
		t.store.SetRunLink(ctx, t.key(), "Preview of "+folderName(s.Folder), report.Preview.URL),
		t.store.SetRunLink(ctx, t.key(), "Baseline of "+folderName(s.Folder), report.Baseline.URL),
	); err != nil {
		return report, err
	}

	t.log.Info("repairing", "suite", s.Folder, "preview", report.Preview.URL, "baseline", report.Baseline.URL)
	if report.Result, err = t.runJob(ctx, job); err != nil {
		return report, err
	}
	return report, t.vet(ctx, s, job, report.Result)
}

// runJob runs the repository's code, and makes a problem of its failure.
func (t *task) runJob(ctx context.Context, job isolate.Job) (*repair.Result, error) {
	started := time.Now()
	result, err := t.runner.Heal(ctx, job)
	t.metrics.healing.Observe(time.Since(started).Seconds())
	failure, failed := errors.AsType[*isolate.Failure](err)
	switch {
	case failed && failure.Exhausted:
		return nil, message.OverLimit(failure.Command, failure.Cause, failure.Log)
	case failed && failure.Stage == isolate.Install:
		return nil, message.InstallFailed(failure.Command, failure.Cause, failure.Log)
	case failed:
		return nil, message.HealFailed(cmp.Or(failure.Command, "darn heal"), failure.Cause, failure.Log)
	}
	return result, err
}

// provideSites tells a job and its report where the tests are to run, where they passed, and what the diff is taken against.
func (t *task) provideSites(ctx context.Context, s *suite, checkout *vcs.Checkout, job *isolate.Job, report *message.Report) (err error) {
	var h history
	if s.Mobile {
		h, err = t.provideBuilds(ctx, s, checkout.Dir+"b", job, report)
	} else {
		h, err = t.findBaseline(ctx, s, job.Secrets)
		job.URL, job.BaseURL = report.Preview.URL, h.baseline.URL
	}
	if err != nil {
		return err
	}
	// Recorded traces may hold cookies, which a fork's code must not get.
	report.Green, report.Baseline = h.green, h.baseline
	if job.BaseURL+job.BaseApp == "" && !t.Fork {
		if report.Recorded, err = t.provideRecorded(ctx, checkout, s.Folder); err != nil {
			return err
		}
	}
	// With no merge base, as on the default branch, the diff is from the last commit known to pass.
	base, err := t.target.MergeBase(ctx, t.original)
	report.Base = cmp.Or(base, h.green, h.parent)
	job.Base = report.Base
	return err
}

// vet drops from a result what cannot have been proved, adds the service's own notices, and refuses wording that was not accepted.
func (t *task) vet(ctx context.Context, s *suite, job isolate.Job, result *repair.Result) error {
	if job.URL == "" {
		result.Changes, result.Patch = nil, ""
		result.Tests = slices.DeleteFunc(result.Tests, func(test repair.Test) bool { return test.Verdict == repair.Repaired })
	}
	if s.site.earlier == "" && job.URL != "" && !t.shows(ctx, job.URL, s.settings.Preview.Version, t.SHA, job.Secrets) {
		return message.OtherCommit(string(s.settings.Preview.Version))
	}
	if len(t.accepted()) > 0 && slices.ContainsFunc(wordingOf(s.Folder, result), func(digest string) bool { return !slices.Contains(t.accepted(), digest) }) {
		if len(t.Accepted) > 0 {
			return message.OtherWording()
		}
		// What was accepted earlier no longer covers it, so the job starts again and only suggests wording.
		t.offered.Accepted = nil
		return cmp.Or(t.saveSuites(ctx, []*suite{}), t.keepOffer(ctx), errWaiting)
	}
	notices := s.site.notices
	if slices.ContainsFunc(s.failures, func(f *failure) bool { return f.partial }) {
		notices = append(notices, "An artifact had expired, or was too large or damaged, so some failed tests may be missing here.")
	}
	if t.Test != "" {
		notices = append(notices, fmt.Sprintf("darn was asked for the tests named %q, and kept those that it had repaired before. Other failures are not listed.", t.Test))
	}
	result.Notices = append(notices, result.Notices...)
	return nil
}

// keep stores a result for the run page, and counts it.
func (t *task) keep(ctx context.Context, report message.Report) error {
	for _, test := range report.Result.Tests {
		if message.IsVerdict(test.Verdict) {
			t.metrics.tests.WithLabelValues(string(test.Verdict)).Inc()
		}
	}
	t.metrics.model.WithLabelValues("prompt").Add(float64(max(report.Result.Model.PromptTokens, 0)))
	t.metrics.model.WithLabelValues("completion").Add(float64(max(report.Result.Model.CompletionTokens, 0)))
	if _, err := t.note(ctx, fmt.Sprintf("Finished %s: %s", folderName(report.Suite), report.Headline())); err != nil {
		return err
	}
	return t.store.KeepResult(ctx, t.key(), report.Suite, report.Result)
}

// secrets returns the operator's for the repository. A fork's code gets none.
func (t *task) secrets() (config.Secrets, error) {
	if t.Fork {
		return config.Secrets{}, nil
	}
	return config.ReadSecrets(t.settings.SecretsFile, t.Repo.String())
}

func folderName(folder string) string {
	if folder == "." {
		return "the root folder"
	}
	return folder
}
