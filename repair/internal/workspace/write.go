package workspace

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"
)

// write makes the copy under prefix.
func (p *plan) write(ctx context.Context, prefix string) error {
	for dir := range p.folders {
		if err := os.MkdirAll(prefix+dir, 0o700); err != nil {
			return err
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2 * runtime.NumCPU())
	for path, f := range p.files {
		if ctx.Err() == nil {
			group.Go(func() error { return p.copyFile(path, prefix, f) })
		}
	}
	stopped := ctx.Err()
	if err := group.Wait(); err != nil || stopped != nil {
		return errors.Join(err, stopped)
	}
	for path, content := range p.written {
		if err := os.MkdirAll(filepath.Dir(prefix+path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(prefix+path, content, 0o600); err != nil {
			return err
		}
	}
	for path, target := range p.links {
		relative, _ := filepath.Rel(filepath.Dir(path), target) // both are absolute
		if err := os.Symlink(relative, prefix+path); err != nil {
			return err
		}
	}
	for path, target := range p.verbatim {
		if err := os.Symlink(target, prefix+path); err != nil {
			return err
		}
	}
	return p.linkUndeclared(prefix)
}

// copyFile shares the file's blocks where the file system can do that, as Btrfs and XFS can: io.Copy asks for it.
func (p *plan) copyFile(path, prefix string, f file) error {
	in, err := os.Open(path)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
		return nil // the tests could not read it either
	} else if err != nil {
		return err
	}
	defer func() { _ = in.Close() }()
	content := io.Reader(in)
	if f.relocated != "" && f.Size() <= maxNamed {
		text, err := io.ReadAll(in)
		if err != nil {
			return err
		}
		if !bytes.ContainsRune(text, 0) {
			text = pathsInto(f.relocated, p.top).ReplaceAll(text, []byte("${1}"+strings.ReplaceAll(prefix, "$", "$$")+"${2}"))
		}
		content = bytes.NewReader(text)
	}
	out, err := os.OpenFile(prefix+path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, f.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	// Build tools and Python tell by the time whether what they have compiled is current.
	return errors.Join(err, out.Close(), os.Chtimes(prefix+path, f.ModTime(), f.ModTime()))
}

// pathsInto returns a pattern for a whole path to or into one of two folders. Its groups are what comes before, and the
// path.
func pathsInto(a, b string) *regexp.Regexp {
	folders := regexp.QuoteMeta(a) + "|" + regexp.QuoteMeta(b)
	return regexp.MustCompile(`(?m)(^|[!\s"'=:])((?:` + folders + `)(?:/[^\r\n"':]*|["'\r]|$))`)
}
