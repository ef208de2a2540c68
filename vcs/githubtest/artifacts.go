package githubtest

import (
	"archive/zip"
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

type artifact struct {
	id      int64
	name    string
	data    []byte
	created time.Time
	expired bool
}

// download is what a signed URL on the storage host gives.
type download struct {
	data    []byte
	expires time.Time
}

// Upload adds a zipped artifact to the run.
func (run *Run) Upload(name string, files Files) {
	var data bytes.Buffer
	var errs []error
	archive := zip.NewWriter(&data)
	for path, content := range files {
		entry, err := archive.Create(path)
		if err == nil {
			_, err = io.WriteString(entry, content)
		}
		errs = append(errs, err)
	}
	errs = append(errs, archive.Close())
	run.UploadRaw(name, data.Bytes())
	defer run.repo.server.lock()()
	run.repo.server.fail(errors.Join(errs...))
}

// UploadRaw adds an artifact that is one file, not zipped.
func (run *Run) UploadRaw(name string, data []byte) {
	defer run.repo.server.lock()()
	// GitHub's ids do not follow the order of uploads, so these fall.
	run.artifacts = append(run.artifacts,
		&artifact{id: 1_000_000 - run.repo.server.newID(), name: name, data: data, created: time.Now()})
}

// ExpireArtifacts lets the run's artifacts expire.
func (run *Run) ExpireArtifacts() {
	defer run.repo.server.lock()()
	for _, a := range run.artifacts {
		a.expired = true
	}
}

func listArtifacts(c *call) reply {
	run := c.run()
	if run == nil {
		return notFound()
	}
	return page(c, "artifacts", run.artifacts, func(a *artifact) object {
		return resource(c.repo.apiURL("/actions/artifacts/%d", a.id), "archive_download", object{
			"id": a.id, "name": a.name, "size_in_bytes": len(a.data), "digest": fmt.Sprintf("sha256:%x", sha256.Sum256(a.data)),
			"expired": a.expired, "created_at": a.created, "updated_at": a.created, "expires_at": nil,
		})
	})
}

func downloadArtifact(c *call) reply {
	for _, run := range c.repo.runs {
		switch a := find(run.artifacts, func(a *artifact) bool { return a.id == c.number("artifact_id") }); {
		case a == nil:
		case a.expired:
			return refuse(http.StatusGone, "Artifact has expired")
		default:
			return c.server.redirectTo(a.data)
		}
	}
	return notFound()
}

// redirectTo answers with a signed URL for data.
func (s *Server) redirectTo(data []byte) reply {
	signature := rand.Text()
	s.downloads[signature] = download{data: data, expires: time.Now().Add(time.Minute)}
	return reply{status: http.StatusFound, header: http.Header{"Location": {s.storage.URL + "/blob?sig=" + signature}}}
}

// serveDownload is the storage host, which has an origin of its own.
func (s *Server) serveDownload(w http.ResponseWriter, r *http.Request) {
	unlock := s.lock()
	d := s.downloads[r.URL.Query().Get("sig")]
	if r.Header.Get("Authorization") != "" {
		s.fail(errors.New("a credential for GitHub was sent to the storage host"))
	}
	unlock()
	if time.Now().After(d.expires) {
		http.Error(w, "AuthenticationFailed", http.StatusForbidden)
		return
	}
	_, _ = w.Write(d.data) // fails only when the client has gone
}
