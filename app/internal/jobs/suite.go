package jobs

import (
	"bytes"
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs"
)

// suitesOf returns the suites that have failed, the one with the most failed tests first.
func suitesOf(checkout *vcs.Checkout, settings config.Repository, failures []*failure) ([]*suite, error) {
	root, err := os.OpenRoot(checkout.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	finder := newFinder(root.FS(), checkout.Files)
	found := map[string]*suite{}
	add := func(folder string, f *failure, tests []repair.ReportedTest) {
		if found[folder] == nil {
			files, _ := fs.Sub(root.FS(), folder) // it is a plain path
			found[folder] = &suite{Folder: folder, Mobile: repair.IsMobile(files), settings: settings.Suite(folder)}
			found[folder].Rivals = slices.AppendSeq(slices.Clone(finder.configs), maps.Keys(finder.driven))
		}
		s := found[folder]
		if !slices.Contains(s.failures, f) {
			s.failures = append(s.failures, f)
		}
		for _, test := range tests { // several reports may name it
			if !slices.ContainsFunc(s.tests, func(t repair.ReportedTest) bool {
				return t.Title == test.Title && t.Project == test.Project && path.Base(t.File) == path.Base(test.File) && slices.Equal(t.Groups, test.Groups)
			}) {
				s.tests = append(s.tests, test)
			}
		}
	}
	for _, f := range failures {
		for _, p := range f.parts {
			p.suites = nil
			for folder, tests := range finder.assign(p.tests, func(folder string) int { return fit(settings.Suite(folder), f, p) }) {
				p.suites = append(p.suites, folder)
				add(folder, f, tests)
			}
		}
		// A check that a suite names, and that reports no failed test, has the whole suite run.
		for _, s := range f.configured(settings) {
			if !f.inSuite() && slices.ContainsFunc(checkout.Files, func(file string) bool { return within(s.Dir(), file) }) {
				add(s.Dir(), f, nil)
			}
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b *suite) int { return cmp.Or(len(b.tests)-len(a.tests), strings.Compare(a.Folder, b.Folder)) }), nil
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

func within(folder, file string) bool { return folder == "." || strings.HasPrefix(file, folder+"/") }

var (
	configName = regexp.MustCompile(`^playwright\.config\.[cm]?[jt]s$`)
	// manifestName matches the files that stand at the top of a suite for any framework but Playwright Test.
	manifestName = regexp.MustCompile(`^(wdio\.conf\.[cm]?[jt]s|package\.json|pom\.xml|requirements.*\.txt|pyproject\.toml|pytest\.ini)$`)
)

// maxFolders is how many folders are read in search of such a suite.
const maxFolders = 100

// finder tells which suites of a repository a reported test may be in.
type finder struct {
	repository fs.FS
	// byName lists the files with each base name.
	byName map[string][]string
	// configs are the folders with a Playwright config, in order, and driven the suites of the other frameworks.
	configs []string
	driven  map[string]func(repair.ReportedTest) bool
}

func newFinder(repository fs.FS, files []string) finder {
	f := finder{repository: repository, byName: map[string][]string{}, driven: map[string]func(repair.ReportedTest) bool{}}
	manifests := map[string]bool{".": true}
	for _, file := range files {
		name := path.Base(file)
		f.byName[name] = append(f.byName[name], file)
		if configName.MatchString(name) {
			f.configs = append(f.configs, path.Dir(file))
		} else if manifestName.MatchString(name) && len(manifests) < maxFolders {
			manifests[path.Dir(file)] = true
		}
	}
	for dir := range manifests {
		if folder, err := fs.Sub(repository, dir); err == nil {
			if holds := repair.Driven(folder); holds != nil {
				f.driven[dir] = holds
			}
		}
	}
	return f
}

// assign shares tests out among as few suites as will hold them. bonus gives a suite more points for each test, or
// if it is negative, rules the suite out. Of two folders that fit alike, the inner one is the suite.
func (f finder) assign(tests []repair.ReportedTest, bonus func(folder string) int) map[string][]repair.ReportedTest {
	claims := map[int]map[string]int{}
	assigned := map[string][]repair.ReportedTest{}
	for i, test := range tests {
		claims[i] = f.claims(test)
	}
	for {
		score := map[string]int{}
		for _, claim := range claims {
			for folder, points := range claim {
				if more := bonus(folder); more >= 0 {
					score[folder] += 4*points + more
				}
			}
		}
		if len(score) == 0 {
			return assigned
		}
		best := slices.MinFunc(slices.Collect(maps.Keys(score)), func(a, b string) int { return cmp.Or(score[b]-score[a], len(b)-len(a), strings.Compare(a, b)) })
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
		if holds(test) && (len(files) == 0 || slices.ContainsFunc(files, func(file string) bool { return within(folder, file) })) {
			points[folder] = 5
		}
	}
	for _, file := range files {
		if folder, n := f.owner(file, test.File); n > 0 {
			if source, _ := fs.ReadFile(f.repository, file); bytes.Contains(source, []byte(test.Title)) { // one that cannot be read holds none
				n += 2
			}
			points[folder] = max(points[folder], n)
		}
	}
	return points
}

// owner returns the Playwright suite in which file is the one that a report calls reported, and how well it fits: 2 for
// the exact path, 1 for the same ending and 0 for no fit. A report's paths start at the config, the test folder or CI's root.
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
