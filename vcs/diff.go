package vcs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxDiffFile = 1 << 20 // bytes of one file, before or after
	maxDiff     = 4 << 20 // bytes of the whole diff
	// maxMeanLine is the mean length of a line, in bytes, past which a file counts as minified.
	maxMeanLine = 1000
)

// compared returns the commit that a diff against ref starts from, its files, and those of the working tree.
func compared(
	ctx context.Context, repo *git.Repository, root, ref string,
) (commit *object.Commit, before, after blobs, err error) {
	commit, err = diffBase(ctx, repo, ref)
	if err != nil {
		return nil, nil, nil, err
	}
	if before, err = committedFiles(commit); err != nil {
		return nil, nil, nil, fmt.Errorf("read the files of %s: %w", ref, err)
	}
	if after, err = workingFiles(ctx, repo, root); err != nil {
		return nil, nil, nil, fmt.Errorf("read the working tree %s: %w", root, err)
	}
	return commit, before, after, nil
}

// diffBase returns the commit that a diff against ref starts from.
func diffBase(ctx context.Context, repo *git.Repository, ref string) (*object.Commit, error) {
	target, err := resolve(repo, ref)
	if err != nil {
		return nil, fmt.Errorf("git ref %q is not in this clone: check its spelling, or fetch it first (%w)", ref, err)
	}
	head, err := resolve(repo, "HEAD")
	if err != nil {
		return nil, fmt.Errorf("the repository has no commit checked out: check one out, or leave out --base (%w)", err)
	}
	if base := mergeBase(ctx, repo, target, head); base != nil {
		return base, nil
	}
	return target, ctx.Err()
}

func resolve(repo *git.Repository, ref string) (*object.Commit, error) {
	hash, err := repo.ResolveRevision(plumbing.Revision(ref))
	if err != nil {
		return nil, err
	}
	return repo.CommitObject(*hash)
}

// mergeBase returns the newest common ancestor of a and b, or nil. Unlike go-git's own, it stops at
// the first one, and so works in a shallow clone that is deep enough.
func mergeBase(ctx context.Context, repo *git.Repository, a, b *object.Commit) *object.Commit {
	const fromA, fromB = 1, 2
	reached := map[plumbing.Hash]int{a.Hash: fromA}
	reached[b.Hash] |= fromB
	queue := []*object.Commit{a, b}
	for len(queue) > 0 && ctx.Err() == nil {
		slices.SortStableFunc(queue, func(x, y *object.Commit) int { return y.Committer.When.Compare(x.Committer.When) })
		commit := queue[0]
		queue = queue[1:]
		sides := reached[commit.Hash]
		if sides == fromA|fromB {
			return commit
		}
		for _, hash := range commit.ParentHashes {
			if reached[hash]&sides != 0 {
				continue
			}
			reached[hash] |= sides
			if parent, err := repo.CommitObject(hash); err == nil { // an error is the edge of a shallow clone
				queue = append(queue, parent)
			}
		}
	}
	return nil
}

// render writes the difference between two sets of blobs; those in after are read from root.
func render(ctx context.Context, repo *git.Repository, root string, before, after blobs) (string, error) {
	gone := map[plumbing.Hash]string{}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if _, kept := after[name]; !kept {
			gone[before[name]] = name
		}
	}
	sections := map[string]string{}
	moved := map[string]bool{}
	var changed []string
	for _, name := range slices.Sorted(maps.Keys(after)) {
		old, existed := before[name]
		if from, ok := gone[after[name]]; ok && !existed && !moved[from] {
			moved[from] = true
			sections[name] = fmt.Sprintf("diff --git a/%s b/%s\nsimilarity index 100%%\nrename from %[1]s\nrename to %[2]s\n",
				from, name)
		} else if old != after[name] {
			changed = append(changed, name)
		}
	}
	for name := range before {
		if _, kept := after[name]; !kept && !moved[name] {
			changed = append(changed, name)
		}
	}
	slices.Sort(changed)

	size := 0
	for _, name := range changed {
		if err := ctx.Err(); err != nil {
			return "", err
		}
		section, err := fileDiff(repo, root, name, before[name], after[name])
		if err != nil {
			return "", fmt.Errorf("compare %s: %w", name, err)
		}
		if size+len(section) <= maxDiff {
			sections[name] = section
			size += len(section)
		}
	}
	var out strings.Builder
	for _, name := range slices.Sorted(maps.Keys(sections)) {
		if out.Len()+len(sections[name]) <= maxDiff {
			out.WriteString(sections[name])
		}
	}
	return out.String(), nil
}

// fileDiff returns one file's section of a diff, or "" if it is left out. A zero hash is an absent file.
func fileDiff(repo *git.Repository, root, name string, before, after plumbing.Hash) (string, error) {
	var oldData, newData []byte
	var err error
	oldLabel, newLabel, mode := "a/"+name, "b/"+name, ""
	if before.IsZero() {
		oldLabel, mode = "/dev/null", "new file mode 100644\n"
	} else if oldData, err = readBlob(repo, before); err != nil {
		return "", err
	}
	if after.IsZero() {
		newLabel, mode = "/dev/null", "deleted file mode 100644\n"
	} else if newData, err = readWorking(root, name); errors.Is(err, fs.ErrNotExist) {
		newData, err = readBlob(repo, after) // outside a sparse checkout
	}
	if err != nil {
		return "", err
	}
	oldText, oldOK := sourceText(oldData)
	newText, newOK := sourceText(newData)
	if !oldOK || !newOK || oldText == newText {
		return "", nil
	}
	unified, err := udiff.ToUnifiedDiff(oldLabel, newLabel, oldText, udiff.Lines(oldText, newText),
		udiff.DefaultContextLines)
	return fmt.Sprintf("diff --git a/%s b/%[1]s\n%s%s", name, mode, unified), err
}

// sourceText returns data as UTF-8 with LF line ends, and whether it looks like text that a person wrote.
func sourceText(data []byte) (string, bool) {
	if len(data) > maxDiffFile {
		return "", false
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil || bytes.IndexByte(data, 0) >= 0 || len(data) > maxMeanLine*(bytes.Count(data, []byte("\n"))+1) {
		return "", false
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n"), true
}

// diffable reports whether a file of this name can tell anything about the interface.
func diffable(name string) bool {
	base := strings.ToLower(path.Base(name))
	generated := slices.ContainsFunc(
		[]string{
			".lock", ".lockb", "-lock.json", "-lock.yaml", ".lock.json", "npm-shrinkwrap.json", "go.sum", ".min.js", ".min.mjs",
			".min.css", ".js.map", ".css.map",
		},
		func(suffix string) bool { return strings.HasSuffix(base, suffix) })
	return !generated && !strings.Contains("/"+name, "/node_modules/") && !strings.ContainsAny(name, "\r\n\t")
}
