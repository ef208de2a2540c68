package vcs

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/google/go-github/v60/github"
)

// PullRequest is a pull request in the client's repository.
type PullRequest struct {
	Number int
	Body   string
	// Head and Base are branch names, a fork's as "owner:branch", and SHA is the last commit of Head that it took in.
	Head, Base, SHA string
	Open, Merged    bool
	// MergedAs is the commit that a merged pull request put on its base.
	MergedAs string
	// Fork is set when Head is in another repository.
	Fork bool
	// Pushed is when anything was last pushed to the repository of Head.
	Pushed time.Time
	Author string
	Labels []string
}

func (c Pulls) pullRequest(p *github.PullRequest) PullRequest {
	pull := PullRequest{
		Number: p.GetNumber(), Body: p.GetBody(), Head: p.GetHead().GetRef(), Base: p.GetBase().GetRef(),
		SHA:  p.GetHead().GetSHA(),
		Open: p.GetState() == "open", Merged: p.MergedAt != nil, MergedAs: p.GetMergeCommitSHA(),
		Fork: p.GetHead().GetRepo().GetID() != c.repo.ID, Pushed: p.GetHead().GetRepo().GetPushedAt().Time,
		Author: p.GetUser().GetLogin(),
	}
	if pull.Fork {
		pull.Head = p.GetHead().GetLabel()
	}
	for _, label := range p.Labels {
		pull.Labels = append(pull.Labels, label.GetName())
	}
	return pull
}

// Get returns the pull request with this number.
func (c Pulls) Get(ctx context.Context, number int) (PullRequest, error) {
	pull, _, err := c.api.PullRequests.Get(ctx, c.repo.Owner, c.repo.Name, number)
	if err != nil {
		return PullRequest{}, fmt.Errorf("read pull request %d: %w", number, err)
	}
	return c.pullRequest(pull), nil
}

// From returns the pull requests, open or not, from a branch of this repository, newest first.
func (c Pulls) From(ctx context.Context, branch string) ([]PullRequest, error) {
	return allPages(func(page github.ListOptions) (pulls []PullRequest, _ *github.Response, _ error) {
		list, resp, err := c.api.PullRequests.List(ctx, c.repo.Owner, c.repo.Name, &github.PullRequestListOptions{
			State: "all", Head: c.repo.Owner + ":" + branch, Sort: "created", Direction: "desc", ListOptions: page,
		})
		if err != nil {
			return nil, nil, fmt.Errorf("list the pull requests from %s: %w", branch, err)
		}
		for _, p := range list {
			if pull := c.pullRequest(p); !pull.Fork && pull.Head == branch {
				pulls = append(pulls, pull)
			}
		}
		return pulls, resp, nil
	})
}

// Open opens a pull request from head into base and returns its number.
func (c Pulls) Open(ctx context.Context, head, base, title, body string) (int, error) {
	pull, _, err := c.api.PullRequests.Create(ctx, c.repo.Owner, c.repo.Name,
		&github.NewPullRequest{Head: &head, Base: &base, Title: &title, Body: &body})
	if err != nil {
		return 0, fmt.Errorf("open a pull request from %s: %w", head, err)
	}
	return pull.GetNumber(), nil
}

// Edit replaces the title and body of a pull request.
func (c Pulls) Edit(ctx context.Context, number int, title, body string) error {
	_, _, err := c.api.PullRequests.Edit(ctx, c.repo.Owner, c.repo.Name, number,
		&github.PullRequest{Title: &title, Body: &body})
	if err != nil {
		return fmt.Errorf("update pull request %d: %w", number, err)
	}
	return nil
}

// Close closes a pull request, and replaces its body.
func (c Pulls) Close(ctx context.Context, number int, body string) error {
	_, _, err := c.api.PullRequests.Edit(ctx, c.repo.Owner, c.repo.Name, number,
		&github.PullRequest{State: new("closed"), Body: &body})
	if err != nil {
		return fmt.Errorf("close pull request %d: %w", number, err)
	}
	return nil
}

// AddLabels puts labels on a pull request.
func (c Pulls) AddLabels(ctx context.Context, number int, labels []string) error {
	// go-github sends a bare list, which GitHub's description no longer has.
	req, err := c.api.NewRequest(http.MethodPost, fmt.Sprintf("repos/%s/issues/%d/labels", c.repo, number),
		map[string][]string{"labels": labels})
	if err == nil {
		_, err = c.api.Do(ctx, req, nil)
	}
	if err != nil {
		return fmt.Errorf("label pull request %d: %w", number, err)
	}
	return nil
}

// CanWrite reports whether a user may push to the repository.
func (c *Client) CanWrite(ctx context.Context, user string) (bool, error) {
	level, _, err := c.api.Repositories.GetPermissionLevel(ctx, c.repo.Owner, c.repo.Name, user)
	if err != nil && status(err) != http.StatusNotFound {
		return false, fmt.Errorf("look up the access of %s: %w", user, err)
	}
	return level.GetPermission() == "admin" || level.GetPermission() == "write", nil
}
