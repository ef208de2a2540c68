package repair

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/project"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/recording"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/trace"
	"github.com/darn-ci/darn/repair/internal/values"
)

// storedBaseline stands in where there is no base deployment.
type storedBaseline struct {
	// traced is set if it is made of traces, which are read only for the tests that fail.
	traced bool
	tests  []recording.Test
}

func (b storedBaseline) exists() bool { return b.traced || b.tests != nil }

func (o Options) baselineFile() string { return cmp.Or(o.Baseline, filepath.Join(o.Dir, BaselineFile)) }

// openBaseline reads the stored baseline. Only one that was named has to be there and whole.
func openBaseline(_ context.Context, j *job) (err error) {
	if j.stored.traced = holdsTraces(j.baselineFile()); j.stored.traced {
		return nil
	}
	j.stored.tests, err = readBaseline(j.baselineFile())
	switch {
	case err == nil:
	case j.Baseline != "":
		return fmt.Errorf("read the baseline %s: %w", j.Baseline, err)
	case !errors.Is(err, fs.ErrNotExist):
		j.notice("%s is not used: %v.", BaselineFile, err)
	}
	return nil
}

func holdsTraces(name string) bool {
	if archive, _ := zip.OpenReader(name); archive != nil { // anything else is no zip
		return archive.Close() == nil
	}
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

func readBaseline(name string) ([]recording.Test, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return recording.Read(file)
}

// observeBase runs the failing tests where they pass, and notes what each locator hits.
func observeBase(ctx context.Context, j *job) error {
	open := keep(j.cases.open(), observable)
	switch {
	case len(open) == 0:
		return nil
	case j.BaseDown != nil && j.stored.exists():
		j.notice("The recorded baseline is used: %v.", j.BaseDown)
	case j.BaseDown != nil:
		j.notice("There is no baseline: %v.", j.BaseDown)
	}
	outcome, err := recordBase(ctx, j, open)
	if err != nil {
		return err
	}
	if outcome == nil {
		return loadStoredBaseline(ctx, j, open.tests())
	}
	if len(outcome.Results) == 0 && len(outcome.Errors) > 0 {
		j.notice("There is no baseline, since the run on the base failed outside its tests: %s.",
			strings.TrimSuffix(reason.Headline(outcome.Errors[0]), "."))
	}
	for _, c := range open {
		if result, ran := outcome.Results[c.ID]; ran && !result.Passed {
			c.baseError = cmp.Or(result.Error, "it gave no error")
		} else {
			c.passedOnBase, j.session.Followed[c.ID] = ran, ran
		}
	}
	return nil
}

// recordBase fills the baseline from a run on the base deployment, or on a commit. The outcome is nil if there is
// neither.
func recordBase(ctx context.Context, j *job, cs cases) (*runner.Outcome, error) {
	switch {
	case j.Base.Exists():
		j.Say("Recording %s on %s", cs, j.Base)
		return j.run(ctx, runner.Run{On: j.Base, Tests: cs.tests(), Observer: j.session.Baseline.Recorder()})
	// A stored baseline has the data of the deployments, which an app that is started here may lack.
	case j.BaseURL != "", j.Baseline != "", j.URL != "" && j.stored.exists(), len(j.Bases) == 0 || j.Bases[0].Commit == "",
		!j.CanStart(ctx):
		return nil, nil
	}
	return recordCommit(ctx, j, cs)
}

// loadStoredBaseline takes the baseline of some tests from the stored one, if there is any.
func loadStoredBaseline(ctx context.Context, j *job, tests []runner.Test) error {
	if !j.stored.exists() {
		return nil
	}
	j.Say("Taking the baseline from %s", j.baselineFile())
	baseline, remedy := j.session.Baseline, "run darn record where the suite is green"
	if j.stored.traced {
		remedy = "give the traces of a green run with trace: 'on'"
		done := map[string]bool{}
		err := showTraces(ctx, j, []string{j.baselineFile()}, tests,
			func(test runner.Test, t *trace.Trace, show runner.Show) {
				if t.Error == "" && !done[test.ID] {
					j.stored.tests, done[test.ID] = append(j.stored.tests, baseline.FromTrace(ctx, test, t, show)), true
				}
			})
		if err != nil && j.Baseline != "" {
			return err
		} else if err != nil {
			j.notice("The baseline's traces are not used: %v.", err)
		}
	}
	missing := baseline.Load(j.stored.tests, j.tests, tests)
	if len(missing) > 0 {
		j.notice("The recorded baseline lacks %s; %s.", project.Count(len(missing), "failing test"), remedy)
	}
	for _, c := range j.cases.open() {
		c.passedOnBase = observable(c) && !slices.Contains(missing, c.ID)
	}
	return nil
}

// loadValues indexes the stored baseline and the reports' traces, for when a new field needs a value.
func (j *job) loadValues(x *values.Index) {
	err, paths := x.AddRecording(j.stored.tests), j.Reports
	if j.stored.traced {
		paths = append([]string{j.baselineFile()}, paths...)
	}
	if err == nil {
		_, err = x.ReadTraces(paths...)
	}
	if err != nil {
		j.notice("Not all recorded values are used: %v.", err)
	}
}
