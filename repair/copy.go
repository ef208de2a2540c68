package repair

import (
	"context"

	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/workspace"
)

// copySuite makes a copy of the suite in the folder setup.Name, and sets up the tests to run there with env.
// From then on the suite's secrets are known, but for what is in the other addresses that the user has given.
// The caller closes the copy.
func (n narrator) copySuite(
	ctx context.Context, env []string, setup *runner.Setup, shown ...string,
) (*workspace.Workspace, error) {
	w, err := workspace.Copy(ctx, setup.Name, withoutSettings(env))
	if err != nil {
		return nil, err
	}
	setup.Dir, setup.Prefix, setup.Scratch, setup.Env = w.Dir, w.Prefix, w.Scratch, w.Env
	n.addDotenv(w.Named, env, append(shown, setup.URL)...)
	setup.Password = n.secrets.AddPassword
	for _, path := range w.TooLarge {
		n.say("The tests run in a copy that lacks %s, which has over 50,000 files or 1 GiB", path)
	}
	return w, nil
}
