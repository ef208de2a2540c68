package main

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	_ "modernc.org/sqlite" // the database/sql driver

	"github.com/darn-ci/darn/internal/testenv"
	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs/githubtest"
)

// Every secret of this suite has "canary" in it, and no name of a variable or a field gives one away.
// Those that are put together as it runs are split inside that word, since a model is shown the source.
var vaultSuite = githubtest.Files{
	".env":               "SHOP_WHO=canary-who@example.com\n",
	"e2e/config/qa.vars": "SHOP_WORD=\"canary <word> 1\"\n",
	"e2e/playwright.config.ts": `process.loadEnvFile('../.env');
process.loadEnvFile('config/qa.vars');
export default {
  expect: { timeout: 3000 },
  use: { baseURL: process.env.BASE_URL, actionTimeout: 3000, launchOptions: { executablePath: process.env.CHROME_BIN } },
};
`,
	"e2e/vault.spec.ts": `import { test, expect } from '@playwright/test';

test.beforeEach(({ page }) => page.goto('/?key=' + ['can', 'ary-query'].join('')));

test('opens the vault', async ({ page }) => {
  await page.locator('#f2').fill('canary-literal');
  await page.locator('#enter').click();
  await expect(page.getByRole('heading')).toHaveText('Open');
});

test('greets ' + process.env.SHOP_WHO, async ({ page }) => {
  await page.locator('#f1').fill(process.env.SHOP_WORD);
  await page.locator('#f2').focus();
  await page.keyboard.type(['can', 'ary-keys'].join(''));
  await page.locator('#echo').click();
  await expect(page.locator('#said')).toHaveText(/^Hello/);
});

test('changes the code', async ({ page }) => {
  await page.locator('#f1').fill(process.env.SHOP_WHO);
  await page.locator('#echo').click();
  await page.locator('#b7').click();
  await page.locator('#f2').fill('canary-later');
  await expect(page.getByRole('heading')).toHaveText('Changed');
});
`,
}

// serveVault serves the old page, or the new one. That has a button renamed, one replaced by two, and a wrong greeting.
func serveVault(t *testing.T, old bool) string {
	enter, greeting, change := "enter-vault", "Goodbye", `<button>Left</button><button>Right</button>`
	if old {
		enter, greeting, change = "enter", "Hello", `<button id="b7" onclick="state.textContent = 'Changed'">Go</button>`
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: "canary-cookie-1"})
		_, _ = fmt.Fprintf(w, `<!doctype html><meta name="csrf" content="canary-meta"><h1 id="state">Vault</h1>
<input type="hidden" value="canary-hidden"><input id="f1"><input id="f2" type="password"><p id="said"></p>
<button id="%s" onclick="state.textContent = 'Open'; fetch('/in', { method: 'POST', body: f2.value })">Enter</button>
<button id="echo" onclick="said.textContent = '%s ' + f1.value + ' ' + f2.value">Echo</button><div>%s</div>`,
			enter, greeting, change)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// listeningModel notes what it is sent, and first picks a wrong element, so that it is also sent the error and the page.
func listeningModel(t *testing.T) (env []string, heard func() string) {
	var mu sync.Mutex
	var all bytes.Buffer
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		reply := `{"reason": "it is not there", "action": "gone"}`
		if all.Len() == 0 {
			reply = `{"reason": "it may be this", "action": "pick", "element": 99}`
		}
		_, _ = io.Copy(&all, r.Body)
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": map[string]string{"content": reply}}}})
	}))
	t.Cleanup(server.Close)
	return []string{"DARN_LLM_URL=" + server.URL, "DARN_LLM_MODEL=listener", "DARN_LLM_IMAGES=on"}, func() string {
		mu.Lock()
		defer mu.Unlock()
		return all.String()
	}
}

// checkout writes the suite into a repository in a new folder, with Playwright installed.
func checkout(t *testing.T, more githubtest.Files) (root string) {
	root = t.TempDir()
	for _, files := range []githubtest.Files{vaultSuite, more, {"package.json": "{}"}} {
		for name, content := range files {
			path := filepath.Join(root, "shop", name)
			check(t, os.MkdirAll(filepath.Dir(path), 0o700))
			check(t, os.WriteFile(path, []byte(content), 0o600))
		}
	}
	check(t, os.Symlink(testenv.NodeModules(t), filepath.Join(root, "shop/e2e/node_modules")))
	return root
}

func wantNoCanary(t *testing.T, outputs map[string]string) {
	t.Helper()
	for name, text := range outputs {
		if at := strings.Index(text, "canary"); at >= 0 {
			t.Errorf("%s shows a secret: %q", name, text[max(at-200, 0):min(at+60, len(text))])
		} else if len(text) < 100 {
			t.Errorf("%s has only %q", name, text)
		}
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return string(data)
}

func TestHealChangesNoFileAndShowsNoSecret(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	root, out := checkout(t, githubtest.Files{
		".auth/user.json": "{}", "fixtures/cart.json": "[]", "../notes.txt": "mine",
		"e2e/vault.spec.ts": vaultSuite["e2e/vault.spec.ts"] + `
import fs from 'node:fs';
test.afterEach(async ({ page }) => {
  await page.context().storageState({ path: '../.auth/user.json' });
  for (const name of ['cart.json', 'notes.txt', process.env.PWD + '/log']) fs.appendFileSync(name, 'written');
});
`,
	}), t.TempDir()
	suite := filepath.Join(root, "shop/e2e")
	check(t, os.Symlink("../fixtures/cart.json", filepath.Join(suite, "cart.json")))
	check(t, os.Symlink(filepath.Join(root, "notes.txt"), filepath.Join(suite, "notes.txt")))
	before := testenv.Contents(t, root)

	env, heard := listeningModel(t)
	terminal, _ := command(t.Context(), suite, append(env, "PWD="+suite), binary, "heal", "--url", serveVault(t, false),
		"--accept-all", "--screenshots", "--json", out+"/result", "--transcript", out+"/transcript").CombinedOutput() // it exits 1
	testenv.Unchanged(t, root, before)
	wantNoCanary(t, map[string]string{
		"the terminal": string(terminal), "the JSON": read(t, out, "result"), "the transcript": read(t, out, "transcript"),
		"the prompt": heard(),
	})
	if strings.Contains(heard(), "data:image") {
		t.Error("the model got a picture of a page that shows a secret")
	}
	var result repair.Result
	check(t, json.Unmarshal([]byte(read(t, out, "result")), &result))
	if !strings.Contains(result.Patch, "#enter-vault") || !strings.Contains(string(terminal), `shows "Goodbye *** ***"`) {
		t.Errorf("the terminal:\n%s", terminal)
	}
}

func TestTheServiceRepairsFromStoredTracesAndKeepsNoSecret(t *testing.T) {
	env, heard := listeningModel(t)
	var log bytes.Buffer
	ctx, s := openEnvironment(t, env...)
	s.out = io.MultiWriter(s.out, &log)
	s.repo.Push("main", "Add the tests", vaultSuite)
	s.repo.Push("main", "Add Playwright", githubtest.Files{
		"e2e/package.json": read(t, s.root, "examples/shop/v1/package.json"),
	})

	suite, traces := filepath.Join(checkout(t, nil), "shop/e2e"), githubtest.Files{}
	check(t, command(ctx, suite, []string{"BASE_URL=" + serveVault(t, true)},
		"node", "node_modules/@playwright/test/cli.js", "test", "--trace=on", "--output=test-results").Run())
	zips, _ := filepath.Glob(suite + "/test-results/*/trace.zip")
	for i, name := range zips {
		traces[fmt.Sprint(i, "/trace.zip")] = read(t, name)
	}
	green := s.repo.StartRun(githubtest.Trigger{Workflow: "Tests", Branch: "main"})
	green.Upload("darn-baseline", traces)
	green.End("success", 0)

	sha := s.repo.Push("restyle", "Restyle the vault", githubtest.Files{"notes.txt": "restyled"})
	s.repo.OpenPull(githubtest.Pull{Title: "Restyle the vault", Head: "restyle", Base: "main"})
	s.repo.Deploy(sha, "Preview", false).SetStatus("success", serveVault(t, false))
	red, report := s.repo.StartRun(githubtest.Trigger{Workflow: "Tests", Branch: "restyle"}), ""
	for _, title := range []string{"opens the vault", "greets canary-who@example.com", "changes the code"} {
		report += `<testcase name="` + title + `" classname="vault.spec.ts"><failure message="got canary-keys"/></testcase>`
	}
	red.Upload("results", githubtest.Files{"junit.xml": "<testsuite>" + report + "</testsuite>"})
	red.EndJob("playwright", "failure")
	red.End("failure", 0)
	check(t, s.awaitJob(ctx))

	pulls := s.repo.Pulls()
	if body := pulls[len(pulls)-1].Body; !strings.Contains(body, "#enter-vault") || !strings.Contains(body, "same label") {
		t.Fatalf("no repair from the baseline: %+v", pulls)
	}
	database := read(t, s.dir, "darn.db") + read(t, s.dir, "darn.db-wal")
	wantNoCanary(t, map[string]string{
		"GitHub": fmt.Sprint(pulls, s.repo.Checks()), "the log": log.String(), "the prompt": heard(),
		"the database": database, "the stored traces": testenv.Unzipped(t, storedBaseline(t, s.dir+"/darn.db")),
	})
}

func storedBaseline(t *testing.T, file string) (data []byte) {
	db, err := sql.Open("sqlite", "file:"+file+"?mode=ro")
	check(t, err)
	defer db.Close()
	check(t, db.QueryRowContext(t.Context(), "SELECT baseline FROM baselines").Scan(&data))
	return data
}
