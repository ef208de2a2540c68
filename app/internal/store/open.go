// Package store keeps the service's state in SQLite or PostgreSQL: deliveries, repairs, and who is working on what.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite" // the database/sql driver

	"github.com/darn-ci/darn/config"
)

// maxConnections is how many one darn opens to PostgreSQL.
const maxConnections = 10

// Store is an open database. Each kind of record has a field with its queries.
type Store struct {
	// DB is shared with the job queue. On SQLite it has one connection, so using it inside a transaction blocks.
	DB *sql.DB

	Events    Events
	Leases    Leases
	Repairs   Repairs
	Runs      Runs
	Branches  Branches
	Baselines Baselines
	SignIns   SignIns

	// lock keeps other processes from a SQLite file. It is nil for PostgreSQL.
	lock *flock.Flock
}

// Open opens the PostgreSQL database at a URL, or opens or creates the SQLite file at a path, and brings its schema up
// to date.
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
		err = s.Baselines.stripAll(ctx, s.Shared())
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", what, err), s.Close())
	}
	return s, nil
}

func newStore(db *sql.DB, lock *flock.Flock) *Store {
	return &Store{
		DB: db, lock: lock,
		Events: Events{db}, Leases: Leases{db}, Repairs: Repairs{db}, Runs: Runs{db},
		Branches: Branches{db}, Baselines: Baselines{db}, SignIns: SignIns{db},
	}
}

func openPostgres(address string) (*Store, error) {
	settings, err := pgx.ParseConfig(address)
	if err != nil { // which may quote the password
		return nil,
			errors.New("DARN_DATABASE is not a URL such as postgres://darn:PASSWORD@db.example.com/darn?sslmode=require: " +
				"check its options, and percent-encode the password")
	}
	if settings.ConnectTimeout == 0 {
		settings.ConnectTimeout = 5 * time.Second
	}
	db := stdlib.OpenDB(*settings)
	db.SetMaxOpenConns(maxConnections)
	db.SetMaxIdleConns(maxConnections)
	return newStore(db, nil), nil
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
	source := url.URL{
		Scheme: "file", Path: path,
		RawQuery: "_pragma=journal_mode(WAL)&_pragma=busy_timeout(5000)&_pragma=synchronous(FULL)&_pragma=secure_delete(ON)&_txlock=immediate",
	}
	db, err := sql.Open("sqlite", source.String())
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	db.SetMaxOpenConns(1)
	return newStore(db, lock), nil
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
	return transact(ctx, s.DB, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock(hashtext('darn'))`); err != nil {
			return err
		}
		return do()
	})
}
