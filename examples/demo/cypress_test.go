package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn-ci/darn/internal/testenv"
	"github.com/darn-ci/darn/vcs/githubtest"
)

// This is what cypress run --reporter junit writes, without its times and stacks.
const cypressReport = `<testsuites name="Mocha Tests" tests="2" failures="2">
<testsuite name="Root Suite" tests="0" file="cypress/e2e/cart.cy.js" failures="0"></testsuite>
<testsuite name="cart" tests="2" failures="2">
<testcase name="cart removes a product" classname="removes a product"><failure message="Timed out retrying" type="AssertionError"/></testcase>
<testcase name="cart adds delivery to the total" classname="adds delivery to the total"><failure message="Timed out retrying" type="AssertionError"/></testcase>
</testsuite></testsuites>`

func TestACypressReportBecomesAPullRequest(t *testing.T) {
	testenv.Cypress(t, "cypress")
	var env []string
	if app := filepath.Join(testenv.Root(t), ".tools/cypress/app.zip"); os.Getenv("CYPRESS_APP_FROM_NPM") == "1" {
		env = append(env, "CYPRESS_INSTALL_BINARY="+app)
	}
	ctx, s := openEnvironment(t, env...)
	suite, files := os.DirFS(filepath.Join(s.root, "examples/cypress")), githubtest.Files{}
	check(t, fs.WalkDir(suite, ".", func(name string, d fs.DirEntry, err error) error {
		if data, _ := fs.ReadFile(suite, name); err == nil && !d.IsDir() {
			files["e2e/"+name] = string(data)
		}
		return err
	}))
	check(t, s.push("main", "Open the shop", "v1"))
	s.repo.Push("main", "Add tests", files)
	check(t, s.push("restyle", "Restyle the shop", "v2"))
	s.repo.OpenPull(githubtest.Pull{Title: "Restyle the shop", Head: "restyle", Base: "main"})
	s.repo.Deploy(s.repo.Head("restyle"), "Preview", false).SetStatus("success", serveShop(ctx, t, s, "v2"))
	red := s.repo.StartRun(githubtest.Trigger{Workflow: "Tests", Branch: "restyle"})
	red.Upload("results", githubtest.Files{"test-results.xml": cypressReport})
	red.EndJob("cypress", "failure")
	red.End("failure", 0)
	check(t, s.awaitJob(ctx))

	pulls := s.repo.Pulls()
	repair := pulls[len(pulls)-1]
	if repair.Head != "darn/restyle" {
		t.Fatalf("no repair: %+v", repair.Comments)
	}
	diff := s.repo.Git("diff", "--unified=0", "restyle", repair.Head)
	for _, want := range []string{"cy.getBySel('product-add')", `+    cy.get('tr[data-product="tote"]')`, "1 test repaired by 2 edits", "$7.10"} {
		if !strings.Contains(diff+repair.Body, want) {
			t.Errorf("%q is not in the pull request, which changes %s:\n%s", want, diff, repair.Body)
		}
	}
	t.Log(repair.Body)
}
