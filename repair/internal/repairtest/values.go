package repairtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/darn-ci/darn/internal/testenv"
)

// PrivateData matches the personal data that is typed in a RealRun.
var PrivateData = regexp.MustCompile(`(?i)ingrid|solberg|tiger`)

// ValueFiles returns the files of testdata/values.txtar under some prefixes.
func ValueFiles(t *testing.T, prefixes ...string) map[string]string {
	files := map[string]string{}
	archive := filepath.Join(testenv.Root(t), "repair/internal/repairtest/testdata/values.txtar")
	for path, content := range Archive(t, archive) {
		for _, prefix := range prefixes {
			if name, ok := strings.CutPrefix(path, prefix); ok {
				files[name] = content
			}
		}
	}
	return files
}

// Run is a passing run of a Playwright suite that fills in forms.
type Run struct {
	App         *Site
	Dir, Traces string
	Env         []string
}

// RealRun runs the suite of testdata/values.txtar with traces.
func RealRun(t *testing.T) Run {
	r := Run{App: Serve(t, ValueFiles(t, "app")), Traces: t.TempDir()}
	r.Env = append(os.Environ(), "BASE_URL="+r.App.URL, "CHROME_BIN="+testenv.Chrome(t))
	r.Dir = Suite(t, "@playwright/test", ValueFiles(t, "e2e/"))
	const cli = "node_modules/@playwright/test/cli.js"
	run := exec.CommandContext(t.Context(), "node", cli, "test", "--trace=on", "--output="+r.Traces)
	run.Dir, run.Env = r.Dir, r.Env
	if log, err := run.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, log)
	}
	return r
}
