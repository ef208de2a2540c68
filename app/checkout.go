package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/darn-ci/darn/app/internal/deliver"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/internal/revision"
	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs"
)

// checkoutFlags say what a command takes from the checkout that holds its suite.
type checkoutFlags struct {
	base, settings string
	noCache        bool
}

// launchFlags adds those that say how the app is started.
func launchFlags(f *pflag.FlagSet, l *repair.Launch) {
	f.StringVar(&l.Start, "start", "", "shell `COMMAND` that runs the app, if the config has no webServer")
	f.StringVar(&l.Ready, "ready", "", "`URL` that answers once that app is up")
	f.BoolVar(&l.ByTests, "tests-start-app", false, "start no server, since the suite's own fixtures start the app")
	f.StringVar(&l.Build, "build", "", "shell `COMMAND` that builds the app before it is first started")
	f.StringVar(&l.Install, "install", "",
		"shell `COMMAND` that installs the base's dependencies, if its lock file differs")
}

func (c *checkoutFlags) add(f *pflag.FlagSet, baseDefault string) {
	f.StringVar(&c.base, "base", "", "git `REF` where the tests pass: the app's diff is taken against it, and without "+
		"--base-url the app is started from it (default: "+baseDefault+")")
	c.addSettings(f)
	f.BoolVar(&c.noCache, "no-cache", false, "neither use nor keep a cached run on the base")
}

func (c *checkoutFlags) addSettings(f *pflag.FlagSet) {
	f.StringVar(&c.settings, "settings", "", "`FILE` that says how the app starts (default: "+config.RepositoryFile+")")
}

// complete fills in the options from the checkout: its settings, and the commits to compare with.
func (c checkoutFlags) complete(ctx context.Context, o *repair.Options) (err error) {
	if err := c.applySettings(o); err != nil || !isFolder(o.Dir) {
		return err
	}
	if cache, err := os.UserCacheDir(); err == nil && !c.noCache {
		o.Cache = filepath.Join(cache, "darn-baselines")
	}
	switch {
	case c.base != "":
		o.Bases = make([]revision.Revision, 1)
		o.Bases[0], err = vcs.Revision(ctx, o.Dir, c.base)
	case o.URL == "":
		o.Bases, err = vcs.LikelyGreen(ctx, o.Dir)
	}
	return err
}

// applySettings takes from the repository's settings how to start the app, where the flags do not say.
func (c checkoutFlags) applySettings(o *repair.Options) error {
	if o.Config != "" {
		o.Config = pathIn(o.Dir, o.Config)
	}
	folder := vcs.Folder(o.Dir)
	settings, err := c.readSettings(o.Dir, folder)
	if err != nil && (o.URL == "" || c.settings != "") {
		return err
	}
	// From the root of a repository with one suite, that is the one.
	if all := settings.Suites; o.URL == "" && o.Config == "" && o.Dir == "." && folder == "" && len(all) == 1 {
		o.Dir, folder = all[0].Dir(), all[0].Dir()
	}
	suite := settings.Suite(folder)
	if deliver.Launch(o, suite); o.URL == "" {
		o.Command, o.Origins = cmp.Or(o.Command, suite.Command), append(o.Origins, suite.Origins...)
	}
	return nil
}

// readSettings reads those of the repository in which dir is a folder.
func (c checkoutFlags) readSettings(dir, folder string) (settings config.Repository, err error) {
	up := strings.Repeat("../", len(strings.FieldsFunc(folder, func(r rune) bool { return r == '/' })))
	name := cmp.Or(c.settings, dir+"/"+up+config.RepositoryFile)
	file, err := os.Open(name)
	if c.settings == "" && (errors.Is(err, fs.ErrNotExist) || !isFolder(dir)) {
		return settings, nil
	} else if err != nil {
		return settings, fmt.Errorf("read the settings: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, config.MaxRepositoryFile+1))
	if err == nil {
		settings, err = config.ParseRepository(data)
	}
	if err != nil {
		return settings, fmt.Errorf("%s has mistakes:\n%w", cmp.Or(c.settings, config.RepositoryFile), err)
	}
	return settings, nil
}

// pathIn returns the path from dir of a file that is named from there, or from the current folder.
func pathIn(dir, name string) string {
	if _, err := os.Stat(filepath.Join(dir, name)); err != nil || filepath.IsAbs(name) {
		from, _ := filepath.Abs(dir) // then the name stays as it is
		to, _ := filepath.Abs(name)
		if relative, err := filepath.Rel(from, to); err == nil && filepath.IsLocal(relative) {
			name = relative
		}
	}
	return filepath.ToSlash(filepath.Clean(name))
}
