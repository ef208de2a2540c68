package report

import (
	"strings"
	"testing"
)

func rows(cases ...string) string {
	return `<testsuite name="Search">` + strings.NewReplacer(
		"pass", `<testcase name="finds"/>`, "fail", `<testcase name="finds"><failure message="no mug"/></testcase>`,
	).Replace(strings.Join(cases, "")) + `</testsuite>`
}

func TestRowsWithOneNameAreListedApart(t *testing.T) {
	const passed, failed = "passed [] :0 Search|finds", "failed [] :0 Search|finds"
	report := saved(t, rows("pass", "fail", "pass"))
	wantTests(t, mustRead(t, report), passed, failed, passed)
	// TestNG's reports of one run list the rows in different orders.
	wantTests(t, mustRead(t, report, saved(t, rows("fail", "pass", "pass"))), passed, failed, passed)
	wantTests(t, mustRead(t, saved(t, rows("pass")), saved(t, rows("fail", "fail"))), failed, failed)
}

func TestRobotNamesakesAreKnownByTheirLines(t *testing.T) {
	output := func(first, second string) string {
		return saved(t, `<robot><suite name="Search" source="/s.robot">`+
			`<test name="finds" line="2"><status status="`+first+`"/></test>`+
			`<test name="finds" line="5"><status status="`+second+`"/></test></suite></robot>`)
	}
	wantTests(t, mustRead(t, output("FAIL", "PASS"), saved(t, rows("fail", "pass"))),
		"failed [] /s.robot:2 Search|finds", "passed [] /s.robot:5 Search|finds")
	wantTests(t, mustRead(t, output("FAIL", "PASS"), output("PASS", "FAIL")),
		"failed [] /s.robot:2 Search|finds", "failed [] /s.robot:5 Search|finds")
}

func TestALaterPassIsNoRetryWithoutItsMark(t *testing.T) {
	const start, test = "Running 2 tests using 1 worker\n", "a.spec.ts:3:1 › pays"
	for name, c := range map[string]struct {
		content string
		want    []string
	}{
		"--repeat-each in JSON": {
			`{"config": {}, "suites": [{"file": "a.spec.ts", "specs": [
				{"title": "pays", "tests": [{"status": "unexpected"}, {"status": "expected"}]}]}]}`,
			[]string{"failed [] a.spec.ts:0 pays", "passed [] a.spec.ts:0 pays"},
		},
		"--repeat-each in a log": {
			start + "  1 failed\n    " + test + "\n  1 flaky\n    " + test + "\n",
			[]string{"failed [] a.spec.ts:3 pays"},
		},
		"a log that is cut short": {
			start + "  ✘  1 " + test + " (1s)\n  ✓  2 " + test + " (1s)\n", []string{"failed [] a.spec.ts:3 pays"},
		},
		"the same with the mark": {
			start + "  ✘  1 " + test + " (1s)\n  ✓  2 " + test + " (retry #1) (1s)\n",
			[]string{"flaky [] a.spec.ts:3 pays"},
		},
		"Robot's console": {
			robotRules.Replace("=\nShop\n=\nPays    | FAIL |\nno\n-\nPays    | PASS |\n-\n"),
			[]string{"failed [] :0 Shop|Pays", "passed [] :0 Shop|Pays"},
		},
	} {
		t.Run(name, func(t *testing.T) { wantTests(t, mustRead(t, saved(t, c.content)), c.want...) })
	}
}
