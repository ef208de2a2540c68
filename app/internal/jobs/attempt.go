package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/darn-ci/darn/app/internal/deliver"
	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/app/internal/scratch"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs"
)

// maxSuites is how many of a commit's are repaired.
const maxSuites = 5

// suite is a folder whose tests have failed. Its exported fields are stored between attempts.
type suite struct {
	Folder string `json:"folder"`
	Mobile bool   `json:"mobile,omitempty"`
	// Rivals holds the folders of the repository's suites, whose previews are not this one's.
	Rivals []string `json:"rivals,omitempty"`
	// Done is set once its tests have run, so that a job which is interrupted does not run them again.
	Done *suiteOutcome `json:"done,omitempty"`

	settings config.Suite
	// failures are the checks that it failed in, and tests what their reports name. With none, it is run whole.
	failures []*failure
	tests    []repair.ReportedTest
	// only holds the titles that are to be repaired, if not all are.
	only []string
	site site
}

// attempt gathers the inputs, has the tests repaired, and stores and returns the outcome as JSON. survey holds
// the suites that an earlier attempt found, if one did.
func (t *task) attempt(ctx context.Context, survey []byte) ([]byte, error) {
	if err := t.target.Current(ctx); err != nil {
		return nil, err
	}
	ignored, err := t.checkWanted(ctx)
	if err != nil {
		return nil, err
	}
	failures, err := t.failures(ctx)
	if err != nil {
		return nil, err
	}
	ended := slices.MaxFunc(failures, func(a, b *failure) int { return a.ended.Compare(b.ended) }).ended
	var known []*suite
	if json.Unmarshal(survey, &known) == nil {
		err = t.awaitSites(ctx, known, ended)
	} else if t.AskedBy == "" {
		// Another run's job may be waiting to see to these failures too, and GitHub shows only the newest of darn's checks.
		var preceded bool
		preceded, err = t.store.Preceded(ctx, t.key(), t.Branch, t.SHA)
		if preceded {
			err = errWaiting
		}
	}
	if err != nil {
		return nil, err
	}
	dir, err := scratch.New()
	if err != nil {
		return nil, err
	}
	defer dir.Remove(t.log)
	suites, checkout, err := t.survey(ctx, failures, dir)
	if err != nil {
		return nil, err
	}
	for _, s := range suites {
		if i := slices.IndexFunc(known, func(k *suite) bool { return k.Folder == s.Folder }); i >= 0 {
			s.Done = known[i].Done
		}
	}
	if err := cmp.Or(t.saveSuites(ctx, suites), t.keepOffer(ctx)); err != nil {
		return nil, err
	}
	if err := t.awaitSites(ctx, suites, ended); err != nil {
		return nil, err
	}
	inputs := inputsDigest(t.Branch, t.SHA, suites)
	if err := t.checkAllowed(ctx, inputs); err != nil {
		return nil, err
	}
	out := outcome{Failed: t.failed}
	if out.Outcome, err = t.healAll(ctx, suites, checkout, ignored, dir); err != nil {
		return nil, err
	}
	data, err := json.Marshal(out)
	if err != nil {
		return nil, err
	}
	return data, t.store.SaveOutcome(ctx, t.key(), inputs, data)
}

func (t *task) saveSuites(ctx context.Context, suites []*suite) error {
	survey, err := json.Marshal(suites)
	if err != nil {
		return err
	}
	return t.store.SaveSurvey(ctx, t.key(), survey)
}

// checkWanted drops a job that people have opted out of, and returns the tests that they have told darn to ignore.
func (t *task) checkWanted(ctx context.Context) (ignored []string, err error) {
	if t.original, err = t.target.Original(ctx); err != nil {
		return nil, err
	}
	if why, err := t.target.Unwanted(ctx, t.original); err != nil {
		return nil, err
	} else if why != "" {
		return nil, dropped(why)
	}
	ignored, err = t.store.Ignored(ctx, t.branch())
	if slices.Contains(ignored, "") && t.AskedBy == "" {
		return nil, dropped("darn was told to ignore the branch")
	}
	// `/darn heal` overrules what it names.
	return slices.DeleteFunc(ignored, func(text string) bool {
		return text == "" || repair.TitleHolds(t.Test, text) || repair.TitleHolds(text, t.Test)
	}), err
}

// survey downloads what the failures left, and returns their suites and a checkout of the commit.
func (t *task) survey(ctx context.Context, failures []*failure, dir scratch.Dir) ([]*suite, *vcs.Checkout, error) {
	if err := t.collect(ctx, failures, dir); err != nil {
		return nil, nil, err
	}
	settings := t.target.Settings
	if !slices.ContainsFunc(failures, func(f *failure) bool { return f.hasTests() || len(f.configured(settings)) > 0 }) {
		return nil, nil, t.explain(failures)
	}
	checkout, err := t.github.Checkout(ctx, dir.Path("0"), t.SHA)
	if err != nil {
		return nil, nil, err
	}
	suites, err := suitesOf(checkout, settings, failures)
	for _, f := range failures {
		// Its reports may be of unit tests alone.
		if before := len(f.parts); err == nil && !f.inSuite() && !f.logsRead {
			if err = t.collectLogs(ctx, f, dir); err == nil && len(f.parts) > before {
				suites, err = suitesOf(checkout, settings, failures)
			}
		}
	}
	if err != nil {
		return nil, nil, err
	}
	if len(suites) == 0 {
		return nil, nil, t.explain(failures)
	}
	for _, s := range suites {
		t.failed = t.failed.with(s.failures)
	}
	if t.mistakes != nil {
		return nil, nil, message.BadSettings(t.mistakes)
	}
	if t.Test != "" {
		suites, err = t.choose(ctx, suites)
	}
	return suites, checkout, err
}

// choose narrows the suites to the test that `/darn heal` names, and to those that darn has repaired before. Without
// these, the new repair would take away the old.
func (t *task) choose(ctx context.Context, suites []*suite) ([]*suite, error) {
	last, err := t.lastResult(ctx, t.branch())
	if err != nil {
		return nil, err
	}
	found := false
	for _, s := range suites {
		fails := func(text string) bool {
			return len(s.tests) == 0 || slices.ContainsFunc(s.tests, func(test repair.ReportedTest) bool {
				return repair.TitleHolds(fmt.Sprint(test.Groups, test.Title), text)
			})
		}
		if fails(t.Test) {
			s.only, found = []string{t.Test}, true
		}
		for _, kept := range keptSuites(last) {
			for _, test := range kept.Result.Tests {
				if kept.Folder == s.Folder && test.Verdict == repair.Repaired && fails(test.Title) {
					s.only = append(s.only, test.Title)
				}
			}
		}
	}
	if !found {
		return nil, message.NoSuchTest(t.Test)
	}
	return slices.DeleteFunc(suites, func(s *suite) bool { return s.only == nil }), nil
}

// checkAllowed ends a job that nobody asked for if it would only repeat another, or is over the day's budget.
func (t *task) checkAllowed(ctx context.Context, inputs string) error {
	if t.AskedBy != "" {
		return nil
	}
	if done, err := t.store.Attempted(ctx, t.Repo.ID, inputs); err != nil {
		return err
	} else if done {
		return dropped("another job has seen to the same failures")
	}
	perDay := t.target.Settings.Budget.RepairsPerDay
	if perDay == nil {
		return nil
	}
	n, err := t.store.AttemptedSince(ctx, t.Repo.ID, time.Now().Add(-24*time.Hour))
	if err == nil && n >= int(*perDay) {
		return message.OverBudget(int(*perDay))
	}
	return err
}

// inputsDigest identifies the failed tests and their sites, whichever runs report them. Running a check again
// changes it, since on a branch with no pull request that is a way to ask again.
func inputsDigest(branch, sha string, suites []*suite) string {
	attempt, parts := int64(0), map[string]bool{}
	for _, s := range suites {
		parts[deliver.Digest(s.Folder, s.site.preview.URL)] = true
		for _, f := range s.failures {
			attempt = max(attempt, int64(f.run.Attempt), f.check)
		}
		for _, test := range s.tests {
			parts[deliver.Digest(test.File, test.Groups, test.Title, test.Project)] = true
		}
	}
	return deliver.Digest(branch, sha, attempt, slices.Sorted(maps.Keys(parts)))
}
