package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/darn-ci/darn/app/internal/deliver"
	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/app/internal/store"
	"github.com/darn-ci/darn/vcs"
)

// tidyArgs names a branch on which something has happened that may outdate what darn has offered there. One of the
// last three is set.
type tidyArgs struct {
	Repo   vcs.Repo `json:"repo"`
	Branch string   `json:"branch"`
	// Passed is a commit on which a check has passed, and Closed a pull request from the branch.
	Passed string `json:"passed,omitempty"`
	Closed int    `json:"closed,omitempty"`
	// Failed is a run on darn's own branch.
	Failed *vcs.Run `json:"failed,omitempty"`
}

func (tidyArgs) Kind() string { return "tidy.v1" }

// queueTidy queues such a job, unless the same one is waiting.
func (r router) queueTidy(ctx context.Context, args tidyArgs) error {
	_, err := r.river.Insert(ctx, args, &river.InsertOpts{Queue: eventQueue, Priority: 3, UniqueOpts: river.UniqueOpts{ByArgs: true, ByState: []rivertype.JobState{
		rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRetryable, rivertype.JobStateRunning, rivertype.JobStateScheduled,
	}}})
	return err
}

func (q *Queue) workTidy(ctx context.Context, job *river.Job[tidyArgs]) error {
	a := job.Args
	log := q.log.With("job", job.ID, "repo", a.Repo.String(), "branch", a.Branch)
	target := deliver.Target{
		GitHub: q.app.Client(a.Repo), Subject: message.Subject{RepoURL: a.Repo.WebURL, Branch: a.Branch, SHA: a.Passed},
		Pull: a.Closed, Fork: isForks(a.Branch), Log: log,
	}
	return verdict(ctx, job.JobRow, log, q.onBranch(ctx, job.ID, a.Repo, a.Branch, func(ctx context.Context) error {
		branch := store.Branch{Repo: a.Repo.ID, Name: a.Branch}
		offer, err := q.store.Offer(ctx, branch)
		switch {
		case err != nil:
			return err
		case a.Closed != 0:
			return q.tidyClosed(ctx, target, branch, offer != nil)
		case offer == nil:
			return nil
		case a.Failed != nil:
			return target.RepairFails(ctx, *a.Failed)
		}
		var failed checkSet
		if err := json.Unmarshal(offer, &failed); err != nil {
			return err
		}
		return q.tidyPassed(ctx, target, branch, failed, job.CreatedAt)
	}))
}

func (q *Queue) tidyClosed(ctx context.Context, target deliver.Target, branch store.Branch, offered bool) error {
	if ignored, err := q.store.Ignored(ctx, branch); err != nil || (!offered && len(ignored) == 0) {
		return err
	}
	if over, err := target.Closed(ctx); err != nil || !over {
		return err
	}
	return errors.Join(q.store.Unignore(ctx, branch, ""), q.store.DropOffer(ctx, branch))
}

// tidyPassed withdraws an offer if the checks that called for it pass on the tip of its branch.
func (q *Queue) tidyPassed(ctx context.Context, target deliver.Target, branch store.Branch, failed checkSet, since time.Time) error {
	if err := target.Current(ctx); errors.Is(err, deliver.ErrStale) {
		return nil
	} else if err != nil {
		return err
	}
	runs, err := target.GitHub.RunsOfCommit(ctx, target.SHA)
	if err != nil {
		return err
	}
	if time.Since(since) < runPatience && slices.ContainsFunc(runs, func(r vcs.Run) bool { return r.Conclusion == "" && slices.Contains(failed.Workflows, r.Workflow) }) {
		return errWaiting
	}
	if passed, err := failed.passOn(ctx, target.GitHub, target.SHA, runs); !passed {
		return err
	}
	if target.Settings, _, err = deliver.Settings(ctx, target.GitHub); err != nil {
		return err
	}
	if err := target.Passing(ctx); err != nil {
		return err
	}
	target.Log.Info("withdrew the repair, since the checks pass")
	return q.store.DropOffer(ctx, branch)
}
