package scratch

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestNoNameOrDepthHidesFilesFromACountOrFromRemoval(t *testing.T) {
	const limit = 1 << 30
	dir := t.TempDir()
	odd := filepath.Join(dir, "\xff")
	err := errors.Join(os.Mkdir(odd, 0o700), os.WriteFile(filepath.Join(odd, "a"), nil, 0o600), os.Chmod(odd, 0))
	if size := Size(t.Context(), dir, limit); err != nil || size != 2*LeastTaken {
		t.Errorf("got %d, %v", size, err)
	}
	err = os.MkdirAll(filepath.Join(dir, strings.Repeat("a/", maxDepth+2)), 0o700)
	if size := Size(t.Context(), dir, limit); err != nil || size <= limit {
		t.Errorf("too deep: got %d, %v", size, err)
	}
	if err := RemoveAll(dir); err != nil {
		t.Error(err)
	}
}
