package vcs

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/go-github/v60/github"
)

// PullRequest is a pull request in the client's repository.
type PullRequest struct {
	Number int
	Body   string
	// Head and Base are branch names, and SHA is the last commit of Head that it took in.
	Head, Base, SHA string
	Open, Merged    bool
	// Fork is set when Head is in another repository.
	Fork bool
}

func (c *Client) pullRequest(p *github.PullRequest) PullRequest {
	return PullRequest{
		Number: p.GetNumber(), Body: p.GetBody(), Head: p.GetHead().GetRef(), Base: p.GetBase().GetRef(), SHA: p.GetHead().GetSHA(),
		Open: p.GetState() == "open", Merged: p.MergedAt != nil, Fork: p.GetHead().GetRepo().GetID() != c.repo.ID,
	}
}

// PullRequest returns the pull request with this number.
func (c *Client) PullRequest(ctx context.Context, number int) (PullRequest, error) {
	pull, _, err := c.api.PullRequests.Get(ctx, c.repo.Owner, c.repo.Name, number)
	if err != nil {
		return PullRequest{}, fmt.Errorf("read pull request %d: %w", number, err)
	}
	return c.pullRequest(pull), nil
}

// PullRequestsFrom returns the pull requests, open or not, from a branch of this repository, newest first.
func (c *Client) PullRequestsFrom(ctx context.Context, branch string) ([]PullRequest, error) {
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

// OpenPullRequest opens a pull request from head into base and returns its number.
func (c *Client) OpenPullRequest(ctx context.Context, head, base, title, body string) (int, error) {
	pull, _, err := c.api.PullRequests.Create(ctx, c.repo.Owner, c.repo.Name, &github.NewPullRequest{Head: &head, Base: &base, Title: &title, Body: &body})
	if err != nil {
		return 0, fmt.Errorf("open a pull request from %s: %w", head, err)
	}
	return pull.GetNumber(), nil
}

// EditPullRequest replaces the title and body of a pull request.
func (c *Client) EditPullRequest(ctx context.Context, number int, title, body string) error {
	if _, _, err := c.api.PullRequests.Edit(ctx, c.repo.Owner, c.repo.Name, number, &github.PullRequest{Title: &title, Body: &body}); err != nil {
		return fmt.Errorf("update pull request %d: %w", number, err)
	}
	return nil
}

// SetComment makes text the App's one comment on a pull request, editing the one that is there.
func (c *Client) SetComment(ctx context.Context, number int, text string) error {
	const marker = "<!-- darn:comment -->\n"
	login, err := c.app.Login(ctx)
	if err != nil {
		return fmt.Errorf("look up the App: %w", err)
	}
	comments, err := allPages(func(page github.ListOptions) ([]*github.IssueComment, *github.Response, error) {
		return c.api.Issues.ListComments(ctx, c.repo.Owner, c.repo.Name, number, &github.IssueListCommentsOptions{ListOptions: page})
	})
	if err != nil {
		return fmt.Errorf("list the comments on pull request %d: %w", number, err)
	}
	var ours *github.IssueComment
	for _, comment := range comments {
		if comment.GetUser().GetLogin() == login && strings.HasPrefix(comment.GetBody(), strings.TrimSpace(marker)) {
			ours = comment
		}
	}
	next := &github.IssueComment{Body: new(marker + text)}
	if ours == nil {
		_, _, err = c.api.Issues.CreateComment(ctx, c.repo.Owner, c.repo.Name, number, next)
	} else if ours.GetBody() != next.GetBody() {
		_, _, err = c.api.Issues.EditComment(ctx, c.repo.Owner, c.repo.Name, ours.GetID(), next)
	}
	if err != nil {
		return fmt.Errorf("comment on pull request %d: %w", number, err)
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
