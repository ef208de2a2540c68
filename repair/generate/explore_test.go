package generate

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/darn-ci/darn/internal/testenv"
)

// serveNotes serves a small app to those who have the preview's header and a login. harmed counts what should never be asked of it.
func serveNotes(t *testing.T, harmed *atomic.Int32) string {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { harmed.Add(1) }))
	t.Cleanup(elsewhere.Close)
	var visits atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := map[string]string{
			"GET /": `<h1>Notes</h1><form method="post" action="/saved"><input aria-label="Email" name="email" type="email" required><button>Submit</button></form>
				<button onclick="throw new Error('<b>boom</b> ' + localStorage.token)">Sort</button><button onclick="fetch('/wipe')">Delete all</button>
				<button onclick="fetch('/wipe', { method: 'DELETE' })">Tidy</button><button onclick="location = '` + elsewhere.URL + `'">Partner</button>`,
			"POST /saved": fmt.Sprintf(`<p role="status">Saved at %s</p><p>Visitor %d</p><h1>Thanks, %s</h1>`, time.Now().Format(time.TimeOnly), visits.Add(1), html.EscapeString(r.FormValue("email"))),
		}[r.Method+" "+r.URL.Path]
		if _, err := r.Cookie("session"); err != nil || r.Header.Get("X-Pass") != "open-sesame-now" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		if r.URL.Path == "/wipe" {
			harmed.Add(1)
		}
		_, _ = fmt.Fprint(w, "<!doctype html>", body)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestExploreWritesProvedTestsAndKeepsToItsLimits(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	var harmed atomic.Int32
	address, dir := serveNotes(t, &harmed), t.TempDir()
	out, login := filepath.Join(dir, "explored"), filepath.Join(dir, "login.json")
	for _, err := range []error{
		os.Symlink(testenv.NodeModules(t), filepath.Join(dir, "node_modules")), os.Mkdir(out, 0o700),
		os.WriteFile(filepath.Join(out, "home.spec.ts"), []byte("// mine"), 0o600),
		os.WriteFile(login, []byte(`{"cookies": [{"name": "session", "value": "cookie-of-the-login", "domain": "127.0.0.1", "path": "/", "expires": -1, "httpOnly": true, "secure": false, "sameSite": "Lax"}],
			"origins": [{"origin": "`+address+`", "localStorage": [{"name": "token", "value": "stored-by-the-login"}]}]}`), 0o600),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	result, err := Explore(t.Context(), ExploreOptions{
		URL: address, Out: out, Budget: 5 * time.Minute, MaxTests: 5, StorageState: login,
		Browser: testenv.Chrome(t), Env: append(os.Environ(), "DARN_PREVIEW_HEADERS=X-Pass: open-sesame-now"),
	})
	if err != nil {
		t.Fatal(err)
	}
	if harmed.Load() > 0 {
		t.Error("darn has deleted something, or left the origin")
	}
	if len(result.Findings) != 1 || !strings.HasPrefix(result.Findings[0], "Crash at /: an exception is not caught: Error: <b>boom</b>") ||
		!strings.HasSuffix(result.Findings[0], `after you click button "Sort".`) || strings.Contains(result.Findings[0], "undefined") {
		t.Errorf("findings: %q", result.Findings)
	}
	const want = `import { expect, test } from '@playwright/test';

test('filling in the form for "Submit" shows "Thanks, test@example.com"', async ({ page }) => {
  // Given the page "Notes"
  await page.goto('/');

  // When I fill in the form and click button "Submit"
  await page.getByRole('textbox', { name: 'Email' }).fill('test@example.com');
  await page.getByRole('button', { name: 'Submit' }).click();

  // Then that shows "Thanks, test@example.com"
  await expect(page.getByRole('heading', { name: 'Thanks, test@example.com' })).toBeVisible();
  await expect(page).toHaveURL('/saved');
});
`
	read := func(name string) string {
		data, _ := os.ReadFile(filepath.Join(out, name))
		return string(data)
	}
	if len(result.Created) != 1 || result.Created[0].Content != want || read(result.Created[0].Path) != want || read("home.spec.ts") != "// mine" {
		t.Errorf("created: %+v", result.Created)
	}
	if result.Runs != 4 || result.Explored.ProvedBy != "playwright" || !strings.Contains(read("playwright.config.ts"), "storageState: '../login.json'") {
		t.Errorf("%d runs, %+v, with the config\n%s", result.Runs, result.Explored, read("playwright.config.ts"))
	}
	report := read(result.Explored.Report)
	for text, wanted := range map[string]bool{"&lt;b&gt;boom": true, "data:image/jpeg": true, "Delete all": true, "<b>boom": false, "stored-by-the-login": false} {
		if strings.Contains(report, text) != wanted {
			t.Errorf("the report should have %q: %v", text, wanted)
		}
	}
}

func TestExploreWithoutPlaywrightDropsATestThatPassesWithoutItsAction(t *testing.T) {
	var knockOut atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `<!doctype html><button onclick="row.hidden = false">Pin</button><p id="row">Pinned</p><script>row.hidden = %t</script>`, !knockOut.Load())
	}))
	t.Cleanup(server.Close)
	chrome := testenv.Chrome(t)
	t.Chdir(t.TempDir())
	for _, vacuous := range []bool{false, true} {
		result, err := Explore(t.Context(), ExploreOptions{
			URL: server.URL, Out: "out", Budget: 5 * time.Minute, MaxTests: 5, Browser: chrome, Env: []string{"PATH=" + os.Getenv("PATH")},
			Progress: func(line string) { knockOut.Store(vacuous && strings.HasPrefix(line, "Checking")) },
		})
		if err != nil {
			t.Fatal(err)
		}
		if (len(result.Created) == 0) != vacuous || (result.Explored.Dropped == 1) != vacuous || result.Explored.Report != "report.html" ||
			!strings.Contains(strings.Join(result.Notices, ""), "npm install --save-dev @playwright/test") {
			t.Errorf("with vacuous %v: %+v, %+v", vacuous, result, result.Explored)
		}
	}
}
