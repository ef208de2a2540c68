package testenv

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Contents returns a digest of each file, link and folder under root, by its path.
func Contents(t testing.TB, root string) map[string]string {
	t.Helper()
	all := map[string]string{}
	err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		var data []byte
		switch {
		case err != nil:
		case d.Type().IsRegular():
			data, err = os.ReadFile(path)
			all[path] = fmt.Sprintf("%x", sha256.Sum256(data))
		case d.IsDir():
			all[path] = "folder"
		default:
			all[path], err = os.Readlink(path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// Unchanged fails a test unless a folder holds just what Contents found there before.
func Unchanged(t testing.TB, root string, before map[string]string) {
	t.Helper()
	after := Contents(t, root)
	for path, digest := range after {
		if before[path] != digest {
			t.Errorf("%s has been written", path)
		}
	}
	for path := range before {
		if after[path] == "" {
			t.Errorf("%s has been removed", path)
		}
	}
}

// Unzipped returns the names and the content of all that a zip holds, in the zips in it too, as one text.
func Unzipped(t testing.TB, data []byte) string {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return string(data)
	}
	var all strings.Builder
	for _, f := range archive.File {
		content, err := fs.ReadFile(archive, f.Name)
		if err != nil {
			t.Fatal(err)
		}
		all.WriteString(f.Name + "\n" + Unzipped(t, content))
	}
	return all.String()
}
