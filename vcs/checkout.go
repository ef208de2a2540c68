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

	"github.com/darn-ci/darn/internal/revision"
)

const fetchTimeout = 10 * time.Minute

// Checkout is a commit in a folder. No remote or credential is ever written there.
type Checkout struct {
	Dir string
	// Files lists the commit's regular files in order, without lock files and minified ones.
	Files []string

	client *Client
	repo   *git.Repository
	tree   *object.Tree
}

// Checkout fetches a commit, without its history, into a new repository in dir and checks it out.
func (c *Client) Checkout(ctx context.Context, dir, sha string) (*Checkout, error) {
	repo, err := git.PlainInit(dir, false)
	if err != nil {
		return nil, fmt.Errorf("create a repository in %s: %w", dir, err)
	}
	checkout := &Checkout{Dir: dir, client: c, repo: repo}
	if err := checkout.Fetch(ctx, sha); err != nil {
		return nil, err
	}
	if err := checkout.write(plumbing.NewHash(sha)); err != nil {
		return nil, fmt.Errorf("check out %s of %s: %w", sha, c.repo, err)
	}
	return checkout, nil
}

// Fetch adds a commit, without its history, so that Revision can take it as its ref. It ignores an empty sha.
func (c *Checkout) Fetch(ctx context.Context, sha string) error {
	if sha == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	source := c.client.repo
	token, err := c.client.identity.token(ctx)
	if err != nil {
		return err
	}
	remote := git.NewRemote(c.repo.Storer,
		&config.RemoteConfig{Name: git.DefaultRemoteName, URLs: []string{source.CloneURL}})
	err = remote.FetchContext(ctx, &git.FetchOptions{
		RefSpecs: []config.RefSpec{config.RefSpec(sha + ":refs/darn/" + sha)}, Depth: 1, Tags: git.NoTags,
		Auth: &githttp.BasicAuth{Username: "x-access-token", Password: token},
	})
	if errors.Is(err, transport.ErrAuthenticationRequired) || errors.Is(err, transport.ErrAuthorizationFailed) {
		c.client.identity.forget()
	}
	if err != nil && !errors.Is(err, git.NoErrAlreadyUpToDate) {
		return fmt.Errorf("fetch %s of %s: %w", sha, source, err)
	}
	return nil
}

func (c *Checkout) write(hash plumbing.Hash) error {
	commit, err := c.repo.CommitObject(hash)
	if err != nil {
		return err
	}
	if c.tree, err = commit.Tree(); err != nil {
		return err
	}
	files, err := committedFiles(commit)
	if err != nil {
		return err
	}
	c.Files = slices.Sorted(maps.Keys(files.diffable()))
	worktree, err := c.repo.Worktree()
	if err != nil {
		return err
	}
	return worktree.Checkout(&git.CheckoutOptions{Hash: hash, Force: true})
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

// Revision returns another commit, which it fetches, as compared with the files of the checkout. For "" it is zero.
func (c *Checkout) Revision(ctx context.Context, sha string) (revision.Revision, error) {
	if err := c.Fetch(ctx, sha); err != nil || sha == "" {
		return revision.Revision{}, err
	}
	return Revision(ctx, c.Dir, sha)
}
