package jobs

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"

	"github.com/darn-ci/darn/vcs"
)

// zipStart is how a zip with any entry begins.
const zipStart = "PK\x03\x04"

var unsafeName = regexp.MustCompile(`[^\w.-]+`)

// fileName returns the end of a name that a repository chose, fit for a file.
func fileName(name string) string {
	name = unsafeName.ReplaceAllString(name, "_")
	return name[max(0, len(name)-100):]
}

// download streams an artifact to a file in dir, and returns its path. A zip's name ends in .zip, unless it is an
// app's.
func download(ctx context.Context, github *vcs.Client, artifact vcs.Artifact, dir string, limit int64) (string, error) {
	path := filepath.Join(dir, fmt.Sprintf("%d-%s", artifact.ID, fileName(artifact.Name)))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	err := save(path, func(w io.Writer) error { return github.Actions.Download(ctx, artifact, w, limit) })
	if err != nil || buildName.MatchString(path) || !isZip(path) {
		return path, err
	}
	return path + ".zip", os.Rename(path, path+".zip")
}

func isZip(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(zipStart))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == zipStart
}

func isMissing(err error) bool {
	return errors.Is(err, vcs.ErrExpired) || errors.Is(err, vcs.ErrTooLarge)
}

// save makes a file of what fill writes, or on an error leaves none.
func save(path string, fill func(io.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if err := errors.Join(fill(file), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// extract copies a zip's entry. The reader stops at the size that the zip states.
func extract(entry *zip.File, w io.Writer) error {
	content, err := entry.Open()
	if err != nil {
		return err
	}
	_, err = io.Copy(w, content)
	return errors.Join(err, content.Close())
}
