package jobs

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs"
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

// manifestName matches the files that stand at the top of a suite for any framework but Playwright Test.
var manifestName = regexp.MustCompile(`^(wdio\.conf\.[cm]?[jt]s|package\.json|pom\.xml|requirements.*\.txt|pyproject\.toml|pytest\.ini)$`)

// maxFolders is how many folders are read in search of such a suite.
const maxFolders = 100

// suitesOf returns the suites of a checkout that hold failed tests, the one with the most first.
func suitesOf(checkout *vcs.Checkout, failed []repair.ReportedTest) []string {
	if root, err := os.OpenRoot(checkout.Dir); err == nil {
		defer root.Close()
		if suites := findDrivenSuites(root.FS(), checkout.Files, failed); len(suites) > 0 {
			return suites
		}
	}
	return findSuites(checkout.Files, failed)
}

// findDrivenSuites is findSuites for the other frameworks. Of two folders that hold the same tests, the inner one is the suite.
func findDrivenSuites(repository fs.FS, files []string, failed []repair.ReportedTest) []string {
	score := map[string]int{".": 0}
	for _, file := range files {
		if manifestName.MatchString(path.Base(file)) && len(score) < maxFolders {
			score[path.Dir(file)] = 0
		}
	}
	for dir := range score {
		if folder, err := fs.Sub(repository, dir); err == nil {
			score[dir] = repair.CountDriven(folder, failed)
		}
	}
	suites := slices.SortedFunc(maps.Keys(score), func(a, b string) int { return cmp.Or(score[b]-score[a], strings.Compare(a, b)) })
	all := slices.Clone(suites)
	return slices.DeleteFunc(suites, func(dir string) bool {
		return score[dir] == 0 || slices.ContainsFunc(all, func(inner string) bool {
			return inner != dir && score[inner] >= score[dir] && (dir == "." || strings.HasPrefix(inner, dir+"/"))
		})
	})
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
