package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A healing is what one darn heal left.
type healing struct {
	// project is the folder of the tests, with whatever darn wrote.
	project  string
	changed  bool
	verdicts map[string]string
	// result is darn's JSON.
	result json.RawMessage
}

// heal runs darn, with default flags and no model, on a checkout that it makes in dir.
func heal(ctx context.Context, darn string, h harness, all []mutation, dir string) (healing, error) {
	project, resultFile := filepath.Join(dir, "project"), filepath.Join(dir, "result.json")
	if err := h.corpus.checkout(ctx, h.app, project); err != nil {
		return healing{}, fmt.Errorf("check out the tests: %w", err)
	}
	// The base goes through a proxy too, so that only the mutations tell the two apart.
	base, head := startProxy(h.upstream, nil), startProxy(h.upstream, all)
	defer base.Close()
	defer head.Close()
	cmd := command(ctx, project, darn,
		"heal", "--base-url", base.URL, "--url", head.URL, "--write", "--json", resultFile)
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(v string) bool { return strings.HasPrefix(v, "DARN_LLM_") })
	output, err := cmd.CombinedOutput()
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		return healing{}, fmt.Errorf("run darn heal: %w: %s", err, tail(output))
	}
	data, err := os.ReadFile(resultFile)
	var result struct {
		Tests []struct{ Title, Verdict string }
	}
	if err := errors.Join(err, json.Unmarshal(data, &result)); err != nil {
		return healing{}, fmt.Errorf("read darn's result: %w: %s", err, tail(output))
	}
	status, err := command(ctx, project, "git", "status", "--porcelain").Output()
	if err != nil {
		return healing{}, fmt.Errorf("see what darn changed: %w", err)
	}
	left := healing{project: project, changed: len(status) > 0, verdicts: map[string]string{}, result: data}
	for _, test := range result.Tests {
		left.verdicts[test.Title] = test.Verdict
	}
	// The harness brings its own packages.
	return left, errors.Join(
		os.RemoveAll(filepath.Join(project, "node_modules")), os.RemoveAll(filepath.Join(project, ".git")))
}
