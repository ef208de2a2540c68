package jobs

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair"
)

var configName = regexp.MustCompile(`^playwright\.config\.[cm]?[jt]s$`)

// findSuites returns the folders with a Playwright config that hold failed tests, the one with the most
// first. files lists the repository. A report gives a test's file relative to the config, to the test
// folder or to CI's root, so paths are matched by their ends.
func findSuites(files []string, failed []repair.ReportedTest) []string {
	configs := map[string]bool{}
	byName := map[string][]string{}
	for _, file := range files {
		name := path.Base(file)
		byName[name] = append(byName[name], file)
		if configName.MatchString(name) {
			configs[path.Dir(file)] = true
		}
	}
	score := map[string]int{}
	for _, test := range failed {
		for _, file := range byName[path.Base(test.File)] {
			suite, points := owner(configs, file, test.File)
			if points > 0 {
				score[suite] += points
			}
		}
	}
	return slices.SortedFunc(maps.Keys(score), func(a, b string) int { return cmp.Or(score[b]-score[a], strings.Compare(a, b)) })
}

// owner returns the suite in which file is the one that a report calls reported, and how well it fits:
// 2 for the exact path, 1 for the same ending and 0 for no fit.
func owner(configs map[string]bool, file, reported string) (suite string, points int) {
	for _, dir := range slices.Sorted(maps.Keys(configs)) {
		if path.Join(dir, reported) == file {
			return dir, 2
		}
	}
	if !strings.HasSuffix("/"+file, "/"+reported) && !strings.HasSuffix(reported, "/"+file) {
		return "", 0
	}
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		if configs[dir] {
			return dir, 1
		}
		if dir == "." {
			return "", 0
		}
	}
}
