// Package jobs takes a stored event to a delivered repair, in two River jobs. The first finds the commit
// and branch that an event is about. The second waits for the workflow run and the preview, has the
// tests repaired, and opens the pull request. Either can be run again at any point without doing
// anything twice on GitHub.
package jobs

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/darn-ci/darn/app/internal/isolate"
	"github.com/darn-ci/darn/app/internal/store"
	"github.com/darn-ci/darn/vcs"
	"github.com/darn-ci/darn/webhook"
)

const (
	eventQueue  = "events"
	repairQueue = "repairs"
	// maxAttempts gives about 16 minutes of retries with River's backoff.
	maxAttempts = 6
	jobTimeout  = 2 * time.Hour
)

// Queue stores events and works them off.
type Queue struct {
	store  *store.Store
	app    *vcs.App
	runner isolate.Runner
	log    *slog.Logger
	river  *river.Client[*sql.Tx]
	// busy holds the branches that a job is working on, as branchKeys.
	busy sync.Map
}

// New prepares the queue's tables in db. No job is worked until Start.
func New(ctx context.Context, db *store.Store, app *vcs.App, runner isolate.Runner, log *slog.Logger) (*Queue, error) {
	q := &Queue{store: db, app: app, runner: runner, log: log}
	driver := riversqlite.New(db.DB)
	riverLog := slog.New(warnings{log.Handler()})
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Logger: riverLog})
	if err == nil {
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	if err != nil {
		return nil, fmt.Errorf("migrate the job queue: %w", err)
	}
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(q.workEvent))
	river.AddWorker(workers, river.WorkFunc(q.workRepair))
	q.river, err = river.NewClient(driver, &river.Config{
		Workers:     workers,
		Queues:      map[string]river.QueueConfig{eventQueue: {MaxWorkers: 4}, repairQueue: {MaxWorkers: 2}},
		MaxAttempts: maxAttempts,
		JobTimeout:  jobTimeout,
		// A repair takes too long to wait for. An interrupted one is run again after the next start.
		SoftStopTimeout: 2 * time.Second,
		// An interrupted child is given some time to end its browsers.
		JobStuckThreshold: time.Minute,
		Logger:            riverLog,
	})
	if err != nil {
		return nil, fmt.Errorf("set up the job queue: %w", err)
	}
	return q, nil
}

// Start works jobs until ctx ends. The channel is closed once all of them have stopped.
func (q *Queue) Start(ctx context.Context) (stopped <-chan struct{}, err error) {
	// No other darn has the store open, so a running job is one that a crash left. River would wait
	// out its timeout.
	_, err = q.store.DB.ExecContext(ctx, `UPDATE river_job SET state = 'available' WHERE state = 'running' AND attempt < max_attempts`)
	if err == nil {
		err = q.river.Start(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("start the job queue: %w", err)
	}
	return q.river.Stopped(), nil
}

// Add stores an event and its job in one transaction. A redelivery adds nothing.
func (q *Queue) Add(ctx context.Context, event webhook.Event) error {
	data, err := json.Marshal(event)
	if err != nil {
		return err
	}
	return q.store.AddEvent(ctx, event.Delivery, event.Repo.ID, data, q.enqueue(ctx, eventQueue, eventArgs{Delivery: event.Delivery}))
}

func (q *Queue) enqueue(ctx context.Context, queue string, args river.JobArgs) func(*sql.Tx) error {
	return func(tx *sql.Tx) error {
		_, err := q.river.InsertTx(ctx, tx, args, &river.InsertOpts{Queue: queue})
		return err
	}
}

// warnings keeps River's routine messages out of the log.
type warnings struct{ slog.Handler }

func (w warnings) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && w.Handler.Enabled(ctx, level)
}
