package webdriver

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"time"
)

// FindDriver returns the path of named, if that is not empty; otherwise of a chromedriver beside the browser, on PATH
// or in Selenium's cache.
func FindDriver(named, browser string) (string, error) {
	places := []string{filepath.Join(filepath.Dir(browser), "chromedriver"), "chromedriver"}
	if home, err := os.UserHomeDir(); err == nil {
		cached, _ := filepath.Glob(filepath.Join(home, ".cache/selenium/chromedriver/*/*/chromedriver"))
		places = append(places, cached[max(len(cached)-1, 0):]...)
	}
	if named != "" {
		places = []string{named}
	}
	for _, place := range places {
		if path, err := exec.LookPath(place); err == nil {
			return filepath.Abs(path)
		}
	}
	if named != "" {
		return "", fmt.Errorf("CHROMEDRIVER_BIN names %s, which is not a program; set it to the path of chromedriver", named)
	}
	return "", errors.New("no chromedriver was found; install the one for your browser (chromium-driver on Debian), " +
		"or set CHROMEDRIVER_BIN")
}

var started = regexp.MustCompile(`started successfully on port (\d+)`)

// startDriver returns the address of a new chromedriver, and the function that ends it with its browsers.
func startDriver(ctx context.Context, path string, env []string) (address string, stop func(), err error) {
	// On a busy machine it now and then ends at once, perhaps because the port that it picked is taken.
	for range 4 {
		if address, stop, err = tryDriver(ctx, path, env); err == nil || ctx.Err() != nil {
			break
		}
	}
	return address, stop, err
}

func tryDriver(ctx context.Context, path string, env []string) (address string, stop func(), err error) {
	output, input, err := os.Pipe()
	if err != nil {
		return "", nil, err
	}
	cmd := exec.CommandContext(ctx, path, "--port=0")
	cmd.Env, cmd.Stdout, cmd.SysProcAttr = env, input, &syscall.SysProcAttr{Setpgid: true}
	if err := errors.Join(cmd.Start(), input.Close()); err != nil {
		return "", nil, errors.Join(fmt.Errorf("start %s: %w", path, err), output.Close())
	}
	stop = func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // it may have ended by itself
		_ = cmd.Wait()
		// The pipe ends with the last of the browser's processes, which until then may write to its profile.
		_ = output.SetReadDeadline(time.Now().Add(2 * time.Second))
		_, _ = io.Copy(io.Discard, output)
		_ = output.Close()
	}
	_ = output.SetReadDeadline(time.Now().Add(time.Minute))
	var last string
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if m := started.FindStringSubmatch(lines.Text()); m != nil {
			return "http://127.0.0.1:" + m[1], stop, nil
		}
		last = lines.Text()
	}
	stop()
	return "", nil, fmt.Errorf("%s does not start (%q); set CHROMEDRIVER_BIN to a chromedriver that does", path, last)
}
