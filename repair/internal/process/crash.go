package process

import (
	"io"
	"os/exec"
	"syscall"
)

// AfterCrash has a shell script run with an argument, if darn ends before it calls release. The script waits in a
// process of its own, on a pipe that only darn writes to.
func AfterCrash(script, argument string) (release func()) {
	cmd := exec.Command("sh", "-c", "read -r _ || { "+script+"; }", "darn-cleanup", argument)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = "/", []string{"PATH=/usr/bin:/bin"}, &syscall.SysProcAttr{Setsid: true}
	pipe, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return func() {} // darn still cleans up whenever it ends in order
	}
	return func() {
		_, _ = io.WriteString(pipe, "\n") // whoever has ended the script has released it
		_ = cmd.Wait()
	}
}
