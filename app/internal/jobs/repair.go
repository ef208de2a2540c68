package jobs

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/riverqueue/river"

	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/app/internal/store"
	"github.com/darn-ci/darn/vcs"
)

// repairArgs names the commit to repair, and what called for it: a failed Run, or a command.
type repairArgs struct {
	Delivery string   `json:"delivery"`
	Repo     vcs.Repo `json:"repo"`
	Cause    string   `json:"cause"`
	Branch   string   `json:"branch"`
	SHA      string   `json:"sha"`
	Run      int64    `json:"run,omitempty"`
	// AskedBy gave the command, on the pull request AskedOn.
	AskedBy string `json:"asked_by,omitempty"`
	AskedOn int    `json:"asked_on,omitempty"`
}

func (repairArgs) Kind() string { return "repair.v1" }

func (a *repairArgs) key() store.Repair { return store.Repair{Repo: a.Repo.ID, Cause: a.Cause} }

func (a *repairArgs) subject() message.Subject {
	return message.Subject{RepoURL: a.Repo.WebURL, Branch: a.Branch, SHA: a.SHA, AskedBy: a.AskedBy}
}

// errWaiting means that the job should be looked at again shortly.
var errWaiting = errors.New("waiting")

// dropped is an error that ends a job with nothing to tell anyone.
type dropped string

func (d dropped) Error() string { return "dropped: " + string(d) }

// task is one attempt at a repair job. Its steps end it early with errWaiting, a dropped or a
// *message.Problem; any other error is tried again.
type task struct {
	*Queue
	repairArgs
	github  *vcs.Client
	log     *slog.Logger
	created time.Time
}

type branchKey struct {
	repo   int64
	branch string
}

// workRepair runs a repair, and alone decides whether it waits, is tried again or ends.
func (q *Queue) workRepair(ctx context.Context, job *river.Job[repairArgs]) error {
	// A job looks more rarely the longer it has waited.
	pause := min(max(time.Since(job.CreatedAt)/10, time.Second), time.Minute)
	branch := branchKey{job.Args.Repo.ID, job.Args.Branch}
	if _, taken := q.busy.LoadOrStore(branch, nil); taken {
		return river.JobSnooze(pause)
	}
	defer q.busy.Delete(branch)

	t := &task{Queue: q, repairArgs: job.Args, github: q.app.Client(job.Args.Repo), created: job.CreatedAt}
	t.log = q.log.With("job", job.ID, "delivery", t.Delivery, "repo", t.Repo.String(), "branch", t.Branch, "sha", t.SHA)
	summary, err := t.run(ctx)
	if problem := t.problem(ctx, err, job); problem != nil {
		t.log.Warn("no repair", "problem", problem.Error())
		summary, err = "no repair: "+problem.Cause, t.comment(ctx, problem.Comment(t.subject()))
	}
	if reason, ok := errors.AsType[dropped](err); ok {
		summary, err = reason.Error(), nil
	}
	if wait, limited := vcs.RetryAfter(err); limited {
		t.log.Warn("waiting out GitHub's rate limit", "wait", wait)
		return river.JobSnooze(wait)
	}
	_, refused := vcs.Refusal(err)
	switch {
	case errors.Is(err, errWaiting):
		return river.JobSnooze(pause)
	case err == nil:
		t.log.Info("finished", "result", summary)
		return q.store.Finish(ctx, t.key(), summary)
	case ctx.Err() != nil:
		return ctx.Err()
	case refused || job.Attempt >= job.MaxAttempts:
		t.log.Error("gave up, and could not say so on GitHub", "error", err)
		return river.JobCancel(errors.Join(err, q.store.Finish(ctx, t.key(), "gave up")))
	}
	t.log.Warn("will try again", "attempt", job.Attempt, "error", err)
	return err
}

// problem returns what to tell people about the error that ended an attempt, or nil.
func (t *task) problem(ctx context.Context, err error, job *river.Job[repairArgs]) *message.Problem {
	if problem, ok := errors.AsType[*message.Problem](err); ok {
		return problem
	}
	if words, refused := vcs.Refusal(err); refused {
		return message.GitHubRefused(words)
	}
	_, limited := vcs.RetryAfter(err)
	_, over := errors.AsType[dropped](err)
	if err == nil || limited || over || errors.Is(err, errWaiting) || ctx.Err() != nil || job.Attempt < job.MaxAttempts {
		return nil
	}
	t.log.Error("gave up", "error", err)
	return message.GaveUp(job.ID)
}

// outcome is what came of running the tests. It is stored, so that a failure to deliver it does not
// run them again. Either Problem or Report is set.
type outcome struct {
	Problem *message.Problem `json:"problem,omitempty"`
	Report  *message.Report  `json:"report,omitempty"`
}

func (t *task) run(ctx context.Context) (summary string, err error) {
	if err := t.checkCurrent(ctx); err != nil {
		return "", err
	}
	saved, err := t.store.Outcome(ctx, t.key())
	if err != nil {
		return "", err
	}
	if saved == nil {
		if saved, err = t.attempt(ctx); err != nil {
			return "", err
		}
		if err := t.checkCurrent(ctx); err != nil {
			return "", err
		}
	}
	var out outcome
	if err := json.Unmarshal(saved, &out); err != nil {
		return "", err
	}
	if out.Problem != nil {
		return "", out.Problem
	}
	files, err := t.recheck(ctx, *out.Report)
	if err != nil {
		return "", err
	}
	if len(files) == 0 {
		return "nothing to commit", t.comment(ctx, out.Report.Comment(0))
	}
	number, err := t.offer(ctx, *out.Report, files)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("pull request %d", number), t.comment(ctx, out.Report.Comment(number))
}

// checkCurrent drops the job if its commit is no longer the tip of the branch.
func (t *task) checkCurrent(ctx context.Context) error {
	head, err := t.github.BranchHead(ctx, t.Branch)
	if err == nil && head != t.SHA {
		return dropped("the branch has moved on")
	}
	return err
}

// original returns the open pull request from the failing branch. Its Number is 0 if there is none.
func (t *task) original(ctx context.Context) (vcs.PullRequest, error) {
	pulls, err := t.github.PullRequestsFrom(ctx, t.Branch)
	pulls = slices.DeleteFunc(pulls, func(p vcs.PullRequest) bool { return !p.Open })
	if len(pulls) == 0 {
		return vcs.PullRequest{}, err
	}
	return pulls[max(0, slices.IndexFunc(pulls, func(p vcs.PullRequest) bool { return p.Number == t.AskedOn }))], nil
}

// comment sets darn's comment on the original pull request, or with none, where the command was given.
func (t *task) comment(ctx context.Context, text string) error {
	original, err := t.original(ctx)
	number := cmp.Or(original.Number, t.AskedOn)
	if err != nil || number == 0 {
		return err
	}
	return t.github.SetComment(ctx, number, text)
}

// digest returns a short hash of strings, numbers, and structs and slices of them. Digests are stored, in the
// database and in pull requests, so the encoding must not change.
func digest(values ...any) string {
	data, _ := json.Marshal(values) // such values always encode
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:12])
}
