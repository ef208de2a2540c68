package generate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/result"
)

const (
	maxCreatedFiles = 50
	maxCreatedPath  = 250
	maxCreatedFile  = 256 << 10
)

var (
	testFileName = regexp.MustCompile(`\.(spec|test|e2e)\.[cm]?[jt]s$|\.robot$`)
	plainPath    = regexp.MustCompile(`^[\pL\pN][\pL\pN_. -]*(/[\pL\pN][\pL\pN_. -]*)*$`)
)

// TestFolders returns the folders of a suite that hold Playwright or Robot tests, the one with the most first. For a
// suite with none, they are those that a framework would look in.
func TestFolders(suite fs.FS) ([]string, error) {
	files, err := framework.Files(suite)
	held := map[string]int{}
	for _, file := range files {
		if testFileName.MatchString(file) {
			held[path.Dir(file)]++
		}
	}
	if len(held) == 0 {
		return []string{"tests", "e2e"}, err
	}
	return slices.SortedFunc(maps.Keys(held), func(a, b string) int {
		return cmp.Or(held[b]-held[a], len(a)-len(b), strings.Compare(a, b))
	}), err
}

// RecheckCreated holds the files of a result from elsewhere to the policy for commands that create tests: they only
// add test files, in or below a folder that holds tests. It does not judge what the files say.
func RecheckCreated(suite fs.FS, created []result.CreatedFile) error {
	folders, err := TestFolders(suite)
	if err != nil {
		return err
	}
	if len(created) > maxCreatedFiles {
		return fmt.Errorf("there are more than %d new files", maxCreatedFiles)
	}
	for i, file := range created {
		among := slices.IndexFunc(folders, func(folder string) bool {
			return folder == "." || strings.HasPrefix(file.Path, folder+"/")
		})
		if among < 0 || len(file.Path) > maxCreatedPath || !testFileName.MatchString(file.Path) ||
			!plainPath.MatchString(strings.TrimPrefix(file.Path, folders[among]+"/")) ||
			slices.Contains(strings.Split(file.Path, "/"), "node_modules") {
			return fmt.Errorf("%.200q is not a test file in the test folder", file.Path)
		}
		if len(file.Content) > maxCreatedFile || !utf8.ValidString(file.Content) {
			return fmt.Errorf("%s is not text of at most %d KiB", file.Path, maxCreatedFile>>10)
		}
		if slices.ContainsFunc(created[:i], func(other result.CreatedFile) bool {
			return strings.HasPrefix(file.Path+"/", other.Path+"/") || strings.HasPrefix(other.Path, file.Path+"/")
		}) {
			return fmt.Errorf("%s is there twice", file.Path)
		}
		for name := file.Path; name != "."; name = path.Dir(name) {
			info, err := fs.Lstat(suite, name)
			if !errors.Is(err, fs.ErrNotExist) && (err != nil || name == file.Path || !info.IsDir()) {
				return fmt.Errorf("%s would take the place of %s", file.Path, name)
			}
		}
	}
	return nil
}

// Add writes the result of WriteTest into the project in dir. It replaces no file, and removes nothing from one.
func Add(dir string, r *result.Result) error {
	if slices.ContainsFunc(r.Edits(), func(e patch.Edit) bool { return e.Old != "" }) {
		return errors.New("the result changes more than it adds")
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for _, created := range r.Created {
		if err := root.MkdirAll(path.Dir(created.Path), 0o755); err != nil {
			return err
		}
		file, err := root.OpenFile(created.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if err != nil {
			return err
		}
		if _, err = file.WriteString(created.Content); errors.Join(err, file.Close()) != nil {
			return errors.Join(fmt.Errorf("%s could not be written in full", created.Path), err, root.Remove(created.Path))
		}
	}
	// An insertion has no old text to be checked by, so its surroundings are.
	diff, err := patch.Diff(root.FS(), r.Edits())
	leftOut := func(line string) bool { return !strings.Contains(r.Patch, line) }
	if err != nil || patch.WithoutContext(diff, leftOut) != patch.WithoutContext(r.Patch, leftOut) {
		return cmp.Or(err, errors.New("the test's file has changed meanwhile"))
	}
	return r.Write(dir)
}
