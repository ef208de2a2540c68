package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/darn-ci/darn/internal/pgtest"
)

// postgres is nil while the tests run on SQLite.
var postgres *pgtest.Server

func TestMain(m *testing.M) { os.Exit(pgtest.OnBoth(m, &postgres)) }

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, path string) *Store {
	t.Helper()
	s, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func TestAnEventAndItsJobAreStoredTogetherAndOnce(t *testing.T) {
	path := postgres.Database(t)
	if postgres == nil {
		path += " a b?#%"
	}
	s := open(t, path)
	full := errors.New("the queue is full")
	if err := s.Events.Add(t.Context(), "guid", 7, 1, []byte("{}"), func(*sql.Tx) error { return full }); !errors.Is(err, full) {
		t.Fatalf("got %v", err)
	}
	if event, err := s.Events.Get(t.Context(), "guid"); event != nil || err != nil {
		t.Fatalf("an event was stored without its job: %v", err)
	}

	var jobs atomic.Int32
	var deliveries sync.WaitGroup
	for range 20 {
		deliveries.Go(func() {
			if err := s.Events.Add(t.Context(), "guid", 7, 1, []byte("{}"), func(*sql.Tx) error { jobs.Add(1); return nil }); err != nil {
				t.Error(err)
			}
		})
	}
	deliveries.Wait()
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	if event, err := open(t, path).Events.Get(t.Context(), "guid"); jobs.Load() != 1 || string(event) != "{}" {
		t.Errorf("%d jobs; after reopening: %q, %v", jobs.Load(), event, err)
	}
	if _, err := os.Stat(path); err != nil && postgres == nil {
		t.Error(err)
	}
}

func TestOpenRefusesWithARemedy(t *testing.T) {
	dir := t.TempDir()
	open(t, filepath.Join(dir, "busy.db"))
	newer := open(t, filepath.Join(dir, "newer.db"))
	_, err := newer.DB.Exec(`INSERT INTO migrations VALUES (999)`)
	if err = errors.Join(err, newer.Close(), os.WriteFile(filepath.Join(dir, "notes.txt"), []byte(strings.Repeat("text ", 500)), 0o600)); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"busy.db": "another darn is using", "newer.db": "upgrade darn", "notes.txt": "not a database", "missing/darn.db": "a folder that darn can write to",
	} {
		if _, err := Open(t.Context(), filepath.Join(dir, name)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestAWrongURLIsNamedWithoutItsPassword(t *testing.T) {
	if _, err := Open(t.Context(), "postgres://darn:hunter 2%@127.0.0.1:x/darn"); !strings.Contains(fmt.Sprint(err), "DARN_DATABASE") || strings.Contains(err.Error(), "hunter") {
		t.Errorf("got %v", err)
	}
}

// atVersion returns a database that has had the first n migrations, and more if there is one.
func atVersion(t *testing.T, database string, n int, more string) (*Store, error) {
	names, _ := fs.Glob(migrations, "migrations/*.sql")
	scripts, connect := fstest.MapFS{}, openSQLite
	for _, name := range names[:n] {
		data, _ := migrations.ReadFile(name)
		scripts[name] = &fstest.MapFile{Data: data}
	}
	if more != "" {
		scripts["migrations/999.sql"] = &fstest.MapFile{Data: []byte(more)}
	}
	if postgres != nil {
		connect = openPostgres
	}
	s, err := connect(database)
	check(t, err)
	return s, s.migrate(t.Context(), scripts)
}

func TestADatabaseOfEachVersionOpensWhole(t *testing.T) {
	names, _ := fs.Glob(migrations, "migrations/*.sql")
	rows := []string{
		`INSERT INTO events VALUES ('guid', 1, '{}', 0); INSERT INTO repairs (repo_id, cause, created_at, outcome) VALUES (1, 'run 7', 0, 'kept');`,
		`INSERT INTO transcripts VALUES (1, 'run 7', 'acme/shop', 'abc', 0, 'asked');`,
		`INSERT INTO baselines VALUES (1, 'web', 'abc', 0, 'recorded');`,
	}
	for version := 1; version <= len(names); version++ {
		database, key := postgres.Database(t), Repair{1, "run 7"}
		old, err := atVersion(t, database, version, "")
		check(t, err)
		_, err = old.DB.Exec(strings.Join(rows[:min(version, len(rows))], ""))
		check(t, err, old.Close())

		s := open(t, database)
		event, err := s.Events.Get(t.Context(), "guid")
		progress, err2 := s.Repairs.Progress(t.Context(), key)
		baseline, err3 := s.Baselines.Get(t.Context(), 1, "web")
		check(t, err, err2, err3)
		if string(event) != "{}" || string(progress.Outcome) != "kept" || (string(baseline.Data) == "recorded") != (version >= 3) {
			t.Errorf("from version %d: %q, %+v, %+v", version, event, progress, baseline)
		}
		recordRun(t, s, key, Run{})
	}
}

func TestAMigrationThatFailsChangesNothing(t *testing.T) {
	database := postgres.Database(t)
	s, err := atVersion(t, database, 2, "CREATE TABLE runs (id text); no such statement;")
	check(t, s.Close())
	if !strings.Contains(fmt.Sprint(err), "999.sql") {
		t.Errorf("got %v", err)
	}
	recordRun(t, open(t, database), Repair{}, Run{})
}

func TestABranchHasOneJobAndAnInstallationItsSlots(t *testing.T) {
	s, ctx := open(t, postgres.Database(t)), t.Context()
	var claims sync.WaitGroup
	var held [2]atomic.Int32
	for job := range int64(30) {
		claims.Go(func() {
			// Installation 0 wants one branch, and installation 1 many.
			for range 3 {
				if ok, err := s.Leases.Claim(ctx, Lease{job, "a"}, Branch{job % 2, fmt.Sprint(job % 2 * job)}, job%2, 3); ok || err != nil {
					held[job%2].Add(1)
				}
			}
		})
	}
	claims.Wait()
	jobs, err := s.Leases.Leased(ctx, time.Now().Add(-time.Minute))
	check(t, err)
	if held[0].Load() != 1 || held[1].Load() != 3 || len(jobs) != 4 {
		t.Fatalf("%d and %d claims, jobs %v", held[0].Load(), held[1].Load(), jobs)
	}
	mine, _ := s.Leases.Renew(ctx, Lease{jobs[0], "a"})
	theirs, _ := s.Leases.Renew(ctx, Lease{jobs[0], "b"})
	left, err := s.Leases.Leased(ctx, time.Now().Add(time.Minute))
	if stale, _ := s.Leases.Renew(ctx, Lease{jobs[0], "a"}); !mine || theirs || stale || len(left) > 0 || err != nil {
		t.Errorf("renewed: mine %v, another's %v, a stale one %v; left: %v, %v", mine, theirs, stale, left, err)
	}
	first, _ := s.Leases.Hold(ctx, Lease{jobs[0], "b"})
	if second, err := s.Leases.Hold(ctx, Lease{jobs[0], "c"}); !first || second || err != nil {
		t.Errorf("held by the first %v, and by the second %v: %v", first, second, err)
	}
}
