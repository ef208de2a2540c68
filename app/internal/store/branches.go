package store

import (
	"context"
	"time"
)

// Branch identifies a branch. A fork's is named "owner:branch".
type Branch struct {
	Repo int64
	Name string
}

// KeepOffer records that darn has something to withdraw from a branch once some checks, given as JSON, pass.
func (s *Store) KeepOffer(ctx context.Context, b Branch, checks []byte) error {
	_, err := s.DB.ExecContext(ctx, `INSERT INTO offers (repo_id, branch, checks, updated_at) VALUES ($1, $2, $3, $4)
		ON CONFLICT (repo_id, branch) DO UPDATE SET checks = excluded.checks, updated_at = excluded.updated_at`, b.Repo, b.Name, string(checks), time.Now().Unix())
	return err
}

// Offer returns the checks that KeepOffer recorded, or nil. For a branch with no name it returns those of any branch.
func (s *Store) Offer(ctx context.Context, b Branch) (checks []byte, err error) {
	err = s.DB.QueryRowContext(ctx, `SELECT checks FROM offers WHERE repo_id = $1 AND $2 IN (branch, '') LIMIT 1`, b.Repo, b.Name).Scan(&checks)
	return checks, unlessNoRows(err)
}

// DropOffer undoes KeepOffer.
func (s *Store) DropOffer(ctx context.Context, b Branch) error {
	_, err := s.DB.ExecContext(ctx, `DELETE FROM offers WHERE repo_id = $1 AND branch = $2`, b.Repo, b.Name)
	return err
}

// Ignore has the tests with a text in their title left alone on a branch, or with "", the whole branch.
func (s *Store) Ignore(ctx context.Context, b Branch, test string) error {
	_, err := s.DB.ExecContext(ctx, `INSERT INTO ignores (repo_id, branch, test) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, b.Repo, b.Name, test)
	return err
}

// Unignore undoes Ignore for one text, or with "", for all.
func (s *Store) Unignore(ctx context.Context, b Branch, test string) error {
	_, err := s.DB.ExecContext(ctx, `DELETE FROM ignores WHERE repo_id = $1 AND branch = $2 AND $3 IN (test, '')`, b.Repo, b.Name, test)
	return err
}

// Ignored returns the texts that Ignore was given for a branch, in order.
func (s *Store) Ignored(ctx context.Context, b Branch) ([]string, error) {
	return column[string](ctx, s, `SELECT test FROM ignores WHERE repo_id = $1 AND branch = $2 ORDER BY test`, b.Repo, b.Name)
}
