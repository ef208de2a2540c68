package jobs

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/darn-ci/darn/app/internal/store"
	"github.com/darn-ci/darn/internal/bounded"
	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs"
)

const (
	// baselineArtifact starts the name of an artifact that holds the file of `darn record`, or traces.
	baselineArtifact = "darn-baseline"
	maxBaseline      = 64 << 20
)

// provideRecorded puts the suite's newest recorded baseline where `darn heal` looks for one, and returns the
// commit that it is from, or "". Only the default branch is trusted with one.
func (t *task) provideRecorded(ctx context.Context, checkout *vcs.Checkout, suite string) (sha string, err error) {
	if err := t.refreshRecorded(ctx, suite); err != nil {
		return "", err
	}
	kept, err := t.store.Baseline(ctx, t.Repo.ID, suite)
	if err != nil || kept.SHA == "" {
		return "", err
	}
	root, err := os.OpenRoot(checkout.Dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	name := path.Join(suite, repair.BaselineFile)
	if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", nil // the repository has something else of that name
	}
	return kept.SHA, root.WriteFile(name, kept.Data, 0o600)
}

// refreshRecorded stores the baseline of the commit's newest ancestor that has one from a green run.
func (t *task) refreshRecorded(ctx context.Context, suite string) error {
	for sha, err := range t.ancestors(ctx) {
		if err != nil {
			return err
		}
		runs, err := t.runsOf(ctx, sha)
		if err != nil {
			return err
		}
		for _, run := range slices.DeleteFunc(slices.Clone(runs), func(r vcs.Run) bool { return r.Fork || r.Branch != t.Repo.DefaultBranch || r.Conclusion != "success" }) {
			if data, err := t.recordedBy(ctx, run, suite); err != nil {
				return err
			} else if len(data) > 0 {
				return t.store.KeepBaseline(ctx, t.Repo.ID, suite, store.Baseline{SHA: sha, Ended: run.Updated, Data: data})
			}
		}
	}
	return nil
}

// recordedBy returns the baseline among a run's artifacts, or nil. One that is named after the suite's folder goes first.
func (t *task) recordedBy(ctx context.Context, run vcs.Run, suite string) ([]byte, error) {
	artifacts, err := t.github.Artifacts(ctx, run.ID)
	if err != nil {
		return nil, err
	}
	for _, name := range []string{baselineArtifact + "-" + path.Base(suite), baselineArtifact, repair.BaselineFile} {
		at := slices.IndexFunc(artifacts, func(a vcs.Artifact) bool { return a.Name == name })
		if at < 0 {
			continue
		}
		var data bytes.Buffer
		if err := t.github.Download(ctx, artifacts[at], &data, maxBaseline); isMissing(err) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		return unpackBaseline(data.Bytes()), nil
	}
	return nil, nil
}

// unpackBaseline returns the recorded file in an artifact, zipped or not, or else the artifact if it may hold traces.
func unpackBaseline(data []byte) []byte {
	archive, err := bounded.Zip(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return data
	}
	for _, f := range archive.File {
		if path.Base(f.Name) != repair.BaselineFile || f.UncompressedSize64 > maxBaseline {
			continue
		}
		if text := new(bytes.Buffer); extract(f, text) == nil {
			return text.Bytes()
		}
	}
	if slices.ContainsFunc(archive.File, func(f *zip.File) bool { return path.Ext(f.Name) == ".zip" }) {
		return data
	}
	return nil
}
