package repair

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/darn-ci/darn/repair/internal/bypass"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/secret"
)

// headersVariable holds the headers that get past a preview's protection, one on each line.
const headersVariable = "DARN_PREVIEW_HEADERS"

// openGate sets up the suite to send those headers to the deployments, if there are any.
func (j *job) openGate(ctx context.Context, setup *runner.Setup) (err error) {
	if !j.framework.Mobile() {
		j.gate, err = openGate(ctx, j.Env, setup, j.secrets, j.URL, j.BaseURL)
	}
	return err
}

// openGate returns nil if env names no headers. An address has been checked, or is empty.
func openGate(ctx context.Context, env []string, setup *runner.Setup, secrets *secret.Set, addresses ...string) (*bypass.Gate, error) {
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
	if len(headers) == 0 {
		return nil, nil
	}
	for _, values := range headers {
		for _, value := range values {
			secrets.AddUnlessPlain(value)
		}
	}
	var deployments []*url.URL
	for _, address := range addresses {
		if u, _ := url.Parse(address); address != "" {
			deployments = append(deployments, u)
		}
	}
	gate, err := bypass.Open(ctx, setup.Browser, filepath.Join(setup.Scratch, "gate"), headers, deployments...)
	if err == nil {
		setup.Launcher, setup.Headers = gate.Browser, headers
	}
	return gate, err
}
