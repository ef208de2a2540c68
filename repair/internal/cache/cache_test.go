package cache

import (
	"bytes"
	"os"
	"testing"
	"time"
)

func TestAResultIsKeptForItsInputsAloneAndNotInTheClear(t *testing.T) {
	folder, result := t.TempDir(), []byte("typed tiger-lily-42")
	entry := For(folder, "commit", []string{"A=1"})
	if err := entry.Write(result); err != nil {
		t.Fatal(err)
	}
	stored, _ := os.ReadFile(entry.file)
	if !bytes.Equal(For(folder, "commit", []string{"A=1"}).Read(), result) || bytes.Contains(stored, []byte("tiger")) {
		t.Errorf("stored %q", stored)
	}
	if For(folder, "commit", []string{"A=2"}).Read() != nil || For("", "commit").Read() != nil {
		t.Error("other inputs have the result")
	}
	if err := os.WriteFile(entry.file, stored[:len(stored)-1], 0o600); err != nil || entry.Read() != nil {
		t.Errorf("a damaged result is read: %v", err)
	}
}

func TestAnOldResultIsDropped(t *testing.T) {
	folder, old := t.TempDir(), time.Now().Add(-lifetime-time.Minute)
	entry := For(folder, 1)
	if entry.Write([]byte("a")) != nil || os.Chtimes(entry.file, old, old) != nil || entry.Read() != nil {
		t.Error("it is read")
	}
	if err := For(folder, 2).Write(nil); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(folder); len(left) != 1 {
		t.Errorf("left: %v", left)
	}
}
