package isolate

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	// stopGrace is how long an interrupted child has to end the browsers that it started.
	stopGrace = 10 * time.Second
	keptBytes = 16 << 10
	keptLines = 15
)

// process is a child, run in a process group of its own.
type process struct {
	stage   Stage
	argv    []string
	dir     string
	env     []string
	timeout time.Duration
	// okStatus is the highest exit status that is not a failure.
	okStatus int
	// hidden holds the replacements to make in its output.
	hidden []string
}

// run waits for the child and then kills what is left of its group.
func (p process) run(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	var output tail
	cmd := exec.CommandContext(limited, p.argv[0], p.argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = p.dir, p.env, &output, &output
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
	cmd.WaitDelay = stopGrace
	err := cmd.Run()
	if cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // fails when nothing is left
	}

	failure := &Failure{Stage: p.stage, Command: filepath.Base(p.argv[0]) + " " + p.argv[1], Log: lastLines(hide(p.hidden, string(output)))}
	switch status := cmd.ProcessState.ExitCode(); {
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		failure.Cause = fmt.Sprintf("was stopped after %.0f minutes", p.timeout.Minutes())
	case errors.Is(err, exec.ErrNotFound):
		failure.Cause = "could not start, as it is not installed on darn's server"
	case cmd.ProcessState == nil:
		return fmt.Errorf("start %s: %w", failure.Command, err)
	case status < 0:
		failure.Cause = "ended with " + cmd.ProcessState.String()
	case status > p.okStatus:
		failure.Cause = fmt.Sprintf("exited with status %d", status)
	default:
		return nil
	}
	return failure
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	if len(*t) > 2*keptBytes {
		*t = append((*t)[:0], (*t)[len(*t)-keptBytes:]...)
	}
	return len(p), nil
}

func lastLines(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(0, len(lines)-keptLines):], "\n")
}
