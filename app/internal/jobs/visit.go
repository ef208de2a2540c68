package jobs

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/darn-ci/darn/config"
)

const (
	probeTimeout   = 30 * time.Second
	maxVersionPage = 1 << 20
)

// serves reports whether an earlier commit's site is still up, and still that commit's.
func (t *task) serves(ctx context.Context, address string, page config.Page, sha string, secrets config.Secrets) bool {
	return address != "" && t.isLive(ctx, address, secrets) && t.shows(ctx, address, page, sha, secrets)
}

// isLive reports whether a site answers. Hosts take old previews down without telling GitHub.
func (t *task) isLive(ctx context.Context, address string, secrets config.Secrets) bool {
	status, _ := t.visit(ctx, address, secrets)
	return status > 0 && status < http.StatusBadRequest
}

// shows reports whether a site's version page, if it has one, names a commit.
func (t *task) shows(ctx context.Context, address string, page config.Page, sha string, secrets config.Secrets) bool {
	if page == "" {
		return true
	}
	version, err := url.Parse(address)
	if err == nil {
		version, err = version.Parse(string(page))
	}
	if err != nil {
		return false
	}
	status, text := t.visit(ctx, version.String(), secrets)
	return status == http.StatusOK && strings.Contains(strings.ToLower(text), sha[:min(7, len(sha))])
}

// visit returns a page's status, which is 0 if there is no answer, and its headers and text. It follows no redirect,
// so the bypass headers reach no other host.
func (t *task) visit(ctx context.Context, address string, secrets config.Secrets) (status int, text string) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return 0, ""
	}
	for _, header := range secrets.HeadersFor(address) {
		name, value, _ := strings.Cut(header, ": ")
		req.Header.Set(name, value)
	}
	client := http.Client{
		Transport: t.runner.Guard, Timeout: probeTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	resp, err := client.Do(req)
	if err != nil {
		t.log.Info("a site does not answer", "error", err)
		return 0, ""
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(resp.Body, maxVersionPage)) // a part may do
	return resp.StatusCode, fmt.Sprint(resp.Header, string(body))
}
