package repair

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/darn-ci/darn/internal/testenv"
	"github.com/darn-ci/darn/repair/internal/enrich"
	"github.com/darn-ci/darn/repair/internal/values"
)

// enrichFiles returns the files of testdata/enrich.txtar under some prefixes.
func enrichFiles(t *testing.T, prefixes ...string) map[string]string {
	all, err := txtar.ParseFile("testdata/enrich.txtar")
	must(t, err)
	files := map[string]string{}
	for _, f := range all.Files {
		for _, prefix := range prefixes {
			if name, ok := strings.CutPrefix(f.Name, prefix); ok {
				files[name] = string(f.Data)
			}
		}
	}
	return files
}

func added(patch string) (lines string) {
	for line := range strings.Lines(changedLines(patch, "")) {
		if line[0] == '+' {
			lines += line[1:]
		}
	}
	return lines
}

var privateData = regexp.MustCompile(`(?i)ingrid|solberg|tiger`)

func TestValuesOfRealRuns(t *testing.T) {
	t.Parallel()
	app, traces := serve(t, enrichFiles(t, "app")), t.TempDir()
	env := append(os.Environ(), "BASE_URL="+app.URL, "CHROME_BIN="+testenv.Chrome(t), testenv.Python(t, "frameworks"))
	e2e := suiteOf(t, "@playwright/test", enrichFiles(t, "e2e/"))
	run := exec.CommandContext(t.Context(), "node", "node_modules/@playwright/test/cli.js", "test", "--trace=on", "--output="+traces)
	run.Dir, run.Env = e2e, env
	if log, err := run.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, log)
	}
	enriched := func(t *testing.T, o EnrichOptions, want string) *Enriched {
		t.Helper()
		o.Traces, o.Env = []string{traces}, append(o.Env, env...)
		r, err := Enrich(t.Context(), o)
		must(t, err)
		if got := added(r.Patch); want != "" && got != enrichFiles(t, "want/")[want] || privateData.MatchString(dump(r)) {
			t.Errorf("added:\n%s%s", got, dump(r))
		}
		return r
	}
	parallel := func(name string, test func(t *testing.T)) { t.Run(name, func(t *testing.T) { t.Parallel(); test(t) }) }

	parallel("pytest, in Latin-1 with CRLF", func(t *testing.T) {
		files := enrichFiles(t, "python/")
		before := strings.ReplaceAll("# coding: latin-1\n# caf\xe9\n"+files["test_orders.py"], "\n", "\r\n")
		files["test_orders.py"] = before
		file := filepath.Join(suiteOf(t, "", files), "test_orders.py")
		r := enriched(t, EnrichOptions{File: file}, "python")
		var stays []string
		for _, p := range r.Placeholders {
			stays = append(stays, p.Stays)
		}
		if want := []string{"", "", enrich.MeantOdd, enrich.Fails, enrich.NotPassing}; dump(stays) != dump(want) || r.Share != 0.4 || r.Runner != "pytest" {
			t.Error(dump(r))
		}
		if now, _ := os.ReadFile(file); string(now) != before {
			t.Error("the file has changed without Write")
		}
		must(t, r.Write())
		if now, _ := os.ReadFile(file); !strings.Contains(string(now), "caf\xe9\r\n") || !strings.Contains(string(now), "\"Bergen\"\r\n") || r.Write() == nil {
			t.Errorf("got %q, or it was written twice", now)
		}
	})
	parallel("unittest, with a model", func(t *testing.T) {
		model := scriptModel(t, func(_, last string) string {
			if !strings.Contains(last, "Bergen") {
				return `{"name": "x(); import os", "given": {"text": "a\nimport os", "statement": 1}, "variables": [{"from": "orders", "to": "o"}]}`
			}
			return `{"name": "labels a parcel", "given": {"text": "Given a city", "statement": 1}, "when": {"text": "it is labelled", "statement": 2},
"then": {"text": "the label has it", "statement": 3}, "variables": [{"from": "str_0", "to": "city"}, {"from": "str_1", "to": "city"}]}`
		})
		dir := suiteOf(t, "", enrichFiles(t, "python/"))
		if log, err := exec.CommandContext(t.Context(), "python3", "-m", "venv", "--without-pip", filepath.Join(dir, ".venv")).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, log)
		}
		r := enriched(t, EnrichOptions{File: filepath.Join(dir, "test_orders.py"), Model: model.Model}, "")
		want := "def test_labels_a_parcel(self):\n# Given a city\ncity = \"Bergen\"\n# When it is labelled\nstr_1 = orders.label(city, \"jane.doe@example.com\")\n" +
			"# Then the label has it\nself.assertEqual(str_1, \"BERGEN <jane.doe@example.com>\")\n"
		if added(r.Patch) != want || r.Runner != "unittest" || r.Renamed != 1 || len(model.prompts) != 3 || privateData.MatchString(fmt.Sprint(model.prompts)) {
			t.Error(dump(r), model.prompts)
		}
	})
	parallel("node:test, and commands", func(t *testing.T) {
		o := EnrichOptions{File: filepath.Join(suiteOf(t, "", enrichFiles(t, "node/")), "made.test.js"), Traces: []string{traces}, Env: env}
		enriched(t, o, "node")
		for o.Command = range map[string]bool{"true": true, "false": true} {
			if _, err := Enrich(t.Context(), o); !strings.Contains(fmt.Sprint(err), "--command") {
				t.Errorf("%s: %v", o.Command, err)
			}
		}
	})
	parallel("Mocha", func(t *testing.T) {
		files := enrichFiles(t, "node/")
		files["made.test.js"] = strings.Replace(files["made.test.js"], "const { it } = require('node:test');", "", 1)
		dir := suiteOf(t, "", files)
		must(t, os.Symlink(testenv.NodeModules(t), filepath.Join(dir, "node_modules")))
		enriched(t, EnrichOptions{File: filepath.Join(dir, "made.test.js")}, "node")
	})
	parallel("Maven", func(t *testing.T) {
		files := enrichFiles(t, "java/")
		pom, err := os.ReadFile(filepath.Join(testenv.Root(t), "examples/selenium-java/pom.xml"))
		must(t, err)
		files["pom.xml"] = regexp.MustCompile(`(?s)<dependency>\s*<groupId>org.seleniumhq.*?</dependency>`).ReplaceAllString(string(pom), "")
		files[".mvn/maven.config"], files[".mvn/jvm.config"] = "-DforkCount=0", "-XX:+UseSerialGC" // one small JVM for each run
		enriched(t, EnrichOptions{File: filepath.Join(suiteOf(t, "", files), "src/test/java/shop/Order_ESTest.java")}, "java")
	})
	parallel("Playwright, on a protected preview", func(t *testing.T) {
		behind, err := url.Parse(app.URL)
		must(t, err)
		preview := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("X-Bypass") == bypassSecret {
				httputil.NewSingleHostReverseProxy(behind).ServeHTTP(w, r)
			}
		}))
		t.Cleanup(preview.Close)
		dir := suiteOf(t, "@playwright/test", enrichFiles(t, "e2e/", "playwright/"))
		enriched(t, EnrichOptions{
			File: filepath.Join(dir, "tests/made.spec.ts"), Dir: dir, URL: preview.URL, Browser: testenv.Chrome(t),
			Env: []string{"DARN_PREVIEW_HEADERS=X-Bypass: " + bypassSecret},
		}, "playwright")
	})
	parallel("record and heal", func(t *testing.T) {
		r, err := Record(t.Context(), Options{Dir: e2e, URL: app.URL, Browser: testenv.Chrome(t), Env: env, KeepValues: true})
		must(t, err)
		index, err := values.Open([]string{e2e}, nil)
		must(t, err)
		if data, _ := os.ReadFile(r.File); len(index.For(values.Field{Name: "city"})) != 1 || privateData.Match(bytes.Join(regexp.MustCompile(`"value":.*`).FindAll(data, -1), nil)) {
			t.Errorf("got %v", index.All())
		}
		dir := suiteOf(t, "@playwright/test", map[string]string{"playwright.config.ts": strings.Replace(config, "4000", "1000", 1), "tests/app.spec.ts": `import { test, expect } from '@playwright/test';
test('saves', async ({ page }) => {
  await page.goto('/later');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.locator('#out')).toHaveText('Saved');
});`})
		healed := heal(t, Options{Dir: dir, URL: app.URL, Baseline: traces, AcceptAll: true, Reports: junit(t, reported{file: "app.spec.ts", title: "saves"})})
		if !strings.Contains(healed.Patch, ".fill('Bergen')") || !strings.Contains(dump(healed), "from a recorded run") {
			t.Error(dump(healed))
		}
	})
}
