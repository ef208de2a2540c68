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
func (j *job) openGate(ctx context.Context, setup *runner.Setup, secrets *secret.Set) error {
	var lines string
	for _, variable := range j.Env {
		if value, found := strings.CutPrefix(variable, headersVariable+"="); found {
			lines = value
		}
	}
	headers, err := bypass.Parse(lines)
	if err != nil {
		return fmt.Errorf("%s: %w", headersVariable, err)
	}
	if len(headers) == 0 || j.framework.Mobile() {
		return nil
	}
	for _, values := range headers {
		for _, value := range values {
			secrets.AddUnlessPlain(value)
		}
	}
	var deployments []*url.URL
	for _, address := range []string{j.URL, j.BaseURL} {
		if u, _ := url.Parse(address); address != "" { // it has been checked
			deployments = append(deployments, u)
		}
	}
	if j.gate, err = bypass.Open(ctx, j.Browser, filepath.Join(setup.Scratch, "gate"), headers, deployments...); err == nil {
		setup.Launcher, setup.Headers = j.gate.Browser, headers
	}
	return err
}
