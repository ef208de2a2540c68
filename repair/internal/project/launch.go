package project

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/darn-ci/darn/repair/internal/deploy"
	"github.com/darn-ci/darn/repair/internal/process"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// Launch holds the user's own shell commands for an app that darn starts. They run in the suite's folder, and each may
// be empty.
type Launch struct {
	// Start runs the app until it is stopped, in place of the config's servers. Ready is a URL that then answers.
	Start, Ready string
	// ByTests is set in their place if the suite's own fixtures start the app.
	ByTests bool
	// Build runs once for each version. Install does for a commit whose dependencies differ from the working tree's.
	Build, Install string
}

func (l Launch) check() error {
	switch {
	case l.ByTests && l.Start != "":
		return errors.New("--start and --tests-start-app each say how the app starts; leave out one of them")
	case l.Start != "" && l.Ready == "":
		return errors.New("--start needs --ready, the address that answers once the app is up, like http://localhost:3000")
	case l.Start == "" && l.Ready != "":
		return errors.New("--ready needs --start, the command that starts the app")
	case l.Ready != "":
		return deploy.Deployment{Flag: "--ready", URL: l.Ready}.Check()
	}
	return nil
}

// ErrNoApp is the error for a suite that has no deployment, and no way to start one.
var ErrNoApp = errors.New("there is no deployment, and the suite's config has no webServer; " +
	"say how the app starts with --start COMMAND --ready URL or --tests-start-app, or where it runs with --url URL")

// quickStart is the longest start after which an app is started anew for each run, as Playwright does it. A suite may
// count on finding it fresh.
const quickStart = 15 * time.Second

// launched is the state of a version's app.
type launched struct {
	app deploy.App
	// environments are Python's virtual ones that have been filled for it.
	environments []string
	running      *deploy.Running
	// built is set once its build has been tried, ready once it has started, and tested once tests have run since.
	built, ready, tested bool
}

// findApp returns how to start the app of a version.
func (p *Project) findApp(ctx context.Context, v *version) (app deploy.App, err error) {
	if p.options.Launch.ByTests {
		return deploy.App{URL: "http://localhost", Env: v.env()}, nil
	}
	if starter, ok := v.suite.(runner.Starter); ok {
		if app, err = starter.App(ctx); err != nil {
			return app, err
		}
	}
	if l := p.options.Launch; l.Start != "" {
		app.Servers = []deploy.Server{
			{Command: l.Start, Dir: v.copy.Dir, Ready: l.Ready, TimeoutMS: int(deploy.StartTimeout.Milliseconds())},
		}
		// The config's own address may have a path.
		if origin := deploy.Origin(deploy.Head(l.Ready).Address()); !strings.HasPrefix(app.URL, origin+"/") {
			app.URL = origin
		}
	}
	if len(app.Servers) == 0 {
		return app, ErrNoApp
	}
	for i := range app.Servers {
		s := &app.Servers[i]
		s.Command, s.Dir = v.copy.Relocate(s.Command), v.copy.Relocate(s.Dir)
		for n := range s.Env {
			s.Env[n] = v.copy.Relocate(s.Env[n])
		}
	}
	for i := range app.Env {
		app.Env[i] = v.copy.Relocate(app.Env[i])
	}
	app.URL, err = app.Address()
	return app, err
}

func (p *Project) startHead(ctx context.Context) error {
	err := p.serve(ctx, p.head)
	if taken, ok := errors.AsType[deploy.PortTakenError](err); ok {
		return fmt.Errorf("%w, or test it as it is with --url %s", err, deploy.Origin(taken.Address))
	}
	p.Head = p.head.Deployment
	return err
}

// StartError is the error for an app that cannot be installed, built or started.
type StartError struct {
	Source string
	Err    error
}

func (e StartError) Error() string {
	return fmt.Sprintf("the app does not start from %s: %v", e.Source, e.Err)
}
func (e StartError) Unwrap() error { return e.Err }

// Brief says on one line what went wrong, with the very end of a command's output.
func (e StartError) Brief() string {
	lines := strings.Split(e.Err.Error(), "\n")
	return strings.TrimSuffix(lines[0]+" "+strings.Join(lines[max(len(lines)-3, 1):], " | "), " ")
}

// serve has the app of a version running, and no other, since they may have the same ports.
func (p *Project) serve(ctx context.Context, v *version) error {
	again := p.serving == v
	if again {
		if crash := v.running.Crash(); crash != nil {
			p.SayError("The app is started again, since", crash)
		} else if !v.tested || v.running.Took > quickStart {
			return nil
		}
	}
	p.stop(ctx)
	err := p.prepare(ctx, v)
	if err == nil {
		err = p.start(ctx, v, again)
	}
	if err != nil && (v != p.head || !errors.Is(err, ErrNoApp)) {
		return StartError{v.Source, err}
	}
	return err
}

// prepare does once what a version needs before its app can start.
func (p *Project) prepare(ctx context.Context, v *version) (err error) {
	if v.ready {
		return nil
	}
	if v.copy == nil {
		if err := p.openCopy(ctx, v, func() error { return p.checkOut(ctx, v) }, v.Deployment); err != nil {
			return err
		}
	}
	if v.app, err = p.findApp(ctx, v); err != nil {
		return err
	}
	v.URL, v.AnyPort = v.app.URL, p.options.Launch.ByTests
	// A taken port is found before a long build.
	if err := v.app.CheckPorts(ctx); err != nil {
		return err
	}
	return p.build(ctx, v)
}

func (p *Project) start(ctx context.Context, v *version, quietly bool) (err error) {
	if !quietly && len(v.app.Servers) > 0 {
		var commands []string
		for _, s := range v.app.Servers {
			commands = append(commands, s.Command)
		}
		p.Say("Starting the app from %s: %s", v.Source, strings.Join(commands, "; "))
	}
	// A server may only serve what an earlier step of CI has built.
	v.app.MayLackBuild = !v.ready && !v.built && len(v.buildable()) > 0
	v.running, err = v.app.Start(ctx, v.env(), p.sayDetail)
	if failure, failed := errors.AsType[*deploy.CommandError](err); failed && v.app.MayLackBuild {
		p.Say("`%s` %s, so the app may need its build", failure.Command, failure.Cause)
		if unbuilt := p.runBuilds(ctx, v, v.buildable()); unbuilt != nil {
			return fmt.Errorf("%w\nIt was built since %w\nIf it needs no build, give --build true", unbuilt, err)
		}
		return p.start(ctx, v, false)
	}
	if err != nil {
		return err
	}
	if !v.ready && v.running.Took > quickStart {
		p.Say("That took %v, so the app is not started anew for each run", v.running.Took.Round(time.Second))
	}
	p.serving, v.ready, v.tested = v, true, false
	return nil
}

func (p *Project) stop(ctx context.Context) {
	if p.serving != nil {
		p.serving.running.Stop(ctx)
	}
	p.serving = nil
}

func (p *Project) sayDetail(line string) { p.Say("  %s", line) }

// env returns that of a version's app. It has the programs of the packages on its PATH, as under npx.
func (v *version) env() []string {
	env, path := slices.Clone(v.copy.Env), []string{process.Getenv(v.copy.Env, "PATH")}
	environments := v.environments
	for dir := v.setup.WorkDir(); len(dir) >= len(v.copy.Repository); dir = filepath.Dir(dir) {
		path = slices.Insert(path, len(path)-1, filepath.Join(dir, "node_modules/.bin"))
		if _, err := os.Stat(filepath.Join(dir, ".venv/pyvenv.cfg")); err == nil && process.Getenv(env, "VIRTUAL_ENV") == "" {
			environments = append(slices.Clip(environments), filepath.Join(dir, ".venv"))
		}
	}
	if len(environments) > 0 {
		env, path = append(env, "VIRTUAL_ENV="+environments[0]), slices.Insert(path, 0, filepath.Join(environments[0], "bin"))
	}
	return append(env, "PATH="+strings.Join(path, string(filepath.ListSeparator)))
}
