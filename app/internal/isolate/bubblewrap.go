package isolate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/darn-ci/darn/app/internal/netguard"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/repair"
)

// sharedMemory is the size in bytes of a job's /dev/shm.
const sharedMemory = 512 << 20

var errNotEntered = errors.New("the sandbox did not start")

// Bubblewrap runs each command of a job in namespaces of its own, on this machine.
type Bubblewrap struct {
	settings config.Sandbox
	// self is this program, which is started in each sandbox to set up its network: see Inside.
	bwrap, self string
	mounts      []string
	resolver    resolver
}

// OpenBubblewrap works out what jobs may read, given the service's environment, and tries a sandbox.
func OpenBubblewrap(ctx context.Context, settings config.Sandbox, environ []string) (_ *Bubblewrap, err error) {
	b := &Bubblewrap{settings: settings, resolver: readResolver()}
	if b.bwrap, err = exec.LookPath("bwrap"); err != nil {
		return nil, errors.New("bwrap is not on PATH: install bubblewrap, which needs Linux")
	}
	if b.self, err = os.Executable(); err != nil {
		return nil, err
	}
	if b.mounts, err = readable(settings, environ); err != nil {
		return nil, err
	}
	if settings.Cache != "" {
		b.settings.Cache = resolved(settings.Cache)
		if err := os.MkdirAll(b.settings.Cache, 0o700); err != nil {
			return nil, fmt.Errorf("%w: set DARN_CACHE to a folder that this user can write to, or to off", err)
		}
	}
	return b, b.try(ctx, environ)
}

func (b *Bubblewrap) try(ctx context.Context, environ []string) error {
	dir, err := os.MkdirTemp("", "darn")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	env, err := cleanEnv(environ, dir)
	if err != nil {
		return err
	}
	c := cell{Bubblewrap: b, guard: netguard.New(), job: Job{Checkout: dir, Scratch: dir}}
	err = process{argv: []string{"node", "--version"}, dir: dir, env: env, timeout: time.Minute}.run(ctx, c.launch)
	if failure, ok := errors.AsType[*Failure](err); ok {
		return fmt.Errorf("in the sandbox, %w: %s: name the folders that it needs in DARN_JOB_MOUNTS", err, failure.Log)
	} else if err != nil {
		return fmt.Errorf("%w: allow bwrap 0.7 or later to make user namespaces, as docs/security.md describes", err)
	}
	return nil
}

func (b *Bubblewrap) heal(ctx context.Context, r Runner, job Job) (*repair.Result, error) {
	c := cell{Bubblewrap: b, guard: r.Guard, job: job, darn: r.Darn}
	var cacheEnv []string
	if b.settings.Cache != "" && job.Repo != 0 && !job.Fork {
		files, release, err := holdCache(b.settings.Cache, job.Repo)
		if err != nil {
			return nil, err
		}
		defer release()
		c.cache, cacheEnv = files, cacheVariables(r.Environ)
	}
	result, err := r.run(ctx, job, c.launch, cacheEnv)
	if notice := c.refused.notice(); notice != "" && result != nil {
		result.Notices = append(result.Notices, notice)
	} else if failure, ok := errors.AsType[*Failure](err); ok && notice != "" {
		failure.Log += "\n" + notice
	}
	return result, err
}

// cell is what the sandboxes of one job have in common.
type cell struct {
	*Bubblewrap
	guard       *netguard.Guard
	job         Job
	darn, cache string
	refused     refusals
}

// launch runs a command in a new sandbox, and serves its network until it ends.
func (c *cell) launch(ctx context.Context, cmd *exec.Cmd, stop context.CancelCauseFunc) error {
	// The sandbox is killed when the thread that started it ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	gate := c.gateway(ctx, cmd.Env)
	var ports []string
	for _, port := range gate.ports {
		ports = append(ports, strconv.Itoa(int(port)))
	}
	ours, theirs, err := newHandover()
	if err != nil {
		return err
	}
	defer ours.Close()
	defer theirs.Close()
	cmd.ExtraFiles = []*os.File{theirs}
	var etc []string
	for name, content := range c.etc() {
		file, err := piped(content)
		if err != nil {
			return err
		}
		defer file.Close()
		etc = append(etc, "--ro-bind-data", strconv.Itoa(handoverFD+len(cmd.ExtraFiles)), "/etc/"+name)
		cmd.ExtraFiles = append(cmd.ExtraFiles, file)
	}
	cmd.Args = slices.Concat([]string{c.bwrap}, c.arguments(etc, cmd.Dir), []string{"--", insideSelf, InsideCommand, enterMode, strings.Join(ports, ",")}, cmd.Args)
	cmd.Path, cmd.Dir = c.bwrap, "/"
	if err := errors.Join(cmd.Start(), theirs.Close()); err != nil {
		return err
	}

	inside, err := receive(ours)
	if err != nil {
		_ = cmd.Process.Kill() // it has usually ended, having said why
		return fmt.Errorf("%w (%w)", errNotEntered, errors.Join(err, cmd.Wait()))
	}
	defer inside.proc.Close()
	var serving sync.WaitGroup
	defer serving.Wait()
	running, ended := context.WithCancel(ctx)
	defer ended()
	serving.Go(func() { gate.serve(running, inside) })
	serving.Go(func() { watch(running, inside.proc, c.settings, stop) })
	err = cmd.Wait()
	awaitEmpty(inside.proc)
	return err
}

// Where a sandbox has this program, and the repository's cache.
const (
	insideSelf  = "/run/darn/self"
	insideCache = "/run/darn/cache"
)

// etc returns the files that a sandbox has in place of the machine's.
func (c *cell) etc() map[string]string {
	return map[string]string{"passwd": "darn:x:0:0::" + filepath.Join(c.job.Scratch, "home") + ":/bin/sh\n", "group": "darn:x:0:\n", "resolv.conf": c.resolver.inside}
}

// piped returns a file from which a short text can be read.
func piped(text string) (*os.File, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	_, err = w.WriteString(text)
	return r, errors.Join(err, w.Close())
}

// arguments returns bwrap's, given those for the files of etc.
func (c *cell) arguments(etc []string, dir string) []string {
	args := []string{
		"--unshare-user", "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try", "--die-with-parent", "--new-session",
		// Under any other id, bwrap adds a second user namespace, from which the network cannot be set up.
		"--uid", "0", "--gid", "0", "--hostname", "localhost",
		"--cap-drop", "ALL", "--cap-add", "CAP_NET_ADMIN", "--cap-add", "CAP_NET_BIND_SERVICE", "--cap-add", "CAP_SETPCAP",
		"--proc", "/proc", "--dev", "/dev", "--size", strconv.Itoa(sharedMemory), "--tmpfs", "/dev/shm",
		"--size", strconv.Itoa(sharedMemory), "--tmpfs", "/tmp",
	}
	args = slices.Concat(args, c.mounts, etc, []string{"--ro-bind", c.self, insideSelf})
	for _, path := range append(c.job.inputs(), &c.darn) {
		if *path != "" && !within(*path, c.job.Checkout) && !within(*path, c.job.Scratch) {
			args = append(args, "--ro-bind", *path, *path)
		}
	}
	if c.cache != "" {
		args = append(args, "--bind", c.cache, insideCache)
	}
	return append(args, "--bind", c.job.Checkout, c.job.Checkout, "--bind", c.job.Scratch, c.job.Scratch,
		"--remount-ro", "/dev", "--remount-ro", "/", "--chdir", dir)
}
