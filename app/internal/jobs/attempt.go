package jobs

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/darn-ci/darn/app/internal/deliver"
	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/app/internal/scratch"
	"github.com/darn-ci/darn/repair"
)

// maxSuites is how many of a commit's are repaired.
const maxSuites = 5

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
	known, err := t.awaitTurn(ctx, survey, ended)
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
	if err := t.saveSuites(ctx, suites); err != nil {
		return nil, err
	}
	if err := t.keepOffer(ctx); err != nil {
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

// awaitTurn returns errWaiting while it is plain, with nothing downloaded, that the job cannot go on. Otherwise it
// returns the suites of an earlier attempt's survey, if there is one.
func (t *task) awaitTurn(ctx context.Context, survey []byte, ended time.Time) (known []*suite, err error) {
	if json.Unmarshal(survey, &known) == nil {
		return known, t.awaitSites(ctx, known, ended)
	}
	if t.AskedBy != "" {
		return nil, nil
	}
	// Another run's job may be waiting to see to these failures too, and GitHub shows only the newest of darn's checks.
	preceded, err := t.store.Preceded(ctx, t.key(), t.Branch, t.SHA)
	if preceded {
		return nil, errWaiting
	}
	return nil, err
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
