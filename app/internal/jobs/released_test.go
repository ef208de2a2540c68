package jobs

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/darn-ci/darn/app/internal/store"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/internal/testenv"
	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/webhook"
)

// restoreReleased returns a database as the first release left it, and its driver.
func restoreReleased(t *testing.T) (address, driver string) {
	if address = database(t); !config.IsPostgres(address) {
		must(os.WriteFile(address, testenv.Released(t, "darn.db"), 0o600))
		return address, "sqlite"
	}
	db, err := sql.Open("pgx", address)
	must(err)
	script := regexp.MustCompile(`(?m)^\\(un)?restrict .*`).ReplaceAll(testenv.Released(t, "postgres.sql"), nil) // psql's own
	_, err = db.Exec("DROP SCHEMA public CASCADE; CREATE SCHEMA public;" + string(script))
	must(errors.Join(err, db.Close()))
	return address, "pgx"
}

// rowsOf returns all that a query selects, with bytes as text.
func rowsOf(db *sql.DB, query string) (all []map[string]any) {
	rows, err := db.Query(query)
	must(err)
	defer rows.Close()
	columns, err := rows.Columns()
	must(err)
	for rows.Next() {
		values, row := make([]any, len(columns)), map[string]any{}
		for i := range values {
			values[i] = new(sql.NullString)
		}
		must(rows.Scan(values...))
		for i, name := range columns {
			row[name] = values[i].(*sql.NullString).String
		}
		all = append(all, row)
	}
	must(rows.Err())
	return all
}

func TestAReleasedDatabaseOpensWhole(t *testing.T) {
	t.Parallel()
	t.Run("SQLite", releasedDatabaseOpensWhole)
	t.Run("PostgreSQL", func(t *testing.T) {
		testenv.Slow(t)
		releasedDatabaseOpensWhole(t)
	})
}

func releasedDatabaseOpensWhole(t *testing.T) {
	address, driver := restoreReleased(t)
	queries := []string{"SELECT repo_id, suite, sha, ended_at FROM baselines"}
	for table := range strings.FieldsSeq("events repairs transcripts runs run_steps run_links run_results offers ignores repositories river_job") {
		queries = append(queries, "SELECT * FROM "+table+" ORDER BY 1, 2")
	}
	old, err := sql.Open(driver, address)
	must(err)
	before := map[string][]byte{}
	for _, query := range queries {
		if before[query], _ = json.Marshal(rowsOf(old, query)); len(before[query]) < 20 {
			t.Fatalf("%s finds nothing in the fixture", query)
		}
	}
	traces := []byte(rowsOf(old, "SELECT baseline FROM baselines")[0]["baseline"].(string))
	must(old.Close())

	migrate(address)
	s, err := store.Open(t.Context(), address)
	must(err)
	defer s.Close()
	for _, query := range queries {
		testenv.Whole(t, before[query], rowsOf(s.DB, query))
	}
	for query, into := range map[string]func() any{
		"SELECT event AS v FROM events":                                   func() any { return new(webhook.Event) },
		"SELECT args -> '$' AS v FROM river_job WHERE kind = 'repair.v1'": func() any { return new(repairArgs) },
		"SELECT survey AS v FROM repairs WHERE survey IS NOT NULL":        func() any { return new([]*suite) },
		"SELECT checks AS v FROM offers":                                  func() any { return new(offer) },
		"SELECT result AS v FROM run_results":                             func() any { return new(repair.Result) },
	} {
		if s.Shared() {
			query = strings.Replace(query, " -> '$'", "", 1)
		}
		for _, row := range rowsOf(s.DB, query) {
			stored, read := []byte(row["v"].(string)), into()
			must(json.Unmarshal(stored, read))
			testenv.Whole(t, stored, read)
		}
	}
	run, err := s.Runs.Last(t.Context(), store.Branch{Repo: 1001, Name: "restyle"}, store.RunState(rowsOf(s.DB,
		"SELECT state FROM runs WHERE branch = 'restyle'")[0]["state"].(string)), "")
	if err != nil || len(run.Steps) != 3 || len(run.Suites[0].Result.Tests) != 2 || run.Transcript == "" {
		t.Errorf("the finished run is %+v (%v)", run, err)
	}
	wantTracesStripped(t, s, address, traces)
}

func wantTracesStripped(t *testing.T, s *store.Store, address string, whole []byte) {
	kept, err := s.Baselines.Get(t.Context(), 1001, "e2e")
	must(err)
	was, now := testenv.Unzipped(t, whole), testenv.Unzipped(t, kept.Data)
	if !strings.Contains(was, "canary-cookie") || strings.Contains(now, "canary") {
		t.Errorf("the stored traces are\n%s", now)
	}
	for text, want := range map[string]int{`"context-options"`: 3, `"selector"`: 12, `"frame-snapshot"`: 12} {
		if got := strings.Count(now, text); got != want {
			t.Errorf("the stored traces have %s %d times, want %d", text, got, want)
		}
	}
	if s.Shared() {
		return
	}
	for _, suffix := range []string{"", "-wal"} {
		file, _ := os.ReadFile(address + suffix) // there need be no log
		for at := 0; at+64 < len(whole); at += 1000 {
			if bytes.Contains(file, whole[at:at+64]) {
				t.Fatalf("byte %d of the whole traces is still in darn.db%s", at, suffix)
			}
		}
	}
}
