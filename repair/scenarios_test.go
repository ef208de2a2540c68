package repair

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/tools/txtar"
)

// A scenario is a txtar file: old.html and new.html, any further pages under old/ and new/, test code, the
// lines that the patch should change ("patch") and that are only suggested ("suggested"), and "want", with a line for each test:
//
//	verdict and proof | title | something that is said about it
//
// The verdict of a test that CI saw passing starts with "passed". The scenarios of a folder share
// one heal, as the failures of one suite do. SCENARIO=glob runs only some.
type scenario struct {
	name             string
	want             [][3]string
	patch, suggested string
}

type scenarioSuite struct {
	scenarios []scenario
	old, new  *site
	options   Options
}

func loadScenarios(t *testing.T, folder string, globs ...string) scenarioSuite {
	if globs == nil {
		globs = strings.Fields(cmp.Or(os.Getenv("SCENARIO"), "*"))
	}
	var paths []string
	for _, glob := range globs {
		found, err := filepath.Glob(filepath.Join("testdata", folder, glob+".txtar"))
		must(t, err)
		paths = append(paths, found...)
	}
	if len(paths) == 0 {
		t.Fatalf("no scenarios in testdata/%s", folder)
	}
	var suite scenarioSuite
	var tests []reported
	files, oldPages, newPages := map[string]string{"playwright.config.ts": config}, map[string]string{}, map[string]string{}
	archives := map[string]*txtar.Archive{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		must(t, err)
		name := strings.TrimSuffix(filepath.Base(path), ".txtar")
		if twin := splitTwin(archive, name); twin != nil {
			archives[name+"-gone"] = twin
		}
		archives[name] = archive
	}
	for _, name := range slices.Sorted(maps.Keys(archives)) {
		s, archive := scenario{name: name}, archives[name]
		for _, f := range archive.Files {
			switch text := string(f.Data); {
			case strings.HasPrefix(f.Name, "old"):
				oldPages["/"+s.name+strings.TrimSuffix(strings.TrimPrefix(f.Name, "old"), ".html")] = text
			case strings.HasPrefix(f.Name, "new"):
				newPages["/"+s.name+strings.TrimSuffix(strings.TrimPrefix(f.Name, "new"), ".html")] = text
			case f.Name == "patch":
				s.patch = text
			case f.Name == "suggested":
				s.suggested = text
			case f.Name == "want":
				for line := range strings.Lines(text) {
					parts := strings.Split(line, "|")
					want := [3]string{strings.TrimSpace(parts[0]), strings.TrimSpace(parts[1]), strings.TrimSpace(parts[2])}
					s.want, tests = append(s.want, want), append(tests, reported{s.name + "/app.spec.ts", want[1], strings.HasPrefix(want[0], "passed")})
				}
			default:
				files["tests/"+s.name+"/"+f.Name] = text
			}
		}
		file := "app/" + s.name + ".html"
		suite.options.Bases = diffOnly(appDiff(suite.options) + udiff.Unified("a/"+file, "b/"+file, oldPages["/"+s.name], newPages["/"+s.name]))
		suite.scenarios = append(suite.scenarios, s)
	}
	suite.old, suite.new = serve(t, oldPages), serve(t, newPages)
	suite.options.Dir, suite.options.URL, suite.options.Reports = suiteOf(t, "@playwright/test", files), suite.new.URL, junit(t, tests...)
	return suite
}

// splitTwin takes the files under gone/ out of a scenario, and returns a second one in which they
// replace the new pages and "want", and nothing is patched.
func splitTwin(archive *txtar.Archive, name string) *txtar.Archive {
	var own, twin []txtar.File
	for _, f := range archive.Files {
		rest, gone := strings.CutPrefix(f.Name, "gone/")
		if !gone {
			own = append(own, f)
		}
		if gone || (!strings.HasPrefix(f.Name, "new") && !slices.Contains([]string{"want", "patch", "suggested"}, f.Name)) {
			twin = append(twin, txtar.File{Name: rest, Data: regexp.MustCompile(`(['"])/`+name+`\b`).ReplaceAll(f.Data, []byte("$1/"+name+"-gone"))})
		}
	}
	if len(own) == len(archive.Files) {
		return nil
	}
	archive.Files = own
	return &txtar.Archive{Files: twin}
}

func (suite scenarioSuite) check(t *testing.T, r *Result) {
	suggested := suggestions(t, suite.options.Dir, r)
	for _, s := range suite.scenarios {
		t.Run(s.name, func(t *testing.T) {
			own := *r
			own.Tests = slices.DeleteFunc(slices.Clone(r.Tests), func(test Test) bool { return test.File != "tests/"+s.name+"/app.spec.ts" })
			for _, want := range s.want {
				if want[0] != "passed" {
					wantTest(t, &own, want[1], strings.TrimPrefix(want[0], "passed, then "), want[2])
				} else if slices.ContainsFunc(own.Tests, func(test Test) bool { return test.Title == want[1] }) {
					t.Errorf("%q passes, and has a verdict: %s", want[1], dump(own.Tests))
				}
			}
			if got := changedLines(r.Patch, "tests/"+s.name+"/"); got != s.patch {
				t.Errorf("the patch changes\n%s\nwant\n%s", got, s.patch)
			}
			if got := changedLines(suggested, "tests/"+s.name+"/"); got != s.suggested {
				t.Errorf("the suggestions change\n%s\nwant\n%s", got, s.suggested)
			}
		})
	}
	if _, err := Recheck(os.DirFS(suite.options.Dir), r, appDiff(suite.options), false); err != nil {
		t.Errorf("the guard refuses the finished patch: %v", err)
	}
}

// heal replays the recorded heal of a folder's scenarios. The few that SCENARIO chooses run in the browser.
func (suite scenarioSuite) heal(t *testing.T, folder string) *Result {
	if os.Getenv("SCENARIO") != "" {
		return healed(t, suite.options)
	}
	return replayed(t, folder, suite.options)
}

const shopPassword = "tiger-lily-88"

func (suite *scenarioSuite) useBase() {
	suite.options.BaseURL, suite.options.Bases = suite.old.URL, nil
	suite.options.Env = []string{"SHOP_LOGIN=" + shopPassword}
}

// These scenarios depend on what a replay leaves out: the shim, the snapshot, the fence and the app's server.
func TestScenariosInABrowser(t *testing.T) {
	t.Parallel()
	suite := loadScenarios(t, "", "baseline/look-alike-id", "baseline/into-*", "baseline/password", "baseline/crash",
		"steps/menu", "steps/confirm-native", "steps/dropdown", "steps/hover")
	suite.useBase()
	outside := serve(t, nil)
	suite.new.Elsewhere = outside.URL
	r := healed(t, suite.options)
	suite.check(t, r)
	if strings.Contains(dump(r), shopPassword) {
		t.Error("the result holds a typed password")
	}
	if suite.new.Saw("/api/archive-all") || !suite.new.Saw("/api/archive-one") {
		t.Errorf("want one item archived, and the look-alike left alone, got %q", suite.new.Calls())
	}
	if suite.new.Saw("/api/harm") || suite.old.Saw("/api/harm") {
		t.Error("the search set off something destructive")
	}
	if outside.Saw("/api/outside") {
		t.Error("the search left the deployment's origin")
	}
}

func TestScenariosWithABaseline(t *testing.T) {
	t.Parallel()
	suite := loadScenarios(t, "baseline")
	suite.useBase()
	r := suite.heal(t, "baseline")
	suite.check(t, r)
	if strings.Contains(dump(r), shopPassword) {
		t.Error("the result holds a typed password")
	}
	if os.Getenv("SCENARIO") != "" {
		return
	}
	if !slices.Contains(r.AlsoRan, "starts without an error") {
		t.Errorf("a passing test that uses an edited constant was not rerun: %q", r.AlsoRan)
	}
	if walls := keep(r.Notices, func(n string) bool { return strings.Contains(n, "sign-in wall") }); len(walls) != 1 {
		t.Errorf("want one message for the tests behind the sign-in wall, got %q", walls)
	}
}

func TestScenariosWithNothingButTheTests(t *testing.T) {
	t.Parallel()
	suite := loadScenarios(t, "bare")
	suite.options.Bases = nil
	suite.check(t, suite.heal(t, "bare"))
}

func TestScenariosWithTheAppsDiff(t *testing.T) {
	t.Parallel()
	suite := loadScenarios(t, "diff")
	suite.check(t, suite.heal(t, "diff"))
}

func TestScenariosWithChangedSteps(t *testing.T) {
	t.Parallel()
	suite := loadScenarios(t, "steps")
	suite.useBase()
	suite.new.Elsewhere = serve(t, nil).URL
	suite.check(t, suite.heal(t, "steps"))
}
