//go:build installed

package app

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn-ci/darn/internal/testenv"
	"github.com/darn-ci/darn/vcs/githubtest"
)

func TestInstalledProjectsWithCypressInTheAction(t *testing.T) {
	r := newRunner(t)
	packages, cache := testenv.Cypress(t, "cypress")
	r.env["CHROME_BIN"], r.env["CYPRESS_CACHE_FOLDER"] = testenv.Chrome(t), strings.SplitN(cache, "=", 2)[1]
	sha := r.repo.Push("redesign", "Add tests", githubtest.Files{
		"ui/cypress.config.js": "module.exports = { e2e: { supportFile: false, testIsolation: false } };\n",
		"ui/cypress/e2e/basket.cy.js": `describe('basket', () => {
  before(() => cy.visit('/'));
  it('adds a mug', () => {
    cy.contains('button', 'Add to basket').click();
    cy.get('#count').should('have.text', '2');
  });
  it('empties the basket', () => {
    cy.get('#count').should('have.text', '2');
    cy.get('#empty').click();
    cy.get('#count').should('have.text', '0');
  });
});
`,
	})
	r.repo.Git("read-tree", sha)
	r.repo.Git("--work-tree="+r.dir, "checkout-index", "--all", "--force")
	r.write("event.json", fmt.Sprintf(`{"pull_request": {"number": 1, "head": {"sha": %q}}}`, sha))
	r.env["GITHUB_SHA"] = sha
	if err := os.Symlink(packages, filepath.Join(r.dir, "ui/node_modules")); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.CommandContext(t.Context(), "git", "init", r.dir).CombinedOutput(); err != nil {
		t.Fatal(string(out))
	}
	start := fmt.Sprintf(`--start=node -e "http.createServer((_, r) => r.setHeader('content-type', 'text/html').end(fs.readFileSync('../index.html'))).listen(%d, '127.0.0.1')"
--ready=http://127.0.0.1:%[1]d`, freePort(t))
	r.expect("write", map[string]string{"folder": "ui", "flags": start}, 0, "2 tests repaired by 2 edits")
	diff := r.repo.Git("diff", "--unified=0", "redesign", "darn/redesign")
	if !strings.Contains(diff, "+    cy.contains('button', 'Add to bag').click();") || !strings.Contains(diff, "+    cy.contains('button', 'Empty basket').click();") {
		t.Errorf("the repair:\n%s", diff)
	}
}
