package deliver

import (
	"context"
	"errors"

	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/vcs"
)

// Passing withdraws the repair from a branch whose checks pass again, and says so in darn's comment if there is one.
func (t Target) Passing(ctx context.Context) error {
	if err := t.withdraw(ctx, "the checks pass on the branch without it."); err != nil {
		return err
	}
	commit, err := t.GitHub.Git.CommitAt(ctx, t.SHA)
	if err != nil || (commit.Darns && t.Settings.Delivery == config.ByCommit) {
		return err // the comment is the only account of that commit
	}
	return t.edit(ctx, func(old string) string {
		if old == "" {
			return ""
		}
		return t.Subject.Passing()
	})
}

// Closed withdraws the repair from a branch whose pull request was closed. It reports false, and does nothing, if
// the branch is the default one or has another.
func (t Target) Closed(ctx context.Context) (bool, error) {
	original, err := t.Original(ctx)
	if err != nil || original.Open || t.Branch == t.GitHub.Repo().DefaultBranch {
		return false, err
	}
	return true, t.withdraw(ctx, "the pull request that it was for has been closed.")
}

// withdraw closes the repair pull request and deletes its branch, unless that holds a person's commit.
func (t Target) withdraw(ctx context.Context, why string) error {
	if t.Fork {
		return nil
	}
	branch := branchPrefix + t.Branch
	tip, err := commitOf(ctx, t.GitHub.Git, vcs.Branch(branch))
	if err != nil || !tip.Darns {
		return err
	}
	pulls, err := t.GitHub.Pulls.From(ctx, branch)
	if err != nil {
		return err
	}
	// When a merged branch is deleted, GitHub points the pull requests into it at another base.
	for _, pull := range pulls {
		if pull.Open {
			if err := t.GitHub.Pulls.Close(ctx, pull.Number, message.Withdrawn(pull.Body, why)); err != nil {
				return err
			}
		}
	}
	err = t.GitHub.Git.Replace(ctx, vcs.Branch(branch), tip.SHA, "")
	if errors.Is(err, vcs.ErrMoved) {
		return nil // the branch is now someone else's
	}
	return Optional(t.Log, "to delete darn's branch", err)
}

// RepairFails notes in darn's comment that a run has failed on the repair, if that is still on offer.
func (t Target) RepairFails(ctx context.Context, run vcs.Run) error {
	pulls, err := t.GitHub.Pulls.From(ctx, branchPrefix+t.Branch)
	if err != nil || t.openRepair(pulls).SHA != run.SHA {
		return err
	}
	return t.edit(ctx, func(old string) string { return message.RepairFails(old, run.Name, run.URL) })
}
