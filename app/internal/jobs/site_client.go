package jobs

import (
	"context"
	"fmt"
	"io"
	"log/slog"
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

// siteClient asks deployed sites whether they are up, and which commit they serve.
type siteClient struct {
	transport http.RoundTripper
	// secrets holds the headers that a protected site needs.
	secrets config.Secrets
	log     *slog.Logger
}

// serves reports whether an earlier commit's site is still up, and still that commit's.
func (c siteClient) serves(ctx context.Context, address string, page config.Page, sha string) bool {
	return address != "" && c.isLive(ctx, address) && c.shows(ctx, address, page, sha)
}

// isLive reports whether a site answers. Hosts take old previews down without telling GitHub.
func (c siteClient) isLive(ctx context.Context, address string) bool {
	status, _ := c.get(ctx, address)
	return status > 0 && status < http.StatusBadRequest
}

// shows reports whether a site's version page, if it has one, names a commit.
func (c siteClient) shows(ctx context.Context, address string, page config.Page, sha string) bool {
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
	status, text := c.get(ctx, version.String())
	return status == http.StatusOK && strings.Contains(strings.ToLower(text), sha[:min(7, len(sha))])
}

// get returns a page's status, which is 0 if there is no answer, and its headers and text. It follows no redirect,
// so the bypass headers reach no other host.
func (c siteClient) get(ctx context.Context, address string) (status int, text string) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return 0, ""
	}
	for _, header := range c.secrets.HeadersFor(address) {
		name, value, _ := strings.Cut(header, ": ")
		req.Header.Set(name, value)
	}
	client := http.Client{
		Transport: c.transport, Timeout: probeTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	resp, err := client.Do(req)
	if err != nil {
		c.log.Info("a site does not answer", "error", err)
		return 0, ""
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(resp.Body, maxVersionPage)) // a part may do
	return resp.StatusCode, fmt.Sprint(resp.Header, string(body))
}
