package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
)

var (
	//go:embed harness.cjs
	harnessScript []byte
	//go:embed inspect.cjs
	inspectScript []byte
)

// A trial is one run of one test, on its own variant of the app.
type trial struct {
	Mutations []mutation `json:"-"`
	URL       string     `json:"url"`
	// Selectors maps selectors of the test to those to use in their place.
	Selectors map[string]string `json:"selectors,omitempty"`
	// Look asks for a description of the page as the test leaves it.
	Look bool `json:"look,omitempty"`
}

// An outcome is what happened in a trial.
type outcome struct {
	usage
	Passed bool   `json:"passed"`
	Error  string `json:"error"`
}

// A harness runs the tests of one running app.
type harness struct {
	corpus   corpus
	app      string
	upstream *url.URL
}

// run runs some of the original tests, each as its trial says. The keys are the tests' titles.
func (h harness) run(ctx context.Context, trials map[string]trial) (map[string]outcome, error) {
	return h.runIn(ctx, h.corpus.project(h.app), trials, false)
}

// sorter returns a sorter that runs the tests in a project's folder.
func (h harness) sorter(ctx context.Context, project string) *sorter {
	return &sorter{run: func(trials map[string]trial) (map[string]outcome, error) {
		return h.runIn(ctx, project, trials, false)
	}}
}

// runIn runs some tests of a project in one Playwright process. With observe, the outcomes have the tests' steps.
func (h harness) runIn(
	ctx context.Context, project string, trials map[string]trial, observe bool,
) (map[string]outcome, error) {
	outcomes := map[string]outcome{}
	if len(trials) == 0 {
		return outcomes, nil
	}
	served := map[string]trial{}
	for test, t := range trials {
		server := startProxy(h.upstream, t.Mutations)
		defer server.Close()
		t.URL = server.URL
		served[test] = t
	}
	dir, err := os.MkdirTemp(h.corpus.root, "run")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	playwright := filepath.Join(h.corpus.modules, "@playwright/test")
	planFile, outputFile := filepath.Join(dir, "plan.json"), filepath.Join(dir, "outcomes.jsonl")
	standIn := filepath.Join(dir, "node_modules/@playwright/test")
	plan := map[string]any{"playwright": playwright, "output": outputFile, "observe": observe, "trials": served}
	if err := errors.Join(
		os.CopyFS(dir, os.DirFS(project)),
		os.MkdirAll(standIn, 0o755),
		os.WriteFile(filepath.Join(standIn, "index.js"), harnessScript, 0o644),
		os.WriteFile(filepath.Join(standIn, "inspect.cjs"), inspectScript, 0o644),
		writeJSON(planFile, plan),
	); err != nil {
		return nil, err
	}

	cmd := command(ctx, dir, "node", filepath.Join(playwright, "cli.js"), "test", "--reporter=dot", "--retries=0")
	cmd.Env = append(os.Environ(), "MUTATE_PLAN="+planFile, "PWTEST_CACHE_DIR="+filepath.Join(dir, "cache"))
	output, runErr := cmd.CombinedOutput()
	// Tests may fail, so only a missing outcome shows that the run did.
	lines, _ := os.ReadFile(outputFile)
	for line := range bytes.Lines(lines) {
		var o outcome
		if err := json.Unmarshal(line, &o); err != nil {
			return nil, fmt.Errorf("read an outcome: %w", err)
		}
		outcomes[o.Test] = o
	}
	for test := range trials {
		if _, ran := outcomes[test]; !ran {
			return nil, errors.Join(fmt.Errorf("%q did not run: %s", test, tail(output)), runErr)
		}
	}
	return outcomes, nil
}

// titles lists the app's tests. Cases are known by title, so no two tests may share one.
func (h harness) titles(ctx context.Context) ([]string, error) {
	cli := filepath.Join(h.corpus.modules, "@playwright/test/cli.js")
	output, err := command(ctx, h.corpus.project(h.app), "node", cli, "test", "--list", "--reporter=json").Output()
	if err != nil {
		return nil, fmt.Errorf("list the tests: %w: %s", err, tail(output))
	}
	type suite struct {
		Specs  []struct{ Title string }
		Suites []suite
	}
	queue := make([]suite, 1)
	if err := json.Unmarshal(output, &queue[0]); err != nil {
		return nil, fmt.Errorf("list the tests: %w", err)
	}
	var titles []string
	seen := map[string]bool{}
	for ; len(queue) > 0; queue = append(queue[1:], queue[0].Suites...) {
		for _, spec := range queue[0].Specs {
			if seen[spec.Title] {
				return nil, fmt.Errorf("two tests have the title %q", spec.Title)
			}
			titles, seen[spec.Title] = append(titles, spec.Title), true
		}
	}
	return titles, nil
}
