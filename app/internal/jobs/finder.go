package jobs

import (
	"bytes"
	"cmp"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/repair"
)

var (
	// manifestName matches the files that stand at the top of a suite for any framework but Playwright Test.
	manifestName = regexp.MustCompile(
		`^((wdio\.conf|cypress\.config)\.[cm]?[jt]s|package\.json|pom\.xml|build\.gradle(\.kts)?|requirements.*\.txt|` +
			`pyproject\.toml|pytest\.ini)$`)
)

// maxFolders is how many folders are read in search of such a suite.
const maxFolders = 100

// finder tells which suites of a repository a reported test may be in.
type finder struct {
	repository fs.FS
	files      []string
	// byName lists the files with each base name.
	byName map[string][]string
	// configs are the folders with a Playwright config, in order, and driven the suites of the other frameworks.
	configs []string
	driven  map[string]func(repair.ReportedTest) bool
}

func newFinder(repository fs.FS, files []string, settings config.Repository) finder {
	f := finder{
		repository: repository, files: files, byName: map[string][]string{},
		driven: map[string]func(repair.ReportedTest) bool{},
	}
	manifests := map[string]bool{".": true}
	for _, file := range files {
		name := path.Base(file)
		f.byName[name] = append(f.byName[name], file)
		if repair.IsPlaywrightConfig(name) {
			f.configs = append(f.configs, path.Dir(file))
		} else if manifestName.MatchString(name) && len(manifests) < maxFolders {
			manifests[path.Dir(file)] = true
		}
	}
	// A config that the settings name belongs to the suite in their folder, wherever in that it lies.
	for _, s := range settings.Suites {
		if own := path.Dir(path.Join(s.Dir(), s.Config)); s.Config != "" {
			f.configs = append(slices.DeleteFunc(f.configs, func(dir string) bool { return dir == own }), s.Dir())
		}
	}
	f.configs = slices.Compact(slices.Sorted(slices.Values(f.configs)))
	for dir := range manifests {
		if folder, err := fs.Sub(repository, dir); err == nil {
			if holds := repair.Driven(folder); holds != nil {
				f.driven[dir] = holds
			}
		}
	}
	return f
}

// folders returns those of all the suites.
func (f finder) folders() []string {
	return slices.AppendSeq(slices.Clone(f.configs), maps.Keys(f.driven))
}

// has reports whether the repository has a folder.
func (f finder) has(folder string) bool {
	return slices.ContainsFunc(f.files, func(file string) bool { return within(folder, file) })
}

func (f finder) isMobile(folder string) bool {
	files, err := fs.Sub(f.repository, folder)
	return err == nil && repair.IsMobile(files)
}

func within(folder, file string) bool { return folder == "." || strings.HasPrefix(file, folder+"/") }

// assign shares tests out among as few suites as will hold them. bonus gives a suite more points for each test, or
// if it is negative, rules the suite out. Of two folders that fit alike, the inner one is the suite.
func (f finder) assign(tests []repair.ReportedTest, bonus func(folder string) int) map[string][]repair.ReportedTest {
	claims := map[int]map[string]int{}
	assigned := map[string][]repair.ReportedTest{}
	bonuses := map[string]int{}
	for i, test := range tests {
		claims[i] = f.claims(test)
		for folder := range claims[i] {
			if _, known := bonuses[folder]; !known {
				bonuses[folder] = bonus(folder)
			}
		}
	}
	for {
		score := map[string]int{}
		for _, claim := range claims {
			for folder, points := range claim {
				if more := bonuses[folder]; more >= 0 {
					score[folder] += 4*points + more
				}
			}
		}
		if len(score) == 0 {
			return assigned
		}
		best := slices.MinFunc(slices.Collect(maps.Keys(score)), func(a, b string) int {
			return cmp.Or(score[b]-score[a], len(b)-len(a), strings.Compare(a, b))
		})
		for i, test := range tests {
			if claims[i][best] > 0 {
				assigned[best] = append(assigned[best], test)
				delete(claims, i)
			}
		}
	}
}

// claims returns how well a test fits each suite that it may be in.
func (f finder) claims(test repair.ReportedTest) map[string]int {
	points := map[string]int{}
	files := f.byName[path.Base(test.File)]
	for folder, holds := range f.driven {
		if holds(test) &&
			(len(files) == 0 || slices.ContainsFunc(files, func(file string) bool { return within(folder, file) })) {
			points[folder] = 5
		}
	}
	for _, file := range files {
		if folder, n := f.owner(file, test.File); n > 0 {
			// One that cannot be read holds none.
			if source, _ := fs.ReadFile(f.repository, file); bytes.Contains(source, []byte(test.Title)) {
				n += 2
			}
			points[folder] = max(points[folder], n)
		}
	}
	return points
}

// owner returns the Playwright suite in which file is the one that a report calls reported, and how well it fits: 2 for
// the exact path, 1 for the same ending and 0 for no fit. A report's paths start at the config, the test folder or CI's
// root.
func (f finder) owner(file, reported string) (folder string, points int) {
	for _, dir := range f.configs {
		if path.Join(dir, reported) == file {
			return dir, 2
		}
	}
	if !strings.HasSuffix("/"+file, "/"+reported) && !strings.HasSuffix(reported, "/"+file) {
		return "", 0
	}
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		if slices.Contains(f.configs, dir) {
			return dir, 1
		}
		if dir == "." {
			return "", 0
		}
	}
}
