package trace

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/darn-ci/darn/internal/testenv"
)

// BenchmarkTraceStreaming reads a trace in an artifact, with 10 and 100 MiB of pictures in it.
// The bytes that it allocates should not grow.
func BenchmarkTraceStreaming(b *testing.B) {
	testenv.Growth(b, 10, 100, func(mib int) func() {
		pictures := make([]byte, mib<<20)
		_, _ = rand.NewChaCha8([32]byte{}).Read(pictures) // it cannot fail
		trace := zipped(b, "test.trace", "", "0-trace.trace", click, "resources/page.jpeg", string(pictures))
		artifact := filepath.Join(b.TempDir(), "results.zip")
		if err := os.WriteFile(artifact, []byte(zipped(b, "a/trace.zip", trace)), 0o600); err != nil {
			b.Fatal(err)
		}
		return func() {
			steps := 0
			if err := Each([]string{artifact}, func(t *Trace) error { steps += len(t.Steps); return nil }); err != nil || steps != 1 {
				b.Fatalf("got %d steps, %v", steps, err)
			}
		}
	})
}
