package vcs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-github/v60/github"
)

// EditComment writes darn's one comment on a pull request. edit is given its text, which is "" if there is none yet.
// If edit returns "", nothing is written.
func (c Pulls) EditComment(ctx context.Context, number int, edit func(old string) string) error {
	return c.editMarked(ctx, number, "<!-- darn:comment -->", edit)
}

// Reply answers the comment with this id, once however often it is called.
func (c Pulls) Reply(ctx context.Context, number int, to int64, text string) error {
	return c.editMarked(ctx, number, fmt.Sprintf("<!-- darn:reply %d -->", to), func(string) string { return text })
}

// editMarked creates or edits the client's own comment that starts with marker.
func (c Pulls) editMarked(ctx context.Context, number int, marker string, edit func(old string) string) error {
	comments, err := allPages(func(page github.ListOptions) ([]*github.IssueComment, *github.Response, error) {
		return c.api.Issues.ListComments(ctx, c.repo.Owner, c.repo.Name, number,
			&github.IssueListCommentsOptions{ListOptions: page})
	})
	if err != nil {
		return fmt.Errorf("list the comments on pull request %d: %w", number, err)
	}
	comments = slices.DeleteFunc(comments, func(comment *github.IssueComment) bool {
		return !strings.HasPrefix(comment.GetBody(), marker)
	})
	var ours *github.IssueComment
	if len(comments) > 0 {
		isOurs, err := c.identity.recognise(ctx, c.api)
		if err != nil {
			return fmt.Errorf("look up darn's own name: %w", err)
		}
		i := slices.IndexFunc(comments, func(comment *github.IssueComment) bool { return isOurs(comment.GetUser()) })
		if i >= 0 {
			ours = comments[i]
		}
	}
	old := strings.TrimLeft(strings.TrimPrefix(ours.GetBody(), marker), "\r\n")
	text := edit(old)
	switch next := (&github.IssueComment{Body: new(marker + "\n" + text)}); {
	case text == "" || text == old:
	case ours == nil:
		_, _, err = c.api.Issues.CreateComment(ctx, c.repo.Owner, c.repo.Name, number, next)
	default:
		_, _, err = c.api.Issues.EditComment(ctx, c.repo.Owner, c.repo.Name, ours.GetID(), next)
	}
	if err != nil {
		return fmt.Errorf("comment on pull request %d: %w", number, err)
	}
	return nil
}

// React puts a reaction, such as "eyes", on a comment.
func (c Pulls) React(ctx context.Context, comment int64, reaction string) error {
	_, _, err := c.api.Reactions.CreateIssueCommentReaction(ctx, c.repo.Owner, c.repo.Name, comment, reaction)
	if err != nil {
		return fmt.Errorf("react to comment %d: %w", comment, err)
	}
	return nil
}
