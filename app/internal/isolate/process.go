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
	maxOutput = 64 << 20
	keptBytes = 16 << 10
	keptLines = 15
)

// overLimit is the cause with which a child is stopped for taking too much, such as "after 15 minutes".
type overLimit string

func (o overLimit) Error() string { return "was stopped " + string(o) }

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

// launcher runs a command to its end. It may call stop with an overLimit or an exhausted.
type launcher func(ctx context.Context, cmd *exec.Cmd, stop context.CancelCauseFunc) error

func launchPlainly(_ context.Context, cmd *exec.Cmd, _ context.CancelCauseFunc) error {
	err := cmd.Run()
	if cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // fails when nothing is left of the group
	}
	return err
}

func (p process) run(ctx context.Context, launch launcher) error {
	limited, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer time.AfterFunc(p.timeout, func() {
		stop(overLimit(fmt.Sprintf("after %.0f minutes", p.timeout.Minutes())))
	}).Stop()
	output := tail{flooded: func() { stop(overLimit(fmt.Sprintf("for printing over %d MiB", maxOutput>>20))) }}
	cmd := exec.CommandContext(limited, p.argv[0], p.argv[1:]...)
	cmd.Dir = p.dir
	cmd.Env = p.env
	cmd.Stdout = &output
	cmd.Stderr = &output
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
	cmd.WaitDelay = stopGrace
	err := launch(limited, cmd, stop)

	failure := &Failure{
		Stage: p.stage, Command: filepath.Base(p.argv[0]) + " " + p.argv[1],
		Log: lastLines(hide(p.hidden, string(output.kept))),
	}
	switch status := cmd.ProcessState.ExitCode(); {
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		failure.Cause = context.Cause(limited).Error()
		_, failure.Exhausted = errors.AsType[exhausted](context.Cause(limited))
	case errors.Is(err, exec.ErrNotFound):
		failure.Cause = "could not start, as it is not installed on darn's server"
	case errors.Is(err, errNotEntered):
		return fmt.Errorf("%w: %s", err, failure.Log)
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

// tail keeps the end of what is written to it, and calls flooded once that is over maxOutput.
type tail struct {
	kept    []byte
	written int64
	flooded func()
}

func (t *tail) Write(p []byte) (int, error) {
	t.kept = append(t.kept, p...)
	if len(t.kept) > 2*keptBytes {
		t.kept = append(t.kept[:0], t.kept[len(t.kept)-keptBytes:]...)
	}
	t.written += int64(len(p))
	if t.written > maxOutput {
		t.flooded()
	}
	return len(p), nil
}

func lastLines(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(0, len(lines)-keptLines):], "\n")
}
