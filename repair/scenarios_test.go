package repair

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/tools/txtar"
)

// A scenario is a txtar file: old.html and new.html, any further pages under new/, test code, the
// lines that the patch should change, and "want", with a line for each test:
//
//	verdict and proof | title | something that is said about it
//
// The verdict of a test that CI saw passing starts with "passed". The scenarios of a folder share
// one heal in a real browser, as the failures of one suite do. SCENARIO=glob runs only some.
type scenario struct {
	name  string
	want  [][3]string
	patch string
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
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		must(t, err)
		s := scenario{name: strings.TrimSuffix(filepath.Base(path), ".txtar")}
		for _, f := range archive.Files {
			switch text := string(f.Data); {
			case f.Name == "old.html":
				oldPages["/"+s.name] = text
			case strings.HasPrefix(f.Name, "new"):
				newPages["/"+s.name+strings.TrimSuffix(strings.TrimPrefix(f.Name, "new"), ".html")] = text
			case f.Name == "patch":
				s.patch = text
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
		name := "app/" + s.name + ".html"
		suite.options.AppDiff += udiff.Unified("a/"+name, "b/"+name, oldPages["/"+s.name], newPages["/"+s.name])
		suite.scenarios = append(suite.scenarios, s)
	}
	suite.old, suite.new = serve(t, oldPages), serve(t, newPages)
	suite.options.Dir, suite.options.URL, suite.options.Reports = project(t, "@playwright/test", files), suite.new.URL, junit(t, tests...)
	return suite
}

func (suite scenarioSuite) check(t *testing.T, r *Result) {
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
		})
	}
	if _, err := Recheck(os.DirFS(suite.options.Dir), r, suite.options.AppDiff); err != nil {
		t.Errorf("the guard refuses the finished patch: %v", err)
	}
}

func TestScenariosWithABaseline(t *testing.T) {
	const password = "tiger-lily-88"
	suite := loadScenarios(t, "baseline")
	suite.options.BaseURL, suite.options.AppDiff, suite.options.Env = suite.old.URL, "", []string{"SHOP_LOGIN=" + password}
	r := heal(t, suite.options)
	suite.check(t, r)

	if strings.Contains(dump(r), password) {
		t.Error("the result holds a typed password")
	}
	if suite.new.saw("/api/archive-all") {
		t.Error("the look-alike was clicked")
	}
	if os.Getenv("SCENARIO") != "" {
		return
	}
	if !suite.new.saw("/api/archive-one") {
		t.Error("the server did not see one item archived")
	}
	if !slices.Contains(r.AlsoRan, "starts without an error") {
		t.Errorf("a passing test that uses an edited constant was not rerun: %q", r.AlsoRan)
	}
	if walls := slices.DeleteFunc(r.Notices, func(n string) bool { return !strings.Contains(n, "sign-in wall") }); len(walls) != 1 {
		t.Errorf("want one message for the tests behind the sign-in wall, got %q", walls)
	}
}

func TestScenariosWithNothingButTheTests(t *testing.T) {
	suite := loadScenarios(t, "bare")
	suite.options.AppDiff = ""
	suite.check(t, heal(t, suite.options))
}

func TestScenariosWithTheAppsDiff(t *testing.T) {
	suite := loadScenarios(t, "diff")
	suite.check(t, heal(t, suite.options))
}
