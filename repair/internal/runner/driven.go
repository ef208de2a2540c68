package runner

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/darn-ci/darn/repair/internal/deploy"
	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/process"
	"github.com/darn-ci/darn/repair/internal/source"
	"github.com/darn-ci/darn/repair/internal/webdriver"
)

// driven runs a suite for any framework but Playwright Test, one test at a time. If it uses WebDriver, a proxy takes
// the driver's place.
type driven struct {
	Setup
	framework framework.Framework
	client    client
	driver    string
}

// client is what differs between those frameworks.
type client interface {
	list(ctx context.Context, r *drivenRun) ([]Test, error)
	// run runs r.Tests, and logs when each begins and how it ends.
	run(ctx context.Context, r *drivenRun) error
}

// driverStub is the program that a client starts as its driver. It asks darn to answer on the client's port.
const driverStub = `#!/bin/sh
for arg; do
  case $arg in
    --version) exec "$DARN_DRIVER" --version ;;
    --port=*) echo "${arg#--port=}" >"$DARN_PORTS" ;;
  esac
done
exec sleep 86400
`

func newDriven(ctx context.Context, f framework.Framework, setup Setup) (_ Suite, err error) {
	d := &driven{Setup: setup, framework: f}
	switch f.Runner {
	case framework.Pytest, framework.RobotRunner:
		d.client, err = newPython(ctx, setup, f)
	case framework.JavaBuild:
		d.client, err = newJava(ctx, setup, f.Mobile())
	case framework.CypressRunner:
		d.client, err = newCypress(ctx, setup)
	case framework.Mocha, framework.WDIO:
		d.client, err = newNode(setup, f)
	default:
		err = fmt.Errorf("darn has no adapter for the runner of %s", f)
	}
	if err != nil {
		return nil, err
	}
	if f.Driver != framework.ChromeDriver {
		return d, nil
	}
	if d.driver, err = webdriver.FindDriver(process.Getenv(setup.Env, "CHROMEDRIVER_BIN"), setup.Browser); err != nil {
		return nil, err
	}
	return d, errors.Join(os.Mkdir(d.shim("bin"), 0o700),
		os.WriteFile(d.shim("bin/chromedriver"), []byte(driverStub), 0o700), syscall.Mkfifo(d.shim("ports"), 0o600))
}

// drivenRun is one start of the framework.
type drivenRun struct {
	*driven
	Run
	log         *runLog
	env         []string
	proxy       *webdriver.Proxy
	interceptor *interceptor

	mu          sync.Mutex
	test, scope string
	// atEnd, if set, is called once the framework has said that the run is over.
	atEnd func()
	// opened holds the hosts that the tests have asked for so far.
	opened []string
}

func (d *driven) List(ctx context.Context, _ ...string) (tests []Test, err error) {
	log, err := d.start(ctx, Run{On: deploy.Head(d.URL)}, func(r *drivenRun) (err error) {
		tests, err = d.client.list(ctx, r)
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case len(log.errors) > 0:
		return nil, fmt.Errorf("the tests in %s do not load; fix this first, or install what is missing:\n%s", d.Name,
			log.errors[0])
	case len(tests) == 0:
		return nil, fmt.Errorf("no tests found in %s, which looks like a suite for %s; if it needs a command of its own, "+
			"give that with --command", d.Name, d.framework)
	}
	for i := range tests {
		t := &tests[i]
		t.Browser, t.Locale = cmp.Or(t.Browser, "chromium"), "en-US"
		for n, tag := range t.Tags {
			t.Tags[n] = "@" + strings.TrimPrefix(tag, "@")
		}
	}
	return tests, nil
}

func (d *driven) Run(ctx context.Context, run Run) (*Outcome, error) {
	log, err := d.start(ctx, run, func(r *drivenRun) error { return d.client.run(ctx, r) })
	if err != nil {
		return nil, err
	}
	return &Outcome{Results: log.results, Errors: log.errors}, nil
}

func (d *driven) start(ctx context.Context, run Run, work func(*drivenRun) error) (*runLog, error) {
	r := &drivenRun{driven: d, Run: run, log: &runLog{results: map[string]Result{}, finished: run.Finished, tidy: d.tidy}}
	r.interceptor = newInterceptor(r)
	env := append(slices.Concat(d.Env, run.Env), "TMPDIR="+d.Scratch)
	settings := map[string]any{
		"url": run.On.URL, "root": d.Dir, "observe": run.Observer != nil, "selection": d.shim("selection.json"),
		"browser": d.launcher(), "origins": d.Origins, "library": d.framework.Shim, "asConfigured": run.AsConfigured,
	}
	if d.framework.Driver != framework.NoDriver {
		stop, err := r.startProxy(ctx, env)
		if err != nil {
			return nil, err
		}
		defer stop()
		settings["proxy"] = r.proxy.Address
	}
	bridge, err := openBridge(ctx, r.interceptor, r.add, r.interceptor.call)
	if err != nil {
		return nil, err
	}
	defer bridge.close()
	if d.framework.Runner == framework.CypressRunner {
		if settings["socket"], err = bridge.openToBrowsers(ctx); err != nil {
			return nil, err
		}
	}

	// The list of tests may be too long for a variable.
	var ids []string
	for _, t := range run.Tests {
		ids = append(append(ids, t.After...), t.ID)
	}
	selection, _ := json.Marshal(ids) // strings always encode
	if err := os.WriteFile(d.shim("selection.json"), selection, 0o600); err != nil {
		return nil, err
	}
	settings["bridge"] = bridge.address()
	harness, _ := json.Marshal(settings) // it has only plain values
	r.env = append(append(env, run.address("BASE_URL")...), "DARN_HARNESS="+string(harness), "DARN_DRIVER="+d.driver,
		"DARN_PORTS="+d.shim("ports"),
		"PATH="+d.shim("bin")+string(filepath.ListSeparator)+process.Getenv(env, "PATH"), "SE_CHROMEDRIVER="+
			d.shim("bin/chromedriver"),
		"SE_OFFLINE=true", "SE_AVOID_STATS=true", "NO_COLOR=1")
	for _, name := range []string{"NO_PROXY", "no_proxy"} {
		r.env = append(r.env, name+"="+strings.TrimPrefix(process.Getenv(env, name)+",localhost,127.0.0.1", ","))
	}
	return r.log, work(r)
}

// startProxy puts one in the driver's place.
func (r *drivenRun) startProxy(ctx context.Context, env []string) (stop func(), err error) {
	config := webdriver.Config{
		Driver: r.driver, Browser: r.launcher(), Env: env, URL: r.On.URL, Origins: r.Origins, Opened: r.open,
		Appium: r.framework.Mobile(), App: r.On.App,
	}
	if r.Observer != nil {
		config.Intercept = r.interceptor.intercept
		config.Watch = r.tell
	}
	if r.proxy, err = webdriver.Start(ctx, config); err != nil {
		return nil, err
	}
	stopListening, err := r.listenAsDriver()
	if err != nil {
		r.proxy.Close()
		return nil, err
	}
	return func() { stopListening(); r.proxy.Close(); r.interceptor.wait() }, nil
}

// listenAsDriver has the proxy answer on each port that the stub is given.
func (r *drivenRun) listenAsDriver() (stop func(), err error) {
	if r.driver == "" {
		return func() {}, nil
	}
	ports, err := os.OpenFile(r.shim("ports"), os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	go func() {
		for lines := bufio.NewScanner(ports); lines.Scan(); {
			if port, err := strconv.Atoi(lines.Text()); err == nil {
				r.proxy.Listen(port)
			}
		}
	}()
	return func() { _ = ports.Close() }, nil
}

func (r *drivenRun) current() (test, scope string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.test, r.scope
}

// tell takes an event of a watched tab.
func (r *drivenRun) tell(e page.Event) {
	if test, _ := r.current(); e.Kind == page.Password {
		r.password(e.Text)
	} else {
		r.Observer.Event(test, e)
	}
}

func (r *drivenRun) open(address *url.URL) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if origin := address.Scheme + "://" + address.Host; !slices.Contains(r.opened, origin) {
		r.opened = append(r.opened, origin)
	}
}

// add takes an entry of the framework's log.
func (r *drivenRun) add(e logEntry) {
	if address, err := url.Parse(e.Opened); err == nil && e.Opened != "" {
		r.open(address)
	}
	r.interceptor.finish()
	r.mu.Lock()
	if e.Begin != "" {
		r.test, r.scope = e.Begin, e.Scope
	}
	if e.Result != nil && len(r.opened) > 0 && !slices.ContainsFunc(r.opened, r.On.Serves) {
		e.Result = &Result{Error: "the test opens " + r.opened[0], Failure: Elsewhere, Details: r.opened[:1]}
	}
	if e.End && r.atEnd != nil {
		defer r.atEnd()
	}
	r.mu.Unlock()
	r.log.add(e)
}

// launch starts a framework whose shim says when the run is over.
func (r *drivenRun) launch(ctx context.Context, env, usual []string, args ...string) error {
	output, err := r.Setup.launch(ctx, slices.Concat(r.env, env), usual, args...)
	r.log.mu.Lock()
	defer r.log.mu.Unlock()
	if err == nil && !r.log.ended {
		r.log.errors = append(r.log.errors,
			cmp.Or(r.tidy(output), fmt.Sprintf("%s stopped before the end of the run", r.framework)))
	}
	return err
}

// written returns the tests as the source shows them, for a framework that cannot list them without a browser.
func (r *drivenRun) written() (tests []Test, err error) {
	trace, err := r.Script.Trace()
	if err != nil {
		return nil, err
	}
	for _, t := range trace.Tests {
		line, _ := t.Lines()
		id := strings.Join(slices.Concat([]string{t.File.Path}, t.Groups, []string{t.Title}), "::")
		tests = append(tests, Test{
			ID: id, Title: source.Shown(t.Title), Groups: t.Groups, File: t.File.Path, Line: line, Tags: slices.Clone(t.Tags),
			Skipped: t.Skipped,
		})
	}
	return tests, nil
}
