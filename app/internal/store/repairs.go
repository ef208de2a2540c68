package store

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// Repair identifies a repair by its repository and by the run or command that caused it.
type Repair struct {
	Repo  int64
	Cause string
}

// Repairs holds each repair job's progress.
type Repairs struct{ db *sql.DB }

// Add stores the repair of a commit and calls enqueue in the same transaction. For one that is already
// stored it does neither.
func (s Repairs) Add(ctx context.Context, r Repair, branch, sha string, enqueue func(*sql.Tx) error) error {
	return addOnce(ctx, s.db, enqueue,
		`INSERT INTO repairs (repo_id, cause, branch, sha, created_at) VALUES ($1, $2, $3, $4, $5)`,
		r.Repo, r.Cause, branch, sha, time.Now().Unix())
}

// Progress is how far a repair has come. Suites and Outcome are nil until they are saved.
type Progress struct {
	Suites, Outcome []byte
	// Stopped says why the repair is to stop, if it is.
	Stopped string
	// Over is set once it has finished, or its rows have been deleted.
	Over bool
}

// Progress returns a repair's.
func (s Repairs) Progress(ctx context.Context, r Repair) (p Progress, err error) {
	err = s.db.QueryRowContext(ctx,
		`SELECT survey, outcome, coalesce(stopped, ''), `+
			`finished_at IS NOT NULL FROM repairs WHERE repo_id = $1 AND cause = $2`,
		r.Repo, r.Cause).Scan(&p.Suites, &p.Outcome, &p.Stopped, &p.Over)
	p.Over = p.Over || errors.Is(err, sql.ErrNoRows)
	return p, unlessNoRows(err)
}

// SaveSuites records which suites have failed.
func (s Repairs) SaveSuites(ctx context.Context, r Repair, suites []byte) error {
	_, err := s.db.ExecContext(ctx, `UPDATE repairs SET survey = $3 WHERE repo_id = $1 AND cause = $2`, r.Repo, r.Cause,
		string(suites))
	return err
}

// SaveOutcome records what came of running the tests, so that a job which is tried again need not
// run them again. inputs is a digest of what they were run on.
func (s Repairs) SaveOutcome(ctx context.Context, r Repair, inputs string, outcome []byte) error {
	_, err := s.db.ExecContext(ctx, `UPDATE repairs SET inputs = $3, outcome = $4 WHERE repo_id = $1 AND cause = $2`,
		r.Repo, r.Cause, inputs, string(outcome))
	return err
}

// Attempted reports whether some repair in a repository has already run the tests on these inputs.
func (s Repairs) Attempted(ctx context.Context, repo int64, inputs string) (found bool, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM repairs WHERE repo_id = $1 AND inputs = $2)`, repo,
		inputs).Scan(&found)
	return found, err
}

// AttemptedSince counts a repository's repairs since a time that have run tests.
func (s Repairs) AttemptedSince(ctx context.Context, repo int64, since time.Time) (n int, err error) {
	err = s.db.QueryRowContext(ctx,
		`SELECT count(*) FROM repairs WHERE repo_id = $1 AND inputs IS NOT NULL AND created_at >= $2`, repo, since.Unix()).
		Scan(&n)
	return n, err
}

// Preceded reports whether another unfinished repair of a commit has found its suites.
func (s Repairs) Preceded(ctx context.Context, r Repair, branch, sha string) (found bool, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM repairs WHERE repo_id = $1 AND branch = $3 AND sha = $4
		AND cause <> $2 AND finished_at IS NULL AND survey IS NOT NULL)`, r.Repo, r.Cause, branch, sha).Scan(&found)
	return found, err
}

// Backlog counts an installation's unfinished repairs.
func (s Repairs) Backlog(ctx context.Context, installation int64) (n int, err error) {
	err = s.db.QueryRowContext(ctx,
		`SELECT count(*) FROM repairs JOIN repositories USING (repo_id) WHERE installation = $1 AND finished_at IS NULL`,
		installation).Scan(&n)
	return n, err
}

// Stop tells a branch's unfinished repairs to stop, but for those of the commit spared, and reports whether there were
// any.
func (s Repairs) Stop(ctx context.Context, b Branch, spared, why string) (bool, error) {
	return changed(s.db.ExecContext(ctx,
		`UPDATE repairs SET stopped = coalesce(stopped, `+
			`$4) WHERE repo_id = $1 AND branch = $2 AND sha <> $3 AND finished_at IS NULL`,
		b.Repo, b.Name, spared, why))
}

// Finish records how a repair ended. It drops the outcome, which quotes the repository's source and pages.
func (s Repairs) Finish(ctx context.Context, r Repair, summary string) error {
	_, err := s.db.ExecContext(ctx,
		`UPDATE repairs SET summary = $3, finished_at = $4, outcome = NULL, survey = NULL WHERE repo_id = $1 AND cause = $2`,
		r.Repo, r.Cause, storable(summary), time.Now().Unix())
	return err
}
