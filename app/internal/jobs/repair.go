package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/darn-ci/darn/app/internal/deliver"
	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/app/internal/store"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/internal/clock"
	"github.com/darn-ci/darn/vcs"
)

// repairArgs names the commit to repair, and what called for it: a failed check, or a command.
type repairArgs struct {
	Delivery string   `json:"delivery"`
	Repo     vcs.Repo `json:"repo"`
	Cause    string   `json:"cause"`
	// Branch is "owner:branch" for a Fork.
	Branch string `json:"branch"`
	SHA    string `json:"sha"`
	Fork   bool   `json:"fork,omitempty"`
	// Run is the workflow run that the check is part of, if any.
	Run int64 `json:"run,omitempty"`
	// AskedBy gave the command, on the pull request AskedOn. Comment is 0 for a button.
	Comment int64  `json:"comment,omitempty"`
	AskedBy string `json:"asked_by,omitempty"`
	AskedOn int    `json:"asked_on,omitempty"`
	// Hint is the argument of `/darn retry`, and Test that of `/darn heal`. Accepted holds what `/darn accept` was shown: see wordingOf.
	Hint     string   `json:"hint,omitempty"`
	Test     string   `json:"test,omitempty"`
	Accepted []string `json:"accepted,omitempty"`
	// Create is set if the job is to create tests, and repairs none.
	Create *creation `json:"create,omitempty"`
}

func (repairArgs) Kind() string { return "repair.v1" }

func (a *repairArgs) key() store.Repair { return store.Repair{Repo: a.Repo.ID, Cause: a.Cause} }

// branch returns the one that the job has to itself, and that its records are under.
func (a *repairArgs) branch() store.Branch {
	if a.Create != nil {
		return store.Branch{Repo: a.Repo.ID, Name: creationLane(a.Branch)}
	}
	return store.Branch{Repo: a.Repo.ID, Name: a.Branch}
}

func (a *repairArgs) subject() message.Subject {
	return message.Subject{RepoURL: a.Repo.WebURL, Branch: a.Branch, SHA: a.SHA, AskedBy: a.AskedBy}
}

// outagePatience is how long a job that has run out of attempts goes on trying to say so.
const outagePatience = 24 * time.Hour

// task is one attempt at a repair job. Its steps end it early with errWaiting, a dropped, a *message.Problem or
// message.Problems; any other error is tried again.
type task struct {
	*Queue
	repairArgs
	job    *rivertype.JobRow
	github *vcs.Client
	log    *slog.Logger
	target deliver.Target
	// mistakes are those in the repository's settings.
	mistakes config.Mistakes
	// original is the pull request from the branch, once it has been looked up.
	original vcs.PullRequest
	// failed holds the checks that the repair is for, once they are known.
	failed checkSet
	// offered is what earlier jobs have left on the branch.
	offered offer
	lineage lineage
}

func (q *Queue) workRepair(ctx context.Context, job *river.Job[repairArgs]) error {
	t := &task{Queue: q, repairArgs: job.Args, job: job.JobRow, github: q.app.Client(job.Args.Repo)}
	t.log = q.log.With("job", job.ID, "delivery", t.Delivery, "repo", t.Repo.String(), "branch", t.Branch, "sha", t.SHA)
	t.target = deliver.Target{GitHub: t.github, Subject: t.subject(), Pull: t.AskedOn, Fork: t.Fork, Log: t.log}
	t.target.RunPage = q.settings.Pages.RunURL(t.key().RunID())
	return verdict(ctx, job.JobRow, t.log, q.onBranch(ctx, job.ID, t.Repo, t.branch().Name, t.work))
}

// work makes the attempt, and unless the job is to wait or be tried again, tells how it has ended.
func (t *task) work(ctx context.Context) error {
	progress, err := t.store.Progress(ctx, t.key())
	if err != nil || progress.Over {
		return err
	}
	var end ending
	switch {
	case progress.Stopped != "":
		err = dropped(progress.Stopped)
	case t.job.Attempt > t.job.MaxAttempts:
		err = errors.New("darn was killed in each attempt at this job")
	default:
		err = t.unlessStopped(ctx, func(ctx context.Context) (err error) {
			end, err = t.run(ctx, progress)
			return err
		})
	}
	if err != nil {
		end = t.ending(ctx, err)
		if end.state == "" {
			return err
		}
	}
	if err := t.announce(ctx, end); err != nil {
		if _, limited := vcs.RetryAfter(err); limited || ctx.Err() != nil || (!isFinal(t.job, err) && !end.refused) {
			return err
		}
		if _, refused := vcs.Refusal(err); !refused && time.Since(t.job.CreatedAt) < outagePatience {
			return errWaiting // or the check would stay in progress
		}
		t.log.Error("could not say on GitHub how the job ended", "error", err)
	}
	t.log.Info("finished", "result", end.summary)
	t.metrics.repairs.WithLabelValues(string(end.state)).Inc()
	if end.state == store.RunDone {
		t.metrics.latency.Observe(time.Since(t.job.CreatedAt).Seconds())
	}
	return t.store.Finish(ctx, t.key(), end.summary)
}

// unlessStopped calls work, and cancels it when the repair is told to stop, by whichever replica.
func (t *task) unlessStopped(ctx context.Context, work func(context.Context) error) error {
	working, cancel := context.WithCancelCause(ctx)
	var watcher sync.WaitGroup
	defer watcher.Wait()
	defer cancel(nil)
	watcher.Go(func() {
		for clock.Sleep(working, time.Second) {
			if progress, _ := t.store.Progress(working, t.key()); progress.Over { // the lease sees to a database that is down
				cancel(dropped("the App was taken off the repository"))
			} else if progress.Stopped != "" {
				cancel(dropped(progress.Stopped))
			}
		}
	})
	err := work(working)
	if reason, stopped := errors.AsType[dropped](context.Cause(working)); stopped && err != nil {
		return reason
	}
	return err
}

// outcome is what came of running the tests. It is stored, so that a failure to deliver it does not run them again.
type outcome struct {
	deliver.Outcome
	Failed checkSet `json:"failed"`
}

func (t *task) run(ctx context.Context, progress store.Progress) (end ending, err error) {
	if progress.Survey == nil && t.Run != 0 {
		if err := t.awaitRun(ctx); err != nil {
			return end, err
		}
	}
	if t.target.Settings, t.mistakes, err = deliver.Settings(ctx, t.github); err != nil {
		return end, err
	}
	if t.Create != nil {
		return t.create(ctx, progress)
	}
	if err := t.loadOffer(ctx); err != nil {
		return end, err
	}
	if progress.Outcome == nil {
		if progress.Outcome, err = t.attempt(ctx, progress.Survey); err != nil {
			return end, err
		}
	}
	var out outcome
	if err := json.Unmarshal(progress.Outcome, &out); err != nil {
		return end, err
	}
	t.failed = out.Failed
	if t.mistakes != nil {
		return end, message.BadSettings(t.mistakes)
	}
	if err := t.keepOffer(ctx); err != nil {
		return end, err
	}
	if err := t.checkStillWanted(ctx); err != nil {
		return end, err
	}
	d, err := t.target.Deliver(ctx, out.Outcome)
	if err != nil {
		return end, err
	}
	return ending{state: store.RunDone, summary: d.Report.Headline() + ". " + d.Summary, delivered: d}, nil
}

// checkStillWanted drops a job that nobody asked for if, while its tests ran, its checks have passed or its pull request has been closed.
func (t *task) checkStillWanted(ctx context.Context) error {
	if t.AskedBy != "" {
		return nil
	}
	if _, err := t.checkWanted(ctx); err != nil {
		return err
	}
	runs, err := t.github.RunsOfCommit(ctx, t.SHA)
	if err != nil {
		return err
	}
	passed, err := t.failed.passOn(ctx, t.github, t.SHA, runs)
	if passed {
		return dropped("the checks pass after all")
	}
	return err
}
