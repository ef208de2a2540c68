package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/darn-ci/darn/app/internal/isolate"
	"github.com/darn-ci/darn/app/internal/store"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs"
	"github.com/darn-ci/darn/vcs/githubtest"
	"github.com/darn-ci/darn/webhook"
)

type files = githubtest.Files

const (
	workflow = "End-to-end tests"
	specFile = "web/tests/cart.spec.ts"
	spec     = `import { test, expect } from '@playwright/test';

test('adds a product', async ({ page }) => {
  await page.getByTestId('add').click();
  await expect(page.getByTestId('total')).toHaveText('12');
});
`
	redReport = `<testsuites><testsuite name="cart.spec.ts" hostname="chromium">
<testcase name="adds a product" classname="cart.spec.ts"><failure message="not found"/></testcase></testsuite></testsuites>`
	// fakeHeal stands in for `darn heal`. It notes its arguments, runs the test's own lines and leaves
	// the result that the test chose.
	fakeHeal = `#!/bin/sh
here=$(dirname "$0")
echo "$*" >> "$here/calls"
for arg; do case $arg in --json=*) result=${arg#*=};; esac; done
cp "$here/result.json" "$result"
. "$here/extra"
`
	// fakeNPM saves each job the start of Node.js, unless there is a lock file.
	fakeNPM = `#!/bin/sh
[ "$1" = install ] || PATH=${PATH#*:} exec npm "$@"
`
	longAgo = time.Hour
)

// fixture is a service, and a repository whose pull request 1 from "feature" broke a test.
type fixture struct {
	t      testing.TB
	github *githubtest.Server
	repo   *githubtest.Repo
	store  *store.Store
	dir    string
	// settings are those of the next start.
	settings config.Service
	queue    *Queue
	// stop stops the service.
	stop func()
	// green is the commit on main, where the tests passed, and baseline its preview.
	green, baseline string
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	w := stoppedFixture(t, githubtest.New(t), database(t))
	w.start()
	return w
}

// stoppedFixture returns a fixture whose service is yet to be started.
func stoppedFixture(t testing.TB, github *githubtest.Server, database string) *fixture {
	w := &fixture{t: t, github: github, dir: t.TempDir(), settings: config.Service{Database: database}}
	w.write("darn", fakeHeal)
	w.write("extra", "")
	w.write("calls", "")
	w.healWith("'add'", "'buy'")
	w.addRepo("acme", "shop")
	return w
}

// addRepo makes a new repository the fixture's.
func (w *fixture) addRepo(owner, name string) {
	w.repo = w.github.AddRepo(owner, name)
	w.repo.SetAccess("developer", "write")
	w.repo.SetAccess("reader", "read")
	w.green = w.repo.Push("main", "Start", files{
		"web/package.json": "{}", "web/playwright.config.ts": "export default {};\n", specFile: spec, "web/app.html": `<button data-testid="add">` + "\n",
		"admin/package.json": "{}", "admin/playwright.config.js": "module.exports = {};\n", "admin/tests/users.spec.js": "// another suite\n",
	})
	w.repo.StartRun(githubtest.Trigger{Workflow: workflow, Branch: "main"}).End("success", longAgo)
	w.baseline = w.deploy(w.green, "Preview")
	w.repo.Push("feature", "Rename the button", files{"web/app.html": `<button data-testid="buy">` + "\n"})
	w.repo.OpenPull(githubtest.Pull{Head: "feature", Base: "main"})
}

func (w *fixture) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *fixture) start() {
	log := slog.New(slog.NewTextHandler(w.t.Output(), nil))
	ctx, cancel := context.WithCancel(w.t.Context())
	db, err := store.Open(ctx, w.settings.Database)
	w.check(err)
	app, err := vcs.NewApp(w.github.URL, githubtest.AppID, w.github.PrivateKey)
	w.check(err)
	queue, err := New(ctx, db, app, fakeRunner(w.dir), w.settings, log)
	w.check(err)
	w.queue, queue.leaseLife = queue, testLeaseLife
	wait, err := queue.Start(ctx)
	w.check(err)
	server := httptest.NewServer(webhook.Handler{Secret: w.github.WebhookSecret, Store: queue.Add, Log: log})
	w.github.SendWebhooksTo(server.URL)
	w.store, w.stop = db, sync.OnceFunc(func() {
		server.Close()
		cancel()
		wait()
		w.check(db.Close())
	})
	w.t.Cleanup(w.stop)
}

// testLeaseLife is short enough to wait out, and long enough for a busy machine.
const testLeaseLife = 15 * time.Second

func fakeRunner(dir string) isolate.Runner {
	return isolate.Runner{Darn: filepath.Join(dir, "darn"), Environ: []string{"PATH=" + os.Getenv("PATH")}}
}

// restartWith changes the service's settings.
func (w *fixture) restartWith(change func(*config.Service)) {
	w.stop()
	change(&w.settings)
	w.start()
}

// configure puts settings on the default branch.
func (w *fixture) configure(yaml string) {
	w.repo.Push("main", "Set up darn", files{config.RepositoryFile: yaml})
}

// push adds a commit that changes nothing of note to "feature".
func (w *fixture) push() string {
	return w.repo.Push("feature", "More", files{"notes.txt": w.repo.Head("feature")})
}

// pass passes the tests on the tip of a branch.
func (w *fixture) pass(branch string) {
	run := w.repo.StartRun(githubtest.Trigger{Workflow: workflow, Branch: branch})
	run.EndJob("test", "success")
	run.End("success", 0)
}

// lastCheck returns darn's newest.
func (w *fixture) lastCheck() githubtest.Check {
	w.t.Helper()
	checks := w.repo.Checks()
	if len(checks) == 0 {
		w.t.Fatal("darn has no check")
	}
	return checks[len(checks)-1]
}

// say comments on the original pull request as a developer, and returns darn's reaction and its reply, if any.
func (w *fixture) say(text string) (reaction, reply string) {
	w.t.Helper()
	before := len(w.repo.Pulls()[0].Comments)
	w.repo.Comment(1, "developer", text)
	w.until("the command is handled", func() bool { return w.count("river_job WHERE kind = 'event.v1' AND finalized_at IS NULL") == 0 })
	comments := w.repo.Pulls()[0].Comments[before:]
	for _, c := range comments {
		if strings.HasPrefix(c.Body, fmt.Sprintf("<!-- darn:reply %d ", comments[0].ID)) {
			reply = c.Body
		}
	}
	return comments[0].Reaction, reply
}

// restartAfter changes the stopped service's database, and starts it again.
func (w *fixture) restartAfter(statement string) {
	db, err := store.Open(w.t.Context(), w.settings.Database)
	w.check(err)
	_, err = db.DB.Exec(statement)
	w.check(errors.Join(err, db.Close()))
	w.start()
}

func (w *fixture) write(name, content string) {
	w.check(os.WriteFile(filepath.Join(w.dir, name), []byte(content), 0o755))
}

// healWith makes the fake heal say that replacing one text of the spec repaired its test.
func (w *fixture) healWith(old, replacement string) {
	w.healEdit(repair.Edit{Path: "tests/cart.spec.ts", Offset: strings.Index(spec, old), Old: old, New: replacement})
}

func (w *fixture) healEdit(edit repair.Edit) { w.healResult(resultOf(edit)) }

func resultOf(edit repair.Edit) repair.Result {
	return repair.Result{
		Tests:   []repair.Test{{Title: "adds a product", File: "tests/cart.spec.ts", Verdict: repair.Repaired, Proof: repair.Strong, Changes: []int{0}}},
		Changes: []repair.Change{{File: edit.Path, Line: 4, Kind: "locator", Before: edit.Old, After: edit.New, Edits: []repair.Edit{edit}}},
	}
}

func (w *fixture) healResult(result repair.Result) {
	result.Schema = 1
	data, err := json.Marshal(result)
	w.check(err)
	w.write("result.json", string(data))
}

// holdHeal makes the fake heal wait until release is called.
func (w *fixture) holdHeal() (release func()) {
	w.write("extra", `until [ -e "$here/go" ]; do sleep 0.05; done`)
	return func() { w.write("go", "") }
}

func (w *fixture) read(name string) string {
	data, err := os.ReadFile(filepath.Join(w.dir, name))
	w.check(err)
	return string(data)
}

// calls returns the arguments of each run of the fake heal.
func (w *fixture) calls() []string {
	return strings.FieldsFunc(w.read("calls"), func(r rune) bool { return r == '\n' })
}

// site starts a site that answers with a status.
func (w *fixture) site(status int) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }))
	w.t.Cleanup(site.Close)
	return site.URL
}

func (w *fixture) deploy(sha, environment string) string {
	url := w.site(http.StatusOK)
	w.repo.Deploy(sha, environment, false).SetStatus("success", url)
	return url
}

// redRun returns a run that has failed and uploaded its report, but whose webhook is not yet sent.
func (w *fixture) redRun(trigger githubtest.Trigger) *githubtest.Run {
	run := w.repo.StartRun(trigger)
	run.Upload("results", files{"junit.xml": redReport})
	run.End("failure", longAgo)
	return run
}

// fail deploys the tip of a branch and fails its tests.
func (w *fixture) fail(branch string) {
	w.deploy(w.repo.Head(branch), "Preview")
	w.redRun(githubtest.Trigger{Workflow: workflow, Branch: branch}).EndJob("test", "failure")
}

func (w *fixture) until(what string, done func() bool) {
	w.t.Helper()
	// The longer it takes the busier the machine is, and the more rarely this looks.
	for start := time.Now(); !done(); time.Sleep(min(30*time.Millisecond+time.Since(start)/8, time.Second)) {
		if time.Since(start) > 3*time.Minute {
			w.t.Fatalf("still waiting until %s", what)
		}
	}
}

func (w *fixture) count(from string) (n int) {
	w.check(w.store.DB.QueryRow("SELECT count(*) FROM " + from).Scan(&n))
	return n
}

// settle waits until no job is left.
func (w *fixture) settle() {
	w.t.Helper()
	w.until("every job has ended", func() bool { return w.count("river_job WHERE finalized_at IS NULL") == 0 })
}

// snoozed waits until a job has chosen to wait once more.
func (w *fixture) snoozed() {
	w.t.Helper()
	total := func() (n int) {
		w.check(w.store.DB.QueryRow(`SELECT coalesce(sum(CAST(metadata ->> 'snoozes' AS integer)), 0) FROM river_job`).Scan(&n))
		return n
	}
	before := total()
	w.until("a job waits", func() bool { return total() > before })
}

// state is what darn has done.
type state struct{ heals, pulls, comments int }

// expect settles, checks the counts, and returns darn's newest pull request and comment.
func (w *fixture) expect(want state) (pull githubtest.Pull, comment string) {
	w.t.Helper()
	w.settle()
	got := state{heals: len(w.calls())}
	for _, p := range w.repo.Pulls() {
		if p.User == githubtest.Bot {
			got.pulls, pull = got.pulls+1, p
		}
		for _, c := range p.Comments {
			if c.User == githubtest.Bot && !strings.HasPrefix(c.Body, "<!-- darn:reply") {
				got.comments, comment = got.comments+1, c.Body
			}
		}
	}
	if got != want {
		w.t.Fatalf("got %+v, want %+v; last comment:\n%s", got, want, comment)
	}
	return pull, comment
}

func (w *fixture) contains(text string, parts ...any) {
	w.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, fmt.Sprint(part)) {
			w.t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// repairs checks that darn's branch is the failing branch plus one commit that edits the spec.
func (w *fixture) repairs(branch, replacement string) {
	w.t.Helper()
	ours := "darn/" + branch
	if parent := w.repo.Git("rev-parse", ours+"^"); parent != w.repo.Head(branch) {
		w.t.Errorf("the repair is on top of %s, not of %s", parent, branch)
	}
	changed, got := w.repo.Git("diff", "--name-only", branch, ours), w.repo.Git("show", ours+":"+specFile)+"\n"
	if changed != specFile || got != strings.Replace(spec, "'add'", replacement, 1) {
		w.t.Errorf("the repair changes %s:\n%s", changed, got)
	}
}

var (
	onFeature = githubtest.Trigger{Workflow: workflow, Branch: "feature"}
	delivered = state{heals: 1, pulls: 1, comments: 1}
)

// settled settles, and returns the repository.
func (w *fixture) settled() *githubtest.Repo {
	w.t.Helper()
	w.settle()
	return w.repo
}

// reportOf returns a report in which the tests with these numbers fail.
func reportOf(from, to int) string {
	report := `<testsuites><testsuite name="cart.spec.ts" hostname="chromium">`
	for i := from; i < to; i++ {
		report += fmt.Sprintf(`<testcase name="case %d." classname="cart.spec.ts"><failure message="not found"/></testcase>`, i)
	}
	return report + `</testsuite></testsuites>`
}
