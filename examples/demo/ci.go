package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs/githubtest"
)

// results is what a run of the suite gave.
type results struct {
	passed int
	failed []string
	log    string
}

func (r results) String() string { return fmt.Sprintf("%d passed, %d failed", r.passed, len(r.failed)) }

// ci does for the tip of a branch what a preview host and a workflow would: it deploys the shop, runs
// the suite on it, uploads the report and ends the check.
func (s *environment) ci(ctx context.Context, branch string) (results, error) {
	sha := s.repo.Head(branch)
	dir := filepath.Join(s.dir, sha)
	if err := os.Mkdir(dir, 0o750); err != nil {
		return results{}, err
	}
	s.repo.Git("read-tree", sha)
	s.repo.Git("--work-tree="+dir, "checkout-index", "--all")
	run := s.repo.StartRun(githubtest.Trigger{Workflow: "End-to-end tests", Branch: branch})

	lines, err := s.start(command(ctx, dir, []string{"PORT=0"}, "node", "server.mjs"))
	if err != nil {
		return results{}, err
	}
	preview, err := next(ctx, lines)
	if err != nil {
		return results{}, fmt.Errorf("start the shop: %w", err)
	}
	s.repo.Deploy(sha, "Preview", false).SetStatus("success", preview)

	report := filepath.Join(dir, "test-results", "results.json")
	got, err := s.runSuite(ctx, dir, preview, report)
	if err != nil {
		return got, err
	}
	data, err := os.ReadFile(report)
	if err != nil {
		return got, err
	}
	fmt.Fprintf(s.out, "    %s at %s: %s\n", branch, preview, got)
	conclusion := "success"
	if len(got.failed) > 0 {
		conclusion = "failure"
	}
	run.Upload("test-results", githubtest.Files{"results.json": string(data)})
	run.EndJob("playwright", conclusion)
	run.End(conclusion, 0)
	return got, nil
}

func (s *environment) runSuite(ctx context.Context, dir, url, report string) (results, error) {
	// The shop asks for the Playwright that darn's own tests use, so CI need not install it again.
	if err := os.Symlink(filepath.Join(s.root, "node_modules"), filepath.Join(dir, "node_modules")); err != nil {
		return results{}, err
	}
	// It exits 1 when tests fail, so the report says whether it ran.
	log, _ := command(ctx, dir, []string{"BASE_URL=" + url}, "node", "node_modules/@playwright/test/cli.js", "test").
		CombinedOutput()
	if ctx.Err() != nil {
		return results{}, context.Cause(ctx)
	}
	inspection, err := repair.Inspect(report)
	if err != nil {
		return results{}, fmt.Errorf("the suite did not run: %w\n%s", err, log)
	}
	got := results{log: string(log)}
	for _, test := range inspection.Tests {
		switch test.Status {
		case "passed":
			got.passed++
		case "failed":
			got.failed = append(got.failed, test.Title)
		}
	}
	return got, nil
}
