package deliver

import (
	"context"
	"errors"

	"github.com/darn-ci/darn/config"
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
