package isolate

import (
	"testing"

	"github.com/darn-ci/darn/internal/testenv"
)

func TestAReleasedResultOpensWhole(t *testing.T) {
	result, err := readResult(testenv.ReleasedFile(t, "result.json"), nil)
	must(t, err)
	testenv.Whole(t, testenv.Released(t, "result.json"), result)
}
