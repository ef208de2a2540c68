package deliver

import (
	"context"
	"io/fs"
	"os"

	"github.com/darn-ci/darn/app/internal/scratch"
	"github.com/darn-ci/darn/internal/revision"
	"github.com/darn-ci/darn/vcs"
)

// fresh is a checkout that no code of the repository has run in.
type fresh struct {
	*vcs.Checkout
	// files does not follow a link out of it.
	files fs.FS
}

// withFresh calls use with a new checkout of the commit, which it removes afterwards.
func (t Target) withFresh(ctx context.Context, use func(fresh) error) error {
	dir, err := scratch.New()
	if err != nil {
		return err
	}
	defer dir.Remove(t.Log)
	checkout, err := t.GitHub.Checkout(ctx, dir.Path("repo"), t.SHA)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(checkout.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return use(fresh{checkout, root.FS()})
}

// WithBase calls use with an earlier commit, as compared with this one. For "" that is zero.
func (t Target) WithBase(ctx context.Context, base string, use func(revision.Revision) error) error {
	if base == "" {
		return use(revision.Revision{})
	}
	return t.withFresh(ctx, func(checkout fresh) error {
		r, err := checkout.Revision(ctx, base)
		if err != nil {
			return err
		}
		return use(r)
	})
}
