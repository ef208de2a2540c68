package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn-ci/darn/internal/testenv"
	"github.com/darn-ci/darn/vcs/githubtest"
)

// The shop's own Playwright suite stands beside the Robot one, and main's preview is gone.
func TestACommandHasARobotSuiteRepairedFromARecordedBaseline(t *testing.T) {
	ctx, s := openEnvironment(t)
	serve := func(version string) string { return serveShop(ctx, t, s, version) }
	suite, files := filepath.Join(s.root, "examples/robot"), githubtest.Files{}
	for _, name := range []string{"cart.robot", "shop.resource", "requirements.txt"} {
		data, err := os.ReadFile(filepath.Join(suite, name))
		check(t, err)
		files["acceptance/"+name] = string(data)
	}
	recorded := filepath.Join(t.TempDir(), "baseline")
	check(t, command(ctx, suite, []string{testenv.Tools(t, "frameworks")}, s.darn, "record", "--url", serve("v1"), "--out", recorded).Run())
	baseline, err := os.ReadFile(recorded)
	check(t, err)
	check(t, s.push("main", "Open the shop", "v1"))
	s.repo.Push("main", "Add acceptance tests", files)
	green := s.repo.StartRun(githubtest.Trigger{Workflow: "Acceptance", Branch: "main"})
	green.Upload("darn-baseline", githubtest.Files{"darn-baseline.jsonl": string(baseline)})
	green.End("success", 0)

	check(t, s.push("restyle", "Restyle the shop", "v2"))
	s.repo.OpenPull(githubtest.Pull{Title: "Restyle the shop", Head: "restyle", Base: "main"})
	s.repo.Deploy(s.repo.Head("restyle"), "Preview", false).SetStatus("success", serve("v2"))
	red := s.repo.StartRun(githubtest.Trigger{Workflow: "Acceptance", Branch: "restyle"})
	red.Upload("results", githubtest.Files{"output.xml": `<robot><suite name="Cart" source="/ci/acceptance/cart.robot">
		<test name="Removes A Product"><status status="FAIL">Button not found.</status></test></suite></robot>`})
	red.End("failure", 0)
	s.repo.SetAccess("developer", "write")
	s.repo.Comment(1, "developer", "/darn retry")
	check(t, s.awaitJob(ctx))

	pulls := s.repo.Pulls()
	repair := pulls[len(pulls)-1]
	if repair.Head != "darn/restyle" {
		t.Fatalf("no repair: %+v", repair.Comments)
	}
	if changed := s.repo.Git("diff", "--numstat", "restyle", repair.Head); changed != "2\t2\tacceptance/shop.resource" || !strings.Contains(repair.Body, "recorded") {
		t.Errorf("the pull request changes %s:\n%s", changed, repair.Body)
	}
	if comments := pulls[0].Comments; len(comments) != 2 || !strings.Contains(comments[1].Body, "as developer asked") || !strings.Contains(comments[1].Body, "Merge #2") {
		t.Errorf("the comments: %+v", comments)
	}
}
