package vcs

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
)

// openEnclosing opens for reading the repository that holds dir. It returns the repository's root, and
// dir relative to that.
func openEnclosing(dir string) (repo *git.Repository, root, prefix string, err error) {
	abs, err := filepath.Abs(dir)
	if err == nil {
		abs, err = filepath.EvalSymlinks(abs)
	}
	if err != nil {
		return nil, "", "", fmt.Errorf("find %s: %w", dir, err)
	}
	for root = abs; ; root = filepath.Dir(root) {
		if repo, err = openAt(root); !errors.Is(err, git.ErrRepositoryNotExists) {
			break
		}
		if root == filepath.Dir(root) {
			return nil, "", "", fmt.Errorf("%s is not in a git repository: run darn in a clone, or leave out --base", dir)
		}
	}
	if err != nil {
		return nil, "", "", fmt.Errorf("darn cannot read the git repository %s (%w): use a plain clone, or leave out --base",
			root, err)
	}
	return repo, root, strings.TrimPrefix(filepath.ToSlash(abs[len(root):]), "/"), nil
}

// Head returns the commit that is checked out in the repository that holds dir, or "" if that cannot be told.
func Head(dir string) string {
	repo, _, _, err := openEnclosing(dir)
	if err != nil {
		return ""
	}
	head, err := repo.Head()
	if err != nil {
		return ""
	}
	return head.Hash().String()
}

// openAt opens the repository whose working tree is root. In a linked worktree or a submodule, .git is
// a file that names the real folder.
func openAt(root string) (*git.Repository, error) {
	own := follow(root, ".git", "gitdir:", filepath.Join(root, ".git"))
	files := dotgit.NewRepositoryFilesystem(osfs.New(own), osfs.New(follow(own, "commondir", "", own)))
	return git.Open(lenient{filesystem.NewStorage(files, cache.NewObjectLRUDefault())}, osfs.New(root))
}

// follow returns the path that a file in dir holds after a label, or otherwise if there is no such file.
func follow(dir, name, label, otherwise string) string {
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return otherwise
	}
	target := strings.TrimSpace(strings.TrimPrefix(string(data), label))
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(dir, target)
}

// lenient hides the extensions that make go-git refuse a repository although they change nothing that
// a diff reads. `git sparse-checkout` sets one for good.
type lenient struct{ *filesystem.Storage }

func (s lenient) Config() (*config.Config, error) {
	cfg, err := s.Storage.Config()
	if err == nil {
		cfg.Raw.Section("extensions").RemoveOption("worktreeConfig").RemoveOption("partialClone").
			RemoveOption("relativeWorktrees")
	}
	return cfg, err
}
