package jobs

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/riverqueue/river"

	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/vcs"
	"github.com/darn-ci/darn/webhook"
)

// branchPrefix starts the name of every branch that darn makes. The rest is the failing branch's name.
const branchPrefix = "darn/"

type eventArgs struct {
	Delivery string `json:"delivery"`
}

func (eventArgs) Kind() string { return "event.v1" }

// workEvent queues the repair that an event calls for, unless another event already has.
func (q *Queue) workEvent(ctx context.Context, job *river.Job[eventArgs]) error {
	log := q.log.With("job", job.ID, "delivery", job.Args.Delivery)
	err := q.route(ctx, job.Args.Delivery, log)
	if wait, limited := vcs.RetryAfter(err); limited {
		return river.JobSnooze(wait)
	}
	if _, refused := vcs.Refusal(err); refused {
		log.Error("GitHub refused a request: check the App's permissions and that it is still installed", "error", err)
		return river.JobCancel(err)
	}
	if err != nil && ctx.Err() == nil {
		log.Warn("could not handle the event", "attempt", job.Attempt, "error", err)
	}
	return err
}

func (q *Queue) route(ctx context.Context, delivery string, log *slog.Logger) error {
	data, err := q.store.Event(ctx, delivery)
	if err != nil {
		return err
	}
	var event webhook.Event
	if err := json.Unmarshal(data, &event); err != nil {
		return err
	}
	args := repairArgs{Delivery: delivery, Repo: event.Repo}
	var ignored string
	if github := q.app.Client(event.Repo); event.Retry != nil {
		ignored, err = args.fromRetry(ctx, github, *event.Retry)
	} else {
		ignored, err = args.fromFailure(ctx, github, *event.Failure)
	}
	if err != nil {
		return err
	}
	if ignored != "" {
		log.Info("ignored: "+ignored, "repo", event.Repo.String())
		return nil
	}
	return q.store.AddRepair(ctx, args.key(), q.enqueue(ctx, repairQueue, args))
}

// fromFailure fills in the repair for a failed check, or says why there is none.
func (a *repairArgs) fromFailure(ctx context.Context, github *vcs.Client, failure webhook.Failure) (ignored string, err error) {
	runs, err := github.RunsOfSuite(ctx, failure.CheckSuite)
	if err != nil || len(runs) == 0 {
		return "the check is not part of a GitHub Actions run", err
	}
	run := runs[0]
	if run.Fork {
		return "the commit comes from a fork", nil
	}
	if !namesBranch(run) {
		branches, err := github.BranchesAt(ctx, run.SHA)
		branches = slices.DeleteFunc(branches, func(name string) bool { return strings.HasPrefix(name, branchPrefix) })
		if err != nil || len(branches) == 0 {
			return "the commit is the tip of no branch, or only of darn's own", err
		}
		run.Branch = branches[max(0, slices.Index(branches, a.Repo.DefaultBranch))]
	}
	switch {
	case strings.HasPrefix(run.Branch, branchPrefix):
		return "the branch is darn's own", nil
	case strings.HasPrefix(run.Branch, "gh-readonly-queue/"):
		return "the branch belongs to a merge queue", nil
	}
	a.Cause, a.Run, a.Branch, a.SHA = fmt.Sprintf("run %d attempt %d", run.ID, run.Attempt), run.ID, run.Branch, run.SHA
	return "", nil
}

// namesBranch reports whether a run says which branch it ran for. One that a deployment started may not.
func namesBranch(run vcs.Run) bool {
	return run.Branch != "" && run.Branch != run.SHA
}

// fromRetry fills in the repair for a command, or says why there is none.
func (a *repairArgs) fromRetry(ctx context.Context, github *vcs.Client, retry webhook.Retry) (ignored string, err error) {
	if allowed, err := github.CanWrite(ctx, retry.User); err != nil || !allowed {
		return "the command is from " + retry.User + ", who has no write access", err
	}
	pull, err := github.PullRequest(ctx, retry.PullRequest)
	if err != nil {
		return "", err
	}
	a.Cause, a.AskedBy, a.AskedOn, a.Branch, a.SHA = fmt.Sprintf("comment %d", retry.Comment), retry.User, pull.Number, pull.Head, pull.SHA
	switch {
	case pull.Fork:
		return "the pull request comes from a fork", github.SetComment(ctx, pull.Number, message.Fork().Comment(a.subject()))
	case strings.HasPrefix(pull.Head, branchPrefix):
		// On a repair pull request, open or closed, the command is about the branch that it repairs.
		if a.Branch = pull.Base; pull.Head != branchPrefix+pull.Base {
			return "the branch has darn's prefix but is not a repair of its base", nil
		}
	case !pull.Open:
		return "the pull request is closed", nil
	}
	if a.SHA, err = github.BranchHead(ctx, a.Branch); err != nil || a.SHA == "" {
		return "the branch is gone", err
	}
	return "", nil
}
