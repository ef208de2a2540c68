package jobs

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/darn-ci/darn/app/internal/deliver"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/repair"
)

// suite is a folder whose tests have failed. Its exported fields are stored between attempts.
type suite struct {
	Folder string `json:"folder"`
	Mobile bool   `json:"mobile,omitempty"`
	// CanStart is set if it needs no preview.
	CanStart bool `json:"can_start,omitempty"`
	// AllFolders holds the folders of the repository's suites, whose previews are not this one's.
	AllFolders []string `json:"rivals,omitempty"`
	// Done is set once its tests have run, so that a job which is interrupted does not run them again.
	Done *suiteOutcome `json:"done,omitempty"`

	settings config.Suite
	// failures are the checks that it failed in, and tests what their reports name. With none, it is run whole.
	failures []*failure
	tests    []repair.ReportedTest
	// only holds the titles that are to be repaired, if not all are.
	only []string
	site site
}

// starts reports whether the suite runs on an app that darn starts, for want of a preview.
func (s *suite) starts() bool { return s.CanStart && s.site.problem != nil }

// place shares the failed tests of each part out among the suites, unless that has been done.
func (f *failure) place(finder finder, settings config.Repository) {
	for _, p := range f.parts {
		if p.suites == nil {
			p.suites = finder.assign(p.tests, func(folder string) int { return fit(settings.Suite(folder), f, p) })
		}
	}
}

// suitesOf returns the suites of failures that have been placed, the one with the most failed tests first.
func suitesOf(finder finder, settings config.Repository, failures []*failure) []*suite {
	found := map[string]*suite{}
	add := func(folder string, f *failure, tests []repair.ReportedTest) {
		s := found[folder]
		if s == nil {
			s = &suite{
				Folder: folder, Mobile: finder.isMobile(folder), AllFolders: finder.folders(), settings: settings.Suite(folder),
				CanStart: deliver.CanStart(finder.repository, settings.Suite(folder)),
			}
			found[folder] = s
		}
		if !slices.Contains(s.failures, f) {
			s.failures = append(s.failures, f)
		}
		s.tests = append(s.tests, tests...)
	}
	for _, f := range failures {
		for _, p := range f.parts {
			for folder, tests := range p.suites {
				add(folder, f, tests)
			}
		}
		// A check that a suite names, and that reports no failed test, has the whole suite run.
		for _, s := range f.configured(settings) {
			if !f.inSuite() && finder.has(s.Dir()) {
				add(s.Dir(), f, nil)
			}
		}
	}
	for _, s := range found {
		s.tests = distinct(s.tests)
	}
	return slices.SortedFunc(maps.Values(found), func(a, b *suite) int {
		return cmp.Or(len(b.tests)-len(a.tests), strings.Compare(a.Folder, b.Folder))
	})
}

// distinct keeps the first mention of each test, which several reports may name.
func distinct(tests []repair.ReportedTest) (kept []repair.ReportedTest) {
	seen := map[string]bool{}
	for _, test := range tests {
		key := fmt.Sprintf("%q %q %q %q", test.Project, path.Base(test.File), test.Groups, test.Title)
		if !seen[key] {
			seen[key] = true
			kept = append(kept, test)
		}
	}
	return kept
}

// fit says how well a suite's settings and folder fit a part of a failure. It is negative if they rule it out.
func fit(s config.Suite, f *failure, p *part) int {
	named := !p.isLog && s.Artifacts.Match(p.name)
	if (len(s.Checks) > 0 && !s.Checks.Match(f.names()...)) || (len(s.Artifacts) > 0 && !p.isLog && !named) {
		return -1
	}
	points := sharedWords(s.Dir(), p.name+" "+f.name)
	if named || len(s.Checks) > 0 {
		points += 10
	}
	return points
}
