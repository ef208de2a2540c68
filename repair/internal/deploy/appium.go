package deploy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// remoteApp matches a build that only the Appium server can look up: a URL, or a name in a device cloud.
var remoteApp = regexp.MustCompile(`^[a-zA-Z][\w+.-]+:`)

// WithApp returns the deployment with a build that the user has named by a flag. The build may be empty.
func (d Deployment) WithApp(flag, app string) (_ Deployment, err error) {
	if _, missing := os.Stat(app); missing == nil {
		app, err = filepath.Abs(app)
	} else if app != "" && !remoteApp.MatchString(app) {
		err = fmt.Errorf("%s names %s, which is not there; give the path or the URL of the .apk, .ipa or .app", flag, app)
	}
	d.App = app
	return d, err
}

// ReachAppium returns an error unless a server answers at the address as Appium does.
func (d Deployment) ReachAppium(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, reachTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(d.URL, "/")+"/status", nil)
	if err != nil {
		return err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return fmt.Errorf("the Appium server at %s does not answer (%w); start it, or correct %s",
			req.URL.Host, errors.Unwrap(err), d.Flag)
	}
	defer resp.Body.Close()
	var status struct{ Value any }
	if json.NewDecoder(io.LimitReader(resp.Body, 1<<20)).Decode(&status) != nil || resp.StatusCode != http.StatusOK {
		return fmt.Errorf("%s%s answers %s, and not as Appium does; for a mobile suite %s names the Appium server, "+
			"with its base path if it has one, like http://127.0.0.1:4723", req.URL.Host, req.URL.Path, resp.Status, d.Flag)
	}
	return nil
}
