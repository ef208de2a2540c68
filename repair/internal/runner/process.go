package runner

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/darn-ci/darn/internal/terminal"
)

// grace is how long an interrupted framework gets to close its browsers.
const grace = 10 * time.Second

// execute runs a command in its own process group, and leaves nothing of that group running.
// It returns the end of the output. A failing exit status is not an error: tests fail.
func execute(ctx context.Context, dir string, env []string, name string, args ...string) (string, error) {
	output, _, err := exitOf(ctx, dir, env, name, args...)
	return output, err
}

// exitOf is execute, and also reports whether the command succeeded.
func exitOf(ctx context.Context, dir string, env []string, name string, args ...string) (_ string, ok bool, _ error) {
	var output tail
	cmd := exec.CommandContext(ctx, onPath(name, env), args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, env, &output, &output
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
	cmd.WaitDelay = grace
	if err := cmd.Start(); err != nil {
		return "", false, err
	}
	err := cmd.Wait()
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // usually nothing is left to kill
	if _, failed := errors.AsType[*exec.ExitError](err); failed || errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	return plain(string(output)), cmd.ProcessState.Success(), err
}

// onPath finds a program on the PATH that it is to run with, which need not be darn's own.
func onPath(name string, env []string) string {
	for _, dir := range filepath.SplitList(lookup(env, "PATH")) {
		path, err := exec.LookPath(filepath.Join(dir, name))
		if err == nil && filepath.IsAbs(path) && !strings.Contains(name, "/") {
			return path
		}
	}
	return name
}

// tail keeps the last of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const size = 4096
	*t = append(*t, p...)
	*t = (*t)[max(len(*t)-size, 0):]
	return len(p), nil
}

func plain(s string) string { return strings.TrimSpace(terminal.Plain(s)) }
