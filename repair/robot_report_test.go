package repair

import (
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
		dir := project(t, "", map[string]string{"cart.robot": reportedSuite})
		robot := exec.CommandContext(t.Context(), "sh", "-c",
			"robot -x xunit.xml cart.robot; robot -R output.xml -v AGAIN:1 -o rerun.xml cart.robot; rebot --merge -o merged.xml output.xml rerun.xml; true")
		robot.Dir, robot.Env = dir, append(os.Environ(), testenv.Python(t, version))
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
