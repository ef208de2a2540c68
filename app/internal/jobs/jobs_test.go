package jobs

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs/githubtest"
)

var (
	onFeature = githubtest.Trigger{Workflow: workflow, Branch: "feature"}
	delivered = state{heals: 1, pulls: 1, comments: 1}
)

func TestAllFailedChecksOfARunMakeOnePullRequestAndOneComment(t *testing.T) {
	w := newWorld(t)
	w.repo.Push("main", "Move on", files{"README.md": "later\n"})
	w.write("extra", `for arg; do case $arg in --report=*) ls "${arg#*=}" > "$here/artifacts";; esac; done; exit 1`)
	run := w.repo.StartRun(onFeature)
	for shard := range 3 {
		run.Upload(fmt.Sprint("shard/", shard), files{"junit.xml": redReport})
		run.EndJob(fmt.Sprint("shard ", shard), "failure")
	}
	w.snoozed() // for the run
	run.UploadRaw("late.xml", []byte(redReport))
	run.Upload("coverage", files{"lcov.info": "TN:"})
	run.End("failure", 0)
	w.snoozed() // for a deployment
	deployment := w.repo.Deploy(w.repo.Head("feature"), "Preview", false)
	w.snoozed() // for its success
	preview := w.site(http.StatusOK)
	deployment.SetStatus("success", preview)
	w.settle()
	for _, delivery := range w.github.Deliveries() {
		w.github.Deliver(delivery)
		delivery.GUID += "-replayed"
		w.github.Deliver(delivery)
	}

	pull, comment := w.expect(delivered)
	w.contains(w.calls()[0], "/web --url="+preview, "--base-url="+w.baseline, "--base="+w.green)
	w.contains(w.read("artifacts"), "shard_0.zip", "shard_1.zip", "shard_2.zip", "late.xml")
	w.contains(comment, fmt.Sprint("Merge #", pull.Number))
	w.contains(pull.Body, "1 test repaired by 1 edit", specFile+":4")
	w.repairs("feature", "'buy'")
	if pull.Base != "feature" || w.count("repairs") != 1 || w.count("repairs WHERE outcome IS NOT NULL") != 0 {
		t.Errorf("base %q, %d repairs", pull.Base, w.count("repairs"))
	}
}

func TestATranscriptOutlivesItsJobUntilItIsOld(t *testing.T) {
	w := newWorld(t)
	_, err := w.store.DB.Exec(`INSERT INTO transcripts VALUES (1, 'old', 'acme/shop', 'abc', 0, 'long ago')`)
	w.check(err)
	w.write("extra", `echo asked > "$HOME/../transcript.jsonl"`)
	w.fail("feature")
	w.settle()
	if w.count("transcripts") != 1 || w.count("transcripts WHERE repo = 'acme/shop' AND transcript LIKE 'asked%' AND sha = '"+w.repo.Head("feature")+"'") != 1 {
		t.Error("want this job's transcript, and no other")
	}
}

func TestOtherRunsOfTheCommitRepeatNothing(t *testing.T) {
	w := newWorld(t)
	lint := w.repo.StartRun(githubtest.Trigger{Workflow: "Lint", Branch: "feature"})
	lint.End("failure", longAgo)
	lint.EndJob("eslint", "failure")
	w.expect(state{})

	w.fail("feature")
	w.redRun(onFeature).EndJob("test", "failure")
	_, comment := w.expect(delivered)
	lint.Rerun()
	lint.End("failure", longAgo)
	lint.EndJob("eslint", "failure")
	if _, after := w.expect(delivered); after != comment {
		t.Errorf("a linter's failure replaced the comment with:\n%s", after)
	}
}

func TestRetryNeedsWriteAccessAndUpdatesInPlace(t *testing.T) {
	w := newWorld(t)
	w.fail("feature")
	w.expect(delivered)
	first := w.repo.Head("darn/feature")
	w.repo.Comment(1, "reader", "/darn retry")
	w.repo.Comment(1, "stranger", "/darn retry")
	w.repo.Comment(1, "developer", "> /darn retry")
	w.expect(delivered)

	w.repo.Comment(1, "developer", "/darn retry")
	deliveries := w.github.Deliveries()
	w.github.Deliver(deliveries[len(deliveries)-1])
	_, comment := w.expect(state{heals: 2, pulls: 1, comments: 1})
	if w.contains(comment, "as developer asked"); w.repo.Head("darn/feature") != first {
		t.Error("the same repair was committed again")
	}

	w.healWith("'add'", "'purchase'")
	w.repo.Comment(2, "developer", "/darn retry") // on the repair itself
	pull, _ := w.expect(state{heals: 3, pulls: 1, comments: 1})
	w.contains(pull.Body, "'purchase'")
	w.repairs("feature", "'purchase'")
}

func TestANewPushMovesTheRepairAndAClosedOneIsNotOfferedAgain(t *testing.T) {
	w := newWorld(t)
	w.fail("feature")
	w.expect(delivered)
	w.repo.Push("feature", "More", files{"a.txt": "1"})
	w.fail("feature")
	pull, _ := w.expect(state{heals: 2, pulls: 1, comments: 1})
	w.repairs("feature", "'buy'")

	w.repo.ClosePull(pull.Number, false)
	w.repo.Push("feature", "More", files{"a.txt": "2"})
	w.fail("feature")
	_, comment := w.expect(state{heals: 3, pulls: 1, comments: 1})
	w.contains(comment, "offered in #2, which was closed")
	w.repo.Comment(1, "developer", "/darn retry")
	w.expect(state{heals: 4, pulls: 2, comments: 1})
	w.repairs("feature", "'buy'")
}

func TestAPersonsCommitIsNeverOverwritten(t *testing.T) {
	w := newWorld(t)
	w.fail("feature")
	pull, _ := w.expect(delivered)
	theirs := w.repo.Push("darn/feature", "Tidy up", files{"a.txt": "mine"})
	w.repo.Comment(1, "developer", "/darn retry")
	_, comment := w.expect(state{heals: 2, pulls: 1, comments: 1})
	if w.contains(comment, "never overwrites"); w.repo.Head("darn/feature") != theirs {
		t.Fatal("their commit is gone")
	}

	// Once it is merged, nothing is lost by using the branch again.
	w.repo.ClosePull(pull.Number, true)
	w.repo.Push("feature", "Break it again", files{specFile: spec})
	w.fail("feature")
	w.expect(state{heals: 3, pulls: 2, comments: 1})
	w.repairs("feature", "'buy'")
}

func TestWorkOnACommitThatIsNoLongerTheTipIsDropped(t *testing.T) {
	w := newWorld(t)
	release := w.holdHeal()
	w.fail("feature")
	w.until("heal runs", func() bool { return len(w.calls()) == 1 })
	w.repo.Push("feature", "More", files{"a.txt": "1"})
	release()
	if w.expect(state{heals: 1}); w.repo.Head("darn/feature") != "" {
		t.Error("a branch was made")
	}
}

func TestABranchWithNoPullRequestGetsItsRepair(t *testing.T) {
	w := newWorld(t)
	w.repo.ClosePull(1, true)
	w.repo.Git("branch", "-D", "feature")
	w.repo.Deploy(w.repo.Head("main"), "Production", false).SetStatus("success", w.site(http.StatusOK))
	staging := w.deploy(w.repo.Head("main"), "staging")
	// A run that a deployment starts may name no branch.
	w.redRun(githubtest.Trigger{Workflow: workflow, SHA: w.repo.Head("main")}).EndJob("test", "timed_out")

	if pull, _ := w.expect(state{heals: 1, pulls: 1}); pull.Base != "main" {
		t.Errorf("base %q", pull.Base)
	}
	w.contains(w.calls()[0], "--url="+staging, "--base="+w.green)
	w.repairs("main", "'buy'")
}

func TestForksOurOwnBranchesAndMergeQueuesAreNotRun(t *testing.T) {
	w := newWorld(t)
	for _, branch := range []string{"darn/feature", "gh-readonly-queue/main/pr-1"} {
		w.repo.Push(branch, "Change", files{"a.txt": branch})
		w.fail(branch)
	}
	// The fork's branch has the name and the commit of one of ours.
	number := w.repo.OpenPull(githubtest.Pull{Head: "feature", Base: "main", Fork: "outsider"})
	w.deploy(w.repo.Head("feature"), "Preview")
	w.redRun(githubtest.Trigger{Workflow: workflow, Branch: "feature", Fork: "outsider"}).EndJob("test", "failure")
	w.expect(state{})

	w.repo.Comment(number, "developer", "/darn retry")
	_, comment := w.expect(state{comments: 1})
	w.contains(comment, "does not run code from forks")
}

func TestTheBaselineIsTheNewestGreenAncestorsLivePreview(t *testing.T) {
	w := newWorld(t)
	push := func(conclusion string) string {
		sha := w.repo.Push("feature", "More", files{"a.txt": w.repo.Head("feature")})
		w.repo.StartRun(onFeature).End(conclusion, longAgo)
		w.repo.StartRun(githubtest.Trigger{Workflow: "Lint", Branch: "feature"}).End("success", longAgo)
		return sha
	}
	want := w.deploy(push("success"), "Preview")
	w.repo.Deploy(push("success"), "Preview", false).SetStatus("success", w.site(http.StatusNotFound))
	w.deploy(push("success"), "Production")
	w.deploy(push("failure"), "Preview")
	w.deploy(push("cancelled"), "Preview")
	w.repo.Push("feature", "More", files{"a.txt": "last"})
	w.fail("feature")
	w.expect(delivered)
	w.contains(w.calls()[0], "--base-url="+want, "--base="+w.green)
}

func TestAnAddressThatFollowsTheBranchIsNoBaseline(t *testing.T) {
	w := newWorld(t)
	w.repo.Deploy(w.repo.Head("feature"), "pr-1", false).SetStatus("success", w.baseline)
	w.redRun(onFeature).EndJob("test", "failure")
	pull, _ := w.expect(delivered)
	if w.contains(pull.Body, "No earlier passing commit"); strings.Contains(w.calls()[0], "--base-url") {
		t.Errorf("heal was run with %s", w.calls()[0])
	}
}

func TestThePreviewThatIsNamedLikeTheSuiteIsChosen(t *testing.T) {
	w := newWorld(t)
	want := w.deploy(w.repo.Head("feature"), "Preview – web")
	w.deploy(w.repo.Head("feature"), "Preview – admin")
	w.repo.Deploy(w.repo.Head("feature"), "never starts", false)
	w.redRun(onFeature).EndJob("test", "failure")
	pull, _ := w.expect(delivered)
	w.contains(w.calls()[0], "--url="+want)
	w.contains(pull.Body, "This commit has 2 previews")
}

func TestAFailureThatIsNotRepairedGetsOneCommentWithTheReason(t *testing.T) {
	withRun := func(change func(*githubtest.Run)) func(*world) {
		return func(w *world) {
			w.deploy(w.repo.Head("feature"), "Preview")
			run := w.repo.StartRun(githubtest.Trigger{Workflow: "CI", Branch: "feature"})
			change(run)
			run.End("failure", longAgo)
			run.EndJob("Playwright", "failure")
		}
	}
	after := func(change func(*world)) func(*world) {
		return func(w *world) {
			change(w)
			w.fail("feature")
		}
	}
	upload := func(report string) func(*githubtest.Run) {
		return func(run *githubtest.Run) { run.Upload("results", files{"junit.xml": report}) }
	}
	for name, tc := range map[string]struct {
		happen func(*world)
		heals  int
		words  []any
	}{
		"expired artifact": {withRun(func(run *githubtest.Run) { upload(redReport)(run); run.ExpireArtifacts() }), 0, []any{"`results` has expired", "Re-run the workflow"}},
		"no artifact":      {withRun(func(*githubtest.Run) {}), 0, []any{"no test report", "actions/upload-artifact"}},
		"damaged report":   {withRun(upload(redReport[:90])), 0, []any{"no test report", "artifacts/", "junit.xml"}},
		"no suite":         {withRun(upload(strings.ReplaceAll(redReport, "cart.spec", "other.spec"))), 0, []any{"`playwright.config.ts`"}},
		"no preview":       {func(w *world) { w.redRun(onFeature).EndJob("test", "failure") }, 0, []any{"no live preview", "`environment_url`"}},
		"only production": {func(w *world) {
			w.deploy(w.repo.Head("feature"), "Production")
			w.redRun(onFeature).EndJob("test", "failure")
		}, 0, []any{"only to production"}},
		"nothing failed": {func(w *world) { w.repo.Comment(1, "developer", "/darn retry") }, 0, []any{"No GitHub Actions run has failed"}},
		"failed install": {after(func(w *world) { w.repo.Push("feature", "Break", files{"web/package-lock.json": "{"}) }), 0, []any{"`npm ci` exited with status 1", "npm error", "lock file is up to date"}},
		"heal exits 2":   {after(func(w *world) { w.write("extra", "echo no browser: set CHROME_BIN >&2; exit 2") }), 1, []any{"exited with status 2", "set CHROME_BIN"}},
		"a bug": {after(func(w *world) {
			w.healResult(repair.Result{Tests: []repair.Test{{Title: "adds a product", Verdict: repair.Bug, Reason: "the total is wrong"}}})
		}), 1, []any{"1 looks like a bug", "the total is wrong"}},
		"no permission":           {after(func(w *world) { w.github.Grant("contents", "read") }), 1, []any{"not accessible by integration", "permissions"}},
		"an edit to a value":      {after(func(w *world) { w.healWith("'12'", "'13'") }), 1, []any{"second check"}},
		"an edit outside a suite": {after(func(w *world) { w.healEdit(repair.Edit{Path: "../admin/tests/users.spec.js", Old: "//", New: "// "}) }), 1, []any{"second check"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			tc.happen(w)
			_, comment := w.expect(state{heals: tc.heals, comments: 1})
			if w.contains(comment, tc.words...); w.repo.Head("darn/feature") != "" {
				t.Error("a branch was made")
			}
		})
	}
}

func TestWhatTheChildDoesToItsCheckoutIsNotCommitted(t *testing.T) {
	w := newWorld(t)
	w.write("extra", `echo "test.skip();" >> tests/cart.spec.ts; echo changed > app.html`)
	w.fail("feature")
	w.expect(delivered)
	w.repairs("feature", "'buy'")
}

func TestLostAnswersAndRateLimitsStillYieldOneOfEach(t *testing.T) {
	const repo = " /repos/{owner}/{repo}"
	for name, fault := range map[string]githubtest.Fault{
		"branch":       {Operation: "POST" + repo + "/git/refs", Status: 502, After: true},
		"pull request": {Operation: "POST" + repo + "/pulls", Status: 502, After: true},
		"comment":      {Operation: "POST" + repo + "/issues/{issue_number}/comments", Status: 502, After: true},
		"rate limit":   {Operation: "POST" + repo + "/git/trees", Status: 429, Header: http.Header{"Retry-After": {"1"}}},
		"first look":   {Operation: "GET" + repo + "/actions/runs", Status: 500},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.github.FailOnce(fault)
			w.fail("feature")
			_, comment := w.expect(delivered)
			w.contains(comment, "Merge #2")
			w.repairs("feature", "'buy'")
		})
	}
}

func TestATokenThatEndsDuringAJobIsReplaced(t *testing.T) {
	w := newWorld(t)
	release := w.holdHeal()
	w.fail("feature")
	w.until("heal runs", func() bool { return len(w.calls()) == 1 })
	w.github.ExpireTokens()
	release()
	w.expect(delivered)
}

func TestTheLastAttemptSaysThatDarnGaveUp(t *testing.T) {
	w := newWorld(t)
	release := w.holdHeal()
	w.github.FailOnce(githubtest.Fault{Operation: "POST /repos/{owner}/{repo}/git/blobs", Status: 500, Message: "for the operator only"})
	w.fail("feature")
	w.until("heal runs", func() bool { return len(w.calls()) == 1 })
	w.stop()
	release()
	w.restartAfter(`UPDATE river_job SET attempt = max_attempts - 1 WHERE finalized_at IS NULL`)
	if _, comment := w.expect(state{heals: 2, comments: 1}); !strings.Contains(comment, "server's log") || strings.Contains(comment, "operator only") {
		t.Errorf("comment:\n%s", comment)
	}
}

func TestAJobThatACrashLeftRunningIsResumed(t *testing.T) {
	w := newWorld(t)
	release := w.holdHeal()
	w.fail("feature")
	w.until("heal runs", func() bool { return len(w.calls()) == 1 })
	w.stop()
	release()
	w.restartAfter(`UPDATE river_job SET state = 'running', attempt = 1 WHERE finalized_at IS NULL`)
	w.expect(state{heals: 2, pulls: 1, comments: 1})
}

func TestFindSuites(t *testing.T) {
	repository := []string{
		"playwright.config.ts", "e2e/login.spec.ts", "e2e/home.spec.ts",
		"apps/web/playwright.config.mjs", "apps/web/tests/login.spec.ts", "apps/web/tests/shop/cart.spec.ts",
	}
	for reported, want := range map[string]string{
		"e2e/login.spec.ts":               ".",
		"tests/login.spec.ts":             "apps/web",
		"shop/cart.spec.ts":               "apps/web",
		"login.spec.ts shop/cart.spec.ts": "apps/web .",
		"/ci/work/e2e/home.spec.ts":       ".",
		"src/sum.test.ts":                 "",
	} {
		var failed []repair.ReportedTest
		for file := range strings.FieldsSeq(reported) {
			failed = append(failed, repair.ReportedTest{File: file})
		}
		if got := strings.Join(findSuites(repository, failed), " "); got != want {
			t.Errorf("%s: got %q, want %q", reported, got, want)
		}
	}
}

func TestFindDrivenSuites(t *testing.T) {
	for title, want := range map[string]string{
		"Removes A Product": "robot", "test_adds_delivery_to_the_total": "selenium-python", "removesAProduct()": "selenium-java", "test_rounding": "",
	} {
		files := []string{"robot/requirements.txt", "selenium-python/requirements.txt", "selenium-java/pom.xml"}
		if got := findDrivenSuites(os.DirFS("../../../examples"), files, []repair.ReportedTest{{Title: title}}); strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", title, got, want)
		}
	}
}

func TestARecordedBaselineOutlastsItsArtifact(t *testing.T) {
	w := newWorld(t)
	w.repo.Deploy(w.repo.Head("feature"), "pr-1", false).SetStatus("success", w.baseline)
	for branch, text := range map[string]string{"main": "from main", "feature": "from a branch"} {
		run := w.repo.StartRun(githubtest.Trigger{Workflow: "Record", Branch: branch})
		run.Upload("darn-baseline", files{"web/darn-baseline.jsonl": text})
		run.End("success", longAgo)
	}
	w.write("extra", `cat darn-baseline.jsonl >> "$here/recorded"`)
	w.redRun(githubtest.Trigger{Workflow: workflow, Branch: "feature"}).EndJob("test", "failure")
	pull, _ := w.expect(state{heals: 1, pulls: 1, comments: 1})
	w.contains(pull.Body, "recorded at")

	// No run of the commit's ancestors has one any more.
	for i := range maxAncestors {
		w.repo.Push("feature", "Go on", files{"notes": fmt.Sprint(i)})
	}
	w.repo.Push("feature", "Go on", files{"notes": "last"})
	w.fail("feature")
	if w.expect(state{heals: 2, pulls: 1, comments: 1}); w.read("recorded") != "from mainfrom main" {
		t.Errorf("the jobs were given %q", w.read("recorded"))
	}
}

func TestSettingsComeFromTheDefaultBranch(t *testing.T) {
	w := newWorld(t)
	w.repo.Push("main", "Set up darn", files{".github/darn.yml": "suites:\n  - {folder: web, command: npm run e2e --, origins: [https://staging.invalid]}\n"})
	w.repo.Push("feature", "Take over", files{".github/darn.yml": "suites: [{folder: web, command: other}]\n"})
	w.fail("feature")
	pull, _ := w.expect(state{heals: 1, pulls: 1, comments: 1})
	w.contains(w.calls()[0], "--command=npm run e2e -- --origin=https://staging.invalid")
	w.contains(pull.Body, "--origin https://staging.invalid")

	w.repo.Push("main", "Misspell", files{".github/darn.yml": "suite: []\n"})
	w.repo.Comment(1, "developer", "/darn retry")
	_, comment := w.expect(state{heals: 1, pulls: 1, comments: 1})
	w.contains(comment, "`.github/darn.yml`", "line 1")
}

func TestWithNoPreviewAFailingTraceGetsOnlyAComment(t *testing.T) {
	w := newWorld(t)
	var trace bytes.Buffer
	archive := zip.NewWriter(&trace)
	w.check(errors.Join(archive.AddFS(fstest.MapFS{"test.trace": {Data: []byte(`{"type":"error","message":"Timeout"}`)}}), archive.Close()))
	green := w.repo.StartRun(githubtest.Trigger{Workflow: "Record", Branch: "main"})
	green.Upload("darn-baseline", files{"cart/trace.zip": trace.String()})
	green.End("success", longAgo)
	w.write("extra", `head -c 2 darn-baseline.jsonl > "$here/recorded"`)

	run := w.repo.StartRun(githubtest.Trigger{Workflow: workflow, Branch: "feature"})
	run.Upload("results", files{"junit.xml": redReport, "cart/trace.zip": trace.String()})
	run.End("failure", longAgo)
	run.EndJob("test", "failure")
	w.expect(state{heals: 1, comments: 1})
	w.contains(w.calls()[0], "--url= ")
	w.contains(w.read("recorded"), "PK")
}
