// Package process runs the programs of a repository, and leaves none of them running, even if darn is killed.
package process

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/darn-ci/darn/internal/terminal"
)

// grace is how long a program gets to end by itself, once it is told to.
const grace = 10 * time.Second

// Command is a program to run, in a process group of its own.
type Command struct {
	Dir  string
	Env  []string
	Argv []string
	// Signal tells the group to end. The default is SIGINT.
	Signal syscall.Signal
}

// Shell returns the arguments that run a shell command.
func Shell(command string) []string { return []string{"sh", "-c", command} }

// Process is a Command that has been started.
type Process struct {
	// Done is closed once nothing of the group is running.
	Done chan struct{}

	cancel context.CancelFunc
	status error
	mu     sync.Mutex
	output []byte
}

// Start starts the command. It is told to end when ctx does.
func (c Command) Start(ctx context.Context) (*Process, error) {
	ctx, cancel := context.WithCancel(ctx)
	p := &Process{Done: make(chan struct{}), cancel: cancel}
	cmd := exec.CommandContext(ctx, OnPath(c.Argv[0], c.Env), c.Argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.Dir, c.Env, tail{p}, tail{p}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, max(c.Signal, syscall.SIGINT)) }
	cmd.WaitDelay = grace
	if err := cmd.Start(); err != nil {
		cancel()
		return nil, err
	}
	release := AfterCrash(`kill -s TERM -- "-$1" && sleep 3 && kill -s KILL -- "-$1"`, strconv.Itoa(cmd.Process.Pid))
	go func() {
		defer close(p.Done)
		defer cancel()
		if p.status = cmd.Wait(); errors.Is(p.status, exec.ErrWaitDelay) {
			p.status = nil
		}
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // usually nothing is left to kill
		release()
	}()
	return p, nil
}

// Run runs the command to its end. A failing exit status is no error: see Process.Status.
func (c Command) Run(ctx context.Context) (*Process, error) {
	p, err := c.Start(ctx)
	if err != nil {
		return nil, err
	}
	<-p.Done
	return p, ctx.Err()
}

// Stop ends the process, and returns once it is done.
func (p *Process) Stop() {
	p.cancel()
	<-p.Done
}

// Ended reports whether the process is done.
func (p *Process) Ended() bool {
	select {
	case <-p.Done:
		return true
	default:
		return false
	}
}

// Status says how a process that is done has failed, or is nil.
func (p *Process) Status() error { return p.status }

// Output returns at most the last n bytes of what the process has written, as plain text.
func (p *Process) Output(n int) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return strings.TrimSpace(terminal.Plain(string(p.output[max(len(p.output)-n, 0):])))
}

// MaxOutput is how much of its output a Process keeps.
const MaxOutput = 64 << 10

type tail struct{ *Process }

func (t tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.output = append(t.output, data...)
	t.output = t.output[max(len(t.output)-MaxOutput, 0):]
	return len(data), nil
}

// OnPath finds a program on the PATH that it is to run with, which need not be darn's own.
func OnPath(name string, env []string) string {
	for _, dir := range filepath.SplitList(Getenv(env, "PATH")) {
		path, err := exec.LookPath(filepath.Join(dir, name))
		if err == nil && filepath.IsAbs(path) && !strings.Contains(name, "/") {
			return path
		}
	}
	return name
}

// Getenv returns the value that a variable has in an environment.
func Getenv(env []string, name string) (value string) {
	for _, variable := range env {
		if v, ok := strings.CutPrefix(variable, name+"="); ok {
			value = v
		}
	}
	return value
}
