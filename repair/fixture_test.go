package repair

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/darn-ci/darn/internal/revision"
	"github.com/darn-ci/darn/internal/testenv"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/repairtest"
)

const config = `import { defineConfig } from '@playwright/test';
export default defineConfig({
  testDir: 'tests', workers: 2, fullyParallel: true, expect: { timeout: 4000 },
  use: { baseURL: 'http://127.0.0.1:1', actionTimeout: 6000 },
  webServer: { command: 'exit 1', port: 1 },
});
`

var (
	must         = repairtest.Must
	suiteOf      = repairtest.Suite
	serve        = repairtest.Serve
	scriptModel  = repairtest.ScriptModel
	changedLines = repairtest.ChangedLines
	dump         = repairtest.Dump
)

type site = repairtest.Site

func archive(t *testing.T, name string) map[string]string {
	return repairtest.Archive(t, filepath.Join("testdata/frameworks", name+".txtar"))
}

type reported struct {
	file, title string
	passed      bool
}

// junit writes a report as CI would leave it, which spares a test the wait for a red run.
func junit(t *testing.T, tests ...reported) []string {
	t.Helper()
	text := "<testsuites><testsuite>"
	for _, test := range tests {
		text += fmt.Sprintf(`<testcase name="%s" classname="%s">`, test.title, test.file)
		if !test.passed {
			text += `<failure message="Timeout exceeded."/>`
		}
		text += "</testcase>"
	}
	path := filepath.Join(t.TempDir(), "junit.xml")
	must(t, os.WriteFile(path, []byte(text+"</testsuite></testsuites>"), 0o644))
	return []string{path}
}

func healed(t *testing.T, o Options) *Result {
	t.Helper()
	o = live(t, o)
	result, err := Heal(t.Context(), o)
	must(t, err)
	return result
}

// wantTest checks a test's verdict and proof, and that what is said of it holds a text.
func wantTest(t *testing.T, r *Result, title, verdict, says string) {
	t.Helper()
	i := slices.IndexFunc(r.Tests, func(test Test) bool { return test.Title == title })
	if i < 0 {
		t.Errorf("%q has no verdict, want %s:\n%s", title, verdict, dump(r.Tests))
		return
	}
	test := r.Tests[i]
	said := dump(test)
	for _, c := range test.Changes {
		if cause := r.Changes[c].Cause; cause != nil {
			said += fmt.Sprintf("%s:%d\n", cause.File, cause.Line)
		}
	}
	if got := strings.TrimSpace(string(test.Verdict) + " " + string(test.Proof)); got != verdict || !strings.Contains(said, says) {
		t.Errorf("%q: want %s, saying %q; got %s", title, verdict, says, said)
	}
	if test.Reason == "" || (test.Verdict != Repaired && test.Next == "") {
		t.Errorf("%q lacks a reason or a next step: %s", title, said)
	}
}

// live gives options the browser and the frameworks.
func live(t *testing.T, o Options) Options {
	o.Browser, o.Env = testenv.Chrome(t), slices.Concat(os.Environ(), []string{testenv.Tools(t, "frameworks")}, o.Env)
	return o
}

// suggestions returns the diff of the changes that a result only suggests.
func suggestions(t *testing.T, dir string, r *Result) string {
	t.Helper()
	var edits []patch.Edit
	for _, c := range keep(r.Changes, func(c Change) bool { return c.Suggested }) {
		for _, e := range c.Edits {
			edits = append(edits, patch.Edit(e))
		}
	}
	diff, err := patch.Diff(os.DirFS(dir), edits)
	must(t, err)
	return diff
}

// diffOnly returns a base that tells the app's change, and from which nothing can be started.
func diffOnly(diff string) []revision.Revision { return []revision.Revision{{Diff: diff}} }

func appDiff(o Options) string { return append(o.Bases, revision.Revision{})[0].Diff }
