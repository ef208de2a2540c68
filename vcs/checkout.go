package vcs

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/transport"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"
)

const fetchTimeout = 10 * time.Minute

// Checkout is a commit in a folder.
type Checkout struct {
	Dir string
	// Files lists the commit's regular files in order, without lock files and minified ones.
	Files []string
	tree  *object.Tree
}

// Checkout fetches a commit into a new repository in dir and checks it out. The commit base, unless
// it is empty, is fetched too, so that Diff can take it as its ref. Neither comes with its history.
// No remote or credential is written to the folder.
func (c *Client) Checkout(ctx context.Context, dir, sha, base string) (*Checkout, error) {
	checkout, err := c.checkout(ctx, dir, sha, base)
	if errors.Is(err, transport.ErrAuthenticationRequired) || errors.Is(err, transport.ErrAuthorizationFailed) {
		c.app.forgetToken(c.repo)
	}
	if err != nil {
		return nil, fmt.Errorf("fetch %s of %s: %w", sha, c.repo, err)
	}
	return checkout, nil
}

func (c *Client) checkout(ctx context.Context, dir, sha, base string) (*Checkout, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	token, err := c.app.token(ctx, c.repo)
	if err != nil {
		return nil, err
	}
	repo, err := git.PlainInit(dir, false)
	if err != nil {
		return nil, err
	}
	wanted := []config.RefSpec{config.RefSpec(sha + ":refs/darn/head")}
	if base != "" && base != sha {
		wanted = append(wanted, config.RefSpec(base+":refs/darn/base"))
	}
	remote := git.NewRemote(repo.Storer, &config.RemoteConfig{Name: git.DefaultRemoteName, URLs: []string{c.repo.CloneURL}})
	err = remote.FetchContext(ctx, &git.FetchOptions{
		RefSpecs: wanted, Depth: 1, Tags: git.NoTags, Auth: &githttp.BasicAuth{Username: "x-access-token", Password: token},
	})
	if err != nil {
		return nil, err
	}
	commit, err := repo.CommitObject(plumbing.NewHash(sha))
	if err != nil {
		return nil, err
	}
	worktree, err := repo.Worktree()
	if err != nil {
		return nil, err
	}
	if err := worktree.Checkout(&git.CheckoutOptions{Hash: commit.Hash, Force: true}); err != nil {
		return nil, err
	}
	files, err := committedFiles(commit)
	if err != nil {
		return nil, err
	}
	tree, err := commit.Tree()
	return &Checkout{Dir: dir, Files: slices.Sorted(maps.Keys(files)), tree: tree}, err
}

// Edited returns a file of the commit with new content and the mode that it has now. It refuses a
// path that is not one of Files, and so any that is a link, lies behind one or leaves the repository.
func (c *Checkout) Edited(path string, content []byte) (File, error) {
	if _, found := slices.BinarySearch(c.Files, path); !found {
		return File{}, fmt.Errorf("%s is not a source file of the commit", path)
	}
	entry, err := c.tree.FindEntry(path)
	if err != nil {
		return File{}, fmt.Errorf("look up %s: %w", path, err)
	}
	return File{Path: path, Mode: fmt.Sprintf("%o", uint32(entry.Mode)), Content: content}, nil
}
