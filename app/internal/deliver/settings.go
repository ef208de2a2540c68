package deliver

import (
	"cmp"
	"context"
	"errors"
	"io/fs"

	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs"
)

// Settings returns a repository's, from its default branch, since the branch under repair must have no say in them.
// If they have mistakes, it returns those and the defaults.
func Settings(ctx context.Context, github *vcs.Client) (config.Repository, config.Mistakes, error) {
	data, err := github.Git.DefaultBranchFile(ctx, config.RepositoryFile)
	if errors.Is(err, vcs.ErrTooLarge) {
		data, err = make([]byte, config.MaxRepositoryFile+1), nil
	}
	if err != nil {
		return config.Repository{}, nil, err
	}
	settings, err := config.ParseRepository(data)
	mistakes, _ := errors.AsType[config.Mistakes](err)
	return settings, mistakes, nil
}

// Launch takes from a suite's settings how its app is started, as far as the options do not say.
func Launch(o *repair.Options, s config.Suite) {
	l := &o.Launch
	if l.Start == "" && !l.ByTests {
		l.Start, l.Ready, l.ByTests = s.Start, cmp.Or(l.Ready, s.Ready), s.TestsStartApp
	}
	o.Config, l.Build, l.Install = cmp.Or(o.Config, s.Config), cmp.Or(l.Build, s.Build), cmp.Or(l.Install, s.Install)
}

// CanStart reports whether darn heal can start the app of a suite in a repository by itself.
func CanStart(repository fs.FS, s config.Suite) bool {
	files, err := fs.Sub(repository, s.Dir())
	return s.Start != "" || s.TestsStartApp || err == nil && repair.HasWebServer(files, s.Config)
}
