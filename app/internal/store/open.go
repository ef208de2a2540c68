// Package store keeps the service's state in SQLite: deliveries, repairs and the commits that darn made.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // the database/sql driver
)

// migrations are applied in the order of their names. A released one is never edited.
//
//go:embed migrations/*.sql
var migrations embed.FS

// Store is an open database, which no other darn has open.
type Store struct {
	// DB is shared with the job queue. It has one connection, so using it inside a transaction blocks.
	DB   *sql.DB
	lock *flock.Flock
}

// Open opens or creates the SQLite file at path and brings its schema up to date.
func Open(ctx context.Context, path string) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	lock := flock.New(path + ".lock")
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("open the database: set DARN_DATABASE to a file in a folder that darn can write to: %w", err)
	}
	if !locked {
		return nil, fmt.Errorf("another darn is using %s: stop it, or set DARN_DATABASE to another file", path)
	}
	source := url.URL{Scheme: "file", Path: path, RawQuery: "_pragma=journal_mode(WAL)&_pragma=busy_timeout(5000)&_pragma=synchronous(FULL)&_txlock=immediate"}
	db, err := sql.Open("sqlite", source.String())
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	db.SetMaxOpenConns(1)
	s := &Store{DB: db, lock: lock}
	if err := s.transact(ctx, func(tx *sql.Tx) error { return migrate(ctx, tx) }); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s, which DARN_DATABASE names as darn's SQLite file: %w", path, err), s.Close())
	}
	return s, nil
}

// Close closes the database and lets another darn open it.
func (s *Store) Close() error {
	return errors.Join(s.DB.Close(), s.lock.Unlock())
}

func migrate(ctx context.Context, tx *sql.Tx) error {
	if _, err := tx.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS migrations (version bigint PRIMARY KEY)`); err != nil {
		return err
	}
	var version int
	if err := tx.QueryRowContext(ctx, `SELECT coalesce(max(version), 0) FROM migrations`).Scan(&version); err != nil {
		return err
	}
	names, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	if version > len(names) {
		return fmt.Errorf("its schema is version %d and this darn knows %d: upgrade darn, or restore a backup", version, len(names))
	}
	for ; version < len(names); version++ {
		script, err := migrations.ReadFile(names[version])
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, string(script)); err != nil {
			return fmt.Errorf("apply %s: %w", names[version], err)
		}
		if _, err := tx.ExecContext(ctx, `INSERT INTO migrations (version) VALUES ($1)`, version+1); err != nil {
			return err
		}
	}
	return nil
}

// transact commits what do does, unless it fails.
func (s *Store) transact(ctx context.Context, do func(*sql.Tx) error) error {
	tx, err := s.DB.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // fails only when the transaction has already ended
	if err := do(tx); err != nil {
		return err
	}
	return tx.Commit()
}
