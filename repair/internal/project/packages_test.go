package project

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/darn-ci/darn/repair/internal/repairtest"
)

func TestAPackageIsEditedWithThoseThatItDependsOnAndComesAfterThem(t *testing.T) {
	root := repairtest.Suite(t, "", map[string]string{
		".gitignore": "dist\n", "apps/web/package.json": `{"name": "web", "dependencies": {"ui": "*"}}`, "apps/web/dist/edited": "",
		"apps/docs/package.json": `{"name": "docs"}`, "apps/docs/dist/edited": "", "apps/docs/build/tracked": "",
		"packages/ui/package.json": "\ufeff" + `{"name": "ui"}`, "packages/ui/src/edited": "",
	})
	var got string
	for _, k := range packagesIn(root, func(_ string, info os.FileInfo) (at time.Time) {
		if info.Name() == "edited" {
			at = info.ModTime()
		}
		return at
	}) {
		got += fmt.Sprintln(k.Name, len(k.outputs), !k.edited.IsZero())
	}
	if want := "docs 1 false\nui 0 true\nweb 1 true\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
