package app

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const inspectedReport = `<testsuites><testsuite hostname="chromium">
<testcase classname="cart.spec.ts" name="cart › adds&#27;[2J"><failure message="no button"/></testcase>
<testcase classname="cart.spec.ts" name="opens"/>
<error message="teardown failed"/>
</testsuite></testsuites>`

// inspectReport runs the command on a file with the given content, and returns what it printed.
func inspectReport(t *testing.T, content string, flags ...string) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "junit.xml")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return execute(t, append([]string{"inspect", path}, flags...)...)
}

func TestInspectListsTestsWithoutDrivingTheTerminal(t *testing.T) {
	got, err := inspectReport(t, inspectedReport)
	want := `failed   [chromium] › cart.spec.ts › cart › adds [2J
           no button
passed   [chromium] › cart.spec.ts › opens
error    outside any test
           teardown failed

1 failed, 1 passed
`
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("error %v, (-want +got):\n%s", err, diff)
	}
}

func TestInspectJSONKeepsItsFormat(t *testing.T) {
	printed, err := inspectReport(t, inspectedReport, "--json", "-")
	if err != nil {
		t.Fatal(err)
	}
	var got map[string]any
	if err := json.Unmarshal([]byte(printed), &got); err != nil {
		t.Fatal(err)
	}
	want := map[string]any{"schema": 1.0, "errors": []any{"teardown failed"}, "tests": []any{
		map[string]any{"title": "adds\x1b[2J", "groups": []any{"cart"}, "file": "cart.spec.ts", "project": "chromium", "status": "failed", "message": "no button"},
		map[string]any{"title": "opens", "file": "cart.spec.ts", "project": "chromium", "status": "passed", "message": ""},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}

	path := filepath.Join(t.TempDir(), "out.json")
	if _, err := inspectReport(t, inspectedReport, "--json", path); err != nil {
		t.Fatal(err)
	}
	if saved, err := os.ReadFile(path); err != nil || string(saved) != printed {
		t.Errorf("the file holds %q (%v), want what was printed", saved, err)
	}
}

func TestInspectGivesAnEmptyListForNoTests(t *testing.T) {
	if got, err := inspectReport(t, "<testsuites/>", "--json", "-"); err != nil || !strings.Contains(got, `"tests": []`) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestInspectPrintsNothingForADamagedReport(t *testing.T) {
	if got, err := inspectReport(t, inspectedReport[:80], "--json", "-"); err == nil || got != "" {
		t.Errorf("got %q, %v; want only an error", got, err)
	}
}
