package jobs

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/app/internal/store"
	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs"
)

// findSuites downloads what the failures left, and returns their suites, if any, with a checkout of the commit.
func (c collector) findSuites(ctx context.Context, sha string, failures []*failure) ([]*suite, *vcs.Checkout, error) {
	if err := c.collect(ctx, failures); err != nil {
		return nil, nil, err
	}
	settings := c.settings
	if !slices.ContainsFunc(failures, func(f *failure) bool { return f.hasTests() || len(f.configured(settings)) > 0 }) {
		return nil, nil, nil
	}
	checkout, err := c.github.Checkout(ctx, c.dir.Path("0"), sha)
	if err != nil {
		return nil, nil, err
	}
	root, err := os.OpenRoot(checkout.Dir)
	if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	finder := newFinder(root.FS(), checkout.Files, settings)
	for _, f := range failures {
		f.place(finder, settings)
		if f.inSuite() || f.logsRead {
			continue
		}
		// Its reports may be of unit tests alone.
		if err := c.collectLogs(ctx, f); err != nil {
			return nil, nil, err
		}
		f.place(finder, settings)
	}
	return suitesOf(finder, settings, failures), checkout, nil
}

// narrow limits the suites to the test that `/darn heal` names, and to those that darn repaired in its last run,
// which may be nil. Without these, the new repair would take away the old.
func narrow(suites []*suite, named string, last *store.RunRecord) ([]*suite, error) {
	found := false
	for _, s := range suites {
		fails := func(text string) bool {
			return len(s.tests) == 0 || slices.ContainsFunc(s.tests, func(test repair.ReportedTest) bool {
				return repair.TitleHolds(fmt.Sprint(test.Groups, test.Title), text)
			})
		}
		if fails(named) {
			s.only, found = []string{named}, true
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
		return nil, message.NoSuchTest(named)
	}
	return slices.DeleteFunc(suites, func(s *suite) bool { return s.only == nil }), nil
}
