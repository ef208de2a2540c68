package report

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/darn-ci/darn/internal/testenv"
)

// each joins a text for each number up to n, which stands in it for every §.
func each(n int, separator, text string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.ReplaceAll(text, "§", fmt.Sprint(i))
	}
	return strings.Join(parts, separator)
}

const (
	timeout     = "Timeout 30000ms exceeded while waiting for locator('#save-§')"
	attemptJSON = `{"status": "failed", "errors": [{"message": "\u001b[31m` + timeout + `\u001b[39m"}]}`
)

var robotRules = strings.NewReplacer("=\n", strings.Repeat("=", 78)+"\n", "-\n", strings.Repeat("-", 78)+"\n")

// formats holds, for each kind of report, one in which n tests fail, each in a file of its own.
var formats = []struct {
	name  string
	write func(b *testing.B, n int) string
}{
	{"json", func(_ *testing.B, n int) string {
		return `{"config": {"rootDir": "/ci"}, "suites": [` + each(n, ",\n", `{"file": "f§.spec.ts", "specs": [{"title": "t§", "line": 3, "tests": [
			{"expectedStatus": "passed", "status": "unexpected", "results": [`+attemptJSON+`]}]}]}`) + "]}"
	}},
	{"blob", func(b *testing.B, n int) string {
		return files{"report.jsonl": `{"method":"onBlobReportMetadata","params":{"version":2}}` + "\n" +
			`{"method":"onProject","params":{"project":{"suites":[` + each(n, ",", `{"title":"f§.spec.ts","entries":[{"testId":"§","title":"t§"}]}`) + "]}}}\n" +
			each(n, "\n", `{"method":"onTestEnd","params":{"test":{"testId":"§","expectedStatus":"passed"},"result":`+attemptJSON+`}}`) +
			"\n" + `{"method":"onEnd"}`}.zip(b)
	}},
	{"html", func(b *testing.B, n int) string {
		data := files{"report.json": `{"files": [` + each(n, ",", `{"fileId": "§"}`) + "]}"}
		for i := range n {
			data[fmt.Sprint(i, ".json")] = fmt.Sprintf(`{"fileName": "f%d.spec.ts", "tests": [{"title": "t", "outcome": "unexpected", "results": [%s]}]}`, i, attemptJSON)
		}
		return `<title>Playwright Test Report</title><script>"` + embeddedZip + base64.StdEncoding.EncodeToString([]byte(data.zip(b))) + `"</script>`
	}},
	{"junit", func(_ *testing.B, n int) string {
		return "<testsuites>\n" + each(n, "\n", `<testsuite name="f§.spec.ts"><testcase name="t§" classname="f§.spec.ts"><failure>`+timeout+`</failure></testcase></testsuite>`) + "</testsuites>"
	}},
	{"robot", func(_ *testing.B, n int) string {
		return "<robot>\n" + each(n, "\n", `<suite name="S§" source="/ci/s§.robot"><test name="T§"><kw name="Click"/><status status="FAIL">`+timeout+`</status></test></suite>`) + "</robot>"
	}},
	{"same-name", func(_ *testing.B, n int) string {
		return "<testsuite>" +
			each(n, "\n", `<testcase name="t"><failure>`+timeout+`</failure></testcase>`) + "</testsuite>"
	}},
	{"testng", func(_ *testing.B, n int) string {
		return `<testng-results><class name="C">` +
			each(n, "\n", `<test-method name="t§" status="FAIL"/>`) + "</class></testng-results>"
	}},
	{"mochawesome", func(_ *testing.B, n int) string {
		return `{"stats": {"suites": 1, "passes": 0}, "results": [` +
			each(n, ",\n", `{"file": "f§.js", "tests": [{"title": "t§", "fail": true}]}`) + "]}"
	}},
	{"allure", func(b *testing.B, n int) string {
		results := files{}
		for i := range n {
			results[fmt.Sprint(i)] = fmt.Sprintf(`{"uuid": "u", "historyId": "%d", "name": "t", "status": "failed"}`, i)
		}
		return results.zip(b)
	}},
	{"playwright-log", func(_ *testing.B, n int) string {
		return fmt.Sprintf("Running %[1]d tests using 1 worker\n%[2]s  %[1]d failed\n%[3]s", n,
			each(n, "", "  §) f§.spec.ts:3:1 › t§\n\n    "+timeout+"\n\n"), each(n, "", "    f§.spec.ts:3:1 › t§\n"))
	}},
	{"pytest-log", func(_ *testing.B, n int) string {
		return each(n, "", "___ test_§ ___\nE  "+timeout+"\n") + "=== short test summary info ===\n" +
			each(n, "", "FAILED test_f§.py::test_§ - Timeout\n") + fmt.Sprintf("=== %d failed in 1.00s ===\n", n)
	}},
	{"robot-log", func(_ *testing.B, n int) string {
		return robotRules.Replace("=\nShop\n=\n" + each(n, "", "T§    | FAIL |\n"+timeout+"\n-\n"))
	}},
	{"surefire-log", func(_ *testing.B, n int) string {
		return each(n, "", "[ERROR] Tests run: 1, Failures: 1 -- in shop.C§\n[ERROR] shop.C§.t -- Time elapsed: 1 s <<< FAILURE!\n"+timeout+"\n")
	}},
	{"mocha-log", func(_ *testing.B, n int) string {
		return fmt.Sprintf("  0 passing (1s)\n  %d failing\n\n%s", n, each(n, "", "  §) cart\n       t§:\n     "+timeout+"\n\n"))
	}},
}

func reading(b *testing.B, content string, tests int) func() {
	name := saved(b, content)
	return func() { equal(b, len(mustRead(b, name).Tests), tests) }
}

// BenchmarkReportGrowth reads 1,000 and 10,000 results in each format.
func BenchmarkReportGrowth(b *testing.B) {
	for _, format := range formats {
		b.Run(format.name, func(b *testing.B) {
			testenv.Growth(b, 1000, 10_000, func(n int) func() { return reading(b, format.write(b, n), n) })
		})
	}
}

// BenchmarkArtifactStreaming reads a zip in a zip, with 10 and 100 MiB of video beside the report.
// The bytes that it allocates should not grow.
func BenchmarkArtifactStreaming(b *testing.B) {
	testenv.Growth(b, 10, 100, func(n int) func() {
		video := make([]byte, n*mib)
		_, _ = rand.NewChaCha8([32]byte{}).Read(video) // it cannot fail
		return reading(b, files{"shard.zip": files{"results.json": sampleJSON, "video.webm": string(video)}.zip(b)}.zip(b), 2)
	})
}
