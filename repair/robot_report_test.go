package repair

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn-ci/darn/internal/testenv"
)

const reportedSuite = `*** Test Cases ***
Passes
    Run Keyword And Ignore Error    Fail    optional
Passes The Second Time
    Variable Should Exist    ${AGAIN}
Fails
    Fail    no <such> element
Is Skipped
    Skip
`

func TestReadsWhatRobotReports(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"frameworks", "frameworks-oldest"} {
		dir := suiteOf(t, "", map[string]string{"cart.robot": reportedSuite})
		robot := exec.CommandContext(t.Context(), "sh", "-c",
			"robot -x xunit.xml cart.robot; robot -R output.xml -v AGAIN:1 -o rerun.xml cart.robot; rebot --merge -o merged.xml output.xml rerun.xml; true")
		robot.Dir, robot.Env = dir, append(os.Environ(), testenv.Tools(t, version))
		must(t, robot.Run())
		whole, err := os.ReadFile(filepath.Join(dir, "output.xml"))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, "cut.xml"), whole[:strings.Index(string(whole), "no &lt;such")], 0o644))

		if both, err := Inspect(filepath.Join(dir, "output.xml"), filepath.Join(dir, "xunit.xml")); err != nil || len(both.Tests) != 4 {
			t.Errorf("%s: two reports of one run give %s, %v", version, dump(both), err)
		}
		for file, want := range map[string]string{
			"output.xml": "passed failed failed skipped", "xunit.xml": "passed failed failed skipped", "merged.xml": "passed flaky failed skipped", "cut.xml": "passed failed",
		} {
			read, err := Inspect(filepath.Join(dir, file))
			must(t, err)
			var statuses []string
			for _, test := range read.Tests {
				statuses = append(statuses, test.Status)
			}
			switch {
			case strings.Join(statuses, " ") != want:
				t.Errorf("%s, %s: %s", version, file, dump(read))
			case file == "cut.xml":
				if len(read.Errors) != 1 || !strings.Contains(read.Errors[0], `"Fails" had begun`) {
					t.Errorf("%s: the gap is reported as %q", version, read.Errors)
				}
			case !strings.Contains(read.Tests[2].Message, "no <such> element"), file != "xunit.xml" && (read.Tests[2].Line != 6 || !strings.HasSuffix(read.Tests[2].File, "/cart.robot")):
				t.Errorf("%s, %s: %s", version, file, dump(read.Tests[2]))
			}
		}
	}
}

func TestSuiteSetupsAndTeardownsCountAsRobotCountsThem(t *testing.T) {
	t.Parallel()
	suite := func(setting string) string {
		return "*** Settings ***\n" + setting + "\n*** Test Cases ***\n" +
			"Same\n    Fail    own\nSame\n    No Operation\nSkips\n    Skip\n" +
			"*** Keywords ***\nLeave\n    Fail    no way out\n"
	}
	for _, version := range []string{"frameworks", "frameworks-oldest"} {
		dir := suiteOf(t, "", map[string]string{
			"all/a.robot":            suite("Suite Teardown    Leave"),
			"all/b.robot":            suite("Suite Teardown    Skip    closed"),
			"all/c.robot":            suite("Suite Setup    Leave\nSuite Teardown    Leave"),
			"all/d/__init__.robot":   "*** Settings ***\nSuite Teardown    Fail    no way out\n",
			"all/d/inner.robot":      suite(""),
			"all/e.robot":            suite("Suite Teardown    No Operation"),
			"all/f_no_start/f.robot": suite("Suite Setup    Skip"),
		})
		robot := exec.CommandContext(t.Context(), "sh", "-c",
			"robot -l NONE -r NONE -x xunit.xml all > console.log; rebot -l NONE -r NONE -o rebot.xml output.xml; true")
		robot.Dir, robot.Env = dir, append(os.Environ(), testenv.Tools(t, version))
		must(t, robot.Run())
		read := func(files ...string) (tests []ReportedTest, statuses string) {
			for i, file := range files {
				files[i] = filepath.Join(dir, file)
			}
			inspection, err := Inspect(files...)
			must(t, err)
			for _, test := range inspection.Tests {
				statuses += test.Status[:1]
			}
			return inspection.Tests, statuses + strings.Join(inspection.Errors, "\n")
		}
		// Robot works out its xunit file itself.
		_, want := read("xunit.xml")
		if want != "ffs"+"sss"+"fff"+"ffs"+"fps"+"sss" {
			t.Errorf("%s: xunit.xml gives %s", version, want)
		}
		for _, files := range []string{"output.xml", "rebot.xml", "console.log", "output.xml xunit.xml console.log"} {
			tests, got := read(strings.Fields(files)...)
			if got != want || strings.Count(tests[1].Message, "no way out") != 1 {
				t.Errorf("%s, %v: got %s and %q, want %s", version, files, got, tests[1].Message, want)
			}
		}
	}
}

func TestARobotTestIsNotFlakyForANamesakeOrItsSuiteTeardown(t *testing.T) {
	t.Parallel()
	const settings = "*** Settings ***\nLibrary    SeleniumLibrary    run_on_failure=NOTHING\n"
	const tests = "*** Test Cases ***\n"
	dir := suiteOf(t, "", map[string]string{
		"broken.robot": settings + "Suite Teardown    Fail    no way out\n" + tests + "Opens\n    No Operation\n",
		"leave.robot": settings + "Suite Setup    Open Browser    %{BASE_URL}/    headlesschrome\n" +
			"Suite Teardown    Click Link    id=out\n" + tests + "First\n    No Operation\nLast\n    No Operation\n",
		"same.robot": settings + tests + "Same\n    No Operation\nSame\n    Fail    the second\n",
	})
	page := func(id string) string {
		return serve(t, map[string]string{"/": `<h1>Notes</h1><a href="#" id="` + id + `">Sign out</a>`}).URL
	}
	env := []string{testenv.Tools(t, "frameworks")}
	var got []string
	for _, test := range healed(t, Options{Dir: dir, URL: page("sign-out"), BaseURL: page("out"), Env: env, AcceptAll: true}).Tests {
		got = append(got, fmt.Sprintf("%s:%d %s", test.Title, test.Line, test.Verdict))
	}
	const want = "Opens:5 unrepaired, First:6 repaired, Last:8 repaired, Same:6 unrepaired"
	if strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}
