// Package store keeps the service's state in SQLite or PostgreSQL: deliveries, repairs, and who is working on what.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite" // the database/sql driver

	"github.com/darn-ci/darn/config"
)

// maxConnections is how many one darn opens to PostgreSQL.
const maxConnections = 10

// Store is an open database.
type Store struct {
	// DB is shared with the job queue. On SQLite it has one connection, so using it inside a transaction blocks.
	DB *sql.DB
	// lock keeps other processes from a SQLite file. It is nil for PostgreSQL.
	lock *flock.Flock
}

// Open opens the PostgreSQL database at a URL, or opens or creates the SQLite file at a path, and brings its schema up to date.
func Open(ctx context.Context, database string) (s *Store, err error) {
	what := "the PostgreSQL database that DARN_DATABASE names"
	if config.IsPostgres(database) {
		s, err = openPostgres(database)
	} else {
		what = database + ", which DARN_DATABASE names as darn's SQLite file"
		s, err = openSQLite(database)
	}
	if err != nil {
		return nil, err
	}
	if err = s.Exclusively(ctx, func() error { return s.migrate(ctx, migrations) }); err == nil {
		err = s.stripBaselines(ctx)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", what, err), s.Close())
	}
	return s, nil
}

func openPostgres(address string) (*Store, error) {
	settings, err := pgx.ParseConfig(address)
	if err != nil { // which may quote the password
		return nil, errors.New("DARN_DATABASE is not a URL such as postgres://darn:PASSWORD@db.example.com/darn?sslmode=require: check its options, and percent-encode the password")
	}
	if settings.ConnectTimeout == 0 {
		settings.ConnectTimeout = 5 * time.Second
	}
	db := stdlib.OpenDB(*settings)
	db.SetMaxOpenConns(maxConnections)
	db.SetMaxIdleConns(maxConnections)
	return &Store{DB: db}, nil
}

func openSQLite(path string) (*Store, error) {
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
	source := url.URL{Scheme: "file", Path: path, RawQuery: "_pragma=journal_mode(WAL)&_pragma=busy_timeout(5000)&_pragma=synchronous(FULL)&_pragma=secure_delete(ON)&_txlock=immediate"}
	db, err := sql.Open("sqlite", source.String())
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	db.SetMaxOpenConns(1)
	return &Store{DB: db, lock: lock}, nil
}

// Shared reports whether the database is PostgreSQL, which other darns may have open too.
func (s *Store) Shared() bool { return s.lock == nil }

// Close closes the database.
func (s *Store) Close() error {
	if s.Shared() {
		return s.DB.Close()
	}
	return errors.Join(s.DB.Close(), s.lock.Unlock())
}

// Exclusively calls do while no other darn is in such a call.
func (s *Store) Exclusively(ctx context.Context, do func() error) error {
	if !s.Shared() {
		return do()
	}
	return s.transact(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock(hashtext('darn'))`); err != nil {
			return err
		}
		return do()
	})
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

// eachRow calls scan for each row of a query. scan must not use the database, which may have one connection.
func (s *Store) eachRow(ctx context.Context, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := s.DB.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// column returns the values of a query that selects one.
func column[T any](ctx context.Context, s *Store, query string, args ...any) (values []T, err error) {
	err = s.eachRow(ctx, func(rows *sql.Rows) error {
		values = append(values, *new(T))
		return rows.Scan(&values[len(values)-1])
	}, query, args...)
	return values, err
}

// changed reports whether a statement changed any row.
func changed(result sql.Result, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}

// storable returns text without what PostgreSQL refuses in it.
func storable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "\uFFFD")
}
