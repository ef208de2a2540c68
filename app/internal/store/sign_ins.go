package store

import (
	"context"
	"time"
)

// SignIn records a sign-in to the run pages that lasts until a time.
func (s *Store) SignIn(ctx context.Context, digest string, until time.Time) error {
	_, err := s.DB.ExecContext(ctx, `INSERT INTO sign_ins (digest, expires_at) VALUES ($1, $2)`, digest, until.Unix())
	return err
}

// SignedIn reports whether a sign-in is recorded and has not expired.
func (s *Store) SignedIn(ctx context.Context, digest string) (valid bool, err error) {
	const query = `SELECT EXISTS (SELECT 1 FROM sign_ins WHERE digest = $1 AND expires_at > $2)`
	err = s.DB.QueryRowContext(ctx, query, digest, time.Now().Unix()).Scan(&valid)
	return valid, err
}

// SignOut ends a sign-in, if there is one.
func (s *Store) SignOut(ctx context.Context, digest string) error {
	_, err := s.DB.ExecContext(ctx, `DELETE FROM sign_ins WHERE digest = $1`, digest)
	return err
}
