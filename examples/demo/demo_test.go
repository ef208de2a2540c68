package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/darn-ci/darn/internal/chromium"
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

// TestMain builds darn for the slow tests, and sees that nothing of its is left in the temporary folder.
func TestMain(m *testing.M) {
	if flag.Parse(); testing.Short() {
		os.Exit(m.Run())
	}
	temp, err := os.MkdirTemp("", "t") // short, since Chromium puts a socket below it
	if err := errors.Join(err, os.Setenv("TMPDIR", temp)); err != nil {
		log.Fatal(err)
	}
	if browser, err := chromium.Find(os.Getenv("CHROME_BIN")); err == nil {
		_ = os.Setenv("CHROME_BIN", browser) // the name is valid
	}
	binary = filepath.Join(temp, "bin", "darn")
	out, err := exec.Command("go", "build", "-o", binary, "../..").CombinedOutput()
	if err != nil {
		log.Fatalf("%v\n%s", err, out)
	}
	code := m.Run()
	left, _ := filepath.Glob(filepath.Join(temp, "darn*"))
	if err := os.RemoveAll(temp); err != nil || len(left) > 0 {
		log.Fatalf("left behind: %v, %v", left, err)
	}
	os.Exit(code)
}

var binary string

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// openEnvironment starts a service in a sandbox. The context ends if a test waits too long for it.
func openEnvironment(t *testing.T, env ...string) (context.Context, *environment) {
	t.Parallel()
	testenv.Chrome(t) // or else it says how to get one
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Minute)
	t.Cleanup(cancel)
	s := &environment{root: testenv.Root(t), darn: binary, out: t.Output()}
	t.Cleanup(func() { check(t, s.close()) })
	check(t, s.open(ctx, githubtest.SpecFor(t), env...))
	if !s.sandboxed {
		t.Fatal("the service has no sandbox")
	}
	return ctx, s
}

func TestASignedWebhookBecomesAPullRequest(t *testing.T) {
	ctx, s := openEnvironment(t)
	end, err := s.runScenario(ctx)
	check(t, err)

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
}

// serveShop returns the address of a version of the shop.
func serveShop(ctx context.Context, t *testing.T, s *environment, version string) string {
	lines, err := s.start(command(ctx, s.root, nil, "node", "examples/shop/serve.mjs", version, "0"))
	check(t, err)
	url, err := next(ctx, lines)
	check(t, err)
	return url
}
