package project

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/darn-ci/darn/repair/internal/bypass"
	"github.com/darn-ci/darn/repair/internal/deploy"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// headersVariable holds the headers that get past a preview's protection, one on each line.
const headersVariable = "DARN_PREVIEW_HEADERS"

// OpenProxies sets up a suite to send those headers to some sites. It returns nil if env names no headers, or there is
// no site.
func (l Log) OpenProxies(
	ctx context.Context, env []string, setup *runner.Setup, sites ...deploy.Deployment,
) (*bypass.Proxies, error) {
	var lines string
	for _, variable := range env {
		if value, found := strings.CutPrefix(variable, headersVariable+"="); found {
			lines = value
		}
	}
	headers, err := bypass.Parse(lines)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", headersVariable, err)
	}
	if len(headers) == 0 || len(sites) == 0 {
		return nil, nil
	}
	for _, values := range headers {
		for _, value := range values {
			l.Secrets.AddUnlessPlain(value)
		}
	}
	var deployments []*url.URL
	for _, site := range sites {
		if site.Exists() {
			deployments = append(deployments, site.Address())
		}
	}
	proxies, err := bypass.Open(ctx, setup.Browser, filepath.Join(setup.Scratch, "proxies"), headers, deployments...)
	if err == nil {
		setup.Launcher, setup.Proxy, setup.Headers = proxies.Browser, proxies.Env, headers
	}
	return proxies, err
}
