package deploy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/darn-ci/darn/internal/clock"
	"github.com/darn-ci/darn/repair/internal/process"
)

// App says how to start one on this machine.
type App struct {
	// Servers are started in order, each once the one before it is ready.
	Servers []Server `json:"servers"`
	// URL is where the tests find it. If it is empty, that is where the first server with an address is.
	URL string `json:"url"`
	// Env holds the variables that the suite's config has set, such as a port that it has picked.
	Env []string `json:"env"`
	// MayLackBuild has Start fail if a server is up and has no page, as one that serves a missing folder does.
	MayLackBuild bool `json:"-"`
}

// Server is one program of an app. It is ready once Ready answers, Port is open or its output matches Prints.
type Server struct {
	Command string   `json:"command"`
	Dir     string   `json:"dir"`
	Env     []string `json:"env"`
	Ready   string   `json:"ready"`
	Port    int      `json:"port"`
	Prints  string   `json:"prints"`
	// TimeoutMS is how long it may take to get ready.
	TimeoutMS int `json:"timeout"`
	// Interrupt is set if it is to be stopped with SIGINT, and not with SIGTERM.
	Interrupt bool `json:"interrupt"`
}

// StartTimeout is how long a server may take that the user has named by a command alone.
const StartTimeout = 5 * time.Minute

func (s Server) address() *url.URL {
	if s.Port != 0 {
		return &url.URL{Scheme: "http", Host: "localhost:" + strconv.Itoa(s.Port)}
	}
	return Head(s.Ready).Address()
}

// Address returns where the tests find the app, or an error if that is not on this machine.
func (a App) Address() (string, error) {
	own := slices.DeleteFunc(slices.Clone(a.Servers), func(s Server) bool { return s.address().Host == "" })
	at := Head(a.URL).Address()
	switch {
	case a.URL == "" && len(own) == 0:
		return "",
			errors.New("the config has no baseURL, and its webServer no url or port; give one, or use --start and --ready")
	case a.URL == "":
		return Origin(own[0].address()), nil
	case !isLoopback(at.Hostname()) &&
		!slices.ContainsFunc(own, func(s Server) bool { return s.address().Host == at.Host }):
		return "", fmt.Errorf("the config's baseURL is on %s, which is not the app that its webServer starts; "+
			"give that address as --url, or use --start and --ready", at.Host)
	}
	return a.URL, nil
}

// Origin returns an address without its path.
func Origin(u *url.URL) string { return u.Scheme + "://" + u.Host }

// Running is an app that has been started. A nil one has not.
type Running struct {
	// Took is how long it took to get ready.
	Took time.Duration

	app       App
	processes []*process.Process
}

// Start starts the servers with an environment, and waits until all are ready. They run until they are stopped.
func (a App) Start(ctx context.Context, env []string, say func(line string)) (_ *Running, err error) {
	if err := a.CheckPorts(ctx); err != nil {
		return nil, err
	}
	r, began := &Running{app: a}, time.Now()
	for _, s := range a.Servers {
		command := process.Command{
			Dir: s.Dir, Env: slices.Concat(env, []string{"BROWSER=none"}, a.Env, s.Env), Argv: process.Shell(s.Command),
		}
		if !s.Interrupt {
			command.Signal = syscall.SIGTERM
		}
		p, err := command.Start(context.WithoutCancel(ctx))
		if err == nil {
			r.processes = append(r.processes, p)
			stop := follow(p, say)
			err = s.await(ctx, p, a.MayLackBuild)
			stop()
		}
		if err != nil {
			r.Stop(ctx)
			return nil, cmp.Or(ctx.Err(), err)
		}
	}
	if r.Took = time.Since(began); a.MayLackBuild && status(ctx, a.URL) == http.StatusNotFound {
		r.Stop(ctx)
		return nil, noPage(a.Servers[len(a.Servers)-1].Command, a.URL, r.processes[len(r.processes)-1])
	}
	return r, nil
}

// Crash returns the error of a server that has failed since it was ready, or nil.
func (r *Running) Crash() error {
	for i, p := range r.processes {
		if p.Ended() && p.Status() != nil {
			return failed(r.app.Servers[i].Command, fmt.Sprintf("ended while the tests ran (%v)", p.Status()), p)
		}
	}
	return nil
}

// Stop ends the servers, and gives their ports a moment to close.
func (r *Running) Stop(ctx context.Context) {
	if r == nil {
		return
	}
	for _, p := range slices.Backward(r.processes) {
		p.Stop()
	}
	for range 40 {
		if r.app.CheckPorts(ctx) == nil || !clock.Sleep(ctx, 50*time.Millisecond) {
			return
		}
	}
}
