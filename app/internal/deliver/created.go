package deliver

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/app/internal/scratch"
	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs"
)

// Create opens a pull request with the new tests that a comment asked for, if there are any, and answers the comment.
// It returns the pull request's address. Each comment has a branch of its own.
func (t Target) Create(ctx context.Context, comment int64, c message.Creation) (url string, err error) {
	if len(c.Result.Created) == 0 {
		return "", t.GitHub.Reply(ctx, t.Pull, comment, c.Reply(0))
	}
	files, err := t.recheckCreated(ctx, c)
	if err != nil {
		return "", err
	}
	branch, number := fmt.Sprint(testsPrefix, comment), 0
	pulls, err := t.GitHub.PullRequestsFrom(ctx, branch)
	if len(pulls) > 0 {
		number = pulls[0].Number
	} else if err == nil {
		if err = t.push(ctx, branch, nil, c.Title(), files); err == nil {
			number, err = t.GitHub.OpenPullRequest(ctx, branch, t.Branch, c.Title(), c.Body())
		}
	}
	if err == nil && len(t.Settings.Labels) > 0 {
		err = Optional(t.Log, "the labels", t.GitHub.AddLabels(ctx, number, t.Settings.Labels))
	}
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s/pull/%d", t.RepoURL, number), t.GitHub.Reply(ctx, t.Pull, comment, c.Reply(number))
}

// recheckCreated returns the new files, once a fresh checkout shows that they only add tests.
func (t Target) recheckCreated(ctx context.Context, c message.Creation) (files []vcs.File, err error) {
	dir, err := scratch.New()
	if err != nil {
		return nil, err
	}
	defer dir.Remove(t.Log)
	checkout, err := t.GitHub.Checkout(ctx, dir.Path("repo"), t.SHA)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(checkout.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	suite, err := fs.Sub(root.FS(), c.Suite)
	if err == nil {
		err = repair.RecheckCreated(suite, c.Result.Created)
	}
	if err != nil {
		return nil, message.Refused(err)
	}
	for _, file := range c.Result.Created {
		files = append(files, vcs.File{Path: path.Join(c.Suite, file.Path), Mode: "100644", Content: []byte(file.Content)})
	}
	return files, nil
}
