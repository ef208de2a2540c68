package store

import (
	"context"
	"database/sql"
	"time"
)

// Events holds the webhook deliveries, and how far the missed ones have been fetched.
type Events struct{ db *sql.DB }

// Add stores an event, given as JSON, and calls enqueue in the same transaction. For a delivery
// that is already stored it does neither.
func (s Events) Add(
	ctx context.Context, delivery string, installation, repo int64, event []byte, enqueue func(*sql.Tx) error,
) error {
	return addOnce(ctx, s.db, func(tx *sql.Tx) error {
		if repo != 0 {
			_, err := tx.ExecContext(ctx, `INSERT INTO repositories (repo_id, installation) VALUES ($1, $2) ON CONFLICT (repo_id)
				DO UPDATE SET installation = excluded.installation WHERE repositories.installation <> excluded.installation`,
				repo, installation)
			if err != nil {
				return err
			}
		}
		return enqueue(tx)
	}, `INSERT INTO events (delivery, repo_id, event, received_at) VALUES ($1, $2, $3, $4)`, delivery, repo, string(event),
		time.Now().Unix())
}

// Get returns the JSON of a stored event, or nil.
func (s Events) Get(ctx context.Context, delivery string) (event []byte, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT event FROM events WHERE delivery = $1`, delivery).Scan(&event)
	return event, unlessNoRows(err)
}

// CaughtUp returns the time up to which missed deliveries have been fetched. It is long ago if none have.
func (s Events) CaughtUp(ctx context.Context) (time.Time, error) {
	var at int64
	err := s.db.QueryRowContext(ctx, `SELECT at FROM marks WHERE name = 'deliveries'`).Scan(&at)
	return time.Unix(at, 0), unlessNoRows(err)
}

// SetCaughtUp sets what CaughtUp returns.
func (s Events) SetCaughtUp(ctx context.Context, at time.Time) error {
	_, err := s.db.ExecContext(ctx,
		`INSERT INTO marks (name, at) VALUES ('deliveries', $1) ON CONFLICT (name) DO UPDATE SET at = excluded.at`, at.Unix())
	return err
}
