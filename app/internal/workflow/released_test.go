package workflow

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/darn-ci/darn/internal/testenv"
	"github.com/darn-ci/darn/repair"
)

func TestAReleasedRepairOpensWholeAndPassesTheGuard(t *testing.T) {
	r, err := ReadRepair(testenv.ReleasedFile(t, "saved-repair.json"))
	if err != nil {
		t.Fatal(err)
	}
	testenv.Whole(t, testenv.Released(t, "saved-repair.json"), r)

	suite := fstest.MapFS{"playwright.config.ts": {}, "basket.spec.ts": {Data: testenv.Released(t, "saved-repair.spec.ts")}}
	files, err := repair.Recheck(suite, r.Result, "", false)
	if text := string(files["basket.spec.ts"]); !strings.Contains(text, "Add to bag") || !strings.Contains(text, "Empty basket") {
		t.Errorf("got %v and\n%s", err, text)
	}
}
