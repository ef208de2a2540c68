package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

// AddEvent stores an event, given as JSON, and calls enqueue in the same transaction. For a delivery
// that is already stored it does neither.
func (s *Store) AddEvent(ctx context.Context, delivery string, repo int64, event []byte, enqueue func(*sql.Tx) error) error {
	return s.addOnce(ctx, enqueue, `INSERT INTO events (delivery, repo_id, event, received_at) VALUES ($1, $2, $3, $4)`,
		delivery, repo, string(event), time.Now().Unix())
}

// Event returns the JSON of a stored event.
func (s *Store) Event(ctx context.Context, delivery string) ([]byte, error) {
	var event []byte
	if err := s.DB.QueryRowContext(ctx, `SELECT event FROM events WHERE delivery = $1`, delivery).Scan(&event); err != nil {
		return nil, fmt.Errorf("load delivery %s: %w", delivery, err)
	}
	return event, nil
}

// Repair identifies a repair by its repository and by the run or command that caused it.
type Repair struct {
	Repo  int64
	Cause string
}

// AddRepair stores a repair and calls enqueue in the same transaction. For one that is already
// stored it does neither.
func (s *Store) AddRepair(ctx context.Context, r Repair, enqueue func(*sql.Tx) error) error {
	return s.addOnce(ctx, enqueue, `INSERT INTO repairs (repo_id, cause, created_at) VALUES ($1, $2, $3)`, r.Repo, r.Cause, time.Now().Unix())
}

func (s *Store) addOnce(ctx context.Context, enqueue func(*sql.Tx) error, insert string, args ...any) error {
	return s.transact(ctx, func(tx *sql.Tx) error {
		result, err := tx.ExecContext(ctx, insert+` ON CONFLICT DO NOTHING`, args...)
		if err != nil {
			return err
		}
		if added, err := result.RowsAffected(); err != nil || added == 0 {
			return err
		}
		return enqueue(tx)
	})
}

// SaveOutcome records what came of running the tests, so that a job which is tried again need not
// run them again. inputs is a digest of what they were run on.
func (s *Store) SaveOutcome(ctx context.Context, r Repair, inputs string, outcome []byte) error {
	_, err := s.DB.ExecContext(ctx, `UPDATE repairs SET inputs = $3, outcome = $4 WHERE repo_id = $1 AND cause = $2`, r.Repo, r.Cause, inputs, string(outcome))
	return err
}

// Outcome returns what SaveOutcome recorded for an unfinished repair, or nil.
func (s *Store) Outcome(ctx context.Context, r Repair) ([]byte, error) {
	var outcome []byte
	err := s.DB.QueryRowContext(ctx, `SELECT outcome FROM repairs WHERE repo_id = $1 AND cause = $2`, r.Repo, r.Cause).Scan(&outcome)
	return outcome, err
}

// Attempted reports whether some repair in a repository has already run the tests on these inputs.
func (s *Store) Attempted(ctx context.Context, repo int64, inputs string) (bool, error) {
	var found bool
	err := s.DB.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM repairs WHERE repo_id = $1 AND inputs = $2)`, repo, inputs).Scan(&found)
	return found, err
}

// Finish records how a repair ended. It drops the outcome, which quotes the repository's source and pages.
func (s *Store) Finish(ctx context.Context, r Repair, summary string) error {
	_, err := s.DB.ExecContext(ctx, `UPDATE repairs SET summary = $3, finished_at = $4, outcome = NULL WHERE repo_id = $1 AND cause = $2`,
		r.Repo, r.Cause, summary, time.Now().Unix())
	return err
}

// AddCommit records that darn made a commit. content is a digest of its parent and changes.
func (s *Store) AddCommit(ctx context.Context, repo int64, sha, content string) error {
	_, err := s.DB.ExecContext(ctx, `INSERT INTO commits (repo_id, sha, content) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, repo, sha, content)
	return err
}

// CommitContent returns the digest that AddCommit recorded, or "" for a commit that darn did not make.
func (s *Store) CommitContent(ctx context.Context, repo int64, sha string) (string, error) {
	var content string
	err := s.DB.QueryRowContext(ctx, `SELECT content FROM commits WHERE repo_id = $1 AND sha = $2`, repo, sha).Scan(&content)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return content, err
}
