package report

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

const sampleCypress = `<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="Mocha Tests">
<testsuite name="Root Suite" tests="0" file="cypress\e2e\notes.cy.js"/>
<testsuite name="My notes" tests="0"/>
<testsuite name="when full" tests="1">
<testcase name="My notes when full saves one" classname="saves one"><failure message="no room"/></testcase>
</testsuite>
<testsuite name="when empty" tests="2">
<testcase name="says so" classname="My notes when empty says so"/>
<testcase name="My notes when empty &quot;before each&quot; hook for &quot;adds&quot;"
 classname="&quot;before each&quot; hook for &quot;adds&quot;"><failure message="no menu"/></testcase>
</testsuite>
</testsuites>`

func TestCypressJUnitKeepsTheFileAndTheTitle(t *testing.T) {
	wantTests(t, mustRead(t, saved(t, sampleCypress)),
		"failed [] cypress/e2e/notes.cy.js:0 My notes|when full|saves one",
		"passed [] cypress/e2e/notes.cy.js:0 My notes|when empty|says so",
		"failed [] cypress/e2e/notes.cy.js:0 My notes|when empty|adds")
}

const sampleMochawesome = `{"stats": {"suites": 2, "passes": 1, "testsRegistered": 5}, "results": [false,
{"title": "", "file": "/test/notes.js", "fullFile": "/ci/test/notes.js", "tests": [], "suites": [
 {"title": "Notes", "file": "", "tests": [
  {"title": "saves", "state": "failed", "fail": true, "code": "save()", "context": null,
   "err": {"message": "Error: no room", "estack": "Error: no room\n    at notes.js:4", "diff": null}},
  {"title": "saves", "state": "passed", "pass": true, "err": {}},
  {"title": "prints", "state": "pending", "pending": true, "err": {}}]},
 {"title": "Menu", "tests": [{"title": "opens", "state": null, "skipped": true}],
  "beforeHooks": [{"title": "\"before each\" hook for \"opens\"", "fail": true, "err": {"message": "no menu"}}],
  "afterHooks": [{"title": "\"after all\" hook in \"Menu\"", "fail": true, "err": {"message": "no exit"}}]}]}]}`

func TestReadsMochawesome(t *testing.T) {
	r := mustRead(t, saved(t, sampleMochawesome))
	wantTests(t, r, "failed [] test/notes.js:0 Notes|saves", "passed [] test/notes.js:0 Notes|saves",
		"skipped [] test/notes.js:0 Notes|prints", "failed [] test/notes.js:0 Menu|opens")
	equal(t, r.Tests[0].Message, "Error: no room\n    at notes.js:4")
	wantText(t, r.Tests[3].Message, "no menu")
	equal(t, r.Errors, []string{`"after all" hook in "Menu": no exit`})
}

const sampleTestNG = `<?xml version="1.0" encoding="UTF-8"?>
<testng-results><reporter-output/><suite name="All"><groups/><test name="UI"><class name="notes.SaveTest">
<test-method is-config="true" name="open" status="PASS"/>
<test-method is-config="true" name="close" status="FAIL"><exception><message>no exit</message></exception></test-method>
<test-method name="saves" status="SKIP" retried="true"><params><param><value>a</value></param></params>
 <exception><message>slow</message></exception></test-method>
<test-method name="saves" status="FAIL"><params><param><value>b</value></param></params>
 <exception class="Error"><message>
  <![CDATA[no room]]>
 </message><full-stacktrace><![CDATA[Error: no room
	at SaveTest.java:9]]></full-stacktrace></exception></test-method>
<test-method name="saves" status="PASS"><params><param><value>c</value></param></params></test-method>
<test-method name="saves" status="PASS"><params><param><value>a</value></param></params></test-method>
<test-method name="prints" status="SKIP"/>
</class></test></suite></testng-results>`

func TestReadsTestNG(t *testing.T) {
	r := mustRead(t, saved(t, sampleTestNG))
	const saves = " [] :0 notes.SaveTest|saves"
	wantTests(t, r, "flaky"+saves, "failed"+saves, "passed"+saves, "skipped [] :0 notes.SaveTest|prints")
	equal(t, r.Tests[0].Message, "slow")
	equal(t, r.Tests[1].Message, "Error: no room\n\tat SaveTest.java:9")
	equal(t, r.Errors, []string{"notes.SaveTest.close: no exit"})
}

func TestSurefireLogNamesTheClassOfATestNGTest(t *testing.T) {
	wantTests(t, mustRead(t, saved(t, "[ERROR] Tests run: 2, Failures: 1 <<< FAILURE! -- in TestSuite\n"+
		"[ERROR] notes.SaveTest.saves[a.txt](2) -- Time elapsed: 1 s <<< FAILURE!\nno room\n")),
		"failed [] :0 notes.SaveTest|saves[a.txt](2)")
}

const sampleAllure = `{"uuid": "1", "historyId": "h", "name": "Saves a note", "status": "broken",
"statusDetails": {"message": "no room", "trace": "at SaveTest.java:9"}, "steps": [{"status": "passed"}],
"labels": [{"name": "testClass", "value": "notes.SaveTest"}, {"name": "testMethod", "value": "saves"}]}`

// allureFolder returns a folder of results, each given as its status and its other fields, in the order of time.
func allureFolder(t *testing.T, results ...string) string {
	folder := files{}
	for i, result := range results {
		status, rest, _ := strings.Cut(result, " ")
		folder[fmt.Sprintf("%036d-result.json", 9-i)] = fmt.Sprintf(`{"start": %d, "status": %q, %s}`, i, status, rest)
	}
	return folder.folder(t)
}

func TestReadsAllure(t *testing.T) {
	const (
		saves = `"name": "saves", "historyId": "h"`
		mocha = saves + `, "fullName": "app:test/notes.js: Notes > saves",
			"titlePath": ["app", "test", "notes.js", "Notes"],
			"labels": [{"name": "language", "value": "javascript"}]`
		inMocha = " [] test/notes.js:0 Notes|saves"
	)
	for name, c := range map[string]struct{ results, want []string }{
		"a retry":       {[]string{"failed " + saves, "passed " + saves}, []string{"flaky [] :0 saves"}},
		"a later error": {[]string{"passed " + saves, "broken " + saves}, []string{"failed [] :0 saves"}},
		"rows of data": {
			[]string{"failed " + saves, `passed "name": "saves", "historyId": "i"`},
			[]string{"failed [] :0 saves", "passed [] :0 saves"},
		},
		"namesakes in Mocha": {
			[]string{"failed " + mocha, "passed " + mocha}, []string{"failed" + inMocha, "passed" + inMocha},
		},
		"a retry in Mocha": {
			[]string{"failed " + mocha, "passed " + mocha + `, "parameters": [{"name": "Retry", "value": "1"}]`},
			[]string{"flaky" + inMocha},
		},
		"pytest": {
			[]string{`failed "name": "test_saves[a]", "fullName": "e2e.test_notes.TestNotes#test_saves",
				"labels": [{"name": "framework", "value": "pytest"}, {"name": "package", "value": "e2e.test_notes"}]`},
			[]string{"failed [] e2e/test_notes.py:0 TestNotes|test_saves[a]"},
		},
	} {
		t.Run(name, func(t *testing.T) { wantTests(t, mustRead(t, allureFolder(t, c.results...)), c.want...) })
	}
	wantTests(t, mustRead(t, allureFolder(t, "failed "+saves), allureFolder(t, "skipped "+saves, "passed "+saves)),
		"failed [] :0 saves")

	r := mustRead(t, files{
		"result.json": sampleAllure, "user.json": `{"uuid": "7", "name": "a", "fullName": "a b", "status": "active"}`,
		strings.Repeat("0", 36) + "-container.json": `{"afters": [{"name": "close", "status": "broken",
			"statusDetails": {"message": "no exit"}}]}`,
	}.folder(t))
	wantTests(t, r, "failed [] :0 notes.SaveTest|Saves a note")
	equal(t, r.Tests[0].Message, "no room\n\nat SaveTest.java:9")
	equal(t, r.Errors, []string{"close: no exit"})

	junit := `<testsuite><testcase classname="notes.SaveTest" name="saves"><failure/></testcase></testsuite>`
	wantTests(t, mustRead(t, saved(t, sampleAllure), saved(t, junit)), "failed [] :0 notes.SaveTest|saves")
}

func TestAdviceFitsTheFile(t *testing.T) {
	for name, c := range map[string]struct{ content, want string }{
		"results.trx":        {`<?xml version="1.0"?>` + "\n<TestRun id='1'/>", ".NET suites are not supported"},
		"TestResult.xml":     {`<test-run id="0"/>`, ".NET suites are not supported"},
		"output.xml":         {"", "the file is empty"},
		"testng-results.xml": {sampleTestNG[:300], "the TestNG report is damaged or cut off at line 4"},
		"mochawesome.json":   {sampleMochawesome[:300], "the mochawesome report is damaged or cut off at line 4"},
		"odd.json":           {strings.Replace(sampleAllure, "broken", "odd", 1), `unknown status "odd"`},
		"result.json":        {sampleAllure[:100], "the Allure result is damaged or cut off at line 2"},
	} {
		t.Run(name, func(t *testing.T) {
			artifact := files{name: c.content}
			dir := artifact.folder(t)
			for _, path := range []string{filepath.Join(dir, name), dir, saved(t, artifact.zip(t))} {
				_, err := Read(path)
				if wantError(t, err, c.want); strings.Contains(err.Error(), "Playwright") {
					t.Errorf("it is not of Playwright: %v", err)
				}
			}
		})
	}
	r := mustRead(t, files{"results.json": sampleJSON, "shard-2/output.xml": ""}.folder(t))
	wantText(t, strings.Join(r.Errors, "\n"), "tests may be missing", "output.xml")
}
