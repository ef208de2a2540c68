package store

import (
	"context"
	"slices"
	"time"
)

// Lease is a process's hold on a job of the queue.
type Lease struct {
	Job int64
	// Holder is new for each attempt at the job.
	Holder string
}

// Claim takes a lease that also gives its job a branch to itself, and one of an installation's slots. It reports
// false if the branch or every slot is taken.
func (s *Store) Claim(ctx context.Context, l Lease, b Branch, installation int64, slots int) (bool, error) {
	taken, err := column[int](ctx, s, `SELECT slot FROM leases WHERE installation = $1`, installation)
	free := 0
	for slices.Contains(taken, free) {
		free++
	}
	if err != nil || free >= slots {
		return false, err
	}
	return changed(s.DB.ExecContext(ctx, `INSERT INTO leases (job_id, holder, renewed_at, repo_id, branch, installation, slot)
		VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING`, l.Job, l.Holder, time.Now().Unix(), b.Repo, b.Name, installation, free))
}

// Hold takes a lease on a job alone. It reports false if another process has one.
func (s *Store) Hold(ctx context.Context, l Lease) (bool, error) {
	return changed(s.DB.ExecContext(ctx, `INSERT INTO leases (job_id, holder, renewed_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, l.Job, l.Holder, time.Now().Unix()))
}

// Renew keeps a lease from going stale. It reports false if the lease has been lost.
func (s *Store) Renew(ctx context.Context, l Lease) (bool, error) {
	return changed(s.DB.ExecContext(ctx, `UPDATE leases SET renewed_at = $3 WHERE job_id = $1 AND holder = $2`, l.Job, l.Holder, time.Now().Unix()))
}

// Release ends a lease.
func (s *Store) Release(ctx context.Context, l Lease) error {
	_, err := s.DB.ExecContext(ctx, `DELETE FROM leases WHERE job_id = $1 AND holder = $2`, l.Job, l.Holder)
	return err
}

// Leased ends the leases that were last renewed before a time, and returns the jobs of the rest.
func (s *Store) Leased(ctx context.Context, since time.Time) ([]int64, error) {
	if _, err := s.DB.ExecContext(ctx, `DELETE FROM leases WHERE renewed_at < $1`, since.Unix()); err != nil {
		return nil, err
	}
	return column[int64](ctx, s, `SELECT job_id FROM leases`)
}
