package main

import (
	"strings"
	"testing"

	"github.com/darn-ci/darn/vcs/githubtest"
)

// The server only serves what has been built, and its port is fixed.
var viteApp = githubtest.Files{
	".gitignore": "node_modules\ndist\n",
	"package.json": `{"type": "module", "scripts": {"build": "vite build", "preview": "vite preview --port 4173"},
"devDependencies": {"@playwright/test": "1.64.1", "vite": "8.4.6"}}`,
	"playwright.config.ts": `export default {
  testDir: 'e2e',
  use: { baseURL: 'http://localhost:4173' },
  webServer: { command: 'npm run preview', port: 4173, reuseExistingServer: !process.env.CI },
};
`,
	"index.html": `<!doctype html><div id="app"></div><script type="module" src="/src/main.js"></script>`,
	"src/main.js": `document.querySelector('#app').innerHTML = ` + "`" + `
  <h1>Basket</h1>
  <button>Add to basket</button>
  <output>Empty</output>` + "`" + `;
document.querySelector('button').onclick = () => (document.querySelector('output').textContent = 'One mug');
`,
	"e2e/basket.spec.ts": `import { test, expect } from '@playwright/test';

test('adds a mug', async ({ page }) => {
  await page.goto('/');
  await page.getByRole('button', { name: 'Add to basket' }).click();
  await expect(page.getByRole('status')).toHaveText('One mug');
});
`,
}

func TestAViteAppWithNoDeploymentIsBuiltStartedAndRepaired(t *testing.T) {
	ctx, s := openEnvironment(t)
	green := s.repo.Push("main", "Open the shop", viteApp)
	s.repo.Push("reword", "Call it a bag", githubtest.Files{"src/main.js": strings.Replace(viteApp["src/main.js"], "to basket", "to bag", 1)})
	s.repo.OpenPull(githubtest.Pull{Title: "Call it a bag", Head: "reword", Base: "main"})
	red := s.repo.StartRun(githubtest.Trigger{Workflow: "Tests", Branch: "reword"})
	red.Upload("results", githubtest.Files{
		"junit.xml": `<testsuite><testcase name="adds a mug" classname="basket.spec.ts"><failure message="Timeout"/></testcase></testsuite>`,
	})
	red.EndJob("playwright", "failure")
	red.End("failure", 0)
	check(t, s.awaitJob(ctx))

	pulls := s.repo.Pulls()
	repair := pulls[len(pulls)-1]
	if repair.Head != "darn/reword" {
		t.Fatalf("no repair: %+v", repair.Comments)
	}
	diff := s.repo.Git("diff", "--unified=0", "reword", repair.Head)
	if !strings.Contains(diff, "+  await page.getByRole('button', { name: 'Add to bag' }).click();") ||
		!strings.Contains(repair.Body, "the app that darn started from [`"+green[:7]) || !strings.Contains(repair.Body, "src/main.js:3") {
		t.Errorf("the pull request changes %s:\n%s", diff, repair.Body)
	}
	t.Log(repair.Body)
}
