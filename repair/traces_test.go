package repair

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn-ci/darn/internal/testenv"
)

// Nothing in the first locator's words leads to the new button, so only a baseline can.
const tracedSpec = `import { test, expect } from '@playwright/test';
test.describe('app', () => {
  test('saves', async ({ page }) => {
    await page.goto('/form');
    await page.getByLabel('Code', { exact: true }).fill('tiger-lily-88');
    await page.frameLocator('iframe').locator('section', { hasText: /second/i }).first().locator('#b7').click();
    await expect(page.frameLocator('iframe').getByRole('status')).toHaveText('Done');
  });
  test('adds up', async ({ page }) => {
    await page.goto('/total');
    await expect(page.locator('#subtotal')).toHaveText('$20.00');
  });
  test('enters', async ({ page }) => {
    await page.goto('/gate');
    await page.locator('#enter').click();
    await expect(page.getByRole('heading')).toHaveText('Report');
  });
  test('uploads', async ({ page }) => {
    await page.goto('/upload');
    await expect(page.getByText('Upload complete')).toBeVisible();
  });
});
`

func tracedApp(t *testing.T) (old, now string) {
	pages := map[string]map[string]string{"old": {}, "new": {}}
	for name, page := range archive(t, "pages") {
		pages[name[:3]][name[3:]] = page
	}
	for version, differs := range map[string][2]string{"old": {"b7", "complete"}, "new": {"confirm", "failed"}} {
		pages[version]["/form"] = `<label>Code <input type="password"></label><iframe src="/inner"></iframe>`
		pages[version]["/inner"] = `<style>.off{display:none}</style><section>First <button>Send</button></section><p role="status" id="said"></p>
<section>Second <button>Cancel</button><button class="off">Send</button><button id="` + differs[0] + `" onclick="said.textContent='Done'">Send</button></section>`
		pages[version]["/upload"] = "<h1>Files</h1><p id=state>Upload " + differs[1] + "</p>"
	}
	return serve(t, pages["old"]).URL, serve(t, pages["new"]).URL
}

// tracesOf runs a project as its CI would, and returns the folder with its traces.
func tracesOf(t *testing.T, dir, url string) string {
	output := t.TempDir()
	run := exec.CommandContext(t.Context(), "node", "node_modules/@playwright/test/cli.js", "test", "--trace=on", "--output="+output)
	run.Dir, run.Env = dir, append(os.Environ(), "BASE_URL="+url, "CHROME_BIN="+testenv.Chrome(t))
	log, _ := run.CombinedOutput() // its tests may fail
	if zips, _ := filepath.Glob(filepath.Join(output, "*/trace.zip")); len(zips) != 4 {
		t.Fatalf("%d traces:\n%s", len(zips), log)
	}
	return output
}

// stored returns a file with what the service keeps of a folder of traces.
func stored(t *testing.T, traces string) string {
	var artifact bytes.Buffer
	archive, file := zip.NewWriter(&artifact), filepath.Join(t.TempDir(), "stored")
	must(t, errors.Join(archive.AddFS(os.DirFS(traces)), archive.Close()))
	data, err := StorableBaseline(artifact.Bytes())
	must(t, errors.Join(err, os.WriteFile(file, data, 0o600)))
	if strings.Contains(testenv.Unzipped(t, data), "tiger") {
		t.Error("the stored traces hold the password")
	}
	return file
}

func TestTraces(t *testing.T) {
	t.Parallel()
	for _, playwright := range []string{"@playwright/test", "playwright-oldest"} {
		t.Run(playwright, func(t *testing.T) {
			t.Parallel()
			old, now := tracedApp(t)
			dir := suiteOf(t, playwright, map[string]string{"tests/app.spec.ts": tracedSpec, "playwright.config.js": `module.exports = {
  testDir: 'tests', expect: { timeout: 3000 }, use: { baseURL: process.env.BASE_URL, actionTimeout: 3000, launchOptions: { executablePath: process.env.CHROME_BIN } } };`})
			green, red := tracesOf(t, dir, old), tracesOf(t, dir, now)

			r := healed(t, Options{Dir: dir, Baseline: green, Reports: []string{red}})
			if fromStored := healed(t, Options{Dir: dir, Baseline: stored(t, green), Reports: []string{red}}); dump(fromStored) != dump(r) {
				t.Errorf("from the traces as the service stores them:\n%s\nwant\n%s", dump(fromStored), dump(r))
			}
			wantTest(t, r, "saves", "unrepaired", "unverified proposal: locator('#confirm') in place of locator('#b7')")
			wantTest(t, r, "adds up", "bug", "tests/app.spec.ts:11 shows \"$24.00\"")
			wantTest(t, r, "enters", "unrepaired", "#enter-app")
			wantTest(t, r, "uploads", "unrepaired", "Upload failed")
			if all := dump(r); r.Patch != "" || r.Runs != 0 || strings.Count(all, "unverified proposal") != 2 || !strings.HasPrefix(r.Notices[0], "Unverified") {
				t.Error(all)
			}
			if playwright == "playwright-oldest" {
				return
			}
			r = healed(t, Options{Dir: dir, URL: now, Baseline: green, Reports: junit(t, reported{file: "app.spec.ts", title: "app › saves"})})
			wantTest(t, r, "saves", "repaired strong", "Send")
			if !strings.Contains(r.Patch, "first().locator('#confirm')") {
				t.Error(dump(r))
			}
		})
	}
}

func TestPlaywrightWithARecordedBaselineAndAFixedHost(t *testing.T) {
	t.Parallel()
	old, now := tracedApp(t)
	dir := suiteOf(t, "@playwright/test", map[string]string{
		"playwright.config.ts": config, "tests/app.spec.ts": strings.ReplaceAll(tracedSpec, "goto('", "goto('https://staging.invalid"),
	})
	o := Options{Dir: dir, URL: old, Origins: []string{"https://staging.invalid"}, Browser: testenv.Chrome(t), Env: os.Environ()}
	_, err := Record(t.Context(), o)
	must(t, err)
	if data, _ := os.ReadFile(filepath.Join(dir, BaselineFile)); strings.Contains(string(data), "tiger") {
		t.Error("the baseline holds the password")
	}
	o.URL, o.Reports = now, junit(t, reported{file: "app.spec.ts", title: "app › saves"})
	wantTest(t, healed(t, o), "saves", "repaired strong", "Send")
}
