package jobs

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/darn-ci/darn/app/internal/isolate"
	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/repair"
)

// sandbox runs a repository's code.
type sandbox struct {
	runner  isolate.Runner
	metrics *metrics
	// appiumURL is the operator's server for mobile suites, if there is one.
	appiumURL string
}

// run runs a job, and makes a problem of its failure.
func (s sandbox) run(ctx context.Context, job isolate.Job) (*repair.Result, error) {
	started := time.Now()
	result, err := s.runner.Heal(ctx, job)
	s.metrics.healing.Observe(time.Since(started).Seconds())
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
