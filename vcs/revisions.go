package vcs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/darn-ci/darn/internal/revision"
)

// Revision returns the merge base of ref and HEAD in the repository that holds dir, or ref itself when the history at
// hand shows none. It is compared with the working tree, so uncommitted and untracked files count.
//
// Its diff leaves out binary, lock and minified files, files over 1 MiB, changes of encoding or line ends, and the
// files that would take it past 4 MiB.
func Revision(ctx context.Context, dir, ref string) (r revision.Revision, err error) {
	repo, root, prefix, err := openEnclosing(dir)
	if err != nil {
		return r, err
	}
	commit, before, after, err := compared(ctx, repo, root, ref)
	if err != nil {
		return r, err
	}
	r = revision.Revision{
		Commit: commit.Hash.String(), Folder: prefix, Changed: differing(before, after), Read: reader(commit),
	}
	r.Diff, err = render(ctx, repo, root, before.diffable(), after.diffable())
	return r, explainPartialClone(err, commit)
}

// differing returns the names that have other content in a than in b, in order.
func differing(a, b blobs) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))),
		func(name string) bool { return a[name] == b[name] })
}

func reader(commit *object.Commit) func(string) ([]byte, fs.FileMode, error) {
	return func(name string) ([]byte, fs.FileMode, error) {
		tree, err := commit.Tree()
		if err != nil {
			return nil, 0, err
		}
		entry, err := tree.FindEntry(name)
		if err != nil || !entry.Mode.IsFile() || entry.Mode == filemode.Symlink {
			return nil, 0, fs.ErrNotExist
		}
		file, err := tree.TreeEntryFile(entry)
		if err != nil {
			return nil, 0, explainPartialClone(err, commit)
		}
		content, err := file.Reader()
		if err != nil {
			return nil, 0, err
		}
		defer content.Close()
		data, err := io.ReadAll(content)
		return data, fs.FileMode(entry.Mode).Perm(), err
	}
}

func explainPartialClone(err error, commit *object.Commit) error {
	if errors.Is(err, plumbing.ErrObjectNotFound) {
		return fmt.Errorf("%w: in a partial clone, run `git diff %s` once so that git fetches the old files",
			err, commit.Hash)
	}
	return err
}

// LikelyGreen returns the commits on which the tests in dir may have passed last, the nearest first: HEAD if a tracked
// file has changed since, and then the commit at which the branch left the default one, or else HEAD's parent. There
// is none outside a repository.
func LikelyGreen(ctx context.Context, dir string) (all []revision.Revision, err error) {
	if Head(dir) == "" {
		return nil, nil
	}
	uncommitted, err := Revision(ctx, dir, "HEAD")
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(uncommitted.Changed, func(name string) bool {
		_, _, err := uncommitted.Read(name)
		return err == nil
	}) {
		all = append(all, uncommitted)
	}
	repo, _, _, err := openEnclosing(dir)
	if err != nil {
		return nil, err
	}
	if fork := forkPoint(ctx, repo); fork != nil {
		earlier, err := Revision(ctx, dir, fork.Hash.String())
		return append(all, earlier), err
	}
	return all, nil
}

// forkPoint returns the newest commit before HEAD that the default branch has, here or on origin. It may be nil.
func forkPoint(ctx context.Context, repo *git.Repository) (newest *object.Commit) {
	head, err := resolve(repo, "HEAD")
	if err != nil {
		return nil
	}
	names := []string{"main", "master"}
	if ref, err := repo.Reference("refs/remotes/origin/HEAD", false); err == nil &&
		ref.Type() == plumbing.SymbolicReference {
		names = []string{strings.TrimPrefix(ref.Target().String(), "refs/remotes/origin/")}
	}
	for _, name := range names {
		for _, ref := range []string{"refs/remotes/origin/" + name, "refs/heads/" + name} {
			tip, err := resolve(repo, ref)
			if err != nil {
				continue
			}
			base := mergeBase(ctx, repo, tip, head)
			if base != nil && base.Hash != head.Hash && (newest == nil || !base.Committer.When.Before(newest.Committer.When)) {
				newest = base
			}
		}
		if newest != nil {
			return newest
		}
	}
	parent, _ := head.Parent(0) // the first commit has none, and nor has a shallow clone
	return parent
}
