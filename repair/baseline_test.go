package repair

import (
	"bytes"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/darn-ci/darn/internal/testenv"
	"github.com/darn-ci/darn/repair/internal/repairtest"
	"github.com/darn-ci/darn/repair/internal/values"
)

func TestRecordedValuesAreMaskedAndFillANewField(t *testing.T) {
	t.Parallel()
	run := repairtest.RealRun(t)
	app, e2e, traces, env := run.App, run.Dir, run.Traces, run.Env
	r, err := Record(t.Context(), Options{Dir: e2e, URL: app.URL, Browser: testenv.Chrome(t), Env: env, KeepValues: true})
	must(t, err)
	index, err := values.Open([]string{e2e}, nil)
	must(t, err)
	if data, _ := os.ReadFile(r.File); len(index.For(values.Field{Name: "city"})) != 1 || repairtest.PrivateData.Match(bytes.Join(regexp.MustCompile(`"value":.*`).FindAll(data, -1), nil)) {
		t.Errorf("got %v", index.All())
	}
	dir := suiteOf(t, "@playwright/test", map[string]string{"playwright.config.ts": strings.Replace(config, "4000", "1000", 1), "tests/app.spec.ts": `import { test, expect } from '@playwright/test';
test('saves', async ({ page }) => {
  await page.goto('/later');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.locator('#out')).toHaveText('Saved');
});`})
	got := healed(t, Options{Dir: dir, URL: app.URL, Baseline: traces, AcceptAll: true, Reports: junit(t, reported{file: "app.spec.ts", title: "saves"})})
	if !strings.Contains(got.Patch, ".fill('Bergen')") || !strings.Contains(dump(got), "from a recorded run") {
		t.Error(dump(got))
	}
}
