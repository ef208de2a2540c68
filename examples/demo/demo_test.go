package main

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/darn-ci/darn/internal/testenv"
	"github.com/darn-ci/darn/vcs/githubtest"
)

func goTool(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir = testenv.Root(t)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func TestTheStandInIsNotLinkedIntoTheProduct(t *testing.T) {
	product, demo := strings.Fields(goTool(t, "list", "-deps", ".")), strings.Fields(goTool(t, "list", "-deps", "./examples/demo"))
	for _, name := range []string{"github.com/darn-ci/darn/vcs/githubtest", "github.com/getkin/kin-openapi/openapi3"} {
		if slices.Contains(product, name) || !slices.Contains(demo, name) {
			t.Errorf("%s must be in the demo and not in darn", name)
		}
	}
}

func TestASignedWebhookBecomesAPullRequestAndARetryUpdatesIt(t *testing.T) {
	s := &stage{root: testenv.Root(t), darn: filepath.Join(t.TempDir(), "darn"), out: t.Output()}
	goTool(t, "build", "-o", s.darn, ".")
	t.Setenv("CHROME_BIN", testenv.Chrome(t))
	// Not t.TempDir, whose long name leaves no room for Chromium's socket.
	temp, err := os.MkdirTemp("", "t")
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(err)
	defer os.RemoveAll(temp)
	t.Setenv("TMPDIR", temp)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Minute)
	defer cancel()
	defer s.close()
	check(s.open(ctx, githubtest.SpecFor(t)))
	if !s.sandboxed {
		t.Fatal("the service has no sandbox")
	}
	end, err := s.play(ctx)
	check(err)

	if len(end.before.failed) != 5 || !slices.Equal(end.after.failed, []string{"adds delivery to the total"}) || end.after.passed != 6 {
		t.Errorf("before: %s; after: %s, %q", end.before, end.after, end.after.failed)
	}
	changed := s.repo.Git("diff", "--numstat", branch, end.repair.Head)
	if want := "1\t1\ttests/constants.ts\n1\t1\ttests/pages/cart.page.ts\n1\t1\ttests/pages/checkout.page.ts"; changed != want || end.repair.Base != branch {
		t.Errorf("the pull request into %s changes:\n%s", end.repair.Base, changed)
	}
	var shown bytes.Buffer
	end.print(&shown)
	for _, want := range []string{"4 tests repaired by 3 edits, 1 looks like a bug.", "product-add", "data-product", "Confirm order", "Merge #2"} {
		if !strings.Contains(shown.String(), want) {
			t.Errorf("%q is not in:\n%s", want, &shown)
		}
	}

	if !strings.Contains(end.repair.Body, "The old elements come from") {
		t.Errorf("the repair had no baseline:\n%s", end.repair.Body)
	}

	first := s.repo.Head(end.repair.Head)
	s.repo.SetAccess("developer", "write")
	s.repo.Comment(end.original.Number, "developer", "/darn retry")
	check(s.awaitJob(ctx))
	pulls := s.repo.Pulls()
	if comments := pulls[0].Comments; len(pulls) != 2 || len(comments) != 2 || len(pulls[1].Comments) != 0 || s.repo.Head(end.repair.Head) != first ||
		!strings.Contains(comments[0].Body, "as developer asked") || !strings.Contains(comments[0].Body, "Merge #2") {
		t.Errorf("after the retry: %+v", pulls)
	}

	t.Run("a Robot suite", func(t *testing.T) { repairARobotSuiteFromARecordedBaseline(t, s) })

	check(s.close())
	if left, _ := filepath.Glob(filepath.Join(temp, "darn*")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
