package runner

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"runtime"
	"syscall"
	"time"

	"github.com/darn-ci/darn/internal/clock"
	"github.com/darn-ci/darn/repair/internal/process"
)

var displayNumber = regexp.MustCompile(`(?m)^\d+$`)

// display returns the variable that gives Cypress an X server, if it needs one, and what stops that. Left to themselves,
// two that start at once take the same display.
func display(ctx context.Context, env []string) (variables []string, stop func(), err error) {
	if runtime.GOOS != "linux" || process.Getenv(env, "DISPLAY") != "" {
		return nil, func() {}, nil
	}
	server, err := process.Command{
		Env: env, Argv: []string{"Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp"},
		Signal: syscall.SIGTERM,
	}.Start(ctx)
	if errors.Is(err, exec.ErrNotFound) {
		return nil, nil, errors.New("there is no Xvfb on PATH, which Cypress needs; install it, as with apt-get install xvfb")
	} else if err != nil {
		return nil, nil, err
	}
	for !server.Ended() && clock.Sleep(ctx, 20*time.Millisecond) {
		if number := displayNumber.FindString(server.Output(process.MaxOutput)); number != "" {
			return []string{"DISPLAY=:" + number}, server.Stop, nil
		}
	}
	server.Stop()
	return nil, nil, fmt.Errorf("the display that Cypress needs does not start; Xvfb says: %s", server.Output(500))
}
