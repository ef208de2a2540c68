package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"
)

// transact commits what do does, unless it fails.
func transact(ctx context.Context, db *sql.DB, do func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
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
func eachRow(ctx context.Context, db *sql.DB, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := db.QueryContext(ctx, query, args...)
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
func column[T any](ctx context.Context, db *sql.DB, query string, args ...any) (values []T, err error) {
	err = eachRow(ctx, db, func(rows *sql.Rows) error {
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

// addOnce runs an insert, and if that adds a row, calls then in the same transaction.
func addOnce(ctx context.Context, db *sql.DB, then func(*sql.Tx) error, insert string, args ...any) error {
	return transact(ctx, db, func(tx *sql.Tx) error {
		if added, err := changed(tx.ExecContext(ctx, insert+` ON CONFLICT DO NOTHING`, args...)); err != nil || !added {
			return err
		}
		return then(tx)
	})
}

func unlessNoRows(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	return err
}
