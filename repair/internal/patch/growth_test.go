package patch_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/darn-ci/darn/internal/testenv"
	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/script"
	"github.com/darn-ci/darn/repair/internal/source"
)

// largeSuites are suites of page objects with one base, and a test for each. A file with § in its name is there once
// for each number. Page 7 has the locator that is repaired, and stack holds the texts of the calls that lead to it.
var largeSuites = []struct {
	name      string
	framework framework.Framework
	by        string
	stack     []string
	files     files
}{
	{"playwright", framework.Playwright, "", list("locator('#save-7-a')"), files{
		"pages/base.ts": `import type { Page } from '@playwright/test';
export class Base {
  constructor(readonly page: Page) {}
  async open(path: string) { await this.page.goto(path); await this.page.getByRole('main').waitFor(); }
}`,
		"pages/p§.ts": `import { Base } from './base';
export class P§ extends Base {
  button = this.page.locator('#save-§-a');
  async save(text: string) { await this.page.getByLabel('Note §').fill(text); await this.button.click(); }
}`,
		"tests/t§.spec.ts": `import { test, expect } from '@playwright/test';
import { P§ } from '../pages/p§';
test('saves §', async ({ page }) => {
  const p = new P§(page);
  await p.open('/§');
  await p.save('tea');
  await expect(page.getByRole('status')).toHaveText('Saved');
});`}},
	{"python", framework.SeleniumPython, locator.ByCSS, list(`"#save-7-a"`), files{
		"conftest.py":   "import pytest\n\n@pytest.fixture\ndef driver():\n    yield make_driver()\n",
		"pages/base.py": "class Base:\n    def __init__(self, driver):\n        self.driver = driver\n",
		"pages/p§.py": `from selenium.webdriver.common.by import By
from pages.base import Base

class P§(Base):
    def save(self):
        self.driver.find_element(By.CSS_SELECTOR, "#save-§-a").click()
`,
		"tests/test_§.py": `from pages.p§ import P§

def test_saves(driver):
    driver.get("/§")
    P§(driver).save()
    assert driver.find_element("id", "status").text == "Saved"
`}},
	{"java", framework.SeleniumJava, locator.ByCSS, list(`"#save-7-a"`), files{
		"src/test/java/Base.java": "import org.openqa.selenium.*;\nclass Base { WebDriver driver; }",
		"src/test/java/P§.java":   "class P§ extends Base {\n  void save() { driver.findElement(By.cssSelector(\"#save-§-a\")).click(); }\n}",
		"src/test/java/T§.java": `class T§ extends Base {
  @Test void saves() {
    new P§().save();
    System.out.flush();
    assertEquals("Saved", driver.findElement(By.id("status")).getText());
  }
}`}},
	{"robot", framework.Robot, locator.ForElement, list("css:#save-7-a"), files{
		"pages/base.resource": "*** Settings ***\nLibrary    SeleniumLibrary\n",
		"pages/p§.resource":   "*** Settings ***\nResource    base.resource\n*** Keywords ***\nSave\n    Click Element    css:#save-§-a\n",
		"tests/t§.robot": "*** Settings ***\nResource    ../pages/p§.resource\n*** Test Cases ***\nSaves §\n    Save\n" +
			"    Element Text Should Be    id:status    Saved\n"}},
	{"webdriverio", framework.WebdriverIO, "", list("'#save-7-a'"), files{
		"test/pages/base.js": "export class Base { open(path) { return browser.url(path); } }",
		"test/pages/p§.js":   "import { Base } from './base.js';\nexport class P§ extends Base {\n  async save() { await $('#save-§-a').click(); }\n}",
		"test/t§.js": `import { P§ } from './pages/p§.js';
it('saves §', async () => {
  await new P§().open('/§');
  await new P§().save();
  await expect($('#status')).toHaveText('Saved');
});`}},
}

// times returns the files, with n of each that has § in its name.
func (f files) times(n int) files {
	all := files{}
	for name, text := range f {
		for i := range n {
			all[strings.ReplaceAll(name, "§", fmt.Sprint(i))] = strings.ReplaceAll(text, "§", fmt.Sprint(i))
		}
	}
	return all
}

// BenchmarkSourceGrowth does to a suite of 200 and of 2,000 files what a repair does: it reads them, changes a
// locator, guards the edit, and asks of each test whether the edit reaches it.
func BenchmarkSourceGrowth(b *testing.B) {
	for _, s := range largeSuites {
		b.Run(s.name, func(b *testing.B) {
			selector := func(text string) locator.Link {
				switch s.framework.Dialect {
				case locator.Playwright:
					return css(text)
				case locator.Robot:
					text = "css:" + text
				}
				return s.framework.Dialect.Link(locator.Written{By: s.by, Value: text})
			}
			testenv.Growth(b, 200, 2000, func(n int) func() {
				all, dir, old := s.files.times(n/2), b.TempDir(), selector("#save-7-a")
				old.Stack = all.stack(b, s.stack...)
				must(b, os.CopyFS(dir, all.fs()))
				return func() {
					code := patch.Script(script.Open(os.DirFS(dir), s.framework))
					if !s.framework.Scripted {
						code = patch.Playwright(source.Open(os.DirFS(dir)))
					}
					edits, err := code.Relink(old, chain(selector("#store")), false)
					must(b, err)
					must(b, code.Guard(edits, nil, patch.Allow{}))
					revision, reached := code.Revise(edits), 0
					for name, text := range all {
						if line := 1 + strings.Count(text[:max(strings.Index(text, "Saved"), 0)], "\n"); line > 1 && revision.Reaches(name, line) {
							reached++
						}
					}
					if reached != 1 {
						b.Fatalf("the edit reaches %d tests, want 1", reached)
					}
				}
			})
		})
	}
}
