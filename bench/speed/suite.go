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

	"github.com/darn-ci/darn/repair"
)

var (
	//go:embed testdata/desk.html
	app string
	//go:embed testdata/desk.ts.txt
	pageObject string
	//go:embed testdata/desk.spec.ts.txt
	spec string
)

// rename is a text that changes in the app, and that the page object has too.
type rename struct{ old, new string }

var breaks = []rename{
	{"subject-input", "ticket-subject"}, {"submit-ticket", "ticket-submit"}, {"ticket-filter", "ticket-search"}, {"show-closed", "include-closed"},
	{"close-ticket", "ticket-close"}, {"nav-profile", "profile-link"}, {"display-name", "profile-name"}, {"Save profile", "Save my profile"},
}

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

func newSuite(darn string) (*suite, error) {
	serve := func(page string) *httptest.Server {
		return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) }))
	}
	changed := app
	for _, b := range breaks {
		changed = strings.ReplaceAll(changed, b.old, b.new)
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
	cmd := exec.CommandContext(context.Background(), "node", append([]string{"node_modules/@playwright/test/cli.js", "test"}, args...)...)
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

// heal has darn repair what the last run reported, with no model and no diff of the app.
func (s *suite) heal(tests, edits int) error {
	var progress bytes.Buffer
	cmd := exec.CommandContext(context.Background(), s.darn, "heal", s.dir, "--url", s.new.URL, "--base-url", s.old.URL, "--report", filepath.Join(s.dir, "report.json"), "--json", "-")
	cmd.Env, cmd.Stderr = append(os.Environ(), "DARN_LLM_MODEL="), &progress
	out, err := cmd.Output()
	var result repair.Result
	if err = errors.Join(err, json.Unmarshal(out, &result)); err != nil {
		return fmt.Errorf("%w\n%s%s", err, &progress, out)
	}
	proved := slices.DeleteFunc(result.Tests, func(t repair.Test) bool { return t.Verdict != repair.Repaired || t.Proof != repair.Strong })
	if len(proved) != tests || len(result.Changes) != edits {
		return fmt.Errorf("%d tests have a strong proof, by %d edits:\n%s", len(proved), len(result.Changes), out)
	}
	return nil
}

// loop repairs the suite as a person would who knows each fix at once: it runs the tests, fixes the break that the
// first failure names, and runs them again with a flag, until they pass.
func (s *suite) loop(flag string) error {
	source, args := pageObject, []string{flag}
	if flag == "--last-failed" {
		args = nil
	}
	for range len(breaks) + 1 {
		if err := s.write("desk.ts", source); err != nil {
			return err
		}
		failed, err := s.run(s.new, args...)
		if err != nil || len(failed) == 0 {
			return errors.Join(err, s.write("desk.ts", pageObject))
		}
		i := slices.IndexFunc(breaks, func(b rename) bool { return strings.Contains(failed[0].Message, b.old) })
		if i < 0 {
			return fmt.Errorf("no break explains %s", failed[0].Message)
		}
		source, args = strings.ReplaceAll(source, breaks[i].old, breaks[i].new), []string{flag}
	}
	return errors.New("the tests still fail")
}
