package report

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const sampleJSON = `{
  "config": {
    "configFile": "/ci/shop/playwright.config.ts",
    "rootDir": "/ci/shop/tests"
  },
  "suites": [{"title": "ui/cart.spec.ts", "file": "ui/cart.spec.ts", "specs": [], "suites": [{"title": "cart", "specs": [
    {"title": "adds a café", "file": "ui/cart.spec.ts", "line": 5, "tests": [
      {"expectedStatus": "passed", "projectName": "chromium", "status": "unexpected", "results": [
        {"status": "timedOut", "error": {"message": "Timeout."}, "errors": [
          {"message": "\u001b[31mTimeout.\u001b[39m"}, {"message": "waiting for\r\n#add"}]}]}]},
    {"title": "starts empty", "file": "ui/cart.spec.ts", "line": 9, "tests": [
      {"expectedStatus": "passed", "projectName": "chromium", "status": "expected", "results": [{"status": "passed"}]}]}
  ]}]}],
  "errors": []
}
`

const sampleJUnit = `<testsuites>
<testsuite name="ui/cart.spec.ts" hostname="chromium">
<testcase name="cart › adds a café" classname="ui/cart.spec.ts">
<failure message="Timeout."><![CDATA[  [chromium] › ui/cart.spec.ts:5:3 › cart › adds a café
Timeout.
]]></failure>
</testcase>
<testcase name="cart › starts empty" classname="ui/cart.spec.ts"/>
</testsuite>
</testsuites>
`

// files maps names to content.
type files map[string]string

// folder writes the files into a new folder.
func (f files) folder(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range f {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(content), 0o644))
	}
	return dir
}

func (f files) zip(t testing.TB) string {
	t.Helper()
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		entry, err := w.Create(name)
		must(t, err)
		_, err = entry.Write([]byte(f[name]))
		must(t, err)
	}
	must(t, w.Close())
	return data.String()
}

// saved returns the path of a file with this content, whose name tells nothing.
func saved(t testing.TB, content string) string {
	t.Helper()
	return filepath.Join(files{"report": content}.folder(t), "report")
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustRead(t testing.TB, paths ...string) *Report {
	t.Helper()
	r, err := Read(paths...)
	must(t, err)
	return r
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// wantTests compares everything but the messages.
func wantTests(t testing.TB, r *Report, want ...string) {
	t.Helper()
	var got []string
	for _, test := range r.Tests {
		got = append(got, fmt.Sprintf("%s [%s] %s:%d %s", test.Status, test.Project, test.File, test.Line,
			strings.Join(append(slices.Clip(test.Groups), test.Title), "|")))
	}
	equal(t, got, want)
}

func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want one with %q", parts)
	}
	wantText(t, err.Error(), parts...)
}

func wantText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in: %s", part, text)
		}
	}
}
