// Package workspace keeps a temporary copy of a project, so that tests run and patches are tried
// without touching the user's folder.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	maxFiles = 200_000
	maxBytes = 4 << 30
)

// linked folders are large and only read by tests, so the copy links to them.
var linked = []string{"node_modules", ".git", ".next", ".nuxt", ".turbo", ".yarn", ".venv", "venv", ".gradle"}

// Workspace is the copy. Close removes it.
type Workspace struct {
	// Dir is the copy of the project. Its parents link to the project's surroundings, so that
	// hoisted packages and imports from sibling folders resolve as they do in place.
	Dir string
	// Scratch is an empty folder outside Dir.
	Scratch string

	root      string
	originals map[string][]byte
}

// Copy makes a workspace from the project in dir.
func Copy(ctx context.Context, dir string) (_ *Workspace, err error) {
	if dir, err = realPath(dir); err != nil {
		return nil, err
	}
	root, err := os.MkdirTemp("", "darn")
	if err != nil {
		return nil, fmt.Errorf("make a temporary folder (check TMPDIR): %w", err)
	}
	w := &Workspace{root: root}
	defer func() {
		if err != nil {
			err = errors.Join(fmt.Errorf("copy %s to a temporary folder: %w", dir, err), w.Close())
		}
	}()
	if w.root, err = realPath(root); err != nil {
		return nil, err
	}
	w.Scratch = filepath.Join(w.root, "t")
	if err = os.Mkdir(w.Scratch, 0o700); err != nil {
		return nil, err
	}
	top := outermost(dir)
	if w.Dir, err = mirror(dir, top, filepath.Join(w.root, "p")); err != nil {
		return nil, err
	}
	if err = w.copyTree(ctx, dir); err != nil {
		return nil, err
	}
	return w, w.relocatePackages(dir, top)
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// outermost returns the highest of dir and its parents that a test could depend on.
func outermost(dir string) string {
	top := dir
	for at := dir; at != filepath.Dir(at); {
		at = filepath.Dir(at)
		for _, marker := range []string{".git", "package.json", "node_modules"} {
			if exists(filepath.Join(at, marker)) {
				top = at
			}
		}
	}
	return top
}

// mirror builds the folders from top down to dir under to, linking all else in them, and
// returns the place of dir.
func mirror(dir, top, to string) (string, error) {
	if dir == top {
		return to, nil
	}
	parent, err := mirror(filepath.Dir(dir), top, to)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	// A parent that cannot be listed has nothing that the tests could rely on.
	entries, _ := os.ReadDir(filepath.Dir(dir))
	for _, e := range entries {
		if e.Name() == filepath.Base(dir) {
			continue
		}
		if err := os.Symlink(filepath.Join(filepath.Dir(dir), e.Name()), filepath.Join(parent, e.Name())); err != nil {
			return "", err
		}
	}
	return filepath.Join(parent, filepath.Base(dir)), nil
}

func (w *Workspace) copyTree(ctx context.Context, dir string) error {
	var files, size int64
	return filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrPermission) && path != dir || path == w.root {
			return fs.SkipDir
		}
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		to := filepath.Join(w.Dir, strings.TrimPrefix(path, dir))
		switch {
		case d.IsDir() && path != dir && slices.Contains(linked, d.Name()):
			if err := w.linkFolder(dir, path, to); err != nil {
				return err
			}
			return fs.SkipDir
		case d.IsDir():
			return os.MkdirAll(to, 0o700)
		case d.Type()&fs.ModeSymlink != 0:
			return w.copyLink(dir, path, to)
		case !d.Type().IsRegular():
			return nil
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		files, size = files+1, size+info.Size()
		if files > maxFiles || size > maxBytes {
			return fmt.Errorf("it holds more than %d files or %d GiB besides node_modules; name the suite's own folder, or remove build output", maxFiles, maxBytes>>30)
		}
		return copyFile(path, to, info.Mode().Perm())
	})
}

// copyLink keeps a link that leads into the project inside the copy.
func (w *Workspace) copyLink(dir, path, to string) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil // it leads nowhere
	}
	if rel, err := filepath.Rel(dir, target); err == nil && filepath.IsLocal(rel) {
		target = filepath.Join(w.Dir, rel)
	}
	return os.Symlink(target, to)
}

func copyFile(from, to string, mode fs.FileMode) error {
	in, err := os.Open(from)
	if errors.Is(err, fs.ErrPermission) {
		return nil // the tests could not read it either
	} else if err != nil {
		return err
	}
	defer func() { _ = in.Close() }()
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}

// Overlay undoes the previous overlay, and then gives existing files new content.
func (w *Workspace) Overlay(files map[string][]byte) error {
	root, err := os.OpenRoot(w.Dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for name, content := range w.originals {
		if err := root.WriteFile(name, content, 0o600); err != nil {
			return err
		}
	}
	w.originals = map[string][]byte{}
	for name, content := range files {
		original, err := root.ReadFile(name)
		if err != nil {
			return err
		}
		w.originals[name] = original
		if err := root.WriteFile(name, content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// Close removes the workspace.
func (w *Workspace) Close() error { return os.RemoveAll(w.root) }
