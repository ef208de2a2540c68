package repair

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/darn-ci/darn/internal/chromium"
	"github.com/darn-ci/darn/repair/internal/appdiff"
	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/llm"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/probe"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/script"
	"github.com/darn-ci/darn/repair/internal/secret"
	"github.com/darn-ci/darn/repair/internal/source"
)

// work sets up a job, has something done with it, and clears it away.
func work[T any](ctx context.Context, o Options, do func(*job) (*T, error)) (_ *T, err error) {
	secrets := secret.FromEnv(o.Env)
	secrets.Add(o.Model.Key)
	j := &job{Options: o, narrator: narrator{secrets, o.Progress}, files: os.DirFS(o.Dir), passed: map[string]bool{}, runsOf: map[string]int{}}
	defer func() {
		if j.gate != nil {
			err = errors.Join(err, j.gate.Close())
		}
		if j.workspace != nil {
			err = errors.Join(err, j.workspace.Close())
		}
		if ctx.Err() != nil {
			err = ctx.Err()
		} else if err != nil {
			err = errors.New(secrets.Redact(err.Error()))
		}
	}()
	if err := j.prepare(ctx); err != nil {
		return nil, err
	}
	return do(j)
}

// prepare checks the input, cheapest first, and sets up the copy that the tests run in.
func (j *job) prepare(ctx context.Context) error {
	if err := j.checkPaths(); err != nil {
		return err
	}
	origins, err := parseOrigins(j.Origins)
	if err != nil {
		return err
	}
	diff, err := appdiff.Parse(j.AppDiff)
	if err != nil {
		return fmt.Errorf("read the app's diff: %w", err)
	}
	f, undetected := framework.Detect(j.files, j.Dir)
	if j.framework = f; !f.Mobile() {
		if j.Browser, err = chromium.Find(j.Browser); err != nil {
			return err
		}
	}
	if err := j.checkDeployments(ctx); err != nil {
		return err
	}
	if undetected != nil {
		return undetected
	}
	if err := j.prepareApps(); err != nil {
		return err
	}
	code, scripts := openCode(j.files, j.framework)
	setup := runner.Setup{
		Name: j.Dir, URL: j.URL, Browser: j.Browser, Command: j.Command, Origins: origins, Script: scripts,
	}
	if j.workspace, err = j.copySuite(ctx, j.Env, &setup, append(slices.Clip(origins), j.BaseURL)...); err != nil {
		return err
	}
	if err := j.openGate(ctx, &setup); err != nil {
		return err
	}
	if j.suite, err = runner.Open(ctx, j.framework, setup); err != nil {
		return err
	}
	j.session = &probe.Session{
		URL: j.URL, Project: code, Diff: diff, Secrets: j.secrets, Hint: j.Hint, Pictures: j.Screenshots,
		Tests: map[string]runner.Test{}, Passing: j.passed, Errors: map[string]string{}, Protected: j.protected,
		LoadValues: j.loadValues, KeepValues: j.KeepValues,
		Found: func(site fmt.Stringer, before, after string) { j.say("  %s: %s → %s", site, before, after) },
	}
	if j.Model.Name != "" {
		j.session.Model = llm.New(j.Model, j.secrets.Redact, j.Transcript)
	}
	return nil
}

func (j *job) checkPaths() error {
	if info, err := os.Stat(j.Dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder; name the one that holds the suite", j.Dir)
	}
	return j.checkIgnoredPaths()
}

// checkDeployments accepts a new deployment that is missing or down only if the reports have traces to go by.
func (j *job) checkDeployments(ctx context.Context) error {
	if j.URL == "" {
		j.URL, j.unreachable = nowhere, errors.New("there is no deployment to test; name one with --url")
	} else if err := checkURL("--url", j.URL); err != nil {
		return err
	} else if j.framework.Mobile() {
		j.unreachable = checkAppium(ctx, j.URL)
	} else {
		j.unreachable = reach(ctx, "--url", j.URL)
	}
	if j.unreachable != nil && !CanDiagnose(j.Reports) {
		return j.unreachable
	}
	if j.BaseURL != "" {
		return checkURL("--base-url", j.BaseURL)
	}
	return nil
}

// openCode returns a suite's source, and for any framework but Playwright Test also what runs it by.
func openCode(files fs.FS, f framework.Framework) (patch.Code, *script.Project) {
	if f == framework.Playwright {
		return patch.Playwright(source.Open(files)), nil
	}
	scripts := script.Open(files, f)
	return patch.Script(scripts), scripts
}
