package deploy

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/darn-ci/darn/internal/clock"
	"github.com/darn-ci/darn/internal/install"
	"github.com/darn-ci/darn/repair/internal/process"
)

// Run runs a command that installs or builds an app, and tells of its progress.
func Run(ctx context.Context, step install.Step, env []string, say func(line string)) error {
	shown := strings.Join(step.Argv, " ")
	if step.Argv[0] == "sh" {
		shown = step.Argv[len(step.Argv)-1]
	}
	say(shown)
	p, err := process.Command{Dir: step.Dir, Env: env, Argv: step.Argv, Signal: syscall.SIGTERM}.Start(ctx)
	if err != nil {
		return &CommandError{Command: shown, Cause: fmt.Sprintf("cannot be run (%v)", err)}
	}
	defer follow(p, say)()
	if <-p.Done; p.Status() != nil && ctx.Err() == nil {
		return failed(shown, fmt.Sprintf("failed (%v)", p.Status()), p)
	}
	return ctx.Err()
}

// follow tells the latest line of a process's output now and then, until it is stopped.
func follow(p *process.Process, say func(line string)) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var telling sync.WaitGroup
	telling.Go(func() {
		for began := time.Now(); clock.Sleep(ctx, 10*time.Second); {
			output := p.Output(process.MaxOutput)
			last := output[strings.LastIndex(output, "\n")+1:]
			say(strings.TrimSuffix(fmt.Sprintf("still at work after %v: %s", time.Since(began).Round(time.Second), last), ": "))
		}
	})
	return func() { cancel(); telling.Wait() }
}

// CommandError is the error for a command that installs, builds or starts an app.
type CommandError struct{ Command, Cause, Log string }

// failed returns the error for a process of a command, with the end of its output.
func failed(command, cause string, p *process.Process) *CommandError {
	const shownLines = 20
	// Whole lines keep a secret in a form that is recognised.
	lines := strings.Split(p.Output(process.MaxOutput), "\n")
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" || len(line) > 1000 })
	return &CommandError{command, cause, strings.Join(lines[max(len(lines)-shownLines, 0):], "\n")}
}

func (e *CommandError) Error() string {
	if e.Log == "" {
		return fmt.Sprintf("`%s` %s", e.Command, e.Cause)
	}
	return fmt.Sprintf("`%s` %s. Its output ends:\n%s", e.Command, e.Cause, e.Log)
}
