package generate

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/darn-ci/darn/repair/internal/result"
)

func TestCreatedFilesOnlyAddTestsToTheTestFolder(t *testing.T) {
	suite := fstest.MapFS{"tests/cart.spec.ts": {}, "src/app.ts": {}, "tests/linked": {Mode: fs.ModeSymlink, Data: []byte("../src")}}
	for paths, allowed := range map[string]bool{
		"tests/größe.spec.ts tests/explored/a.spec.ts tests/a.robot": true,

		"tests/cart.spec.ts":              false,
		"tests/cart.spec.ts/a.spec.ts":    false,
		"tests/a.spec.ts tests/a.spec.ts": false,
		"tests/linked/a.spec.ts":          false,
		"tests/../src/a.spec.ts":          false,
		"tests/.github/a.spec.ts":         false,
		"tests/node_modules/a.spec.ts":    false,
		"tests/setup.ts":                  false,
		"tests/__init__.robot":            false,
		"src/a.spec.ts":                   false,
		"/tests/a.spec.ts":                false,
	} {
		var created []result.CreatedFile
		for path := range strings.FieldsSeq(paths) {
			created = append(created, result.CreatedFile{Path: path})
		}
		if err := RecheckCreated(suite, created); (err == nil) != allowed {
			t.Errorf("%s: %v", paths, err)
		}
	}
}
