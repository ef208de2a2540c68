package vcs

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"

	"github.com/google/go-github/v60/github"
)

// BranchHead returns the commit at the tip of a branch, or "" if there is no such branch.
func (c *Client) BranchHead(ctx context.Context, branch string) (string, error) {
	ref, _, err := c.api.Git.GetRef(ctx, c.repo.Owner, c.repo.Name, "heads/"+branch)
	if err != nil && status(err) != http.StatusNotFound {
		return "", fmt.Errorf("look up branch %s: %w", branch, err)
	}
	return ref.GetObject().GetSHA(), nil
}

// BranchesAt returns the branches whose tip is this commit.
func (c *Client) BranchesAt(ctx context.Context, sha string) ([]string, error) {
	branches, _, err := c.api.Repositories.ListBranchesHeadCommit(ctx, c.repo.Owner, c.repo.Name, sha)
	if err != nil {
		return nil, fmt.Errorf("list the branches at %s: %w", sha, err)
	}
	var names []string
	for _, branch := range branches {
		names = append(names, branch.GetName())
	}
	return names, nil
}

// MergeBase returns the merge base of a branch and a commit, or "" if they have none.
func (c *Client) MergeBase(ctx context.Context, branch, sha string) (string, error) {
	comparison, _, err := c.api.Repositories.CompareCommits(ctx, c.repo.Owner, c.repo.Name, branch, sha, &github.ListOptions{PerPage: 1})
	if err != nil && status(err) != http.StatusNotFound {
		return "", fmt.Errorf("compare %s with %s: %w", sha, branch, err)
	}
	return comparison.GetMergeBaseCommit().GetSHA(), nil
}

// Ancestors returns up to limit ancestors of a commit, newest first.
func (c *Client) Ancestors(ctx context.Context, sha string, limit int) ([]string, error) {
	var ancestors []string
	filter := github.CommitsListOptions{SHA: sha, ListOptions: github.ListOptions{Page: 1, PerPage: limit + 1}}
	for filter.Page != 0 && len(ancestors) < limit {
		commits, resp, err := c.api.Repositories.ListCommits(ctx, c.repo.Owner, c.repo.Name, &filter)
		if err != nil {
			return nil, fmt.Errorf("list the history of %s: %w", sha, err)
		}
		for _, commit := range commits {
			if commit.GetSHA() != sha && len(ancestors) < limit {
				ancestors = append(ancestors, commit.GetSHA())
			}
		}
		filter.Page = resp.NextPage
	}
	return ancestors, nil
}

// File is the new content of a file that exists. Path is relative to the repository.
type File struct {
	Path string
	// Mode is git's: "100644" or "100755".
	Mode    string
	Content []byte
}

// Commit makes a commit that changes files on top of parent, and returns its SHA. No branch is moved.
// It names no author, so that GitHub attributes it to the App and signs it.
func (c *Client) Commit(ctx context.Context, parent, message string, files []File) (string, error) {
	base, _, err := c.api.Git.GetCommit(ctx, c.repo.Owner, c.repo.Name, parent)
	if err != nil {
		return "", fmt.Errorf("read commit %s: %w", parent, err)
	}
	var entries []*github.TreeEntry
	for _, file := range files {
		// A blob, since content given in a tree must be UTF-8.
		blob, _, err := c.api.Git.CreateBlob(ctx, c.repo.Owner, c.repo.Name, &github.Blob{
			Content: new(base64.StdEncoding.EncodeToString(file.Content)), Encoding: new("base64"),
		})
		if err != nil {
			return "", fmt.Errorf("upload %s: %w", file.Path, err)
		}
		entries = append(entries, &github.TreeEntry{Path: &file.Path, Mode: &file.Mode, Type: new("blob"), SHA: blob.SHA})
	}
	tree, _, err := c.api.Git.CreateTree(ctx, c.repo.Owner, c.repo.Name, base.GetTree().GetSHA(), entries)
	if err != nil {
		return "", fmt.Errorf("create a tree: %w", err)
	}
	commit, _, err := c.api.Git.CreateCommit(ctx, c.repo.Owner, c.repo.Name, &github.Commit{
		Message: &message, Tree: tree, Parents: []*github.Commit{{SHA: &parent}},
	}, nil)
	if err != nil {
		return "", fmt.Errorf("create a commit: %w", err)
	}
	return commit.GetSHA(), nil
}

// CreateBranch makes a new branch at a commit.
func (c *Client) CreateBranch(ctx context.Context, branch, sha string) error {
	if _, _, err := c.api.Git.CreateRef(ctx, c.repo.Owner, c.repo.Name, branchRef(branch, sha)); err != nil {
		return fmt.Errorf("create branch %s: %w", branch, err)
	}
	return nil
}

// ResetBranch moves a branch to a commit, dropping whatever else was on it.
func (c *Client) ResetBranch(ctx context.Context, branch, sha string) error {
	if _, _, err := c.api.Git.UpdateRef(ctx, c.repo.Owner, c.repo.Name, branchRef(branch, sha), true); err != nil {
		return fmt.Errorf("move branch %s: %w", branch, err)
	}
	return nil
}

func branchRef(branch, sha string) *github.Reference {
	return &github.Reference{Ref: new("refs/heads/" + branch), Object: &github.GitObject{SHA: &sha}}
}
