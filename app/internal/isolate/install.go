package isolate

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/darn-ci/darn/internal/install"
	"github.com/darn-ci/darn/repair"
)

// install runs the suite's own command for that, or else those that its files call for.
func (j *Job) install(ctx context.Context, launch launcher, env, hidden []string) (err error) {
	steps := []install.Step{{Dir: j.Suite, Argv: []string{"sh", "-c", j.Settings.Install}}}
	if j.Settings.Install == "" {
		if steps, err = installs(j.Checkout, filepath.Join(j.Suite, filepath.Dir(j.Settings.Config))); err != nil {
			return err
		}
		if j.StartsApp {
			steps = append(install.Around(j.Checkout, j.Suite, steps), steps...)
		}
	}
	env = slices.Concat(env, variables(j.Secrets.Install))
	for _, step := range steps {
		p := process{stage: Install, argv: step.Argv, dir: step.Dir, env: env, timeout: installTimeout, hidden: hidden}
		if err := p.run(ctx, launch); err != nil {
			return err
		}
	}
	return nil
}

// installs returns the commands that install a suite's dependencies, in order.
func installs(root, suite string) (steps []install.Step, err error) {
	installer := repair.Installer(os.DirFS(suite))
	switch installer {
	case "maven": // it fetches them as it runs the tests
	case "pip":
		steps, err = install.Python(root, suite)
	default:
		steps = make([]install.Step, 1)
		steps[0], err = install.Node(root, suite)
	}
	if err != nil {
		return nil, &Failure{Stage: Install, Command: installer + " install", Cause: "was not run, as " + err.Error()}
	}
	if download := repair.Download(os.DirFS(suite)); download != nil {
		steps = append(steps, install.Step{Dir: suite, Argv: download})
	}
	return steps, nil
}
