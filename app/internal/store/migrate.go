package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"strings"
)

// migrations are applied in the order of their names. A released one is never edited. They are written for
// both databases, but that PostgreSQL's name for a blob is put in.
//
//go:embed migrations/*.sql
var migrations embed.FS

// migrate applies the scripts that the database has not had: all of them, or on an error none.
func (s *Store) migrate(ctx context.Context, scripts fs.FS) error {
	names, err := fs.Glob(scripts, "migrations/*.sql")
	if err != nil {
		return err
	}
	return transact(ctx, s.DB, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS migrations (version bigint PRIMARY KEY)`); err != nil {
			return err
		}
		var version int
		if err := tx.QueryRowContext(ctx, `SELECT coalesce(max(version), 0) FROM migrations`).Scan(&version); err != nil {
			return err
		}
		if version > len(names) {
			return fmt.Errorf("its schema is version %d and this darn knows %d: upgrade darn, or restore a backup",
				version, len(names))
		}
		for ; version < len(names); version++ {
			data, err := fs.ReadFile(scripts, names[version])
			if err != nil {
				return err
			}
			script := string(data)
			if s.Shared() {
				script = strings.ReplaceAll(script, " blob ", " bytea ")
			}
			if _, err := tx.ExecContext(ctx, script); err != nil {
				return fmt.Errorf("apply %s: %w", names[version], err)
			}
			if _, err := tx.ExecContext(ctx, `INSERT INTO migrations (version) VALUES ($1)`, version+1); err != nil {
				return err
			}
		}
		return nil
	})
}
