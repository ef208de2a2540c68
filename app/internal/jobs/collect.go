package jobs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/app/internal/scratch"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs"
)

const (
	// maxArtifact and maxDownload are in bytes, for one artifact and for all of a job's.
	maxArtifact = 512 << 20
	maxDownload = 2 << 30
	// maxLog is in bytes, and maxLogs is for one run.
	maxLog  = 64 << 20
	maxLogs = 20
)

// part is an artifact or a job's log. An artifact is the one file in a folder of its own, and stays packed.
type part struct {
	name, path string
	isLog      bool
	// read is set if it holds a report, and tests has the failed ones.
	read  bool
	tests []repair.ReportedTest
	// suites holds those by the folder that they are in. It is nil until they are placed.
	suites map[string][]repair.ReportedTest
}

// collector downloads what failed checks have left, and finds the suites that it is about.
type collector struct {
	github   *vcs.Client
	settings config.Repository
	dir      scratch.Dir
	// attempt counts the job's attempts. In the first two, a damaged artifact is an error to try again after.
	attempt int
}

// collect downloads the failures' artifacts, or where those name no failed test, the logs of their failed jobs.
func (c collector) collect(ctx context.Context, failures []*failure) (err error) {
	budget := int64(maxDownload)
	for _, f := range failures {
		if f.check != 0 {
			continue
		}
		if f.jobs, err = c.github.Actions.FailedJobs(ctx, f.run.ID); err != nil {
			return err
		}
		if err := c.collectArtifacts(ctx, f, &budget); err != nil {
			return err
		}
		if !f.hasTests() || f.partial {
			if err := c.collectLogs(ctx, f); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c collector) collectLogs(ctx context.Context, f *failure) error {
	f.logsRead = true
	for _, job := range f.jobs[:min(len(f.jobs), maxLogs)] {
		p := &part{name: job.Name, path: c.dir.Path(fmt.Sprintf("job-%d.log", job.ID)), isLog: true}
		err := save(p.path, func(w io.Writer) error { return c.github.Actions.DownloadLog(ctx, job, w, maxLog) })
		if err != nil && !isMissing(err) {
			return err
		}
		_, _ = p.inspect() // most logs are not of tests
		if len(p.tests) > 0 {
			f.parts, f.green = append(f.parts, p), false
		}
	}
	return nil
}

func (c collector) collectArtifacts(ctx context.Context, f *failure, budget *int64) error {
	artifacts, err := c.github.Actions.Artifacts(ctx, f.run.ID)
	if err != nil {
		return err
	}
	var unreadable, errorsOutsideTests []string
	for _, artifact := range artifacts {
		f.artifacts = append(f.artifacts, artifact.Name)
		if !wantsArtifact(c.settings, artifact.Name) {
			continue
		}
		p := &part{name: artifact.Name, path: c.dir.Path(fmt.Sprint("artifact-", artifact.ID))}
		switch _, err := download(ctx, c.github, artifact, p.path, min(maxArtifact, *budget)); {
		case errors.Is(err, vcs.ErrExpired):
			f.problem, f.partial = message.Expired(artifact.Name), true
			continue
		case errors.Is(err, vcs.ErrTooLarge):
			f.problem, f.partial = message.TooLarge(artifact.Name), true
			continue
		case errors.Is(err, vcs.ErrDamaged) && c.attempt > 2:
			f.problem, f.partial = message.Damaged(artifact.Name), true
			continue
		case err != nil:
			return err
		}
		*budget -= artifact.Size
		outside, err := p.inspect()
		if err != nil {
			unreadable = append(unreadable, strings.ReplaceAll(err.Error(), p.path, "artifacts"))
		}
		if len(p.tests)+len(outside) == 0 || !f.outdates(artifact) {
			f.parts = append(f.parts, p)
			errorsOutsideTests = append(errorsOutsideTests, outside...)
		}
	}
	switch {
	case f.hasTests() || f.partial:
	case !slices.ContainsFunc(f.parts, func(p *part) bool { return p.read }):
		f.problem = message.NoReport(f.name, strings.Join(unreadable, "\n"))
	default:
		f.problem = message.NoFailedTests(f.name, strings.Join(errorsOutsideTests, "\n"))
		f.green = len(errorsOutsideTests) == 0
	}
	return nil
}

// wantsArtifact reports whether an artifact may hold reports. Any may, unless every listed suite names its own.
func wantsArtifact(settings config.Repository, name string) bool {
	return len(settings.Suites) == 0 || slices.ContainsFunc(settings.Suites,
		func(s config.Suite) bool { return len(s.Artifacts) == 0 || s.Artifacts.Match(name) })
}

// outdates reports whether an artifact is older than every job that fails now. "Re-run failed jobs" keeps the
// artifacts of earlier attempts, so such a one is of a job that has passed since, or has uploaded a newer one.
func (f *failure) outdates(artifact vcs.Artifact) bool {
	return f.run.Attempt > 1 && len(f.jobs) > 0 &&
		!slices.ContainsFunc(f.jobs, func(job vcs.Job) bool { return !artifact.Created.Before(job.Started) })
}

// inspect reads the part's failed tests, and returns the errors that its reports have outside tests.
func (p *part) inspect() ([]string, error) {
	inspection, err := repair.Inspect(p.path)
	if err != nil {
		return nil, err
	}
	p.read = true
	p.tests = slices.DeleteFunc(inspection.Tests, func(t repair.ReportedTest) bool { return t.Status != "failed" })
	return inspection.Errors, nil
}

// gather returns the reports to give `darn heal` for a suite, with links to its artifacts in a new folder dir. Those
// of its failures that hold only other suites' failed tests are left out, and the rest may hold traces.
func (s *suite) gather(dir string) (reports []string, err error) {
	if len(s.tests) == 0 {
		return nil, nil
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, err
	}
	for _, f := range s.failures {
		for _, p := range f.parts {
			switch mine := len(p.suites[s.Folder]) > 0; {
			case p.isLog && mine:
				reports = append(reports, p.path)
			case !p.isLog && (mine || len(p.tests) == 0):
				files, err := os.ReadDir(p.path)
				if err == nil {
					err = os.Link(filepath.Join(p.path, files[0].Name()), filepath.Join(dir, files[0].Name()))
				}
				if err != nil {
					return nil, err
				}
				if p.read && !slices.Contains(reports, dir) {
					reports = append(reports, dir)
				}
			}
		}
	}
	return reports, nil
}
