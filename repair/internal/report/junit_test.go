package report

import "testing"

func TestControlCharactersInOutputLoseNoCase(t *testing.T) {
	r := mustRead(t, saved(t, "<testsuite name='s'>"+
		"<testcase name='a'><system-out>nul \x00 \xe2\x82 &#0; half \x1b[3</system-out></testcase>"+
		"<testcase name='b'><failure message='&#27;[31mred&#x1B;[0m'><![CDATA[\x1b[1mred\x1b[22m\x00 end\x1b[3]]></failure></testcase>"+
		"<testcase name='c'/></testsuite>"))
	wantTests(t, r, "passed [] :0 s|a", "failed [] :0 s|b", "passed [] :0 s|c")
	equal(t, r.Tests[1].Message, "red end")
}

func TestRetriesCountOnceInEachProject(t *testing.T) {
	const open = `<testcase name="pays" classname="pay.spec.ts">`
	r := mustRead(t, saved(t, `<testsuites><testsuite hostname="chromium">`+open+
		`<flakyFailure message="first"><system-out>noise</system-out></flakyFailure>`+
		`<flakyError><stackTrace>second</stackTrace></flakyError></testcase></testsuite><testsuite hostname="firefox">`+
		open+`<failure message="never"/><rerunFailure message="again"/></testcase></testsuite></testsuites>`))
	wantTests(t, r, "flaky [chromium] pay.spec.ts:0 pays", "failed [firefox] pay.spec.ts:0 pays")
	equal(t, r.Tests[0].Message, "first\n\nsecond")
	equal(t, r.Tests[1].Message, "never\n\nagain")
}

func TestJUnitDialects(t *testing.T) {
	for name, c := range map[string]struct {
		xml  string
		want []string
	}{
		"a host name is no project": {
			`<testsuites><testsuite name="pytest" hostname="runner-7"><testcase classname="test_cart" name="test_add" file="tests\test_cart.py" line="3"><skipped/></testcase></testsuite></testsuites>`,
			[]string{"skipped [] tests/test_cart.py:3 pytest|test_cart|test_add"},
		},
		"a pass on another host is no retry": {
			`<testsuites><testsuite hostname="a"><testcase name="t"><error/></testcase></testsuite><testsuite hostname="b"><testcase name="t"/></testsuite></testsuites>`,
			[]string{"failed [a] :0 t", "passed [b] :0 t"},
		},
		"pytest names a test again for a rerun or a teardown": {
			`<testsuite name="pytest"><testcase name="t"/><testcase name="t"><error/></testcase></testsuite>`,
			[]string{"failed [] :0 pytest|t"},
		},
		"nested suites": {
			`<?xml version="1.0"?><!-- made by a tool --><testsuite name="Shop"><testsuite name="Cart"><testcase classname="Cart" name="Adds"/></testsuite></testsuite>`,
			[]string{"passed [] :0 Shop|Cart|Adds"},
		},
		"file as a property": {
			`<testsuite name="cart"><properties><property name="file" value="file://./my%20specs/caf%C3%A9.mjs"/></properties><testcase name="adds"/></testsuite>`,
			[]string{"passed [] my specs/café.mjs:0 cart|adds"},
		},
		"joined end to end": {
			`<testsuite><testcase name="a"/></testsuite>` + "\n" + `<testsuite><testcase name="b"/></testsuite>`,
			[]string{"passed [] :0 a", "passed [] :0 b"},
		},
		"a JSON report in captured output": {
			"<testsuite><testcase name='a'><system-out>\n" + sampleJSON + "</system-out></testcase></testsuite>",
			[]string{"passed [] :0 a"},
		},
		"a title that ends in its class": {
			`<testsuites><testsuite name="login">` +
				`<testcase name="login test" classname="test"/></testsuite></testsuites>`,
			[]string{"passed [] :0 login|test|login test"},
		},
		"no tests": {`<testsuites/>`, nil},
	} {
		t.Run(name, func(t *testing.T) { wantTests(t, mustRead(t, saved(t, c.xml)), c.want...) })
	}
}

func TestSuiteErrorIsOutsideAnyTest(t *testing.T) {
	r := mustRead(t, saved(t, `<testsuite><error message="no browser">at setup</error></testsuite>`))
	equal(t, r, &Report{Errors: []string{"no browser\n\nat setup"}})
}

func TestStackInCapturedErrorsJoinsTheMessage(t *testing.T) {
	r := mustRead(t, saved(t, `<testsuite><testcase name="a"><failure message="not found"/>`+
		"<system-err>Error: not found\n at cart.mjs:5</system-err></testcase></testsuite>"))
	equal(t, r.Tests[0].Message, "Error: not found\n at cart.mjs:5")
}

func TestEntitiesAreNotExpanded(t *testing.T) {
	_, err := Read(saved(t, `<!DOCTYPE testsuite [<!ENTITY a "aaaa">]><testsuite><testcase name="&a;"/></testsuite>`))
	wantError(t, err, "damaged", "&a;")
}
