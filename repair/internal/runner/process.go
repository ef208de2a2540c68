package runner

import (
	"context"
	"strings"

	"github.com/darn-ci/darn/internal/terminal"
	"github.com/darn-ci/darn/repair/internal/process"
)

// execute runs a command, and returns the end of its output. A failing exit status is not an error: tests fail.
func execute(ctx context.Context, dir string, env []string, name string, args ...string) (string, error) {
	output, _, err := exitOf(ctx, dir, env, name, args...)
	return output, err
}

// exitOf is execute, and also reports whether the command succeeded.
func exitOf(ctx context.Context, dir string, env []string, name string, args ...string) (_ string, ok bool, _ error) {
	p, err := process.Command{Dir: dir, Env: env, Argv: append([]string{name}, args...)}.Run(ctx)
	if p == nil {
		return "", false, err
	}
	return p.Output(4096), p.Status() == nil, err
}

func plain(s string) string { return strings.TrimSpace(terminal.Plain(s)) }
