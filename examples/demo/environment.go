package main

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
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/darn-ci/darn/vcs/githubtest"
)

// environment is the stand-in for GitHub, `darn serve`, and the previews. close ends them all.
type environment struct {
	// root is darn's repository, and darn its binary.
	root, darn string
	// out gets the commentary.
	out io.Writer

	// sandboxed is set if the service has a sandbox.
	sandboxed bool

	dir    string
	github *githubtest.Server
	repo   *githubtest.Repo
	// log has the service's log lines.
	log     <-chan string
	closers []func() error
}

// open starts the stand-in and the service, with any more settings. spec may be nil.
func (s *environment) open(ctx context.Context, spec *githubtest.Spec, settings ...string) (err error) {
	if s.dir, err = os.MkdirTemp("", "darn-demo"); err != nil {
		return err
	}
	s.closers = append(s.closers, func() error { return os.RemoveAll(s.dir) })
	if s.github, err = githubtest.Start(filepath.Join(s.dir, "github"), spec); err != nil {
		return err
	}
	s.closers = append(s.closers, s.github.Close)
	s.repo = s.github.AddRepo("acme", "shop")

	key := filepath.Join(s.dir, "app.pem")
	if err := os.WriteFile(key, s.github.PrivateKey, 0o600); err != nil {
		return err
	}
	// A job does not read the user's .npmrc, which may be what names their registry.
	registry, err := command(ctx, s.root, nil, "npm", "config", "get", "registry").Output()
	if err != nil {
		return fmt.Errorf("ask npm for its registry: %w", err)
	}
	s.say("darn serve starts, as a GitHub App of a stand-in for GitHub on this machine.")
	env := []string{
		fmt.Sprint("DARN_APP_ID=", githubtest.AppID), "DARN_PRIVATE_KEY_FILE=" + key,
		"DARN_WEBHOOK_SECRET=" + s.github.WebhookSecret,
		"DARN_GITHUB_URL=" + s.github.URL, "DARN_LISTEN=127.0.0.1:0", "DARN_DATABASE=darn.db", "DARN_LLM_MODEL=",
		"DARN_ALLOW_PRIVATE=127.0.0.1", "DARN_CACHE=cache", "npm_config_registry=" + strings.TrimSpace(string(registry)),
	}
	env = append(env, settings...)
	address, err := s.serve(ctx, append(env, "DARN_SANDBOX=bubblewrap"))
	s.sandboxed = address != ""
	if !s.sandboxed && err == nil {
		s.say("The demo runs only its own example, so it goes on with DARN_SANDBOX=none.")
		address, err = s.serve(ctx, append(env, "DARN_SANDBOX=none"))
	}
	s.github.SendWebhooksTo("http://" + address + "/webhook")
	return err
}

// serve starts the service and returns its address, or "" if it has no sandbox.
func (s *environment) serve(ctx context.Context, env []string) (address string, err error) {
	if s.log, err = s.start(command(ctx, s.dir, env, s.darn, "serve")); err != nil {
		return "", err
	}
	match, err := s.await(ctx, regexp.MustCompile(`msg=listening address=(\S+)|there is no sandbox`))
	if err != nil {
		return "", err
	}
	return match[1], nil
}

func (s *environment) close() error {
	var errs []error
	for _, closer := range slices.Backward(s.closers) {
		errs = append(errs, closer())
	}
	s.closers = nil
	return errors.Join(errs...)
}

func (s *environment) say(line string) { fmt.Fprintln(s.out, "==>", line) }

// logNoise matches the fields of the service's log that the commentary can do without.
var logNoise = regexp.MustCompile(`\b(time|level|job|delivery|repo|sha)=\S+ ?|msg=`)

// await shows the service's log until a line matches, and returns the match.
func (s *environment) await(ctx context.Context, pattern *regexp.Regexp) ([]string, error) {
	for {
		line, err := next(ctx, s.log)
		if err != nil {
			return nil, fmt.Errorf("wait for darn serve: %w", err)
		}
		fmt.Fprintln(s.out, "    darn:", logNoise.ReplaceAllString(line, ""))
		if match := pattern.FindStringSubmatch(line); match != nil {
			return match, nil
		}
	}
}

// awaitJob waits until the service has ended a repair job, one way or another.
func (s *environment) awaitJob(ctx context.Context) error {
	_, err := s.await(ctx, regexp.MustCompile(`msg=finished|level=ERROR`))
	return err
}

// command returns a command that is interrupted when ctx ends, so that it can end its own children.
func command(ctx context.Context, dir string, env []string, argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	// In a group of its own, it gets one interrupt from Ctrl-C and not two.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = time.Minute
	return cmd
}

// start starts a server that runs until close, and returns the lines that it prints.
func (s *environment) start(cmd *exec.Cmd) (<-chan string, error) {
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	lines := make(chan string, 1000)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(output); scanner.Scan(); {
			lines <- scanner.Text()
		}
	}()
	s.closers = append(s.closers, func() error {
		_ = cmd.Cancel() // fails if it has already ended
		_ = cmd.Wait()   // reports the interrupt
		return nil
	})
	return lines, nil
}

func next(ctx context.Context, lines <-chan string) (string, error) {
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case line, running := <-lines:
		if !running {
			return "", errors.New("it has stopped")
		}
		return line, nil
	}
}
