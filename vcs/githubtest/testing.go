package githubtest

import (
	"sync"
	"testing"

	"github.com/darn-ci/darn/internal/testenv"
)

// shared holds the description, which a test binary loads once.
var shared struct {
	once sync.Once
	spec *Spec
	err  error
}

// SpecFor returns GitHub's description, from the repository's node_modules.
func SpecFor(t testing.TB) *Spec {
	t.Helper()
	nodeModules := testenv.NodeModules(t)
	shared.once.Do(func() { shared.spec, shared.err = loadSpec(nodeModules) })
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	return shared.spec
}

// New starts a stand-in that checks its traffic against GitHub's description. It is closed when the
// test ends, and fails the test if anything went wrong in it.
func New(t testing.TB) *Server {
	t.Helper()
	server, err := Start(t.TempDir(), SpecFor(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := server.Close(); err != nil {
			t.Errorf("the GitHub stand-in: %v", err)
		}
	})
	return server
}
