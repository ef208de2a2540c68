package runner

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/source"
)

// node runs WebdriverIO through a wrapper config, or Selenium through Mocha with a reporter.
type node struct {
	program string
	config  string // WebdriverIO's
}

func newNode(setup Setup, f framework.Framework) (client, error) {
	name, webdriverIO := "mocha", f.Runner == framework.WDIO
	if webdriverIO {
		name = "wdio"
	}
	n := node{program: nodeProgram(setup.Dir, name)}
	manifest, _ := os.ReadFile(filepath.Join(setup.Dir, "package.json")) // then it names nothing
	switch {
	case n.program != "" || setup.Command != "":
	case !webdriverIO && !strings.Contains(string(manifest), `"mocha"`):
		return nil, fmt.Errorf("darn runs Selenium's JavaScript tests only with Mocha, and %s does not use it", setup.Name)
	default:
		return nil, notInstalled(setup)
	}
	if !webdriverIO {
		return n, nil
	}
	folder, own := filepath.Split(setup.Config)
	n.config = filepath.Join(setup.Dir, folder, "darn-harness.conf.mjs")
	if strings.HasSuffix(own, "ts") {
		n.config = filepath.Join(setup.Dir, folder, "darn-harness.conf.mts")
	}
	text := fmt.Sprintf("import * as base from './%s';\nimport shim from %q;\n"+
		"export const config = shim.configure(base);\n", own, setup.shim("webdriverio.cjs"))
	return n, os.WriteFile(n.config, []byte(text), 0o600)
}

func notInstalled(setup Setup) error {
	return fmt.Errorf("the suite's dependencies are not installed; run npm install (or your package manager's install) "+
		"in %s", setup.Name)
}

// nodeProgram returns the path of a package's program that is installed in dir or above it, or "".
func nodeProgram(dir, name string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if program := filepath.Join(dir, "node_modules/.bin", name); exists(program) {
			return program
		}
	}
	return ""
}

func (n node) list(ctx context.Context, r *drivenRun) ([]Test, error) {
	if n.config == "" {
		err := n.run(ctx, r)
		return r.log.tests, err
	}
	// A title that is known only at run time cannot be selected.
	tests, err := r.written()
	return slices.DeleteFunc(tests, func(t Test) bool { return strings.ContainsFunc(t.ID, source.IsUnknown) }), err
}

func (n node) run(ctx context.Context, r *drivenRun) error {
	if n.config != "" {
		return r.launch(ctx, nil, []string{n.program, "run"}, n.config)
	}
	args := []string{
		"--reporter", r.shim("mocha.cjs"), "--require", r.shim("selenium.cjs"), "--retries", "0", "--no-parallel",
		"--no-bail", "--exit",
	}
	usual := []string{n.program}
	if configs, _ := filepath.Glob(filepath.Join(r.Dir, ".mocharc*")); len(configs) == 0 {
		// The suite's script names its files, so the source has to.
		tests, err := r.written()
		if err != nil {
			return err
		}
		for _, t := range tests {
			if !slices.Contains(usual, t.File) {
				usual = append(usual, t.File)
			}
		}
		usual = append(usual, "--timeout", "60000")
	}
	return r.launch(ctx, []string{"SELENIUM_REMOTE_URL=" + r.proxy.Address}, usual, args...)
}
