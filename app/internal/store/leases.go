package store

import (
	"context"
	"database/sql"
	"slices"
	"time"
)

// Lease is a process's hold on a job of the queue.
type Lease struct {
	Job int64
	// Holder is new for each attempt at the job.
	Holder string
}

// Leases records which process works on which job.
type Leases struct{ db *sql.DB }

// Claim takes a lease that also gives its job a branch to itself, and one of an installation's slots. It reports
// false if the branch or every slot is taken.
func (s Leases) Claim(ctx context.Context, l Lease, b Branch, installation int64, slots int) (bool, error) {
	taken, err := column[int](ctx, s.db, `SELECT slot FROM leases WHERE installation = $1`, installation)
	free := 0
	for slices.Contains(taken, free) {
		free++
	}
	if err != nil || free >= slots {
		return false, err
	}
	return changed(s.db.ExecContext(ctx,
		`INSERT INTO leases (job_id, holder, renewed_at, repo_id, branch, installation, slot)
		VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING`, l.Job, l.Holder, time.Now().Unix(), b.Repo, b.Name,
		installation, free))
}

// Hold takes a lease on a job alone. It reports false if another process has one.
func (s Leases) Hold(ctx context.Context, l Lease) (bool, error) {
	return changed(s.db.ExecContext(ctx,
		`INSERT INTO leases (job_id, holder, renewed_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, l.Job, l.Holder,
		time.Now().Unix()))
}

// Renew keeps a lease from going stale. It reports false if the lease has been lost.
func (s Leases) Renew(ctx context.Context, l Lease) (bool, error) {
	return changed(s.db.ExecContext(ctx, `UPDATE leases SET renewed_at = $3 WHERE job_id = $1 AND holder = $2`, l.Job,
		l.Holder, time.Now().Unix()))
}

// Release ends a lease.
func (s Leases) Release(ctx context.Context, l Lease) error {
	_, err := s.db.ExecContext(ctx, `DELETE FROM leases WHERE job_id = $1 AND holder = $2`, l.Job, l.Holder)
	return err
}

// Leased ends the leases that were last renewed before a time, and returns the jobs of the rest.
func (s Leases) Leased(ctx context.Context, since time.Time) ([]int64, error) {
	if _, err := s.db.ExecContext(ctx, `DELETE FROM leases WHERE renewed_at < $1`, since.Unix()); err != nil {
		return nil, err
	}
	return column[int64](ctx, s.db, `SELECT job_id FROM leases`)
}
