package store

import (
	"context"
	"database/sql"
	"time"
)

// SignIns holds the sessions of the run pages.
type SignIns struct{ db *sql.DB }

// Add records a sign-in to the run pages that lasts until a time.
func (s SignIns) Add(ctx context.Context, digest string, until time.Time) error {
	_, err := s.db.ExecContext(ctx, `INSERT INTO sign_ins (digest, expires_at) VALUES ($1, $2)`, digest, until.Unix())
	return err
}

// Valid reports whether a sign-in is recorded and has not expired.
func (s SignIns) Valid(ctx context.Context, digest string) (valid bool, err error) {
	const query = `SELECT EXISTS (SELECT 1 FROM sign_ins WHERE digest = $1 AND expires_at > $2)`
	err = s.db.QueryRowContext(ctx, query, digest, time.Now().Unix()).Scan(&valid)
	return valid, err
}

// Remove ends a sign-in, if there is one.
func (s SignIns) Remove(ctx context.Context, digest string) error {
	_, err := s.db.ExecContext(ctx, `DELETE FROM sign_ins WHERE digest = $1`, digest)
	return err
}
