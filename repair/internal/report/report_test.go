package report

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func TestFilesAsPeopleSaveThemReadLikeCleanOnes(t *testing.T) {
	encode := func(e encoding.Encoding) func(string) string {
		return func(s string) string {
			s, err := e.NewEncoder().String(s)
			must(t, err)
			return s
		}
	}
	for name, change := range map[string]func(string) string{
		"BOM":                encode(unicode.UTF8BOM),
		"UTF-16LE":           encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16BE":           encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"UTF-16 with no BOM": encode(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)),
		"Windows-1252":       encode(charmap.Windows1252),
		"CRLF":               strings.NewReplacer("\n", "\r\n").Replace,
		"log lines": func(s string) string {
			return "\n> shop@1.0.0 test\n{ port: 3000 }\n{\"level\":\"info\"}\n<anonymous> says hi\n\x1b[1A\x1b[2K" + s + "npm error code 1\n"
		},
		"Windows paths": func(s string) string {
			separator := `\`
			if s[0] == '{' {
				separator = `\\`
			}
			return strings.NewReplacer("/ci/shop/", strings.ReplaceAll("D:/a/shop/", "/", separator), "ui/", "ui"+separator).Replace(s)
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, clean := range []string{sampleJSON, sampleJUnit} {
				want := mustRead(t, saved(t, clean))
				path := saved(t, change(clean))
				for _, got := range []*Report{mustRead(t, path), mustRead(t, filepath.Dir(path))} {
					got.Tests[0].Message = slashes(got.Tests[0].Message)
					equal(t, got, want)
				}
			}
		})
	}
}

func TestDeclaredEncoding(t *testing.T) {
	r := mustRead(t, saved(t, "<?xml version='1.0' encoding='windows-1251'?><testsuite><testcase name='\xe4\xe0'/></testsuite>"))
	wantTests(t, r, "passed [] :0 да")
}

// clutter is what an artifact holds beside its reports.
func clutter(t *testing.T) files {
	other := strings.ReplaceAll(sampleJSON, "cart", "other")
	return files{
		".last-run.json":              `{"status": "failed", "failedTests": []}`,
		"empty.json":                  "",
		"broken.json":                 `{"name": `,
		"tsconfig.json":               "{\n// comment\n\"config\": {}, \"compilerOptions\": {\"rootDir\": \".\"}}",
		"phpunit.xml":                 "<phpunit>\n<testsuites>\n<testsuite name='a'/>\n</testsuites>\n</phpunit>",
		"notes.md":                    "A report starts:\n\n<testsuites>\n<testsuite ...",
		"shot.png":                    "\x89PNG\r\n\x1a\n\x00\x00",
		"download.zip":                "PK\x03\x04 cut off",
		"data/4f2a.zip":               files{"test.trace": "{}", "resources/1.json": other}.zip(t),
		"node_modules/p/results.json": other,
	}
}

func TestFindsReportsByContentAmongOtherFiles(t *testing.T) {
	want := mustRead(t, saved(t, sampleJSON))
	artifact := clutter(t)
	artifact["a/first"], artifact["b/second.txt"] = sampleJUnit, sampleJSON
	large := files{"results.json": sampleJSON}
	noise := make([]byte, 2*headSize)
	_, err := rand.Read(noise)
	must(t, err)
	large["video.webm"] = string(noise)
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(artifact.folder(t), link))

	for name, paths := range map[string][]string{
		"folder":                {artifact.folder(t)},
		"link to a folder":      {link},
		"zip":                   {saved(t, artifact.zip(t))},
		"zip in a folder":       {files{"x/artifact": artifact.zip(t)}.folder(t)},
		"large zip in a zip":    {saved(t, files{"inner": large.zip(t)}.zip(t))},
		"entry outside the zip": {saved(t, files{"../results.json": sampleJSON}.zip(t))},
		"one path of several":   {saved(t, clutter(t).zip(t)), t.TempDir(), saved(t, sampleJSON)},
	} {
		t.Run(name, func(t *testing.T) { equal(t, mustRead(t, paths...), want) })
	}
}

func TestLinksInAFolderAreNotFollowed(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Symlink(saved(t, sampleJSON), filepath.Join(dir, "results.json")))
	if _, err := Read(dir); !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v, want ErrNotFound", err)
	}
}

func TestFailureOutweighsAPassInAnotherReport(t *testing.T) {
	red, green := saved(t, sampleJSON), saved(t, strings.Replace(sampleJSON, "unexpected", "expected", 1))
	equal(t, mustRead(t, red, green), mustRead(t, red))
	equal(t, mustRead(t, green, red), mustRead(t, red))
}

func TestSameNameUnderAnotherTestDirIsAnotherTest(t *testing.T) {
	r := mustRead(t, saved(t, sampleJSON), saved(t, strings.Replace(sampleJSON, "shop/tests", "shop/smoke", 1)))
	equal(t, len(r.Tests), 4)
}

func TestBadInputNamesTheCause(t *testing.T) {
	beside := func(name, content string) string {
		return files{"good.json": sampleJSON, name: content}.folder(t)
	}
	for name, c := range map[string]struct{ path, want string }{
		"missing":             {filepath.Join(t.TempDir(), "gone.json"), "gone.json: file does not exist"},
		"empty file":          {saved(t, ""), "the file is empty"},
		"other JSON":          {saved(t, `{"name": "shop"}`), "not a report, a zip, or the output of"},
		"other XML":           {saved(t, `<project></project>`), "not a report"},
		"only other files":    {saved(t, files{"a.png": "x"}.zip(t)), "no test report found"},
		"only a damaged zip":  {files{"a.zip": "PK\x03\x04"}.folder(t), "a.zip: the zip is damaged"},
		"damaged zip":         {saved(t, files{"r": sampleJSON}.zip(t)[:100]), "download it again"},
		"cut JSON":            {beside("shard", sampleJSON[:70]), "shard: the Playwright JSON report is damaged or cut off at line 4"},
		"cut JSON after logs": {beside("r.json", "starting\n"+sampleJSON[:400]), "damaged or cut off at line 9"},
		"cut JUnit":           {beside("z.zip", files{"j": sampleJUnit[:150]}.zip(t)), "z.zip/j: the JUnit report is damaged or cut off at line 4"},
		"cut after the root":  {beside("j", "<testsuites>\n"), "damaged or cut off at line 2"},
		"cut second root":     {saved(t, "<testsuite/>\n<testsuite na"), "damaged or cut off at line 2"},
		"wrong type":          {saved(t, strings.Replace(sampleJSON, `"line": 5`, `"line": "5"`, 1)), "line 7 (suites.suites.specs.line cannot be a string)"},
		"unknown status":      {saved(t, strings.Replace(sampleJSON, "unexpected", "odd", 1)), `unknown status "odd"`},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Read(c.path)
			wantError(t, err, c.want)
		})
	}
	_, err := Read()
	wantError(t, err, "name a report")
}

func TestLimits(t *testing.T) {
	padded := sampleJSON + strings.Repeat(" ", 3*mib)
	nested := sampleJSON
	for range maxZipDepth + 1 {
		nested = files{"inner": nested}.zip(t)
	}
	deepJSON := `{"config": {}, "suites": [` + strings.Repeat(`{"suites": [`, maxDepth+1) + strings.Repeat("]}", maxDepth+2)
	longNames := files{}
	for i := range 520 {
		longNames[fmt.Sprint(i, strings.Repeat("a", 65_000))] = ""
	}
	asIs := func(*limits) {}
	for name, c := range map[string]struct {
		content string
		lower   func(*limits)
		want    string
	}{
		"size":          {padded, func(l *limits) { l.reportSize = 2 * mib }, "larger than 2 MiB"},
		"size in a zip": {files{"r": padded}.zip(t), func(l *limits) { l.reportSize = 2 * mib }, "larger than 2 MiB"},
		"expansion":     {files{"r": padded}.zip(t), func(l *limits) { l.unpacked.max = 2 * mib }, "unpacked from zips"},
		"kept of one":   {sampleJUnit, func(l *limits) { l.keptSize = 100 }, "results and messages"},
		"kept of all":   {sampleJSON, func(l *limits) { l.kept.max = 100 }, "results and messages"},
		"entries":       {clutter(t).zip(t), func(l *limits) { l.files.max = 3 }, "more than 3 files"},
		"results":       {sampleJUnit, func(l *limits) { l.results.max = 1 }, "more than 1 test results"},
		"names":         {sampleJSON, func(l *limits) { l.names.max = 50 }, "test names"},
		"nested zips":   {nested, asIs, "zips nested more than 3 deep"},
		"nested XML":    {"<testsuite>" + strings.Repeat("<a>", maxDepth), asIs, "nested more than 100 deep"},
		"nested suites": {deepJSON, asIs, "nested more than 100 deep"},
		"nested JSON":   {`{"config": {}, "suites": ` + strings.Repeat("[", 20_000), asIs, "nested more than"},
		"JSON items":    {`{"config": {}, "suites": [` + strings.Repeat("0,", maxItems) + "0]}", asIs, "items in JSON lists"},
		"attributes":    {"<testsuite" + strings.Repeat(` a='>"'`, maxAttributes+1) + "/>", asIs, "1000 attributes"},
		"errors":        {"<testsuite><error/><error/></testsuite>", func(l *limits) { l.results.max = 1 }, "results and errors"},
		"zip directory": {longNames.zip(t), asIs, "list of entries is larger than 32 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			l := defaultLimits()
			c.lower(&l)
			_, err := read(l, []string{files{"r": c.content}.folder(t)})
			wantError(t, err, "over a limit", c.want)
		})
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sampleJSON)
	f.Add("log\n" + sampleJUnit)
	for _, sample := range []string{sampleCypress, sampleMochawesome, sampleTestNG, sampleAllure} {
		f.Add(sample)
	}
	f.Add(files{"a": sampleJSON, "b": files{"c": sampleJUnit}.zip(f)}.zip(f))
	for _, log := range []string{"playwright-list", "pytest", "robot", "surefire", "mocha"} {
		f.Add(recorded(f, log))
	}
	f.Add(`{"method":"onBlobReportMetadata","params":{"version":2}}
{"method":"onProject","params":{"project":{"suites":[{"title":"a.js","entries":[{"testId":"1","title":"adds"}]}]}}}
{"method":"onTestEnd","params":{"test":{"testId":"1","expectedStatus":"passed"},"result":{"status":"failed"}}}
{"method":"onEnd"}`)
	f.Fuzz(func(t *testing.T, content string) {
		found := finder{limits: defaultLimits()}
		if found.file(file{Reader: strings.NewReader(content), name: "fuzz", named: true}) != nil {
			return
		}
		found.runs = append(found.runs, found.allure.runs()...)
		once := merge(found.runs)
		for _, test := range once.Tests {
			if test.Status == "" || test.Line < 0 || strings.ContainsAny(test.Message, "\x00\x1b\r") || strings.Contains(test.File, `\`) {
				t.Errorf("malformed: %#v", test)
			}
		}
		equal(t, merge(append(found.runs, found.runs...)), once)
	})
}

func BenchmarkRead10000Tests(b *testing.B) {
	for name, sample := range map[string]string{"json": sampleJSON, "junit": sampleJUnit} {
		var text strings.Builder
		for i := range 5000 {
			text.WriteString(strings.ReplaceAll(sample, "cart.spec", fmt.Sprint(i, ".spec")))
		}
		path := saved(b, text.String())
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(text.Len()))
			for b.Loop() {
				equal(b, len(mustRead(b, path).Tests), 10000)
			}
		})
	}
}
