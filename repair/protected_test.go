package repair

import (
	"bytes"
	"fmt"
	"image"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/darn-ci/darn/internal/testenv"
)

const bypassSecret = "wren-and-teasel-41"

// protectedPreview serves a page only with the bypass header. The page loads from a second origin and is redirected to it.
// /login takes each token from /token once.
func protectedPreview(t *testing.T, id string, outside *atomic.Int32) string {
	second := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if outside.Add(1); strings.Contains(fmt.Sprint(r.Header, r.URL), bypassSecret) {
			t.Errorf("the second origin got the secret with %s", r.URL)
		}
	}))
	t.Cleanup(second.Close)
	var issued atomic.Int32
	var spent sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("X-Bypass") != bypassSecret:
			http.Error(w, "Authentication required", http.StatusUnauthorized)
		case r.URL.Path == "/away":
			http.Redirect(w, r, second.URL+"/landed", http.StatusFound)
		case r.URL.Path == "/token":
			_, _ = fmt.Fprint(w, issued.Add(1))
		case r.URL.Path == "/login":
			if _, again := spent.LoadOrStore(r.URL.RawQuery, true); again {
				http.Error(w, "the token is spent", http.StatusForbidden)
			}
		default:
			_, _ = fmt.Fprintf(w, `<!doctype html><h1>Account</h1><img src="%s/logo"><img src="/away"><label>Password <input type="password"></label>
<div style="height: 1500px"></div><button id="%s" onclick="out.textContent = 'Done'">Rotate heron-moss-73</button><p id="out"></p>`, second.URL, id)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// The preview is protected, the login's token is good once, and the password shows in a label.
func TestSecretsStayWhereTheyBelongAndSetupRunsAfresh(t *testing.T) {
	t.Parallel()
	var outside atomic.Int32
	dir := suiteOf(t, "@playwright/test", map[string]string{
		"playwright.config.ts": `export default { use: { actionTimeout: 4000 }, projects: [{ name: 'setup', testMatch: 'setup.ts' }, { name: 'app', dependencies: ['setup'] }] };`,
		"setup.ts": imports + `import fs from 'node:fs';
test('gets a token', async ({ request }) => {
  await request.get('/away');
  fs.writeFileSync('token', await (await request.get('/token')).text());
});`,
		"a.spec.ts": imports + `import fs from 'node:fs';
test('rotates', async ({ page, request }) => {
  expect((await request.get('/login?' + fs.readFileSync('token'))).ok()).toBe(true);
  await page.goto('/');
  await page.getByLabel('Password').fill(process.env.SESAME!);
  await page.locator('#rotate').click();
  await expect(page.locator('#out')).toHaveText('Done');
});`,
	})
	var log strings.Builder
	var mu sync.Mutex
	r := healed(t, Options{
		Dir: dir, BaseURL: protectedPreview(t, "rotate", &outside), URL: protectedPreview(t, "b7", &outside), Screenshots: true,
		Reports:  junit(t, reported{file: "a.spec.ts", title: "rotates"}),
		Env:      []string{"DARN_PREVIEW_HEADERS=X-Bypass: " + bypassSecret, "SESAME=heron-moss-73", "DARN_SECRET_NAMES=OTHER, SESAME"},
		Progress: func(line string) { mu.Lock(); defer mu.Unlock(); log.WriteString(line) },
	})
	wantTest(t, r, "rotates", "repaired strong", `button "Rotate ***"`)
	if said := dump(r) + log.String(); strings.Contains(said, "heron-moss") || strings.Contains(said, bypassSecret) || strings.Contains(said, "screenshots") {
		t.Errorf("a secret, or a picture of one, is in\n%s", said)
	}
	if outside.Load() < 3 {
		t.Errorf("the second origin got only %d requests", outside.Load())
	}
}

func TestAWebDriverSuiteGetsPastProtectionAndIsPictured(t *testing.T) {
	t.Parallel()
	var outside atomic.Int32
	dir := suiteOf(t, "", map[string]string{"a.robot": `*** Settings ***
Library  SeleniumLibrary
*** Test Cases ***
Rotates
  Open Browser  ${BASE_URL}  chrome
  Click Element  id:rotate
  Element Text Should Be  id:out  Done
Is Not Asked For
  Fail
`})
	r := healed(t, Options{
		Dir: dir, BaseURL: protectedPreview(t, "rotate", &outside), URL: protectedPreview(t, "rotate-key", &outside), Screenshots: true, OnlyTests: []string{"rotates"},
		Env: []string{"DARN_PREVIEW_HEADERS=X-Bypass: " + bypassSecret, testenv.Tools(t, "frameworks")},
	})
	wantTest(t, r, "Rotates", "repaired strong", "")
	if len(r.Tests) != 1 || len(r.Changes) != 1 {
		t.Fatal(dump(r))
	}
	wantOutlines(t, r.Changes[0])
}

// wantOutlines checks that both pictures of a change have the colour of an outline in them.
func wantOutlines(t *testing.T, c Change) {
	t.Helper()
	if c.Screenshots == nil {
		t.Fatalf("%s has no screenshots", c.After)
	}
	for when, data := range map[string][]byte{"before": c.Screenshots.Before, "after": c.Screenshots.After} {
		picture, _, err := image.Decode(bytes.NewReader(data))
		must(t, err)
		outline := 0
		for y := range picture.Bounds().Dy() {
			for x := range picture.Bounds().Dx() {
				if red, green, _, _ := picture.At(x, y).RGBA(); red > 0xb000 && green < 0x6000 {
					outline++
				}
			}
		}
		if outline < 200 {
			t.Errorf("the picture %s %s has %d pixels of outline", when, c.After, outline)
		}
	}
}
