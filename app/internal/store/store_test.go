package store

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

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
	path := filepath.Join(t.TempDir(), "a b?#%.db")
	s := open(t, path)
	full := errors.New("the queue is full")
	if err := s.AddEvent(t.Context(), "guid", 1, []byte("{}"), func(*sql.Tx) error { return full }); !errors.Is(err, full) {
		t.Fatalf("got %v", err)
	}
	if _, err := s.Event(t.Context(), "guid"); !errors.Is(err, sql.ErrNoRows) {
		t.Fatalf("an event was stored without its job: %v", err)
	}

	var jobs atomic.Int32
	var deliveries sync.WaitGroup
	for range 20 {
		deliveries.Go(func() {
			if err := s.AddEvent(t.Context(), "guid", 1, []byte("{}"), func(*sql.Tx) error { jobs.Add(1); return nil }); err != nil {
				t.Error(err)
			}
		})
	}
	deliveries.Wait()
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	if event, err := open(t, path).Event(t.Context(), "guid"); jobs.Load() != 1 || string(event) != "{}" {
		t.Errorf("%d jobs; after reopening: %q, %v", jobs.Load(), event, err)
	}
	if _, err := os.Stat(path); err != nil {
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
