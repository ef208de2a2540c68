package vcs

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/index"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/darn-ci/darn/internal/ignore"
)

// blobs maps the path of each regular file to the hash of its content.
type blobs map[string]plumbing.Hash

// diffable returns those that can tell anything about the interface.
func (b blobs) diffable() blobs {
	kept := maps.Clone(b)
	maps.DeleteFunc(kept, func(name string, _ plumbing.Hash) bool { return !diffable(name) })
	return kept
}

func committedFiles(commit *object.Commit) (blobs, error) {
	tree, err := commit.Tree()
	if err != nil {
		return nil, err
	}
	walker := object.NewTreeWalker(tree, true, nil)
	defer walker.Close()
	files := blobs{}
	for {
		name, entry, err := walker.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err != nil {
			return nil, err
		}
		if entry.Mode.IsFile() && entry.Mode != filemode.Symlink {
			files[name] = entry.Hash
		}
	}
}

// workingFiles lists the tracked files and the untracked ones that are not ignored. It stands in for
// go-git's Status, which walks ignored folders too.
func workingFiles(ctx context.Context, repo *git.Repository, root string) (blobs, error) {
	idx, err := repo.Storer.Index()
	if err != nil {
		return nil, err
	}
	tracked := map[string]*index.Entry{}
	for _, entry := range idx.Entries {
		tracked[entry.Name] = entry
	}
	names, err := unignored(ctx, root, "", new(ignore.Rules))
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if tracked[name] == nil {
			tracked[name] = &index.Entry{}
		}
	}

	files := blobs{}
	for name, entry := range tracked {
		info, err := os.Lstat(filepath.Join(root, name))
		switch {
		case entry.SkipWorktree: // outside a sparse checkout, not deleted
			files[name] = entry.Hash
		case err != nil || !info.Mode().IsRegular():
		case info.Size() == int64(entry.Size) && info.ModTime().Equal(entry.ModifiedAt) && info.ModTime().Before(idx.ModTime):
			files[name] = entry.Hash
		default:
			if files[name], err = hashOf(filepath.Join(root, name), info.Size()); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

func hashOf(name string, size int64) (plumbing.Hash, error) {
	file, err := os.Open(name)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	defer file.Close()
	hasher := plumbing.NewHasher(plumbing.BlobObject, size)
	_, err = io.Copy(hasher, io.LimitReader(file, 64<<20)) // a larger one then counts as changed
	return hasher.Sum(), err
}

// leftByInstalls names the files and folders that would crowd the app's own change out of a diff.
var leftByInstalls = []string{"node_modules", ".pnpm-store", ".yarn", ".pnp.cjs", ".pnp.loader.mjs", ".venv"}

// unignored lists the files under dir that no .gitignore excludes. Nested repositories are not entered.
func unignored(ctx context.Context, root, dir string, rules *ignore.Rules) ([]string, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(filepath.Join(root, dir))
	if err != nil && !errors.Is(err, fs.ErrPermission) {
		return nil, err
	}
	if dir != "" && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".git" }) {
		return nil, nil
	}
	rules = rules.Enter(filepath.Join(root, dir))
	var names []string
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch {
		case entry.Name() == ".git", slices.Contains(leftByInstalls, entry.Name()):
		case rules.Ignore(filepath.Join(root, name), entry.IsDir()):
		case entry.IsDir():
			below, err := unignored(ctx, root, name, rules)
			if err != nil {
				return nil, err
			}
			names = append(names, below...)
		default:
			names = append(names, name)
		}
	}
	return names, nil
}

func readWorking(root, name string) ([]byte, error) {
	return readCapped(os.Open(filepath.Join(root, name)))
}

func readBlob(repo *git.Repository, hash plumbing.Hash) ([]byte, error) {
	blob, err := repo.BlobObject(hash)
	if err != nil {
		return nil, err
	}
	return readCapped(blob.Reader())
}

// readCapped reads a file that was just opened, up to one byte more than a diff takes, and closes it.
func readCapped(file io.ReadCloser, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, maxDiffFile+1))
	return data, errors.Join(err, file.Close())
}
