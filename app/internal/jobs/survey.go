package jobs

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/app/internal/scratch"
	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs"
)

// survey downloads what the failures left, and returns their suites and a checkout of the commit.
func (t *task) survey(ctx context.Context, failures []*failure, dir scratch.Dir) ([]*suite, *vcs.Checkout, error) {
	if err := t.collect(ctx, failures, dir); err != nil {
		return nil, nil, err
	}
	settings := t.target.Settings
	if !slices.ContainsFunc(failures, func(f *failure) bool { return f.hasTests() || len(f.configured(settings)) > 0 }) {
		return nil, nil, t.explain(failures)
	}
	checkout, err := t.github.Checkout(ctx, dir.Path("0"), t.SHA)
	if err != nil {
		return nil, nil, err
	}
	root, err := os.OpenRoot(checkout.Dir)
	if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	finder := newFinder(root.FS(), checkout.Files)
	for _, f := range failures {
		f.place(finder, settings)
		if f.inSuite() || f.logsRead {
			continue
		}
		// Its reports may be of unit tests alone.
		if err := t.collectLogs(ctx, f, dir); err != nil {
			return nil, nil, err
		}
		f.place(finder, settings)
	}
	suites := suitesOf(finder, settings, failures)
	if len(suites) == 0 {
		return nil, nil, t.explain(failures)
	}
	for _, s := range suites {
		t.failed = t.failed.with(s.failures)
	}
	if t.mistakes != nil {
		return nil, nil, message.BadSettings(t.mistakes)
	}
	if t.Test != "" {
		suites, err = t.choose(ctx, suites)
	}
	return suites, checkout, err
}

// choose narrows the suites to the test that `/darn heal` names, and to those that darn has repaired before. Without
// these, the new repair would take away the old.
func (t *task) choose(ctx context.Context, suites []*suite) ([]*suite, error) {
	last, err := t.lastResult(ctx, t.branch())
	if err != nil {
		return nil, err
	}
	found := false
	for _, s := range suites {
		fails := func(text string) bool {
			return len(s.tests) == 0 || slices.ContainsFunc(s.tests, func(test repair.ReportedTest) bool {
				return repair.TitleHolds(fmt.Sprint(test.Groups, test.Title), text)
			})
		}
		if fails(t.Test) {
			s.only, found = []string{t.Test}, true
		}
		for _, kept := range keptSuites(last) {
			for _, test := range kept.Result.Tests {
				if kept.Folder == s.Folder && test.Verdict == repair.Repaired && fails(test.Title) {
					s.only = append(s.only, test.Title)
				}
			}
		}
	}
	if !found {
		return nil, message.NoSuchTest(t.Test)
	}
	return slices.DeleteFunc(suites, func(s *suite) bool { return s.only == nil }), nil
}
