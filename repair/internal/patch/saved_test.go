package patch_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/patch"
)

// savedSuite is one file in which a locator with an accent is repaired, a step is added before it, and the
// step before that is dropped.
type savedSuite struct {
	framework       framework.Framework
	name, text      string
	old, to, opener locator.Link
}

func written(f framework.Framework, name, text, by, prefix string) savedSuite {
	link := func(selector string) locator.Link {
		if f.Dialect == "" {
			return css(selector)
		}
		return f.Dialect.Link(locator.Written{By: by, Value: prefix + selector})
	}
	return savedSuite{f, name, text, link("#café"), link("#thé"), link("#more")}
}

var savedSuites = []savedSuite{
	written(framework.Playwright, "mes données/a.spec.ts", `import { test } from '@playwright/test';
test('注文', async ({ page }) => {
    await page.locator('#drop').click();
    /* 🙂 */ await page.locator('#café').click();
});
`, "", ""),
	written(framework.WebdriverIO, "test/mes données/a.js", `it('注文', async () => {
    await $('#drop').click();
    await $('#café').click(); // 🙂
});
`, "", ""),
	written(framework.SeleniumPython, "mes données/test_a.py", `from selenium.webdriver.common.by import By
def test_注文(driver):
    driver.find_element(By.ID, "drop").click()
    driver.find_element(By.CSS_SELECTOR, "#ca\
fé").click()  # 🙂
`, locator.ByCSS, ""),
	written(framework.PlaywrightPython, "mes données/test_a.py", `def test_注文(page):
    page.locator("#drop").click()
    page.locator("#café").click()  # 🙂
`, "", ""),
	written(framework.SeleniumJava, "src/test/java/Café.java", `import org.openqa.selenium.*;
class Café {
    @Test void 注文(WebDriver driver) {
        driver.findElement(By.id("drop")).click();
        driver.findElement(By.cssSelector("#café")).click(); // 🙂
    }
}
`, locator.ByCSS, ""),
	written(framework.Robot, "mes données/a.robot", `*** Test Cases ***
注文
    Click Element    id:drop
    Click Element    css:#café    # 🙂
`, locator.ForElement, "css:"),
}

// repair returns the file after the edits, given how it is saved.
func (s savedSuite) repair(t *testing.T, text string) (string, error) {
	t.Helper()
	clean, saved := files{s.name: s.text}, files{s.name: text}
	code := openSuite(s.framework, saved).Code
	if !s.framework.Scripted {
		code = patch.Playwright(saved.open())
	}
	s.old.Stack = clean.stack(t, "#ca")
	relinked, err := code.Relink(s.old, chain(s.to), false)
	if err != nil {
		return "", err
	}
	added, err := code.AddSteps(s.old.Stack[0], patch.After, []locator.Action{{Chain: chain(s.opener), Method: locator.Click}})
	must(t, err)
	dropped, err := code.DropStep(clean.stack(t, "drop")[0])
	must(t, err)
	edits := slices.Concat(relinked, added, dropped)
	must(t, code.Guard(edits, nil, patch.Allow{}))
	return saved.after(t, edits)[s.name], nil
}

func TestAnEditKeepsHowTheFileIsSaved(t *testing.T) {
	ways := map[string]func(string) string{
		"a byte order mark":  func(s string) string { return "\ufeff" + s },
		"CRLF":               func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"tabs":               func(s string) string { return strings.ReplaceAll(s, "    ", "\t") },
		"no last line break": strings.TrimSpace,
	}
	for _, s := range savedSuites {
		t.Run(s.framework.Name, func(t *testing.T) {
			clean, err := s.repair(t, s.text)
			if err != nil || !strings.Contains(clean, "thé") || !strings.Contains(clean, "#more") || strings.Contains(clean, "drop") {
				t.Fatalf("the clean file becomes %q, %v", clean, err)
			}
			for way, save := range ways {
				if got, err := s.repair(t, save(s.text)); err != nil || got != save(clean) {
					t.Errorf("with %s: got %q, %v; want %q", way, got, err, save(clean))
				}
			}
		})
	}
}

func TestAFileInAnotherEncodingIsNamed(t *testing.T) {
	for _, s := range savedSuites {
		t.Run(s.framework.Name, func(t *testing.T) {
			wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s.text)
			must(t, err)
			_, err = s.repair(t, wide)
			wantError(t, err, s.name+" is UTF-16 or binary; save it as UTF-8")

			s.text = strings.NewReplacer("注文", "a", "🙂", "").Replace(s.text)
			narrow, err := charmap.Windows1252.NewEncoder().String(s.text)
			must(t, err)
			if !s.framework.Scripted {
				s.old = css("#caf\xe9")
			}
			_, err = s.repair(t, narrow)
			wantError(t, err, s.name+" is not UTF-8")
		})
	}
}

func TestAnOptOutOnTheFirstLineHoldsAfterAByteOrderMark(t *testing.T) {
	s := savedSuites[1]
	s.text = "// darn:ignore\n" + s.text
	code := openSuite(s.framework, files{s.name: "\ufeff" + s.text})
	wantError(t, code.Guard(code.edit(t, "#café", "#tea"), nil, patch.Allow{}), "darn:ignore")
}
