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
	// Hint is the argument of `/darn retry`, and Test that of `/darn heal`. Accepted holds what `/darn accept` was shown:
	// see digestsOf.
	Hint     string   `json:"hint,omitempty"`
	Test     string   `json:"test,omitempty"`
	Accepted []string `json:"accepted,omitempty"`
	// Create is set if the job is to create tests, and repairs none.
	Create *creation `json:"create,omitempty"`
	// Verify is set if it is to judge the branch's own changes to the tests.
	Verify bool `json:"verify,omitempty"`
}

func (repairArgs) Kind() string { return "repair.v1" }

func (a *repairArgs) key() store.Repair { return store.Repair{Repo: a.Repo.ID, Cause: a.Cause} }

// branch returns the one that the job has to itself, and that its records are under.
func (a *repairArgs) branch() store.Branch {
	switch {
	case a.Create != nil:
		return store.Branch{Repo: a.Repo.ID, Name: creationBranch(a.Branch)}
	case a.Verify:
		return store.Branch{Repo: a.Repo.ID, Name: verificationBranch(a.Branch)}
	}
	return store.Branch{Repo: a.Repo.ID, Name: a.Branch}
}

// onlyAnswers reports whether the job answers its command, and has no check and no part in darn's one comment.
func (a *repairArgs) onlyAnswers() bool { return a.Create != nil || a.Verify }

func (a *repairArgs) subject() message.Subject {
	return message.Subject{RepoURL: a.Repo.WebURL, Branch: a.Branch, SHA: a.SHA, AskedBy: a.AskedBy}
}

// maxOutageWait is how long a job that has run out of attempts goes on trying to say so.
const maxOutageWait = 24 * time.Hour

// task is one attempt at a repair job. It takes the job through its stages, each of which is a type of its own:
// failureFinder, collector, previewFinder, healer, and then deliver.Target. A stage ends the job early with
// errWaiting, a dropped, a *message.Problem or message.Problems; any other error is tried again.
type task struct {
	repairArgs
	job         *rivertype.JobRow
	store       *store.Store
	github      *vcs.Client
	log         *slog.Logger
	metrics     *metrics
	secretsFile string

	checks   failureFinder
	ancestry *ancestry
	sandbox  sandbox
	target   deliver.Target
	status   *status
	offer    *offerRecord

	// mistakes are those in the repository's settings.
	mistakes config.Mistakes
	// original is the pull request from the branch, once it has been looked up.
	original vcs.PullRequest
}

func (q *Queue) workRepair(ctx context.Context, job *river.Job[repairArgs]) error {
	args := &job.Args
	github := q.app.Client(args.Repo)
	log := q.log.With("job", job.ID, "delivery", args.Delivery, "repo", args.Repo.String(),
		"branch", args.Branch, "sha", args.SHA)
	target := deliver.Target{GitHub: github, Subject: args.subject(), Pull: args.AskedOn, Fork: args.Fork, Log: log}
	target.RunPage = q.settings.Pages.RunURL(args.key().RunID())
	t := &task{
		repairArgs: *args, job: job.JobRow, store: q.store, github: github, log: log, metrics: q.metrics,
		secretsFile: q.settings.SecretsFile,
		checks:      failureFinder{github: github, args: args, queued: job.CreatedAt},
		ancestry:    &ancestry{github: github, sha: args.SHA},
		sandbox:     sandbox{runner: q.runner, metrics: q.metrics, appiumURL: q.settings.AppiumURL},
		target:      target,
		status:      &status{runs: q.store.Runs, args: args, target: target},
		offer:       &offerRecord{branches: q.store.Branches, branch: args.branch(), commanded: args.Accepted},
	}
	return nextAction(ctx, job.JobRow, log, q.onBranch(ctx, job.ID, args.Repo, args.branch().Name, t.work))
}

// findOriginal looks up the pull request from the branch.
func (t *task) findOriginal(ctx context.Context) (err error) {
	t.original, err = t.target.Original(ctx)
	t.status.pull = t.original.Number
	return err
}

// previews returns a finder with the operator's secrets for the repository, as they are now. A fork's code gets none.
func (t *task) previews() (_ previewFinder, err error) {
	sites := siteClient{transport: t.sandbox.runner.Guard, log: t.log}
	if !t.Fork {
		sites.secrets, err = config.ReadSecrets(t.secretsFile, t.Repo.String())
	}
	return previewFinder{
		github: t.github, sites: sites, ancestry: t.ancestry,
		sha: t.SHA, branch: t.Branch, pull: t.original.Number, queued: t.job.CreatedAt,
	}, err
}

// work makes the attempt, and unless the job is to wait or be tried again, tells how it has ended.
func (t *task) work(ctx context.Context) error {
	progress, err := t.store.Repairs.Progress(ctx, t.key())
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
		err = unlessStopped(ctx, t.store.Repairs, t.key(), func(ctx context.Context) (err error) {
			end, err = t.run(ctx, progress)
			return err
		})
	}
	if err != nil {
		end = endingOf(ctx, t.job, t.log, t.AskedBy != "" || !t.offer.failed.empty(), err)
		if end.state == "" {
			return err
		}
	}
	if err := t.announce(ctx, end); err != nil {
		if _, limited := vcs.RetryAfter(err); limited || ctx.Err() != nil || (!isFinal(t.job, err) && !end.refused) {
			return err
		}
		if _, refused := vcs.Refusal(err); !refused && time.Since(t.job.CreatedAt) < maxOutageWait {
			return errWaiting // or the check would stay in progress
		}
		t.log.Error("could not say on GitHub how the job ended", "error", err)
	}
	t.log.Info("finished", "result", end.summary)
	t.metrics.repairs.WithLabelValues(string(end.state)).Inc()
	if end.state == store.RunDone {
		t.metrics.latency.Observe(time.Since(t.job.CreatedAt).Seconds())
	}
	return t.store.Repairs.Finish(ctx, t.key(), end.summary)
}

// announce tells how the job has ended. What it says of a problem is withdrawn, like a repair, once the checks pass.
func (t *task) announce(ctx context.Context, end ending) error {
	if end.state == store.RunFailed {
		if err := t.offer.keep(ctx); err != nil {
			return err
		}
	}
	return t.status.announce(ctx, end, t.mistakes)
}

// unlessStopped calls work, and cancels it when the repair is told to stop, by whichever replica.
func unlessStopped(ctx context.Context, db store.Repairs, key store.Repair, work func(context.Context) error) error {
	working, cancel := context.WithCancelCause(ctx)
	var watcher sync.WaitGroup
	defer watcher.Wait()
	defer cancel(nil)
	watcher.Go(func() {
		for clock.Sleep(working, time.Second) {
			if progress, _ := db.Progress(working, key); progress.Over { // the lease sees to a database that is down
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
	if progress.Suites == nil && t.Run != 0 {
		if err := t.checks.awaitRun(ctx); err != nil {
			return end, err
		}
	}
	if t.target.Settings, t.mistakes, err = deliver.Settings(ctx, t.github); err != nil {
		return end, err
	}
	if t.Create != nil {
		return t.create(ctx, progress)
	}
	if t.Verify {
		return t.verify(ctx, progress)
	}
	if err := t.offer.load(ctx); err != nil {
		return end, err
	}
	t.target.WordingAccepted = len(t.offer.accepted()) > 0
	if progress.Outcome == nil {
		if progress.Outcome, err = t.attempt(ctx, progress.Suites); err != nil {
			return end, err
		}
	}
	var out outcome
	if err := json.Unmarshal(progress.Outcome, &out); err != nil {
		return end, err
	}
	t.offer.failed = out.Failed
	if t.mistakes != nil {
		return end, message.BadSettings(t.mistakes)
	}
	if err := t.offer.keep(ctx); err != nil {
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
