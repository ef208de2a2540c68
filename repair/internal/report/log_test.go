package report

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"
)

// recorded returns a log from testdata/logs/generate.sh.
func recorded(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/logs/" + name + ".log")
	must(t, err)
	return string(data)
}

func prefixed(prefix, log string) string {
	return prefix + strings.ReplaceAll(log, "\n", "\n"+prefix)
}

const stamp = "2026-01-02T03:04:05.6789012Z "

func asJobLog(log string) string {
	return "\ufeff" + prefixed(stamp, "##[group]Run npm test\n##[endgroup]\n"+log+"##[error]Process completed with exit code 1.")
}

// addError matches the error of each test that adds a product, and of no other.
var addError = regexp.MustCompile(`[^']no element #add|'id:add' not found`)

var playwrightFailures = []string{"failed [] cart.spec.js:4 cart|adds a café", "flaky [] cart.spec.js:5 cart|settles @slow"}

func TestReadsWhatFrameworksPrint(t *testing.T) {
	const long = "Robot|Cart|Has A Name That Is Much Too Long For The Console Of Robot Framewor"
	for name, want := range map[string][]string{
		"playwright-list": playwrightFailures, "playwright-line": playwrightFailures, "playwright-dot": playwrightFailures, "playwright-github": playwrightFailures,
		"pytest": {
			"failed [] test_cart.py:0 TestCart|test_adds[tea - green]", "failed [] test_cart.py:0 TestCart|test_adds[a::b]", "failed [] test_cart.py:0 test_needs_a_browser",
		},
		"robot": {
			"passed [] :0 Robot|Cart|Opens", "failed [] :0 Robot|Cart|Adds A Product", "failed [] :0 " + long + "...", "skipped [] :0 Robot|Cart|Waits For Stock",
		},
		"robot-dotted": {"failed [] :0 Robot|Cart|Adds A Product", "failed [] :0 " + long + "k To Show Whole"},
		"mocha":        {"failed [] :0 cart|with a product|adds: one more", "failed [] :0 account|signs in"},
		"surefire":     {"failed [] :0 shop.CartTest|addsAProduct", "failed [] :0 shop.CartTest|shows(String)[1]", "flaky [] :0 shop.CartTest|settles"},
	} {
		t.Run(name, func(t *testing.T) {
			log := recorded(t, name)
			r := mustRead(t, saved(t, log))
			wantTests(t, r, want...)
			equal(t, r.Errors, nil)
			for _, test := range r.Tests {
				if strings.Contains(strings.ToLower(test.Title), "adds") != addError.MatchString(test.Message) {
					t.Errorf("%s has the message:\n%s", test.Title, test.Message)
				}
			}
			for _, form := range []string{
				asJobLog(log), strings.ReplaceAll(asJobLog(log), "\n", "\r\n"), prefixed("e2e\tRun tests\t"+stamp, log), asJobLog(prefixed("web:test: ", log) + "\n"),
			} {
				equal(t, mustRead(t, saved(t, form)), r)
			}
		})
	}
}

func TestTasksThatShareALogAreToldApart(t *testing.T) {
	web, admin := strings.Split(recorded(t, "playwright-dot"), "\n"), strings.Split(recorded(t, "mocha"), "\n")
	var log strings.Builder
	for i, line := range web {
		log.WriteString("apps/web test: " + line + "\n")
		if i < len(admin) {
			log.WriteString("admin-1  | " + admin[i] + "\n")
		}
	}
	equal(t, len(mustRead(t, saved(t, log.String())).Tests), 4)
}

func TestALogThatIsCutOffKeepsItsFailuresAndSaysSo(t *testing.T) {
	for name, want := range map[string][]string{
		"playwright-list": playwrightFailures,
		"playwright-line": {playwrightFailures[0], "failed [] cart.spec.js:5 cart|settles @slow"},
		"playwright-dot":  nil,
	} {
		log, _, _ := strings.Cut(recorded(t, name), "1 failed")
		r := mustRead(t, saved(t, asJobLog(log)))
		wantTests(t, r, want...)
		wantText(t, strings.Join(r.Errors, ""), "the log ends before")
	}
}

func TestALogIsReadOnlyWhenItIsNamed(t *testing.T) {
	beside := files{"job.log": asJobLog(recorded(t, "mocha")), "results.json": sampleJSON}
	equal(t, mustRead(t, beside.folder(t), saved(t, beside.zip(t))), mustRead(t, saved(t, sampleJSON)))
}

func TestAJobsLogWithNoTestsIsNoReport(t *testing.T) {
	lint := saved(t, asJobLog("src/cart.ts:3 unused variable\n"))
	_, err := Read(lint)
	if wantError(t, err, "a job's log with no results"); !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v, want ErrNotFound", err)
	}
	equal(t, len(mustRead(t, lint, saved(t, sampleJSON)).Tests), 2)
}

func TestAReportThatAJobPrintedIsRead(t *testing.T) {
	equal(t, mustRead(t, saved(t, asJobLog(sampleJSON))), mustRead(t, saved(t, sampleJSON)))
	wantTests(t, mustRead(t, saved(t, asJobLog(sampleJSON[:400]+"\n"+recorded(t, "playwright-dot")))), playwrightFailures...)
}

func TestATestInBothALogAndAReportCountsOnce(t *testing.T) {
	equal(t, mustRead(t, "testdata/logs/pytest.xml", "testdata/logs/pytest.log"), mustRead(t, "testdata/logs/pytest.xml"))
}

func TestFailuresThatALogDoesNotNameAreErrors(t *testing.T) {
	for log, want := range map[string]string{
		".F\n1 failed, 1 passed in 0.01s\n":                          "pytest counts 1 failed, and its log names 0",
		"Running 2 tests using 1 worker\n  2 failed\n":               "Playwright counts 2",
		"3 tests, 1 passed, 2 failed\n":                              "Robot Framework counts 2",
		"  2 failing\n":                                              "Mocha counts 2",
		"[ERROR] Tests run: 4, Failures: 1, Errors: 1, Skipped: 0\n": "Surefire counts 2",
		"=== short test summary info ===\nERROR test_cart.py - ImportError\n=== 1 error in 0.01s ===\n":                                                   "could not load test_cart.py",
		"Running 2 tests using 1 worker\n  2 did not run\n  1 error was not a part of any test, see above for details\n":                                  "not a part of any test",
		"  0 passing (1ms)\n  1 failing\n\n  1) \"after all\" hook in \"{root}\":\n     Error: no browser\n":                                              "no browser",
		"[ERROR] Tests run: 1, Failures: 0, Errors: 1 <<< FAILURE! -- in a.BTest\n[ERROR] a.BTest -- Time elapsed: 0.1 s <<< ERROR!\nError: no browser\n": "a.BTest: Error: no browser",
	} {
		r := mustRead(t, saved(t, log))
		wantTests(t, r)
		wantText(t, strings.Join(r.Errors, ""), want)
	}
	_, err := Read(saved(t, strings.Repeat("\n", maxLogLines+1)))
	wantError(t, err, "over a limit", "lines")
}
