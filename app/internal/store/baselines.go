package store

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// Baseline is the file of `darn record` or a zip of traces, from a run for the commit SHA.
type Baseline struct {
	SHA   string
	Ended time.Time
	Data  []byte
}

// KeepBaseline stores a suite's baseline, unless it has a newer one.
func (s *Store) KeepBaseline(ctx context.Context, repo int64, suite string, b Baseline) error {
	_, err := s.DB.ExecContext(ctx, `INSERT INTO baselines (repo_id, suite, sha, ended_at, baseline) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (repo_id, suite) DO UPDATE SET sha = $3, ended_at = $4, baseline = $5 WHERE baselines.ended_at <= $4`, repo, suite, b.SHA, b.Ended.Unix(), b.Data)
	return err
}

// Baseline returns a suite's baseline, whose SHA is empty if there is none.
func (s *Store) Baseline(ctx context.Context, repo int64, suite string) (b Baseline, err error) {
	var ended int64
	err = s.DB.QueryRowContext(ctx, `SELECT sha, ended_at, baseline FROM baselines WHERE repo_id = $1 AND suite = $2`, repo, suite).Scan(&b.SHA, &ended, &b.Data)
	if errors.Is(err, sql.ErrNoRows) {
		return b, nil
	}
	b.Ended = time.Unix(ended, 0)
	return b, err
}
