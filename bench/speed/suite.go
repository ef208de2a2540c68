package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/darn-ci/darn/repair"
)

var (
	//go:embed testdata/desk.html
	app string
	//go:embed testdata/desk.ts.txt
	pageObject string
)

const config = `export default {
  reporter: [['json', { outputFile: 'report.json' }]],
  use: { baseURL: process.env.BASE_URL, launchOptions: { executablePath: process.env.CHROME_BIN } },
};
`

// suite is a Playwright project in a temporary folder, and the two versions of its app.
type suite struct {
	darn, dir string
	old, new  *httptest.Server
}

func newSuite(darn, spec, changed string) (*suite, error) {
	serve := func(page string) *httptest.Server {
		return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, page)
		}))
	}
	modules, err := filepath.Abs("node_modules")
	if err != nil {
		return nil, err
	}
	s := &suite{darn: darn, old: serve(app), new: serve(changed)}
	if s.dir, err = os.MkdirTemp("", "speed"); err != nil {
		return nil, err
	}
	return s, errors.Join(
		s.write("playwright.config.ts", config), s.write("desk.ts", pageObject), s.write("desk.spec.ts", spec),
		os.Symlink(modules, filepath.Join(s.dir, "node_modules")),
	)
}

func (s *suite) close() {
	s.old.Close()
	s.new.Close()
	_ = os.RemoveAll(s.dir) // it is temporary
}

func (s *suite) write(name, content string) error {
	return os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o600)
}

// run runs Playwright, and returns the tests that failed.
func (s *suite) run(site *httptest.Server, args ...string) ([]repair.ReportedTest, error) {
	cmd := exec.CommandContext(context.Background(), "node",
		append([]string{"node_modules/@playwright/test/cli.js", "test"}, args...)...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), "BASE_URL="+site.URL)
	log, _ := cmd.CombinedOutput() // it exits 1 when tests fail, so the report says whether it ran
	read, err := repair.Inspect(filepath.Join(s.dir, "report.json"))
	if err != nil {
		return nil, fmt.Errorf("%w\n%s", err, log)
	}
	return slices.DeleteFunc(read.Tests, func(t repair.ReportedTest) bool { return t.Status != "failed" }), nil
}

func (s *suite) expectFailures(site *httptest.Server, n int) error {
	failed, err := s.run(site)
	if err == nil && len(failed) != n {
		err = fmt.Errorf("%d tests fail, not %d: %v", len(failed), n, failed)
	}
	return err
}

// heal gives darn a report, with no model and no diff of the app, and checks its result.
func (s *suite) heal(report string, verdict repair.Verdict, tests, edits int) error {
	var progress bytes.Buffer
	cmd := exec.CommandContext(context.Background(), s.darn, "heal", s.dir, "--url", s.new.URL, "--base-url", s.old.URL,
		"--report", filepath.Join(s.dir, report), "--json", "-")
	cmd.Env, cmd.Stderr = append(os.Environ(), "DARN_LLM_MODEL="), &progress
	out, err := cmd.Output()
	if cmd.ProcessState == nil {
		return err
	}
	if usage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
		fmt.Printf("%7d MiB at the peak, in the largest of darn's processes\n", usage.Maxrss>>10)
	}
	var result repair.Result
	if json.Unmarshal(out, &result) != nil {
		return fmt.Errorf("darn gave no result: %w\n%s%s", err, &progress, out)
	}
	right := slices.DeleteFunc(result.Tests, func(t repair.Test) bool {
		return t.Verdict != verdict || t.Proof == repair.Weak
	})
	if len(right) != tests || len(result.Changes) != edits {
		return fmt.Errorf("%d tests are %s with no weak proof, by %d edits:\n%s", len(right), verdict,
			len(result.Changes), out)
	}
	return nil
}

// many returns a spec of n tests that are written alike, and a function that gives the report in which the first few
// of them fail.
func many(n int, body string) (spec string, report func(failing int) string) {
	spec = "import { test, expect } from '@playwright/test';\nimport { desk } from './desk';\n"
	var failures []string
	for i := range n {
		spec += fmt.Sprintf("test('saves %d', async ({ page }) => {\n%s});\n", i, body)
		failures = append(failures, fmt.Sprintf(
			`<testcase name="saves %d" classname="desk.spec.ts"><failure message="Timeout exceeded."/></testcase>`, i))
	}
	return spec, func(failing int) string { return "<testsuite>" + strings.Join(failures[:failing], "") + "</testsuite>" }
}
