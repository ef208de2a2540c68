// Package workspace keeps a temporary copy of a suite and its repository, so that tests run and patches are tried
// without touching the user's files.
//
// The copy has each file under the whole path of its original, so relative paths, links and Node's search for packages
// work in it as they do in place. Its links lead to copies too.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/darn-ci/darn/repair/internal/process"
)

// Workspace is the copy. Close removes it.
type Workspace struct {
	// Dir is the copy of the suite's folder, and Repository that of the one which git keeps, or else Dir.
	Dir, Repository string
	// Prefix is what the copy of any file has before the path of its original.
	Prefix string
	// Scratch is an empty folder outside the copy.
	Scratch string
	// Env is the environment that was given, with its paths into the repository leading into the copy.
	Env []string
	// Named holds the originals of the small files that are in the suite's folder or above it, or that the suite names.
	Named []string
	// TooLarge holds what the suite may need, but the copy lacks for its size.
	TooLarge []string

	root      string
	release   func()
	originals map[string][]byte
}

// Needs says what will run in a copy.
type Needs struct {
	// Env is that of the tests, and Command the user's own for starting them, if any.
	Env     []string
	Command string
	// App is set if the app will run there too, which may use any package and folder of the repository.
	App bool
}

// Copy makes a workspace for the suite in dir.
func Copy(ctx context.Context, dir string, needs Needs) (_ *Workspace, err error) {
	if dir, err = RealPath(dir); err != nil {
		return nil, err
	}
	p, err := newPlan(ctx, dir, needs)
	if err != nil {
		return nil, fmt.Errorf("copy %s to a temporary folder: %w", dir, err)
	}
	temp, _ := filepath.Abs(os.TempDir()) // then the usual one is tried
	root, err := os.MkdirTemp(temp, "darn")
	if err != nil {
		return nil, fmt.Errorf("make a temporary folder (check TMPDIR): %w", err)
	}
	w := &Workspace{root: root, Named: p.namedFiles(), TooLarge: p.tooLarge}
	w.release = process.AfterCrash(`sleep 4; rm -rf -- "$1"`, root) // by then nothing runs there
	defer func() {
		if err != nil {
			err = errors.Join(fmt.Errorf("copy %s to a temporary folder (check TMPDIR): %w", dir, err), w.Close())
		}
	}()
	if root, err = RealPath(root); err != nil {
		return nil, err
	}
	w.Prefix, w.Scratch = filepath.Join(root, "p"), filepath.Join(root, "t")
	w.Dir, w.Repository = filepath.Join(w.Prefix, dir), filepath.Join(w.Prefix, p.repository)
	if err := errors.Join(os.Mkdir(w.Scratch, 0o700), p.write(ctx, w.Prefix)); err != nil {
		return nil, err
	}
	w.Env = p.environment(needs.Env, w.Prefix)
	return w, nil
}

// Overlay undoes the previous overlay, and then gives files new content. Nil content removes a file.
func (w *Workspace) Overlay(files map[string][]byte) (err error) {
	if _, err := w.Set(w.originals); err != nil {
		return err
	}
	w.originals, err = w.Set(files)
	return err
}

// Set is Overlay for good. It returns what the files held before, or nil for one that was not there.
func (w *Workspace) Set(files map[string][]byte) (originals map[string][]byte, err error) {
	root, err := os.OpenRoot(w.Dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	originals = map[string][]byte{}
	for name, content := range files {
		original, err := root.ReadFile(name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return originals, err
		}
		if originals[name] = original; content == nil {
			err = root.RemoveAll(name)
		} else if err = root.MkdirAll(filepath.Dir(name), 0o700); err == nil {
			err = root.WriteFile(name, content, 0o600)
		}
		if err != nil {
			return originals, err
		}
	}
	return originals, nil
}

// Close removes the workspace.
func (w *Workspace) Close() error {
	defer w.release()
	if os.RemoveAll(w.root) == nil {
		return nil
	}
	// Some tools leave folders that cannot be written to, as Go does in its cache of modules.
	_ = filepath.WalkDir(w.root, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() {
			_ = os.Chmod(path, 0o700) // RemoveAll says what is left
		}
		return nil
	})
	return os.RemoveAll(w.root)
}

// Relocate returns a command or a value with its paths into the user's repository leading into the copy.
func (w *Workspace) Relocate(text string) string {
	original := regexp.MustCompile(`(^|[\s"'=:(])(` + regexp.QuoteMeta(strings.TrimPrefix(w.Repository, w.Prefix)) +
		`)($|[/\s"':;&)])`)
	return original.ReplaceAllString(text, "${1}"+strings.ReplaceAll(w.Prefix, "$", "$$")+"${2}${3}")
}

// RealPath returns a path as an absolute one with no links in it.
func RealPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// resolved returns an absolute path without the links in as much of it as exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path))
}

// within reports whether a clean path is dir or lies in it.
func within(path, dir string) bool {
	return strings.HasPrefix(path+"/", strings.TrimSuffix(dir, "/")+"/")
}

// lineage returns a folder and then its parents.
func lineage(dir string) []string {
	all := []string{dir}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		all = append(all, filepath.Dir(dir))
	}
	return all
}

func exists(path ...string) bool {
	_, err := os.Lstat(filepath.Join(path...))
	return err == nil
}
