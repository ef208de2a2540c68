package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/darn-ci/darn/vcs/githubtest"
)

const branch = "redesign"

// outcome is what came of the scenario.
type outcome struct {
	original, repair githubtest.Pull
	diff             string
	// before and after are the suite's results on the author's branch and on darn's.
	before, after results
}

// runScenario has a developer break the shop's tests, and waits for darn to answer.
func (s *environment) runScenario(ctx context.Context) (end outcome, err error) {
	s.say("The shop is on main. CI deploys a preview and runs the suite.")
	if err := s.push("main", "Open the shop", "v1"); err != nil {
		return end, err
	}
	green, err := s.ci(ctx, "main")
	if err != nil {
		return end, err
	}
	if len(green.failed) > 0 {
		return end, fmt.Errorf("the suite fails before any change:\n%s", green.log)
	}

	s.say("Pull request #1 renames three things in the interface, and breaks the total by mistake.")
	if err := s.push(branch, "Redesign the shop", "v2"); err != nil {
		return end, err
	}
	s.repo.OpenPull(githubtest.Pull{Title: "Redesign the shop", Head: branch, Base: "main"})
	if end.before, err = s.ci(ctx, branch); err != nil {
		return end, err
	}

	s.say("The failed check reaches darn as a signed webhook. The repair takes a minute or two.")
	if err := s.awaitJob(ctx); err != nil {
		return end, err
	}
	pulls := s.repo.Pulls()
	if len(pulls) != 2 || len(pulls[0].Comments) != 1 {
		return end, fmt.Errorf("darn did not open a pull request and say so; its comments: %+v", pulls[0].Comments)
	}
	end.original, end.repair = pulls[0], pulls[1]
	end.diff = s.repo.Git("diff", end.repair.Base+"..."+end.repair.Head)

	s.say("CI runs on darn's pull request, like on any other.")
	end.after, err = s.ci(ctx, end.repair.Head)
	return end, err
}

// push commits a version of examples/shop to a branch.
func (s *environment) push(branch, message, version string) error {
	files := githubtest.Files{}
	source := os.DirFS(filepath.Join(s.root, "examples", "shop", version))
	err := fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (path == "node_modules" || path == "test-results"):
			return fs.SkipDir
		case entry.Type().IsRegular():
			data, err := fs.ReadFile(source, path)
			files[path] = string(data)
			return err
		}
		return nil
	})
	if err == nil {
		s.repo.Push(branch, message, files)
	}
	return err
}
