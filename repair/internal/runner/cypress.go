package runner

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/internal/bounded"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/script"
)

// oldestCypress is the major version from which the shims are tested.
const oldestCypress = 13

// cypress runs Cypress through a wrapper config, which adds a support file.
type cypress struct {
	program string
	config  string // the wrapper
	// shares is set if the config has each test go on with the page of the one before.
	shares bool
}

var (
	cypressVersion = regexp.MustCompile(`Cypress binary version: (\d+)\.`)
	notIsolated    = regexp.MustCompile(`(?m)^[^/\n]*\btestIsolation["']?\s*:\s*false`)
)

func newCypress(ctx context.Context, setup Setup) (client, error) {
	c := cypress{program: nodeProgram(setup.WorkDir(), "cypress")}
	switch {
	case setup.Config == "":
		return nil, fmt.Errorf("%s has no cypress.config file; name its config with --config, or upgrade to Cypress %d or "+
			"later", setup.Name, oldestCypress)
	case c.program == "" && setup.Command == "":
		return nil, notInstalled(setup)
	}
	if err := c.checkApp(ctx, setup); err != nil {
		return nil, err
	}
	const maxConfig = 1 << 20
	own, err := bounded.ReadRegular(filepath.Join(setup.Dir, setup.Config), maxConfig)
	if err != nil {
		return nil, fmt.Errorf("read Cypress's config: %w", err)
	}
	folder, name := filepath.Split(setup.Config)
	c.config, c.shares = filepath.Join(setup.Dir, folder, "darn-harness.config.mjs"), notIsolated.Match(own)
	if strings.HasSuffix(name, "ts") {
		c.config = strings.TrimSuffix(c.config, ".mjs") + filepath.Ext(name)
	}
	text := fmt.Sprintf("import * as base from %q;\nimport * as shim from %q;\nexport default shim.configure(base);\n",
		"./"+name, setup.shim("cypress/config.cjs"))
	return c, os.WriteFile(c.config, []byte(text), 0o600)
}

// checkApp makes sure of the app that Cypress's package downloads.
func (c cypress) checkApp(ctx context.Context, setup Setup) error {
	if c.program == "" {
		return nil
	}
	said, err := execute(ctx, setup.WorkDir(), setup.Env, c.program, "version")
	var major int
	if m := cypressVersion.FindStringSubmatch(said); m != nil {
		_, _ = fmt.Sscan(m[1], &major) // it is digits
	}
	switch {
	case err != nil:
		return err
	case major == 0:
		return fmt.Errorf("the package cypress has not downloaded its app; run npx cypress install in %s", setup.Name)
	case major < oldestCypress:
		return fmt.Errorf("the suite has Cypress %d, and darn needs %d or later; upgrade cypress", major, oldestCypress)
	}
	return nil
}

// list reads the tests from the source, since Cypress would have to open each spec in a browser.
func (c cypress) list(_ context.Context, r *drivenRun) ([]Test, error) {
	tests, err := r.written()
	if err != nil {
		return nil, err
	}
	trace, _ := r.Script.Trace() // written has it
	for i := range tests {
		for _, earlier := range slices.Backward(tests[:i]) {
			if t := &tests[i]; earlier.File != t.File || !c.shares && !trace.Tests[i].Shares {
				break
			} else if slices.Equal(earlier.Groups, t.Groups) && !earlier.Skipped {
				t.After = append(t.After, earlier.ID)
			}
		}
	}
	return tests, nil
}

func (c cypress) run(ctx context.Context, r *drivenRun) error {
	var specs []string
	for _, t := range r.Tests {
		if spec := filepath.Join(r.Dir, t.File); !slices.Contains(specs, spec) {
			specs = append(specs, spec)
		}
	}
	port, err := freePort(ctx)
	if err != nil {
		return err
	}
	env, stop, err := display(ctx, r.env)
	if err != nil {
		return err
	}
	defer stop()
	r.interceptor.bundles.Store(&bundles{root: r.Dir, port: port, testID: testIDAttribute(r.Script)})
	env = append(env,
		fmt.Sprint("CYPRESS_REMOTE_DEBUGGING_PORT=", port), "CYPRESS_CRASH_REPORTS=0", "CYPRESS_SKIP_VERIFY=true",
		"CYPRESS_COMMERCIAL_RECOMMENDATIONS=0", "XDG_CONFIG_HOME="+filepath.Join(r.Scratch, "cypress"))
	// Cypress 13 waits ten seconds for a headless shell to close. The user's own command may have more to do.
	running, end := context.WithCancel(ctx)
	defer end()
	if r.mu.Lock(); r.Command == "" {
		r.atEnd = end
	}
	r.mu.Unlock()
	err = r.launch(running, slices.Concat(env, r.Proxy), []string{c.program, "run"}, "--e2e", "--config-file", c.config,
		"--browser", r.Browser, "--headless", "--no-runner-ui", "--spec", strings.Join(specs, ","))
	if running.Err() != nil {
		return ctx.Err()
	}
	return err
}

func freePort(ctx context.Context) (int, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return 0, fmt.Errorf("listen on loopback: %w", err)
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

// testIDAttribute returns the attribute for test ids that a suite's locators name most often.
func testIDAttribute(suite *script.Project) string {
	counts, best := map[string]int{}, "data-testid"
	trace, _ := suite.Trace() // a suite that cannot be followed has no tests to run
	for _, e := range trace.Events {
		for _, token := range e.Chain().Tokens() {
			if counts[token]++; slices.Contains(locator.TestIDAttributes, token) && counts[token] > counts[best] {
				best = token
			}
		}
	}
	return best
}
