package project

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/bypass"
	"github.com/darn-ci/darn/repair/internal/deploy"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/workspace"
)

// Copy is a suite's temporary copy, and what takes its browser past the protection of a preview.
type Copy struct {
	*workspace.Workspace
	// Dotenv holds the content of the suite's dotenv files.
	Dotenv  []string
	proxies *bypass.Proxies // nil unless the sites take headers
}

// NewCopy copies the suite in the folder setup.Name, and sets up its tests to run there with env, on some sites. For
// one that darn is to start, it copies the app too. From then on the log knows the suite's secrets.
func (l Log) NewCopy(
	ctx context.Context, env []string, setup *runner.Setup, sites ...deploy.Deployment,
) (*Copy, error) {
	needs := workspace.Needs{Env: TestEnv(env), Command: setup.Command, App: slices.ContainsFunc(sites, started)}
	sites = slices.DeleteFunc(slices.Clone(sites), func(d deploy.Deployment) bool { return d.URL == "" })
	w, err := workspace.Copy(ctx, setup.Name, needs)
	if err != nil {
		return nil, err
	}
	setup.Dir, setup.Prefix, setup.Scratch, setup.Env = w.Dir, w.Prefix, w.Scratch, w.Env
	setup.Password = l.Secrets.AddPassword

	files, shown := w.Named, slices.Clone(setup.Origins)
	for _, variable := range env {
		if name, value, _ := strings.Cut(variable, "="); strings.Contains(strings.ToUpper(name), "ENV") {
			files = append(files, value) // as in DOTENV_CONFIG_PATH
		}
	}
	for _, site := range sites {
		shown = append(shown, site.URL)
	}
	c := &Copy{Workspace: w, Dotenv: l.Secrets.AddDotenv(files, env, shown)}
	for _, path := range w.TooLarge {
		l.Say("The tests run in a copy that lacks %s, which has over 50,000 files or 1 GiB", path)
	}
	if c.proxies, err = l.OpenProxies(ctx, env, setup, sites...); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func started(d deploy.Deployment) bool { return d.Source != "" }

// Close removes the copy, which may be nil.
func (c *Copy) Close() (err error) {
	if c == nil {
		return nil
	}
	if c.proxies != nil {
		err = c.proxies.Close()
	}
	return errors.Join(err, c.Workspace.Close())
}

// TestEnv returns an environment as tests get it, with none of darn's own variables.
func TestEnv(env []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(v string) bool { return strings.HasPrefix(v, "DARN_") })
}
