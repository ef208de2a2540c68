// Package project opens a user's suite for a command: its source, its deployments, and a copy in which its tests run.
package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/darn-ci/darn/internal/chromium"
	"github.com/darn-ci/darn/repair/internal/deploy"
	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/script"
	"github.com/darn-ci/darn/repair/internal/source"
)

// Options say which suite to open, and where it runs. repair.Options tells what each means.
type Options struct {
	Dir          string
	URL, BaseURL string
	App, BaseApp string
	Origins      []string
	Command      string
	Browser      string
	Env          []string
	// Before, if set, opens the suite as it was before some files changed: see Earlier.
	Before map[string][]byte
	// Offline reports whether the command can do without a deployment, when there is none or it is down. It may be nil.
	Offline func() bool
}

// Project is an open suite. Close clears it away.
type Project struct {
	Log
	Source
	Head, Base deploy.Deployment
	// HeadDown and BaseDown say why a deployment cannot be used, if it cannot.
	HeadDown, BaseDown error
	Suite              runner.Suite
	// Traces is nil unless the framework's traces can be shown.
	Traces runner.Replayer
	// Copy is where the tests run.
	Copy *Copy
}

// Source is a suite's code, in the user's own files, which are only read.
type Source struct {
	Files     fs.FS
	Framework framework.Framework
	Code      patch.Code

	scripts *script.Project // what runs any framework but Playwright Test
}

// Read returns the source of the suite at the top of a folder, which messages call name. It runs nothing.
func Read(files fs.FS, name string) (s Source, err error) {
	s.Files = files
	if s.Framework, err = framework.Detect(files, name); err != nil {
		return s, err
	}
	if s.Framework.Scripted {
		s.scripts = script.Open(files, s.Framework)
		s.Code = patch.Script(s.scripts)
	} else {
		s.Code = patch.Playwright(source.Open(files))
	}
	return s, nil
}

// With opens a project, has something done with it, and clears it away. Its error holds no secret.
func With[T any](ctx context.Context, o Options, log Log, do func(*Project) (*T, error)) (_ *T, err error) {
	p := &Project{Log: log}
	defer func() { err = log.Failure(ctx, errors.Join(err, p.Copy.Close())) }()
	if err := p.open(ctx, o); err != nil {
		return nil, err
	}
	return do(p)
}

// open checks the input, cheapest first, and sets up the copy that the tests run in.
func (p *Project) open(ctx context.Context, o Options) (err error) {
	if info, err := os.Stat(o.Dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder; name the one that holds the suite", o.Dir)
	}
	setup := runner.Setup{Name: o.Dir, Command: o.Command}
	if setup.Origins, err = deploy.Origins(o.Origins); err != nil {
		return err
	}
	var undetected error
	if p.Source, undetected = Read(Earlier(os.DirFS(o.Dir), o.Before), o.Dir); !p.Framework.Mobile() {
		if setup.Browser, err = chromium.Find(o.Browser); err != nil {
			return err
		}
	}
	if err := cmp.Or(p.reachHead(ctx, o), undetected); err != nil {
		return err
	}
	if err := p.findBase(ctx, o); err != nil {
		return err
	}
	setup.URL = p.Head.URL
	patchScript := func(map[string][]byte) {}
	if p.scripts != nil {
		setup.Script, patchScript = p.scripts.Patchable()
	}
	sites := []deploy.Deployment{p.Head, p.Base}
	if p.Framework.Mobile() {
		sites = nil
	}
	if p.Copy, err = p.NewCopy(ctx, o.Env, &setup, slices.DeleteFunc(sites, none)...); err != nil {
		return err
	}
	if _, err := p.Copy.Set(o.Before); err != nil {
		return fmt.Errorf("undo the patch in the copy of the tests: %w", err)
	}
	suite, err := runner.Open(ctx, p.Framework, setup)
	p.Suite = patchedSuite{suite, p.Copy, patchScript}
	p.Traces, _ = suite.(runner.Replayer)
	return err
}

func none(d deploy.Deployment) bool { return !d.Exists() }

// nowhere stands in for the deployment, for a config that will not load without one.
const nowhere = "http://preview.invalid"

func (p *Project) reachHead(ctx context.Context, o Options) error {
	if p.Head = deploy.Head(o.URL); !p.Head.Exists() {
		p.Head.URL, p.HeadDown = nowhere, errors.New("there is no deployment to test; name one with --url")
	} else if err := p.Head.Check(); err != nil {
		return err
	} else if p.Framework.Mobile() {
		p.HeadDown = p.Head.ReachAppium(ctx)
	} else {
		p.HeadDown = p.Head.Reach(ctx)
	}
	if p.HeadDown != nil && (o.Offline == nil || p.Framework.Mobile() || !o.Offline()) {
		return p.HeadDown
	}
	return nil
}

// findBase also gives both deployments their builds. A base that does not answer is none.
func (p *Project) findBase(ctx context.Context, o Options) (err error) {
	switch {
	case !p.Framework.Mobile() && o.App+o.BaseApp != "":
		return fmt.Errorf("--app and --base-app are for Appium, and %s holds a suite for %s; leave them out",
			o.Dir, p.Framework)
	case o.BaseApp != "" && o.App == "":
		return errors.New("--base-app needs --app, or the old build would stay on the phone; name the new build too")
	case o.BaseApp != "":
		o.BaseURL = cmp.Or(o.BaseURL, o.URL)
	}
	if p.Head, err = p.Head.WithApp("--app", o.App); err != nil || o.BaseURL == "" {
		return err
	}
	if p.Base, err = deploy.Base(o.BaseURL).WithApp("--base-app", o.BaseApp); err != nil {
		return err
	}
	if err := p.Base.Check(); err != nil {
		return err
	}
	if p.BaseDown = p.Base.Reach(ctx); p.BaseDown != nil {
		p.Base = deploy.Deployment{}
	}
	return nil
}

// patchedSuite gives the copy the files of each run, for as long as that takes.
type patchedSuite struct {
	runner.Suite
	copy *Copy
	// patchScript does the same for the source by which the adapter reads the run.
	patchScript func(map[string][]byte)
}

func (s patchedSuite) Run(ctx context.Context, run runner.Run) (*runner.Outcome, error) {
	if run.Patched == nil {
		return s.Suite.Run(ctx, run)
	}
	if err := s.copy.Overlay(run.Patched); err != nil {
		return nil, fmt.Errorf("patch the copy of the tests: %w", err)
	}
	s.patchScript(run.Patched)
	defer s.patchScript(nil)
	outcome, err := s.Suite.Run(ctx, run)
	return outcome, errors.Join(err, s.copy.Overlay(nil))
}
