package repair

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn-ci/darn/internal/revision"
	"github.com/darn-ci/darn/repair/internal/cache"
	"github.com/darn-ci/darn/repair/internal/deploy"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// usefulBases returns the commits with another app than the working tree's, or else the last one.
func (j *job) usefulBases() []revision.Revision {
	if len(j.Bases) < 2 {
		return j.Bases
	}
	last := len(j.Bases) - 1
	return append(keep(j.Bases[:last], func(r revision.Revision) bool { return len(j.OfTheApp(r)) > 0 }), j.Bases[last])
}

// commitRun is what some tests did on the app of a commit.
type commitRun struct {
	revision.Revision
	baseline *observe.Baseline
	outcome  *runner.Outcome
	passed   int
}

// recordCommit starts the app from the job's commits in turn, until the tests pass on one. The commit on which most do
// becomes the base. The outcome is nil if none will do.
func recordCommit(ctx context.Context, j *job, cs cases) (*runner.Outcome, error) {
	var best *commitRun
	for _, r := range j.usefulBases() {
		run, err := runOnCommit(ctx, j, r, cs)
		if err != nil {
			return nil, err
		} else if run == nil {
			continue
		}
		if best == nil || run.passed >= best.passed {
			best = run
		}
		if run.passed == len(cs) {
			break
		}
	}
	switch j.Base = (deploy.Deployment{}); {
	case best == nil:
		return nil, nil
	case best.passed == 0 && j.URL != "":
		j.notice("There is no baseline from %s: none of the tests passes on the app that darn starts from it, which "+
			"may lack the data or the settings of a deployment.", best.Revision)
		return nil, nil
	}
	if j.useBaseline(best.baseline); best.passed > 0 {
		j.baseCommit = best.Commit
	}
	j.UseBase(ctx, best.Revision)
	return best.outcome, j.useDiff(best.Revision)
}

// runOnCommit returns nil if the commit's app does not start.
func runOnCommit(ctx context.Context, j *job, r revision.Revision, cs cases) (_ *commitRun, err error) {
	run := &commitRun{
		Revision: r, baseline: j.newBaseline(), outcome: &runner.Outcome{Results: map[string]runner.Result{}},
	}
	var ids []string
	for _, c := range cs {
		ids = append(ids, c.ID)
	}
	entry := j.cacheEntry(r)
	if run.baseline.Restore(entry.Read(), ids) {
		j.Say("Taking the run of %s on %s from the cache", cs, r)
		for _, id := range ids {
			run.outcome.Results[id] = runner.Result{Passed: true}
		}
		run.passed = len(ids)
		return run, nil
	}
	j.UseBase(ctx, r)
	j.Say("Recording %s on %s", cs, r)
	run.outcome, err = j.run(ctx, runner.Run{On: j.Base, Tests: cs.tests(), Observer: run.baseline.Recorder()})
	if err != nil || !j.Base.Exists() {
		return nil, err
	}
	passed := keep(ids, func(id string) bool { return run.outcome.Results[id].Passed })
	if run.passed = len(passed); run.passed == len(ids) {
		if err := entry.Write(run.baseline.Save(passed)); err != nil {
			j.Say("The run is not cached: %v", err)
		}
	}
	return run, nil
}

// cacheEntry returns the place for a run on a commit. Its key has all else that may shape the run.
func (j *job) cacheEntry(r revision.Revision) cache.Entry {
	if j.URL != "" { // the app's own dotenv files are not known then
		return cache.Entry{}
	}
	tests := map[string][]byte{}
	tests[""], _ = fs.ReadFile(j.Files, j.ConfigFile()) // there may be none
	app := j.OfTheApp(r)
	for _, name := range keep(r.Changed, func(name string) bool { return !slices.Contains(app, name) }) {
		tests[name], _ = fs.ReadFile(j.Files, strings.TrimPrefix(name, r.Folder+"/")) // one that has gone is empty
	}
	env := keep(j.Env, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return !slices.Contains([]string{"_", "PWD", "OLDPWD", "SHLVL"}, name)
	})
	dir, _ := filepath.Abs(j.Dir) // it has been opened
	return cache.For(j.Cache, r.Commit, dir, tests, slices.Sorted(slices.Values(env)), j.Copy.Dotenv,
		j.Config, j.Launch, j.Command, j.Origins, j.Browser, j.Screenshots)
}
