// Package runner runs unmodified test suites, with one adapter for each framework.
package runner

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Suite is the adapter for one test framework.
type Suite interface {
	// List returns the suite's tests without running any.
	List(ctx context.Context) ([]Test, error)
	// Run runs tests once, with no retries. An error means that the framework could not be run.
	Run(ctx context.Context, run Run) (*Outcome, error)
}

// Setup says where a suite is and what it runs with.
type Setup struct {
	Dir     string // the project, which the adapter may write to
	Name    string // what to call Dir in messages
	Scratch string // a folder for the adapter's own files
	URL     string // for a config that will not load without one
	Browser string
	Env     []string
}

// Run is one request to run tests.
type Run struct {
	URL   string
	Tests []Test
	// Observer, if set, is given every use of a locator. Without it nothing stands between the tests
	// and the browser.
	Observer Observer
	// Finished, if set, is called after each test.
	Finished func(id string, result Result)
}

// Test is one test in one browser project.
type Test struct {
	ID      string   `json:"id"`
	Title   string   `json:"title"`
	Groups  []string `json:"groups"`
	File    string   `json:"file"` // relative to the project, with forward slashes
	Line    int      `json:"line"`
	Project string   `json:"project"`
	Browser string   `json:"browser"`
	Locale  string   `json:"locale"` // what the browser asks pages for
	Tags    []string `json:"tags"`
	Skipped bool     `json:"skipped"` // marked so in the source
	// After names the tests that must pass before this one runs: setup, and its serial group.
	After []string `json:"after"`
}

// Result is how one test ended.
type Result struct {
	Passed bool   `json:"passed"`
	Error  string `json:"error"` // every error, as plain text
}

// Outcome is how a run ended.
type Outcome struct {
	// Results has no entry for a test that was skipped or never started.
	Results map[string]Result
	// Errors are failures outside any test, such as in global setup.
	Errors []string
}

// Detect returns the adapter for the suite in setup.Dir.
func Detect(ctx context.Context, setup Setup) (Suite, error) {
	config := playwrightConfig(setup.Dir)
	manifest, _ := os.ReadFile(filepath.Join(setup.Dir, "package.json"))
	if config != "" {
		return newPlaywright(ctx, setup, config)
	}
	for _, pattern := range []string{"*", "*/*"} {
		if found, _ := filepath.Glob(filepath.Join(setup.Dir, pattern, "playwright.config.*")); len(found) > 0 {
			inner := strings.TrimPrefix(filepath.Dir(found[0]), setup.Dir)
			if !strings.Contains(inner, "node_modules") {
				return nil, fmt.Errorf("no tests found in %s itself; name the folder that holds the Playwright config: %s", setup.Name, filepath.Join(setup.Name, inner))
			}
		}
	}
	if strings.Contains(string(manifest), `"@playwright/test"`) {
		return newPlaywright(ctx, setup, "")
	}
	return nil, fmt.Errorf("no tests found in %s; darn repairs Playwright Test suites, so name the folder that holds playwright.config.ts or .js", setup.Name)
}
