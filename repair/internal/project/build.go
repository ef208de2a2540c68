package project

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/darn-ci/darn/internal/install"
	"github.com/darn-ci/darn/repair/internal/deploy"
	"github.com/darn-ci/darn/repair/internal/process"
)

// build runs the user's command for that. Without one, it builds again each package whose output is of other sources.
func (p *Project) build(ctx context.Context, v *version) error {
	if command := p.options.Launch.Build; command != "" {
		v.built = true
		p.Say("Building %s", v.Source)
		return deploy.Run(ctx, install.Step{Dir: v.copy.Dir, Argv: process.Shell(v.copy.Relocate(command))},
			v.env(), p.sayDetail)
	}
	stale, err := p.removeStaleOutput(v)
	if err != nil {
		return err
	}
	if p.head.built {
		stale = append(stale, slices.DeleteFunc(v.buildable(), func(dir string) bool {
			return slices.Contains(stale, dir)
		})...)
	}
	if len(stale) == 0 {
		return nil
	}
	// The output may be left over from long ago, beside a development server that needs none.
	if err := p.runBuilds(ctx, v, stale); err != nil {
		p.SayError("The app is started without a build, since", err)
	}
	return ctx.Err()
}

// removeStaleOutput removes from a version's copy what was built before the sources were last edited. It returns the
// packages to build again, in order.
func (p *Project) removeStaleOutput(v *version) (stale []string, err error) {
	// A file that has gone has no time, so its folder counts as edited now.
	lost := map[string]bool{}
	for _, r := range p.options.Bases {
		for _, name := range p.OfTheApp(r) {
			name = filepath.Join(v.copy.Repository, name)
			if _, err := os.Lstat(name); err != nil {
				lost[filepath.Dir(name)] = true
			}
		}
	}
	var latest time.Time
	all := packagesIn(v.copy.Repository, func(path string, info fs.FileInfo) (edited time.Time) {
		own, _ := filepath.Rel(v.copy.Dir, path) // both are absolute
		switch {
		case lost[filepath.Dir(path)]:
			edited = time.Now()
		case info.Mode().IsRegular() && !strings.HasPrefix(info.Name(), "darn-") && !p.Code.IsTestCode(own):
			edited = info.ModTime()
		}
		latest = later(latest, edited)
		return edited
	})
	served := v.buildable()
	for _, k := range all {
		// These hold a cache for a development server, or else a build whose absence stops the server.
		err = errors.Join(err, os.RemoveAll(filepath.Join(k.dir, ".next")), os.RemoveAll(filepath.Join(k.dir, ".nuxt")))
		// The app may take any file into its bundle.
		if slices.Contains(served, k.dir) {
			k.edited = latest
		}
		if k.builds() && slices.ContainsFunc(k.outputs,
			func(output string) bool { return k.edited.After(lastWritten(output)) }) {
			for _, output := range k.outputs {
				err = errors.Join(err, os.RemoveAll(output))
			}
			stale = append(stale, k.dir)
		}
	}
	return stale, err
}

func (p *Project) runBuilds(ctx context.Context, v *version, packages []string) error {
	p.Say("Building %s", v.Source)
	v.built = !slices.ContainsFunc(v.buildable(), func(dir string) bool { return !slices.Contains(packages, dir) })
	for _, dir := range packages {
		if err := deploy.Run(ctx, install.Script(v.copy.Repository, dir, "build"), v.env(), p.sayDetail); err != nil {
			return err
		}
	}
	return nil
}

// buildable returns the packages with a build in which the version's servers run.
func (v *version) buildable() (packages []string) {
	for _, s := range v.app.Servers {
		if dir := packageWithBuild(v.copy.Repository, s.Dir); dir != "" && !slices.Contains(packages, dir) {
			packages = append(packages, dir)
		}
	}
	return packages
}

// lastWritten returns the latest time of the files at a path.
func lastWritten(path string) (latest time.Time) {
	_ = filepath.WalkDir(path, func(_ string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return nil // what is not there has no time
		}
		if info, err := d.Info(); err == nil && info.ModTime().After(latest) {
			latest = info.ModTime()
		}
		return nil
	})
	return latest
}
