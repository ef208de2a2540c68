package vcs

import (
	"context"
	"fmt"
	"net/http"

	"github.com/google/go-github/v60/github"
)

// BranchHead returns the commit at the tip of a branch, or "" if there is no such branch.
func (c Git) BranchHead(ctx context.Context, branch string) (string, error) {
	return c.Tip(ctx, Branch(branch))
}

// BranchesAt returns the branches whose tip is this commit.
func (c Git) BranchesAt(ctx context.Context, sha string) ([]string, error) {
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
func (c Git) MergeBase(ctx context.Context, branch, sha string) (string, error) {
	comparison, _, err := c.api.Repositories.CompareCommits(ctx, c.repo.Owner, c.repo.Name, branch, sha,
		&github.ListOptions{PerPage: 1})
	if err != nil && status(err) != http.StatusNotFound {
		return "", fmt.Errorf("compare %s with %s: %w", sha, branch, err)
	}
	return comparison.GetMergeBaseCommit().GetSHA(), nil
}

// Ancestors returns up to limit ancestors of a commit, newest first.
func (c Git) Ancestors(ctx context.Context, sha string, limit int) ([]string, error) {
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

// maxCompared is the number of files at which GitHub cuts a comparison short.
const maxCompared = 300

// ChangedFiles returns the paths that differ between a commit and one of its ancestors. whole is false if there may be
// more.
func (c Git) ChangedFiles(ctx context.Context, ancestor, sha string) (paths []string, whole bool, err error) {
	comparison, _, err := c.api.Repositories.CompareCommits(ctx, c.repo.Owner, c.repo.Name, ancestor, sha,
		&github.ListOptions{PerPage: 1})
	if err != nil {
		return nil, false, fmt.Errorf("compare %s with %s: %w", sha, ancestor, err)
	}
	for _, file := range comparison.Files {
		paths = append(paths, file.GetFilename())
		if file.GetPreviousFilename() != "" {
			paths = append(paths, file.GetPreviousFilename())
		}
	}
	return paths, len(comparison.Files) < maxCompared, nil
}

// DefaultBranchFile returns a file of up to 1 MiB as the default branch has it, or nothing if it has no such file.
func (c Git) DefaultBranchFile(ctx context.Context, path string) ([]byte, error) {
	file, _, _, err := c.api.Repositories.GetContents(ctx, c.repo.Owner, c.repo.Name, path, nil)
	if status(err) == http.StatusNotFound || (err == nil && file == nil) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	if file.GetEncoding() == "none" {
		return nil, fmt.Errorf("read %s: %w", path, ErrTooLarge)
	}
	content, err := file.GetContent()
	return []byte(content), err
}
