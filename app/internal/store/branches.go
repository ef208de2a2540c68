package store

import (
	"context"
	"database/sql"
	"time"
)

// Branch identifies a branch. A fork's is named "owner:branch".
type Branch struct {
	Repo int64
	Name string
}

// Branches holds what darn has offered on each branch, and what it is to ignore there.
type Branches struct{ db *sql.DB }

// KeepOffer records that darn has something to withdraw from a branch once some checks, given as JSON, pass.
func (s Branches) KeepOffer(ctx context.Context, b Branch, checks []byte) error {
	_, err := s.db.ExecContext(ctx, `INSERT INTO offers (repo_id, branch, checks, updated_at) VALUES ($1, $2, $3, $4)
		ON CONFLICT (repo_id, branch) DO UPDATE SET checks = excluded.checks, updated_at = excluded.updated_at`, b.Repo,
		b.Name, string(checks), time.Now().Unix())
	return err
}

// Offer returns the checks that KeepOffer recorded, or nil. For a branch with no name it returns those of any branch.
func (s Branches) Offer(ctx context.Context, b Branch) (checks []byte, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT checks FROM offers WHERE repo_id = $1 AND $2 IN (branch, '') LIMIT 1`, b.Repo,
		b.Name).Scan(&checks)
	return checks, unlessNoRows(err)
}

// DropOffer undoes KeepOffer.
func (s Branches) DropOffer(ctx context.Context, b Branch) error {
	_, err := s.db.ExecContext(ctx, `DELETE FROM offers WHERE repo_id = $1 AND branch = $2`, b.Repo, b.Name)
	return err
}

// Ignore has the tests with a text in their title left alone on a branch, or with "", the whole branch.
func (s Branches) Ignore(ctx context.Context, b Branch, test string) error {
	_, err := s.db.ExecContext(ctx,
		`INSERT INTO ignores (repo_id, branch, test) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, b.Repo, b.Name, test)
	return err
}

// Unignore undoes Ignore for one text, or with "", for all.
func (s Branches) Unignore(ctx context.Context, b Branch, test string) error {
	_, err := s.db.ExecContext(ctx, `DELETE FROM ignores WHERE repo_id = $1 AND branch = $2 AND $3 IN (test, '')`,
		b.Repo, b.Name, test)
	return err
}

// Ignored returns the texts that Ignore was given for a branch, in order.
func (s Branches) Ignored(ctx context.Context, b Branch) ([]string, error) {
	return column[string](ctx, s.db, `SELECT test FROM ignores WHERE repo_id = $1 AND branch = $2 ORDER BY test`,
		b.Repo, b.Name)
}
