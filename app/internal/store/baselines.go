package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/darn-ci/darn/repair"
)

// Baseline is the file of `darn record` or a zip of stripped traces, from a run for the commit SHA.
type Baseline struct {
	SHA   string
	Ended time.Time
	Data  []byte
}

// Baselines holds the newest recorded baseline of each suite.
type Baselines struct{ db *sql.DB }

// Keep stores a suite's baseline, unless it has a newer one.
func (s Baselines) Keep(ctx context.Context, repo int64, suite string, b Baseline) error {
	_, err := s.db.ExecContext(ctx,
		`INSERT INTO baselines (repo_id, suite, sha, ended_at, baseline) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (repo_id, suite) DO UPDATE SET sha = $3, ended_at = $4, baseline = $5 WHERE baselines.ended_at <= $4`,
		repo, suite, b.SHA, b.Ended.Unix(), b.Data)
	return err
}

// Get returns a suite's baseline, whose SHA is empty if there is none.
func (s Baselines) Get(ctx context.Context, repo int64, suite string) (b Baseline, err error) {
	var ended int64
	err = s.db.QueryRowContext(ctx, `SELECT sha, ended_at, baseline FROM baselines WHERE repo_id = $1 AND suite = $2`,
		repo, suite).Scan(&b.SHA, &ended, &b.Data)
	if errors.Is(err, sql.ErrNoRows) {
		return b, nil
	}
	b.Ended = time.Unix(ended, 0)
	return b, err
}

// stripAll replaces the whole traces that the first release stored with what a baseline needs of them. It goes by
// their content and not by the schema's version, since a replica of that release may store more while this one starts.
func (s Baselines) stripAll(ctx context.Context, postgres bool) error {
	type key struct {
		repo  int64
		suite string
	}
	var whole []key
	err := eachRow(ctx, s.db, func(rows *sql.Rows) error {
		var k key
		var start []byte
		err := rows.Scan(&k.repo, &k.suite, &start)
		if repair.HoldsWholeTraces(start) {
			whole = append(whole, k)
		}
		return err
	}, `SELECT repo_id, suite, substr(baseline, 1, 64) FROM baselines`)
	if err != nil || len(whole) == 0 {
		return err
	}
	for _, k := range whole {
		if err := s.strip(ctx, k.repo, k.suite); err != nil {
			return fmt.Errorf("take the secrets out of the stored traces of %s: %w", k.suite, err)
		}
	}
	// Both databases keep the old bytes until they are told to let go of them.
	purge := `PRAGMA wal_checkpoint(TRUNCATE)`
	if postgres {
		purge = `VACUUM FULL baselines`
	}
	_, err = s.db.ExecContext(ctx, purge)
	return err
}

func (s Baselines) strip(ctx context.Context, repo int64, suite string) error {
	b, err := s.Get(ctx, repo, suite)
	if err != nil {
		return err
	}
	if b.Data, err = repair.StorableBaseline(b.Data); err != nil {
		return err
	} else if b.Data != nil {
		return s.Keep(ctx, repo, suite, b)
	}
	_, err = s.db.ExecContext(ctx, `DELETE FROM baselines WHERE repo_id = $1 AND suite = $2 AND ended_at = $3`,
		repo, suite, b.Ended.Unix())
	return err
}
