package jobs

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestNoZipEntryEscapesItsFolder(t *testing.T) {
	for _, name := range []string{"../../app.apk", "/app.apk", `..\..\app.apk`, "a/../../../app.apk"} {
		var data bytes.Buffer
		archive := zip.NewWriter(&data)
		_, err := archive.Create(name)
		file := filepath.Join(t.TempDir(), "artifact")
		if err := errors.Join(err, archive.Close(), os.WriteFile(file, data.Bytes(), 0o600)); err != nil {
			t.Fatal(err)
		}
		if builds, err := unpackBuilds(file, "build", ""); err != nil || len(builds) != 1 || filepath.Dir(builds[0].path) != filepath.Dir(file) {
			t.Errorf("%s is unpacked as %v, %v", name, builds, err)
		}
	}
}
