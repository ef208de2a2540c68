package report

import (
	"encoding/base64"
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// allocated returns how many bytes some work allocates. No other test may run meanwhile.
func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// bulky holds reports of one failed test, with § where the bulk goes, and what the bulk is made of.
var bulky = map[string]struct{ report, filler string }{
	"system-out": {
		`<testsuite><testcase name="t"><failure/><system-out>§</system-out></testcase></testsuite>`, "a &amp; b\n",
	},
	"CDATA": {
		`<testsuite><testcase name="t"><system-out><![CDATA[§]]></system-out><failure/></testcase></testsuite>`,
		"</system-out> <testcase name='quoted'/> ]]\n",
	},
	"a long message":   {`<testsuite><testcase name="t"><failure>§</failure></testcase></testsuite>`, "é&lt;"},
	"a long attribute": {`<testsuite><testcase name="t"><failure message="§"/></testcase></testsuite>`, "é&lt;>"},
	"Robot's keywords": {
		`<robot><suite><test name="t">§<status status="FAIL"/></test></suite></robot>`,
		`<kw name="a>b">` +
			strings.Repeat(`<kw name="c"><msg>`+strings.Repeat("d", 400)+`</msg><kw/></kw>`, 20) + "</kw>\n",
	},
	"Playwright's stdout": {
		`{"config": {}, "suites": [{"specs": [{"title": "t", "tests": [
			{"results": [{"stdout": [§[]]}], "status": "unexpected"}]}]}]}`,
		`{"text": "a \"]\" b\\"},` + "\n",
	},
	"a long string": {
		`{"uuid": "1", "historyId": "h", "name": "t", "statusDetails": {"message": "§"}, "status": "failed"}`,
		`é\\\u00e9\"`,
	},
	"mochawesome's context": {
		`{"stats": {"suites": 1, "passes": 0}, "results": [{"tests": [{"title": "t", "context": "§", "fail": true}]}]}`,
		"AAAA",
	},
	"a blob's steps": {`{"method":"onBlobReportMetadata","params":{"version":2}}
{"method":"onProject","params":{"project":{"suites":[{"title":"a.js","entries":[{"testId":"1","title":"t"}]}]}}}
§{"method":"onTestEnd","params":{"test":{"testId":"1","expectedStatus":"passed"},"result":{"status":"failed"}}}
{"method":"onEnd"}`, `{"method":"onStepBegin","params":{"title":"` + strings.Repeat("a", 200) + `"}}` + "\n"},
}

func TestTheBulkOfAReportIsNotHeld(t *testing.T) {
	const size = 12 * mib
	check := func(t *testing.T, content string) {
		path := saved(t, content)
		var r *Report
		if used := allocated(func() { r = mustRead(t, path) }); used > size {
			t.Errorf("reading %d MiB takes %d MiB", size/mib, used/mib)
		}
		if len(r.Tests) != 1 || r.Tests[0].Title != "t" || r.Tests[0].Status != Failed {
			t.Errorf("got %.200v", r.Tests)
		}
	}
	for name, c := range bulky {
		t.Run(name, func(t *testing.T) {
			check(t, strings.Replace(c.report, "§", strings.Repeat(c.filler, size/len(c.filler)), 1))
		})
	}
	t.Run("an HTML page", func(t *testing.T) {
		data := files{
			"report.json": `{"files": [{"fileId": "a"}]}`,
			"a.json":      `{"tests": [{"title": "t", "outcome": "unexpected"}]}`,
		}
		check(t, `<title>Playwright Test Report</title><script>"`+embeddedZip+`";`+strings.Repeat("a();", size/4)+
			`"`+embeddedZip+base64.StdEncoding.EncodeToString([]byte(data.zip(t)))+`"</script>`)
	})
}

func TestATextIsCutBetweenItsEscapes(t *testing.T) {
	for _, name := range []string{"a long message", "a long attribute", "a long string"} {
		c := bulky[name]
		for shift := range len(c.filler) {
			text := strings.Repeat("a", shift) + strings.Repeat(c.filler, 2*maxText/len(c.filler))
			message := mustRead(t, saved(t, strings.Replace(c.report, "§", text, 1))).Tests[0].Message
			if rest := strings.Trim(message, `aé<>\"`); rest != "..." {
				t.Errorf("%s, shifted by %d: %.40q is left", name, shift, rest)
			}
		}
	}
}

func TestDamageAfterTheBulkHasItsLineInTheFile(t *testing.T) {
	lines := strings.Repeat("a\n", 100_000)
	_, err := Read(saved(t, "<testsuite><testcase><system-out>"+lines+"</system-out>"+
		"<failure>"+lines+"</failure>\n</wrong>"))
	wantError(t, err, "at line 200002")
}

func TestZipsThatExpandTooFarAreRefusedBeforeTheyAreUnpacked(t *testing.T) {
	for _, name := range []string{"system-out", "mochawesome's context"} {
		inner := files{"report": strings.Replace(bulky[name].report, "§", strings.Repeat("a", 3*mib), 1)}.zip(t)
		outer := files{}
		for i := range 15 {
			outer[fmt.Sprint(i, ".zip")] = inner
		}
		l := defaultLimits()
		l.reportSize = 4 * mib
		_, err := read(l, []string{saved(t, outer.zip(t))})
		// The second entry is refused by the size that it declares.
		wantError(t, err, "/1.zip/report", "200 times their size")
	}
}

// BenchmarkNestedZips refuses 15 zips in a zip, each of a JUnit report with 200 MiB of output.
func BenchmarkNestedZips(b *testing.B) {
	report := strings.Replace(bulky["system-out"].report, "§", strings.Repeat("a", 200*mib), 1)
	inner := files{"junit.xml": report}.zip(b)
	outer := files{}
	for i := range 15 {
		outer[fmt.Sprint(i, ".zip")] = inner
	}
	path := saved(b, outer.zip(b))
	b.ReportAllocs()
	for b.Loop() {
		_, err := Read(path)
		wantError(b, err, "over a limit")
	}
}
