package vcs

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// Change is a file that differs between a commit and the working tree.
type Change struct {
	Path string
	// Before and After are nil where there is no such file, and for one that is Opaque: binary, or over 1 MiB.
	Before, After   []byte
	Opaque, Created bool
}

// Changes returns what the diff of a Revision compares, for the files in dir alone and with paths relative to that.
// Lock files and changes of line ends are left out.
func Changes(ctx context.Context, dir, ref string) (changes []Change, err error) {
	repo, root, prefix, err := openEnclosing(dir)
	if err != nil {
		return nil, err
	}
	_, before, after, err := compared(ctx, repo, root, ref)
	if err != nil {
		return nil, err
	}
	for _, name := range differing(before.diffable(), after.diffable()) {
		inside, ok := strings.CutPrefix(name, prefix+"/")
		if !ok && prefix != "" {
			continue
		}
		c := Change{Path: inside, Created: before[name] == plumbing.ZeroHash}
		if !c.Created {
			c.Before, err = readBlob(repo, before[name])
		}
		if err == nil && after[name] != plumbing.ZeroHash {
			c.After, err = readWorking(root, name)
		}
		if err != nil {
			return nil, fmt.Errorf("compare %s: %w", name, err)
		}
		switch {
		case opaque(c.Before) || opaque(c.After):
			c.Before, c.After, c.Opaque = nil, nil, true
		case c.Before != nil && c.After != nil && bytes.Equal(withLF(c.Before), withLF(c.After)):
			continue
		}
		changes = append(changes, c)
	}
	return changes, nil
}

func opaque(data []byte) bool { return len(data) > maxDiffFile || bytes.IndexByte(data, 0) >= 0 }

func withLF(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) }

// Folder returns the path of dir in the repository that holds it. It is empty for the root, and outside a repository.
func Folder(dir string) string {
	_, _, prefix, _ := openEnclosing(dir)
	return prefix
}
