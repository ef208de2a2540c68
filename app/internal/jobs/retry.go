package jobs

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/darn-ci/darn/vcs"
)

// dropped is an error that ends a job with nothing to tell anyone.
type dropped string

func (d dropped) Error() string { return string(d) }

// errWaiting means that the job should be looked at again shortly.
var errWaiting = errors.New("waiting")

// nextAction turns the error that ended an attempt into what River is to do with the job: wait, try again or end it.
func nextAction(ctx context.Context, job *rivertype.JobRow, log *slog.Logger, err error) error {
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
	again := slices.ContainsFunc(job.Errors, func(e rivertype.AttemptError) bool { return e.Error == err.Error() })
	return job.Attempt >= job.MaxAttempts || (refused && again)
}

// doubling tries a job again after 1, 2, 4 and so on seconds, up to 5 minutes.
type doubling struct{}

func (doubling) NextRetry(job *rivertype.JobRow) time.Time {
	return time.Now().Add(min(time.Second<<min(len(job.Errors), 10), 5*time.Minute))
}
