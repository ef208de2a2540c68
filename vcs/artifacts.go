package vcs

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/google/go-github/v60/github"
)

const downloadTimeout = 10 * time.Minute

// Artifact is an upload of a workflow run. It is a zip, or one raw file.
type Artifact struct {
	ID      int64     `json:"id"`
	Name    string    `json:"name"`
	Size    int64     `json:"size_in_bytes"`
	Expired bool      `json:"expired"`
	Digest  string    `json:"digest"`
	Created time.Time `json:"created_at"`
}

// Artifacts returns a run's artifacts by name. Where attempts share a name, only the newest is listed.
func (c *Client) Artifacts(ctx context.Context, run int64) ([]Artifact, error) {
	artifacts, err := allPages(func(page github.ListOptions) ([]Artifact, *github.Response, error) {
		// go-github's own type has no digest.
		req, err := c.api.NewRequest(http.MethodGet, fmt.Sprintf("repos/%s/actions/runs/%d/artifacts?page=%d&per_page=%d", c.repo, run, page.Page, page.PerPage), nil)
		if err != nil {
			return nil, nil, err
		}
		var list struct {
			Artifacts []Artifact `json:"artifacts"`
		}
		resp, err := c.api.Do(ctx, req, &list)
		return list.Artifacts, resp, err
	})
	if err != nil {
		return nil, fmt.Errorf("list the artifacts of run %d: %w", run, err)
	}
	slices.SortStableFunc(artifacts, func(a, b Artifact) int {
		if a.Name != b.Name {
			return strings.Compare(a.Name, b.Name)
		}
		return b.Created.Compare(a.Created)
	})
	return slices.CompactFunc(artifacts, func(a, b Artifact) bool { return a.Name == b.Name }), nil
}

// Download writes an artifact to w and checks its digest. The error is ErrExpired if it is gone, and
// ErrTooLarge if it has more than limit bytes.
func (c *Client) Download(ctx context.Context, artifact Artifact, w io.Writer, limit int64) error {
	if err := c.download(ctx, artifact, w, limit); err != nil {
		// A url.Error would repeat the signed URL, whose query is a secret.
		if failure, ok := errors.AsType[*url.Error](err); ok {
			err = failure.Err
		}
		return fmt.Errorf("download artifact %q: %w", artifact.Name, err)
	}
	return nil
}

func (c *Client) download(ctx context.Context, artifact Artifact, w io.Writer, limit int64) error {
	if artifact.Expired {
		return ErrExpired
	}
	if artifact.Size > limit {
		return ErrTooLarge
	}
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	signed, redirect, err := c.api.Actions.DownloadArtifact(ctx, c.repo.Owner, c.repo.Name, artifact.ID, 0)
	switch {
	case err != nil && redirect == nil:
		return err
	case redirect.StatusCode == http.StatusGone:
		return ErrExpired
	case err != nil:
		return &github.ErrorResponse{Response: redirect.Response, Message: redirect.Status}
	}

	req, err := http.NewRequestWithContext(ctx, http.MethodGet, signed.String(), nil)
	if err != nil {
		return err
	}
	resp, err := http.DefaultClient.Do(req) // not c.api's: the storage host must not see our token
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("the storage host answered %s", resp.Status)
	}
	hash := sha256.New()
	size, err := io.Copy(io.MultiWriter(w, hash), io.LimitReader(resp.Body, limit+1))
	switch {
	case err != nil:
		return err
	case size > limit:
		return ErrTooLarge
	case strings.HasPrefix(artifact.Digest, "sha256:") && artifact.Digest != fmt.Sprintf("sha256:%x", hash.Sum(nil)):
		return errors.New("its content does not match its digest")
	}
	return nil
}
