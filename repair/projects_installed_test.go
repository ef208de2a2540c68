//go:build installed

package repair

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/darn-ci/darn/internal/testenv"
)

// manager is a package manager, set up in one way.
type manager struct {
	name, pkg, program string
	exec               []string // runs a package's program
	files              map[string]string
}

var managers = []manager{
	{"npm", "npm@10", "npm", []string{"exec", "--"}, nil},
	{"pnpm", "pnpm@10", "pnpm", []string{"exec"}, map[string]string{"pnpm-workspace.yaml": "packages: ['packages/*']\n"}},
	{"Yarn 1", "yarn@1", "yarn", []string{"run"}, nil},
	{"Yarn 4", "@yarnpkg/cli-dist@4", "yarn", []string{"run"}, map[string]string{".yarnrc.yml": "nodeLinker: node-modules\n"}},
	{"Yarn 4 with Plug'n'Play", "@yarnpkg/cli-dist@4", "yarn", []string{"run"}, map[string]string{".yarnrc.yml": "nodeLinker: pnp\npnpEnableEsmLoader: true\n"}},
}

// shopSuite has a setup project, two browser projects, a serial group and a fixture, with a break in each.
// It uses two other packages of the workspace.
var shopSuite = map[string]string{
	"playwright.config.ts": `import { defineConfig } from '@playwright/test';
const use = { storageState: '.auth/user.json' };
export default defineConfig({
  testDir: 'tests', workers: 2,
  use: { baseURL: process.env.BASE_URL, actionTimeout: 8000, launchOptions: { executablePath: process.env.CHROME_BIN } },
  projects: [
    { name: 'setup', testMatch: 'auth.setup.ts' },
    { name: 'wide', dependencies: ['setup'], use },
    { name: 'narrow', dependencies: ['setup'], use: { ...use, viewport: { width: 400, height: 700 } } },
  ],
});
`,
	"tests/auth.setup.ts": imports + `import { enter } from './enter';
test('signs in', async ({ page }) => {
  await page.goto('/login');
  await enter(page);
  await expect(page.locator('#out')).toHaveText('Welcome');
  await page.context().storageState({ path: '.auth/user.json' });
});
`,
	"tests/fixtures.ts": `import { test as base, type Page } from '@playwright/test';
class Notes {
  page: Page;
  constructor(page: Page) { this.page = page; }
  save() { return this.page.locator('#save').click(); }
}
export const test = base.extend<{ notes: Notes }>({
  notes: async ({ page }, use) => { await page.goto('/'); await use(new Notes(page)); },
});
`,
	"tests/mes données/notes.spec.ts": `import { expect } from '@playwright/test';
import data from '@shop/data';
import { test } from '../fixtures';
test.describe.serial('notes', () => {
  let heading: string;
  test('opens', async ({ page, notes }) => { heading = await page.locator('h1').innerText(); });
  test('saves', async ({ page, notes }) => {
    expect(heading).toBe(data.heading);
    await notes.save();
    await expect(page.locator('#out')).toHaveText('Saved for ana');
  });
});
`,
}

func shopPages(suffix string) map[string]string {
	return map[string]string{
		"/login": `<button id="enter` + suffix + `" onclick="document.cookie = 'user=ana'; out.textContent = 'Welcome'">Sign in</button><p id="out"></p>`,
		"/":      `<h1>Notes</h1><button id="save` + suffix + `" onclick="out.textContent = 'Saved for ' + document.cookie.slice(5)">Save</button><p id="out"></p>`,
	}
}

// TestInstalledProjects runs the binary on projects that each package manager has really installed.
func TestInstalledProjects(t *testing.T) {
	darn := filepath.Join(t.TempDir(), "darn")
	mustRun(t, testenv.Root(t), "go", "build", "-o", darn, ".")
	registry := strings.TrimSpace(mustRun(t, ".", "npm", "config", "get", "registry"))
	for name, value := range map[string]string{
		"CHROME_BIN": testenv.Chrome(t), "YARN_NPM_REGISTRY_SERVER": registry, "YARN_GLOBAL_FOLDER": t.TempDir(),
		"YARN_ENABLE_IMMUTABLE_INSTALLS": "false", "YARN_ENABLE_TELEMETRY": "false", "YARN_NPM_MINIMAL_AGE_GATE": "0",
	} {
		t.Setenv(name, value)
	}
	for _, m := range managers {
		t.Run(m.name, func(t *testing.T) {
			tools := t.TempDir()
			mustRun(t, tools, "npm", "install", "--prefix", tools, "--no-audit", "--no-fund", m.pkg)
			m.program = filepath.Join(tools, "node_modules/.bin", m.program)
			for _, version := range []string{"1.45.0", "latest"} {
				// The suite is the workspace's root, or one of its packages.
				for name, folder := range map[string]string{"root": ".", "package": "packages/e2e"} {
					t.Run(version+"/"+name, func(t *testing.T) {
						wantRepaired(t, darn, m, filepath.Join(m.install(t, registry, version, folder), folder))
					})
				}
			}
		})
	}
}

// install makes a workspace with shopSuite in a folder, and returns its root.
func (m manager) install(t *testing.T, registry, playwright, folder string) string {
	t.Helper()
	local := "*"
	if m.name == "pnpm" {
		local = "workspace:*"
	}
	const workspace = `"name": "shop", "private": true, "workspaces": ["packages/*"]`
	needs := fmt.Sprintf(`"devDependencies": {"@playwright/test": %q, "@shop/data": %[2]q, "@shop/pages": %[2]q}`, playwright, local)
	const enter = "/** @param {import('@playwright/test').Page} page */\nconst enter = (page) => page.locator('#enter').click();\n"
	files := map[string]string{
		"package.json":                "{" + workspace + ", " + needs + "}",
		"packages/data/package.json":  `{"name": "@shop/data", "version": "1.0.0"}`,
		"packages/data/index.js":      "module.exports = { heading: 'Notes' };",
		"packages/pages/package.json": `{"name": "@shop/pages", "version": "1.0.0"}`,
		"packages/pages/index.js":     enter + "module.exports = { enter };",
		"tests/enter.ts":              "export { enter } from '@shop/pages';",
		"yarn.lock":                   "",
		".yarnrc":                     fmt.Sprintf("registry %q\n", registry),
	}
	if folder != "." {
		// darn edits nothing outside the suite's folder.
		delete(files, "tests/enter.ts")
		files[folder+"/tests/enter.ts"] = enter + "export { enter };"
		files["package.json"] = "{" + workspace + "}"
		files[folder+"/package.json"] = `{"name": "e2e", "version": "1.0.0", "type": "module", ` + needs + "}"
	}
	for name, text := range m.files {
		files[name] = text
	}
	for name, text := range shopSuite {
		files[path.Join(folder, name)] = text
	}
	root := suiteOf(t, "", files)
	mustRun(t, root, m.program, "install")
	return root
}

// wantRepaired has the suite fail as in CI, heals it from what that printed, and runs it again without darn.
func wantRepaired(t *testing.T, darn string, m manager, dir string) {
	t.Helper()
	before, after := serve(t, shopPages("")).URL, serve(t, shopPages("-button")).URL
	t.Setenv("BASE_URL", after)
	runSuite := slices.Concat(m.exec, []string{"playwright", "test"})

	red := exec.CommandContext(t.Context(), m.program, append(runSuite, "--reporter=json")...)
	red.Dir = dir
	printed, err := red.CombinedOutput()
	if !strings.Contains(string(printed), "#enter") {
		t.Fatalf("the suite does not fail at its first break (%v):\n%s", err, printed)
	}
	report, result := filepath.Join(t.TempDir(), "printed.log"), filepath.Join(t.TempDir(), "result.json")
	must(t, os.WriteFile(report, printed, 0o600))

	mustRun(t, dir, darn, "heal", "--url", after, "--base-url", before, "--report", report, "--write", "--json", result)
	data, err := os.ReadFile(result)
	must(t, err)
	var r Result
	must(t, json.Unmarshal(data, &r))
	wantTest(t, &r, "signs in", "repaired strong", "")
	wantTest(t, &r, "saves", "repaired strong", "")
	if len(r.Changes) != 2 {
		t.Errorf("want a change in the setup and one in the fixture, got %s", dump(r.Changes))
	}
	mustRun(t, dir, m.program, runSuite...)
}

func mustRun(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
}

func TestInstalledProjectsWithGradle(t *testing.T) {
	t.Parallel()
	o, check := frameworkSuite(t, "gradle")
	o.Reports, o.Env = []string{filepath.Join(o.Dir, "report.xml")}, []string{testenv.Tools(t, "gradle")}
	check(healed(t, o))
}

func TestInstalledProjectsWithCypress(t *testing.T) {
	for _, version := range []string{"cypress-oldest", "cypress"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			o, check := cypressSuite(t, version)
			check(healed(t, o))
		})
	}
}
