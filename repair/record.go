package repair

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/darn-ci/darn/repair/internal/project"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/recording"
	"github.com/darn-ci/darn/repair/internal/result"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// BaselineFile is where, in a suite's folder, Record writes a baseline and Heal looks for one.
const BaselineFile = recording.File

// Recorded says what Record has done.
type Recorded struct {
	File string
	// Tests counts those that passed. Failed names the others, which keep what the file had of them.
	Tests  int
	Failed []string
}

// Record runs the suite on o.URL, where it should pass, and writes what each locator hits to o.Baseline.
func Record(ctx context.Context, o Options) (*Recorded, error) {
	return withProject(ctx, o, func(p *project.Project) (*Recorded, error) {
		j, err := newJob(p, o)
		if err != nil {
			return nil, err
		}
		r := &Recorded{File: j.baselineFile()}
		if info, err := os.Stat(filepath.Dir(r.File)); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("%s is not a folder; create it first", filepath.Dir(r.File))
		}
		earlier, _ := readBaseline(r.File) // recording again is the remedy for a damaged one
		if err := j.list(ctx); err != nil {
			return nil, err
		}
		tests := keep(j.tests, func(t runner.Test) bool { return !t.Skipped && t.Browser == "chromium" })
		j.Say("Recording %s on %s", project.Count(len(tests), "test"), j.Head)
		outcome, err := j.run(ctx, runner.Run{On: j.Head, Tests: tests, Observer: j.session.Baseline.Recorder()})
		if err != nil {
			return nil, err
		}
		var recorded []recording.Test
		for _, t := range tests {
			own := j.session.Baseline.Recording(t, j.Head.Address())
			own.Title, own.Groups = result.ShownTitle(j.Secrets, j.Files, t.File, t.Title), nil
			for _, group := range t.Groups {
				own.Groups = append(own.Groups, result.ShownTitle(j.Secrets, j.Files, t.File, group))
			}
			ended, ran := outcome.Results[t.ID]
			if ended.Passed {
				recorded, r.Tests = append(recorded, own), r.Tests+1
			} else if at := slices.IndexFunc(earlier, func(e recording.Test) bool { return e.Name() == own.Name() }); at >= 0 {
				recorded = append(recorded, earlier[at])
			}
			if ran && !ended.Passed {
				r.Failed = append(r.Failed, result.ShownTitle(j.Secrets, j.Files, t.File, t.Title))
			}
		}
		if r.Tests == 0 {
			return nil,
				fmt.Errorf("no test passed, so nothing is recorded (%s); record on a deployment where the suite is green",
					whyRed(tests, outcome))
		}
		return r, writeBaseline(r.File, recorded)
	})
}

func whyRed(tests []runner.Test, outcome *runner.Outcome) string {
	for _, t := range tests {
		if result, ran := outcome.Results[t.ID]; ran {
			return reason.FirstLine(result.Error)
		}
	}
	return reason.FirstLine(append(outcome.Errors, "none ran")[0])
}

// writeBaseline leaves the old file whole if it fails.
func writeBaseline(name string, tests []recording.Test) error {
	file, err := os.CreateTemp(filepath.Dir(name), ".darn-baseline")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(recording.Write(file, tests), file.Chmod(0o644), file.Close()); err != nil {
		return fmt.Errorf("write %s: %w", name, err)
	}
	return os.Rename(file.Name(), name)
}
