package framework

import (
	"bytes"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// maxFiles is the most files that a project may have, besides its dependencies.
const maxFiles = 200_000

var passedOver = []string{"node_modules", "site-packages", "__pycache__", "target", "dist", "build", "venv"}

// Files lists a project, without dependencies, build output and hidden folders.
func Files(fsys fs.FS) ([]string, error) {
	var files []string
	err := fs.WalkDir(fsys, ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil // what cannot be listed, the tests cannot use
		case d.IsDir() && name != "." &&
			(strings.HasPrefix(d.Name(), ".") || slices.Contains(passedOver, d.Name()) && !strings.Contains(name, "src/")):
			return fs.SkipDir
		case d.Type().IsRegular():
			files = append(files, name)
			if len(files) > maxFiles {
				return fmt.Errorf("it holds more than %d files; name the suite's own folder", maxFiles)
			}
		}
		return nil
	})
	return files, err
}

// ExplainEncoding returns an error of a framework that could not load the tests. If that names a file which is
// saved as UTF-16, it says so first, since the frameworks do not.
func ExplainEncoding(fsys fs.FS, err error) error {
	if err == nil {
		return nil
	}
	files, _ := Files(fsys) // then the error stays as it is
	for _, name := range files {
		if !strings.Contains(err.Error(), name) {
			continue
		}
		data, _ := fs.ReadFile(fsys, name)
		if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
			return fmt.Errorf("%s is UTF-16; save it as UTF-8. Until then %w", name, err)
		}
	}
	return err
}
