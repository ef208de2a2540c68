package jobs

import (
	"context"
	"slices"
	"strings"

	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/vcs"
)

// offer puts the repair on darn's branch and returns the number of its pull request. It looks before it
// creates anything, so it can be interrupted and repeated.
func (t *task) offer(ctx context.Context, report message.Report, files []vcs.File) (int, error) {
	branch := branchPrefix + t.Branch
	pulls, err := t.github.PullRequestsFrom(ctx, branch)
	if err != nil {
		return 0, err
	}
	edits := editsDigest(report)
	open := slices.IndexFunc(pulls, func(p vcs.PullRequest) bool { return p.Open && p.Base == t.Branch })
	same := slices.IndexFunc(pulls, func(p vcs.PullRequest) bool { return strings.Contains(p.Body, message.Key(edits)) })
	if open < 0 && same >= 0 && !pulls[same].Merged && t.AskedBy == "" {
		return 0, message.Declined(pulls[same].Number)
	}
	if err := t.push(ctx, branch, pulls, report.CommitMessage(), files); err != nil {
		return 0, err
	}
	if open < 0 {
		return t.github.OpenPullRequest(ctx, branch, t.Branch, report.Title(), report.Body(edits))
	}
	return pulls[open].Number, t.github.EditPullRequest(ctx, pulls[open].Number, report.Title(), report.Body(edits))
}

// editsDigest identifies a repair by what it changes, wherever in its files that now is.
func editsDigest(report message.Report) string {
	var edits []string
	for _, change := range report.Result.Changes {
		for _, edit := range change.Edits {
			if !change.Suggested {
				edits = append(edits, digest(report.Suite, edit.Path, edit.Old, edit.New))
			}
		}
	}
	slices.Sort(edits)
	return digest(edits)
}

// push makes branch hold the failing commit and one more with files. pulls are those from that branch.
func (t *task) push(ctx context.Context, branch string, pulls []vcs.PullRequest, commitMessage string, files []vcs.File) error {
	content := digest(t.SHA, files)
	tip, err := t.github.BranchHead(ctx, branch)
	if err != nil {
		return err
	}
	ours, err := t.store.CommitContent(ctx, t.Repo.ID, tip)
	if err != nil || ours == content {
		return err
	}
	merged := slices.ContainsFunc(pulls, func(p vcs.PullRequest) bool { return p.Merged && p.SHA == tip })
	if tip != "" && ours == "" && !merged {
		return message.BranchTaken(branch)
	}

	sha, err := t.github.Commit(ctx, t.SHA, commitMessage, files)
	if err != nil {
		return err
	}
	// Recorded first: after a crash, a commit on the branch that is not on record would be a person's.
	if err := t.store.AddCommit(ctx, t.Repo.ID, sha, content); err != nil {
		return err
	}
	if tip == "" {
		return t.github.CreateBranch(ctx, branch, sha)
	}
	// GitHub's API cannot move a branch on condition, so the look comes as late as it can.
	if now, err := t.github.BranchHead(ctx, branch); err != nil {
		return err
	} else if now != tip {
		return errWaiting
	}
	return t.github.ResetBranch(ctx, branch, sha)
}
