package jobs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs"
)

const (
	runPatience = 6 * time.Hour
	// maxArtifact and maxDownload are in bytes, for one artifact and for all of a job's.
	maxArtifact = 512 << 20
	maxDownload = 2 << 30
)

// failedRuns returns the commit's failed runs, newest first, once the run that the job is for has ended.
func (t *task) failedRuns(ctx context.Context) ([]vcs.Run, error) {
	runs, err := t.github.RunsOfCommit(ctx, t.SHA)
	if err != nil {
		return nil, err
	}
	runs = slices.DeleteFunc(runs, func(r vcs.Run) bool { return r.Fork || (namesBranch(r) && r.Branch != t.Branch) })
	failed := slices.DeleteFunc(slices.Clone(runs), func(r vcs.Run) bool { return !vcs.Failed(r.Conclusion) })
	awaited := slices.ContainsFunc(runs, func(r vcs.Run) bool {
		return r.Conclusion == "" && (r.ID == t.Run || (t.AskedBy != "" && len(failed) == 0))
	})
	switch {
	case awaited && time.Since(t.created) < runPatience:
		return nil, errWaiting
	case awaited:
		return nil, message.StillRunning()
	case len(failed) > 0:
		return failed, nil
	case t.AskedBy != "":
		return nil, message.NothingFailed()
	}
	return nil, dropped("the run did not fail")
}

// failure is a failed run, and what its artifacts say.
type failure struct {
	run vcs.Run
	// dir holds the artifacts, whose names are in names.
	dir   string
	names []string
	tests []repair.ReportedTest
	// problem says why there are no tests, or why some may be missing.
	problem *message.Problem
	// green is set when every artifact was read, and the reports show that nothing failed in the tests.
	green bool
}

// collect downloads the artifacts of runs into dir and reads the failed tests in them.
func (t *task) collect(ctx context.Context, runs []vcs.Run, dir string) ([]failure, error) {
	var failures []failure
	budget := int64(maxDownload)
	for _, run := range runs {
		f := failure{run: run, dir: filepath.Join(dir, fmt.Sprintf("run-%d", run.ID))}
		if err := os.Mkdir(f.dir, 0o700); err != nil {
			return nil, err
		}
		artifacts, err := t.github.Artifacts(ctx, run.ID)
		if err != nil {
			return nil, err
		}
		for _, artifact := range artifacts {
			f.names = append(f.names, artifact.Name)
			switch err := t.download(ctx, artifact, f.dir, min(maxArtifact, budget)); {
			case errors.Is(err, vcs.ErrExpired):
				f.problem = message.Expired(artifact.Name)
			case errors.Is(err, vcs.ErrTooLarge):
				f.problem = message.TooLarge(artifact.Name)
			case err != nil:
				return nil, err
			default:
				budget -= artifact.Size
			}
		}
		f.read()
		failures = append(failures, f)
	}
	return failures, nil
}

var unsafeName = regexp.MustCompile(`[^\w.-]+`)

// download saves an artifact in dir, or else leaves nothing there. Zips stay packed.
func (t *task) download(ctx context.Context, artifact vcs.Artifact, dir string, limit int64) error {
	name := unsafeName.ReplaceAllString(artifact.Name, "_")
	file, err := os.Create(filepath.Join(dir, fmt.Sprintf("%d-%s", artifact.ID, name[max(0, len(name)-100):])))
	if err != nil {
		return err
	}
	err = t.github.Download(ctx, artifact, file, limit)
	start := make([]byte, 4)
	_, _ = file.ReadAt(start, 0) // what is shorter is no zip
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	if bytes.Equal(start, []byte("PK\x03\x04")) {
		return os.Rename(file.Name(), file.Name()+".zip")
	}
	return nil
}

// read finds the failed tests in the artifacts, or else the reason why there are none.
func (f *failure) read() {
	inspection, err := repair.Inspect(f.dir)
	if err == nil {
		f.tests = slices.DeleteFunc(inspection.Tests, func(t repair.ReportedTest) bool { return t.Status != "failed" })
	}
	switch {
	case len(f.tests) > 0 || f.problem != nil:
	case len(f.names) == 0:
		f.problem = message.NoReport(f.run.Name, "")
	case err != nil:
		f.problem = message.NoReport(f.run.Name, strings.ReplaceAll(err.Error(), f.dir, "artifacts"))
	default:
		f.problem = message.NoFailedTests(f.run.Name, strings.Join(inspection.Errors, "\n"))
		f.green = len(inspection.Errors) == 0
	}
}

var uiTestWords = regexp.MustCompile(`(?i)playwright|selenium|webdriver|wdio|robot|e2e|end.to.end|\b(ui|browser).?tests?\b`)

// explain returns the error with which to end a job that found no UI test to repair. Most failed runs
// are a linter's or a compiler's, so it is a problem to report only if a person asked, or if a name in
// the run suggests UI tests and no report clears them.
func (t *task) explain(ctx context.Context, failures []failure) error {
	for _, f := range failures {
		steps, err := t.github.FailedSteps(ctx, f.run.ID)
		if err != nil {
			return err
		}
		if !f.green && slices.ContainsFunc(slices.Concat(steps, f.names, []string{f.run.Name}), uiTestWords.MatchString) {
			return f.whyNot()
		}
	}
	if t.AskedBy != "" {
		return failures[0].whyNot()
	}
	return dropped("no UI test failed")
}

func (f *failure) whyNot() *message.Problem {
	if f.problem != nil {
		return f.problem
	}
	return message.NoSuite()
}
