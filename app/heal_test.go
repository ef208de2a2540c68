package app

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/darn-ci/darn/app/internal/isolate"
	"github.com/darn-ci/darn/internal/testenv"
)

// asDarn makes the test binary act as the darn command.
const asDarn = "RUN_AS_DARN"

func TestMain(m *testing.M) {
	if os.Getenv(asDarn) != "" || slices.Index(os.Args, isolate.InsideCommand) == 1 {
		os.Exit(Main(os.Args[1:]))
	}
	os.Exit(m.Run())
}

// darn returns the command, with a browser and a temporary folder of its own.
func darn(t *testing.T, args ...string) (cmd *exec.Cmd, tmp string) {
	t.Helper()
	browser := testenv.Chrome(t)
	cmd, tmp = darnWithoutBrowser(t, args...)
	cmd.Env = append(cmd.Env, "CHROME_BIN="+browser)
	return cmd, tmp
}

// darnWithoutBrowser is darn for a run that opens no page.
func darnWithoutBrowser(t *testing.T, args ...string) (cmd *exec.Cmd, tmp string) {
	t.Helper()
	tmp, err := os.MkdirTemp("", "d") // short, since Chromium puts a socket in it
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(tmp) })
	cmd = exec.CommandContext(t.Context(), os.Args[0], args...)
	cmd.Env = append(os.Environ(), asDarn+"=1", "TMPDIR="+tmp, "DARN_LLM_MODEL=")
	cmd.Env = append(cmd.Env, "GORACE=atexit_sleep_ms=0") // or each run lingers for a second
	return cmd, tmp
}

func finish(cmd *exec.Cmd) (code int, stdout, stderr string) {
	var out, errs bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &errs
	_ = cmd.Run()
	return cmd.ProcessState.ExitCode(), out.String(), errs.String()
}

const notesSpec = `import { test, expect } from '@playwright/test';
test('saves', async ({ page }) => {
  await page.goto('/');
  await page.locator('#save').click();
  await expect(page.locator('h1')).toHaveText('Your note is saved');
});
`

func suite(t *testing.T, installed bool, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if installed {
		if err := os.Symlink(testenv.NodeModules(t), filepath.Join(dir, "node_modules")); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func notesSuite(t *testing.T) string {
	return suite(t, true, map[string]string{"playwright.config.ts": "export default { expect: { timeout: 3000 }, use: { actionTimeout: 4000 } };", "a.spec.ts": notesSpec})
}

func notesApp(t *testing.T, id, message string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `<!doctype html><h1>Notes</h1><button id="%s" onclick="document.querySelector('h1').textContent = '%s'">Save</button>`, id, message)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	all := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		all[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// notesReport writes a report of the notes suite, in which its test has the given outcome.
func notesReport(t *testing.T, outcome string) string {
	text := `<testsuite><testcase name="saves" classname="a.spec.ts">` + outcome + `</testcase></testsuite>`
	return filepath.Join(suite(t, false, map[string]string{"junit.xml": text}), "junit.xml")
}

func TestHealExitsWith1WhileATestStaysRed(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	out, err := execute(t, "heal", notesSuite(t), "--url", notesApp(t, "save", ""), "--report", notesReport(t, "<failure/>"), "--ignore-test", "saves")
	if !errors.Is(err, errUnresolved) || !strings.Contains(out, "unrepaired  saves") {
		t.Errorf("got %v and\n%s", err, out)
	}
}

func TestHealWritesThePatchAndTheJSON(t *testing.T) {
	t.Parallel()
	dir, out := notesSuite(t), filepath.Join(t.TempDir(), "result.json")
	before := contents(t, dir)
	cmd, tmp := darn(t, "heal", dir, "--url", notesApp(t, "save-note", "Your memo is saved"), "--base-url", notesApp(t, "save", "Your note is saved"),
		"--report", notesReport(t, "<failure/>"), "--accept-wording", "--write", "--json", out)
	code, stdout, stderr := finish(cmd)
	if code != exitOK || !strings.Contains(stdout, "+  await page.locator('#save-note').click();") || strings.Contains(stdout, "\x1b") || !strings.Contains(stderr, "Proving") {
		t.Fatalf("exit %d\n%s%s", code, stderr, stdout)
	}
	if left := contents(t, tmp); len(left) != 1 {
		t.Errorf("files were left: %v", left)
	}
	before[filepath.Join(dir, "a.spec.ts")] = strings.NewReplacer("#save", "#save-note", "note is", "memo is").Replace(notesSpec)
	if after := contents(t, dir); !maps.Equal(after, before) {
		t.Errorf("the folder now holds %q", after)
	}

	// These names are what outside scripts rely on.
	var result struct {
		Schema, Runs int
		Patch        string
		Model        map[string]int
		Tests        []struct {
			Title, File, Project, Verdict, Proof, Reason *string
			Accepted                                     bool
			Checks                                       []struct{ Name, Result, Evidence string }
		}
	}
	if err := json.Unmarshal([]byte(contents(t, out)[out]), &result); err != nil {
		t.Fatal(err)
	}
	test := result.Tests[0]
	got := fmt.Sprintln(result.Schema, result.Runs, result.Model, *test.Title, *test.File, *test.Project+*test.Verdict, *test.Proof, *test.Reason != "", strings.HasPrefix(result.Patch, "--- a/a.spec.ts"), test.Accepted)
	if first := test.Checks[0]; first.Name == "" || first.Result == "" || first.Evidence == "" {
		t.Errorf("a check lacks a field: %+v", first)
	}
	if want := "1 5 map[calls:0 prompt_tokens:0] saves a.spec.ts repaired weak true true true\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestInterruptLeavesNoFileAndNoProcess(t *testing.T) {
	t.Parallel()
	opened := make(chan struct{}, 1)
	stuck := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.UserAgent(), "Chrome") {
			opened <- struct{}{}
			<-r.Context().Done()
		}
	}))
	defer stuck.Close()
	dir := notesSuite(t)
	before := contents(t, dir)
	cmd, tmp := darn(t, "heal", dir, "--url", stuck.URL, "--report", notesReport(t, "<failure/>"), "--write")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	select {
	case <-opened:
	case <-time.After(2 * time.Minute):
		t.Fatal("no browser opened the page")
	}
	if len(processesIn(t, tmp)) == 0 {
		t.Fatal("the running browser cannot be seen, so its absence would show nothing")
	}
	_ = cmd.Process.Signal(syscall.SIGINT)
	_ = cmd.Wait()

	if cmd.ProcessState.ExitCode() != exitTrouble || !strings.Contains(stderr.String(), "interrupted") {
		t.Errorf("exit %d\n%s", cmd.ProcessState.ExitCode(), &stderr)
	}
	if left := processesIn(t, tmp); len(left) > 0 {
		t.Errorf("processes are left: %.200q", left)
	}
	if !maps.Equal(contents(t, dir), before) || len(contents(t, tmp)) != 1 {
		t.Errorf("files were left or changed: %v, %v", contents(t, dir), contents(t, tmp))
	}
}

// processesIn lists the processes whose command line names the folder.
func processesIn(t *testing.T, folder string) (found []string) {
	t.Helper()
	all, err := exec.CommandContext(t.Context(), "ps", "-A", "-ww", "-o", "args=").Output()
	if err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(bytes.NewReader(all)); lines.Scan(); {
		if strings.Contains(lines.Text(), folder) {
			found = append(found, lines.Text())
		}
	}
	return found
}

func TestBadInputGetsOneMessageWithTheRemedy(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	url, good := notesApp(t, "save", ""), notesSuite(t)
	closed := httptest.NewServer(nil)
	closed.Close()
	config := map[string]string{"playwright.config.ts": "export default {};"}
	reports := suite(t, false, map[string]string{
		"cut.json":  `{"config": {"rootDir": "/x"}, "suites": [{"title": "a`,
		"other.xml": `<testsuite><testcase name="flies" classname="z.spec.ts"><failure/></testcase></testsuite>`,
	})
	for name, c := range map[string]struct {
		args []string
		want string
	}{
		"no URL or trace": {[]string{good, "--report", filepath.Join(reports, "other.xml")}, "where it runs with --url"},
		"not a URL":       {[]string{good, "--url", "localhost:3000"}, "write it like https://"},
		"unreachable":     {[]string{good, "--url", strings.Replace(closed.URL, "//", "//me:hunter22@", 1)}, "start the app"},
		"no folder":       {[]string{filepath.Join(good, "nope"), "--url", url}, "is not a folder"},
		"no suite":        {[]string{t.TempDir(), "--url", url}, "no tests found"},
		"no tests":        {[]string{suite(t, true, config), "--url", url}, "check testDir"},
		"not installed":   {[]string{suite(t, false, config), "--url", url}, "run npm install"},
		"broken config":   {[]string{suite(t, true, map[string]string{"playwright.config.ts": "import 'left-pad';"}), "--url", url}, "left-pad"},
		"damaged report":  {[]string{good, "--url", url, "--report", filepath.Join(reports, "cut.json")}, "cut.json"},
		"another's tests": {[]string{good, "--url", url, "--report", filepath.Join(reports, "other.xml")}, "give a report of this suite"},
		"no repository":   {[]string{good, "--url", url, "--base", "main"}, "git"},
		"no transcript":   {[]string{good, "--url", url, "--transcript", filepath.Join(good, "nope", "t.jsonl")}, "--transcript must name a file"},
	} {
		t.Run(name, func(t *testing.T) {
			out, err := execute(t, append([]string{"heal"}, c.args...)...)
			if message := fmt.Sprint(err); out != "" || !strings.Contains(message, c.want) || strings.Contains(message, "hunter22") {
				t.Errorf("got %q and %v, want %q", out, err, c.want)
			}
		})
	}

	cmd, _ := darn(t, "heal", good, "--url", url)
	cmd.Env = append(cmd.Env, "CHROME_BIN=/no/chrome")
	code, stdout, stderr := finish(cmd)
	if code != exitTrouble || stdout != "" || !strings.HasPrefix(stderr, "darn: ") || !strings.Contains(stderr, "set it to the path of Chromium") {
		t.Errorf("with no browser, exit %d:\n%s%s", code, stderr, stdout)
	}
}
