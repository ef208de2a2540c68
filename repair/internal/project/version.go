package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/darn-ci/darn/internal/revision"
	"github.com/darn-ci/darn/repair/internal/deploy"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// nowhere stands in for the deployment, for a config that will not load without one.
const nowhere = "http://preview.invalid"

// version is a copy in which the tests run: of the working tree, or of a commit with the working tree's tests. A suite
// often seeds or reads its app's files, so it runs in the same copy as an app that darn starts.
type version struct {
	deploy.Deployment
	// revision is zero for the working tree.
	revision revision.Revision
	copy     *Copy
	setup    runner.Setup
	suite    runner.Suite
	// patchScript gives a run's files to the source by which the adapter reads that run.
	patchScript func(map[string][]byte)
	launched
}

// openCopy makes the copy of a version, has it prepared, and opens the suite there. prepare may be nil.
func (p *Project) openCopy(
	ctx context.Context, v *version, prepare func() error, sites ...deploy.Deployment,
) (err error) {
	v.setup, v.patchScript = p.setup, func(map[string][]byte) {}
	if v.setup.URL = cmp.Or(v.URL, nowhere); p.scripts != nil {
		v.setup.Script, v.patchScript = p.scripts.Patchable()
	}
	if v.copy, err = p.NewCopy(ctx, p.options.Env, &v.setup, sites...); err != nil {
		return err
	}
	if _, err := v.copy.Set(p.options.Before); err != nil {
		return fmt.Errorf("undo the patch in the copy of the tests: %w", err)
	}
	if prepare != nil {
		if err := prepare(); err != nil {
			return err
		}
	}
	v.suite, err = runner.Open(ctx, p.Framework, v.setup)
	return err
}

// close removes the copy of a version, which may be nil. What has been found out stands even if that fails.
func (p *Project) close(v *version) {
	if v == nil {
		return
	}
	if err := v.copy.Close(); err != nil {
		p.Say("A temporary copy is left, and can be deleted: %v", err)
	}
}

// suite makes each run in the copy that it is for, with its files and its app.
type suite struct{ *Project }

func (s suite) List(ctx context.Context, files ...string) ([]runner.Test, error) {
	return s.head.suite.List(ctx, files...)
}

func (s suite) Run(ctx context.Context, run runner.Run) (_ *runner.Outcome, err error) {
	v := s.head
	if started(run.On) && run.On.Flag != v.Flag {
		v = s.base
	}
	if started(run.On) {
		if err := s.serve(ctx, v); err != nil {
			return nil, err
		}
		run.On, run.Env, run.AsConfigured, v.tested = v.Deployment, v.app.Env, s.options.Launch.Start == "", true
	}
	if run.Patched != nil {
		if err := v.copy.Overlay(run.Patched); err != nil {
			return nil, fmt.Errorf("patch the copy of the tests: %w", err)
		}
		v.patchScript(run.Patched)
		defer func() {
			v.patchScript(nil)
			err = errors.Join(err, v.copy.Overlay(nil))
		}()
	}
	return v.suite.Run(ctx, run)
}
