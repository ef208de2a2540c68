package vcs

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/google/go-github/v60/github"
)

// File is the new content of a file. Path is relative to the repository.
type File struct {
	Path string
	// Mode is git's: "100644" or "100755".
	Mode    string
	Content []byte
}

// Commit is a commit, or one that is yet to be made, whose SHA is empty.
type Commit struct {
	SHA, Tree string
	// Parent is the first one, if there is any.
	Parent string
	// Darns is set if darn made the commit, and nobody has amended or rebased it.
	Darns bool
}

// seal is the last line of a message by which darn knows its own commit. It no longer fits once the files or the parent
// change.
func (c Commit) seal() string {
	sum := sha256.Sum256([]byte(c.Parent + c.Tree))
	return fmt.Sprintf("Darn-Seal: %x", sum[:8])
}

// Same reports whether two commits put the same files on the same parent.
func (c Commit) Same(other Commit) bool { return c.Tree == other.Tree && c.Parent == other.Parent }

// CommitAt returns the commit with this SHA. For "" it returns none, and no error.
func (c Git) CommitAt(ctx context.Context, sha string) (Commit, error) {
	if sha == "" {
		return Commit{}, nil
	}
	read, _, err := c.api.Git.GetCommit(ctx, c.repo.Owner, c.repo.Name, sha)
	if err != nil {
		return Commit{}, fmt.Errorf("read commit %s: %w", sha, err)
	}
	commit := Commit{SHA: sha, Tree: read.GetTree().GetSHA()}
	if len(read.Parents) > 0 {
		commit.Parent = read.Parents[0].GetSHA()
	}
	commit.Darns = len(read.Parents) <= 1 && strings.HasSuffix(strings.TrimSpace(read.GetMessage()), commit.seal())
	return commit, nil
}

// Stage uploads files, and returns the commit that would change them on top of parent, which may be "".
func (c Git) Stage(ctx context.Context, parent string, files []File) (Commit, error) {
	base, err := c.CommitAt(ctx, parent)
	if err != nil {
		return Commit{}, err
	}
	var entries []*github.TreeEntry
	for _, file := range files {
		// A blob, since content given in a tree must be UTF-8.
		blob, _, err := c.api.Git.CreateBlob(ctx, c.repo.Owner, c.repo.Name, &github.Blob{
			Content: new(base64.StdEncoding.EncodeToString(file.Content)), Encoding: new("base64"),
		})
		if err != nil {
			return Commit{}, fmt.Errorf("upload %s: %w", file.Path, err)
		}
		entries = append(entries, &github.TreeEntry{Path: &file.Path, Mode: &file.Mode, Type: new("blob"), SHA: blob.SHA})
	}
	tree, _, err := c.api.Git.CreateTree(ctx, c.repo.Owner, c.repo.Name, base.Tree, entries)
	if err != nil {
		return Commit{}, fmt.Errorf("create a tree: %w", err)
	}
	return Commit{Tree: tree.GetSHA(), Parent: parent, Darns: true}, nil
}

// Commit makes a staged commit and returns its SHA. No branch is moved. It names no author, so that GitHub
// attributes it to the App and signs it.
func (c Git) Commit(ctx context.Context, staged Commit, message string) (string, error) {
	next := &github.Commit{
		Message: new(strings.TrimSpace(message) + "\n\n" + staged.seal() + "\n"), Tree: &github.Tree{SHA: &staged.Tree},
	}
	if staged.Parent != "" {
		next.Parents = []*github.Commit{{SHA: &staged.Parent}}
	}
	commit, _, err := c.api.Git.CreateCommit(ctx, c.repo.Owner, c.repo.Name, next, nil)
	if err != nil {
		return "", fmt.Errorf("create a commit: %w", err)
	}
	return commit.GetSHA(), nil
}
