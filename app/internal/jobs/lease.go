package jobs

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/darn-ci/darn/app/internal/store"
	"github.com/darn-ci/darn/vcs"
)

// River would give a dead process's job to another only after jobTimeout. So a process keeps a lease on each job
// that it works on, and any process makes a job available again once that lease has gone stale.

var errLeaseLost = errors.New("the database could not be told that this job is still being worked on")

// onBranch calls work once no other job has the branch and the installation has a slot free. Until then it returns errWaiting.
func (q *Queue) onBranch(ctx context.Context, job int64, repo vcs.Repo, branch string, work func(context.Context) error) error {
	lease := store.Lease{Job: job, Holder: rand.Text()}
	claimed, err := q.store.Claim(ctx, lease, store.Branch{Repo: repo.ID, Name: branch}, repo.Installation, q.settings.InstallationRepairs)
	if err != nil {
		return err
	}
	if !claimed {
		return errWaiting
	}
	return q.leased(ctx, lease, true, work)
}

// leased calls work and renews a lease meanwhile. One that is not held yet is taken only if work lasts. If the lease
// cannot be renewed, work is cancelled before another process may take the job.
func (q *Queue) leased(ctx context.Context, lease store.Lease, held bool, work func(context.Context) error) error {
	working, cancel := context.WithCancelCause(ctx)
	// The lease outlasts ctx, since work may need some time to stop.
	renewing, done := context.WithCancel(context.WithoutCancel(ctx))
	giveUp := time.AfterFunc(q.leaseLife*2/3, func() { cancel(errLeaseLost) })
	var renewer sync.WaitGroup
	renewer.Go(func() {
		for pause(renewing, q.leaseLife/6) {
			renew := q.store.Renew
			if !held {
				renew = q.store.Hold
			}
			if kept, err := renew(renewing, lease); kept {
				held = true
				giveUp.Reset(q.leaseLife * 2 / 3)
			} else if err == nil && held {
				cancel(errLeaseLost)
			}
		}
	})
	defer func() {
		done()
		renewer.Wait()
		giveUp.Stop()
		cancel(nil)
		if held {
			releasing, stop := context.WithTimeout(context.WithoutCancel(ctx), q.leaseLife/6)
			defer stop()
			_ = q.store.Release(releasing, lease) // one that stays goes stale
		}
	}()
	err := work(working)
	if err != nil && errors.Is(context.Cause(working), errLeaseLost) {
		return errLeaseLost
	}
	return err
}

// rescue makes available again the jobs that have been running since before a time, and whose lease is as old.
func (q *Queue) rescue(ctx context.Context, before time.Time) error {
	running, err := q.river.JobList(ctx, river.NewJobListParams().States(rivertype.JobStateRunning).First(10_000))
	if err != nil {
		return err
	}
	leased, err := q.store.Leased(ctx, before)
	if err != nil {
		return err
	}
	for _, job := range running.Jobs {
		if slices.Contains(leased, job.ID) || (job.AttemptedAt != nil && job.AttemptedAt.After(before)) {
			continue
		}
		q.log.Warn("resuming a job whose process has gone", "job", job.ID)
		q.metrics.resumed.Inc()
		if _, err := q.store.DB.ExecContext(ctx, `UPDATE river_job SET state = 'available' WHERE id = $1 AND state = 'running' AND attempt = $2`, job.ID, job.Attempt); err != nil {
			return err
		}
	}
	return nil
}

// errWaiting means that the job should be looked at again shortly.
var errWaiting = errors.New("waiting")

// verdict turns the error that ended an attempt into what River is to do with the job: wait, try again or end it.
func verdict(ctx context.Context, job *rivertype.JobRow, log *slog.Logger, err error) error {
	if wait, limited := vcs.RetryAfter(err); limited {
		log.Warn("waiting out GitHub's rate limit", "wait", wait)
		return river.JobSnooze(wait)
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errWaiting):
		// A job looks more rarely the longer it has waited.
		return river.JobSnooze(min(max(time.Since(job.CreatedAt)/4, time.Second), time.Minute))
	case errors.Is(ctx.Err(), context.Canceled):
		return river.JobSnooze(0) // darn is stopping, which costs the job no attempt
	case isFinal(job, err):
		log.Error("gave up", "error", err)
		return river.JobCancel(err)
	}
	log.Warn("will try again", "attempt", job.Attempt, "error", err)
	return err
}

// isFinal reports whether a job is not to be tried again after an error. A refusal gets one more try, as it may
// have been a passing fault.
func isFinal(job *rivertype.JobRow, err error) bool {
	_, refused := vcs.Refusal(err)
	return job.Attempt >= job.MaxAttempts || (refused && slices.ContainsFunc(job.Errors, func(e rivertype.AttemptError) bool { return e.Error == err.Error() }))
}

// pause waits, and reports whether ctx is still live.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
