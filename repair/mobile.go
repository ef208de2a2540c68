package repair

import (
	"cmp"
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

// prepareApps checks the builds of a mobile suite.
func (j *job) prepareApps() (err error) {
	switch {
	case !j.framework.Mobile() && j.App+j.BaseApp != "":
		return fmt.Errorf("--app and --base-app are for Appium, and %s holds a suite for %s; leave them out", j.Dir, j.framework)
	case !j.framework.Mobile():
		return nil
	case j.BaseApp != "" && j.App == "":
		return errors.New("--base-app needs --app, or the old build would stay on the phone; name the new build too")
	case j.unreachable != nil:
		return j.unreachable
	}
	for flag, app := range map[string]*string{"--app": &j.App, "--base-app": &j.BaseApp} {
		if _, missing := os.Stat(*app); missing == nil {
			*app, err = filepath.Abs(*app)
		} else if *app != "" && !remoteApp.MatchString(*app) {
			return fmt.Errorf("%s names %s, which is not there; give the path or the URL of the .apk, .ipa or .app", flag, *app)
		}
	}
	if j.BaseApp != "" {
		j.BaseURL = cmp.Or(j.BaseURL, j.URL)
	}
	return err
}

// checkAppium returns an error unless a server answers as Appium does.
func checkAppium(ctx context.Context, address string) error {
	ctx, cancel := context.WithTimeout(ctx, reachTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(address, "/")+"/status", nil)
	if err != nil {
		return err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return fmt.Errorf("the Appium server at %s does not answer (%w); start it, or correct --url", req.URL.Host, errors.Unwrap(err))
	}
	defer resp.Body.Close()
	var status struct{ Value any }
	if json.NewDecoder(io.LimitReader(resp.Body, 1<<20)).Decode(&status) != nil || resp.StatusCode != http.StatusOK {
		return fmt.Errorf("%s%s answers %s, and not as Appium does; for a mobile suite --url names the Appium server, with its base path if it has one, like http://127.0.0.1:4723",
			req.URL.Host, req.URL.Path, resp.Status)
	}
	return nil
}

// baseName says for a person where the tests still pass.
func (j *job) baseName() string {
	if j.BaseApp != "" {
		return filepath.Base(strings.Split(j.BaseApp, "?")[0])
	}
	return j.BaseURL
}
