package generate

import (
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

	"github.com/darn-ci/darn/internal/testenv"
	"github.com/darn-ci/darn/repair/internal/enrich"
	"github.com/darn-ci/darn/repair/internal/repairtest"
)

func added(patch string) (lines string) {
	for line := range strings.Lines(repairtest.ChangedLines(patch, "")) {
		if line[0] == '+' {
			lines += line[1:]
		}
	}
	return lines
}

const bypassSecret = "let-me-in-4711"

func TestValuesOfRealRuns(t *testing.T) {
	t.Parallel()
	run := repairtest.RealRun(t)
	app, traces, env := run.App, run.Traces, append(run.Env, testenv.Tools(t, "frameworks"))
	enriched := func(t *testing.T, o EnrichOptions, want string) *Enriched {
		t.Helper()
		o.Traces, o.Env = []string{traces}, append(o.Env, env...)
		r, err := Enrich(t.Context(), o)
		repairtest.Must(t, err)
		if got := added(r.Patch); want != "" && got != repairtest.ValueFiles(t, "want/")[want] || repairtest.PrivateData.MatchString(repairtest.Dump(r)) {
			t.Errorf("added:\n%s%s", got, repairtest.Dump(r))
		}
		return r
	}
	parallel := func(name string, test func(t *testing.T)) { t.Run(name, func(t *testing.T) { t.Parallel(); test(t) }) }

	parallel("pytest, in Latin-1 with CRLF", func(t *testing.T) {
		files := repairtest.ValueFiles(t, "python/")
		before := strings.ReplaceAll("# coding: latin-1\n# caf\xe9\n"+files["test_orders.py"], "\n", "\r\n")
		files["test_orders.py"] = before
		file := filepath.Join(repairtest.Suite(t, "", files), "test_orders.py")
		r := enriched(t, EnrichOptions{File: file}, "python")
		var stays []string
		for _, p := range r.Placeholders {
			stays = append(stays, p.Stays)
		}
		if want := []string{"", "", enrich.MeantOdd, enrich.Fails, enrich.NotPassing}; repairtest.Dump(stays) != repairtest.Dump(want) || r.Share != 0.4 || r.Runner != "pytest" {
			t.Error(repairtest.Dump(r))
		}
		if now, _ := os.ReadFile(file); string(now) != before {
			t.Error("the file has changed without Write")
		}
		repairtest.Must(t, r.Write())
		if now, _ := os.ReadFile(file); !strings.Contains(string(now), "caf\xe9\r\n") || !strings.Contains(string(now), "\"Bergen\"\r\n") || r.Write() == nil {
			t.Errorf("got %q, or it was written twice", now)
		}
	})
	parallel("unittest, with a model", func(t *testing.T) {
		model := repairtest.ScriptModel(t, func(_, last string) string {
			if !strings.Contains(last, "Bergen") {
				return `{"name": "x(); import os", "given": {"text": "a\nimport os", "statement": 1}, "variables": [{"from": "orders", "to": "o"}]}`
			}
			return `{"name": "labels a parcel", "given": {"text": "Given a city", "statement": 1}, "when": {"text": "it is labelled", "statement": 2},
"then": {"text": "the label has it", "statement": 3}, "variables": [{"from": "str_0", "to": "city"}, {"from": "str_1", "to": "city"}]}`
		})
		dir := repairtest.Suite(t, "", repairtest.ValueFiles(t, "python/"))
		if log, err := exec.CommandContext(t.Context(), "python3", "-m", "venv", "--without-pip", filepath.Join(dir, ".venv")).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, log)
		}
		r := enriched(t, EnrichOptions{File: filepath.Join(dir, "test_orders.py"), Model: model.Model}, "")
		want := "def test_labels_a_parcel(self):\n# Given a city\ncity = \"Bergen\"\n# When it is labelled\nstr_1 = orders.label(city, \"jane.doe@example.com\")\n" +
			"# Then the label has it\nself.assertEqual(str_1, \"BERGEN <jane.doe@example.com>\")\n"
		if added(r.Patch) != want || r.Runner != "unittest" || r.Renamed != 1 || len(model.Prompts) != 3 || repairtest.PrivateData.MatchString(fmt.Sprint(model.Prompts)) {
			t.Error(repairtest.Dump(r), model.Prompts)
		}
	})
	parallel("node:test, and commands", func(t *testing.T) {
		o := EnrichOptions{File: filepath.Join(repairtest.Suite(t, "", repairtest.ValueFiles(t, "node/")), "made.test.js"), Traces: []string{traces}, Env: env}
		enriched(t, o, "node")
		for o.Command = range map[string]bool{"true": true, "false": true} {
			if _, err := Enrich(t.Context(), o); !strings.Contains(fmt.Sprint(err), "--command") {
				t.Errorf("%s: %v", o.Command, err)
			}
		}
	})
	parallel("Mocha", func(t *testing.T) {
		files := repairtest.ValueFiles(t, "node/")
		files["made.test.js"] = strings.Replace(files["made.test.js"], "const { it } = require('node:test');", "", 1)
		dir := repairtest.Suite(t, "", files)
		repairtest.Must(t, os.Symlink(testenv.NodeModules(t), filepath.Join(dir, "node_modules")))
		enriched(t, EnrichOptions{File: filepath.Join(dir, "made.test.js")}, "node")
	})
	parallel("Maven", func(t *testing.T) {
		files := repairtest.ValueFiles(t, "java/")
		pom, err := os.ReadFile(filepath.Join(testenv.Root(t), "examples/selenium-java/pom.xml"))
		repairtest.Must(t, err)
		files["pom.xml"] = regexp.MustCompile(`(?s)<dependency>\s*<groupId>org.seleniumhq.*?</dependency>`).ReplaceAllString(string(pom), "")
		files[".mvn/maven.config"], files[".mvn/jvm.config"] = "-DforkCount=0", "-XX:+UseSerialGC" // one small JVM for each run
		enriched(t, EnrichOptions{File: filepath.Join(repairtest.Suite(t, "", files), "src/test/java/shop/Order_ESTest.java")}, "java")
	})
	parallel("Playwright, on a protected preview", func(t *testing.T) {
		behind, err := url.Parse(app.URL)
		repairtest.Must(t, err)
		preview := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("X-Bypass") == bypassSecret {
				httputil.NewSingleHostReverseProxy(behind).ServeHTTP(w, r)
			}
		}))
		t.Cleanup(preview.Close)
		dir := repairtest.Suite(t, "@playwright/test", repairtest.ValueFiles(t, "e2e/", "playwright/"))
		enriched(t, EnrichOptions{
			File: filepath.Join(dir, "tests/made.spec.ts"), Dir: dir, URL: preview.URL, Browser: testenv.Chrome(t),
			Env: []string{"DARN_PREVIEW_HEADERS=X-Bypass: " + bypassSecret},
		}, "playwright")
	})
}
