package framework

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"
)

func TestDetect(t *testing.T) {
	for want, files := range map[string][]string{
		Playwright.Name:                    {"playwright.config.ts", "", "old/a.robot", "*** Test Cases ***"},
		WebdriverIO.Name:                   {"wdio.conf.js", ""},
		Robot.Name:                         {"tests/a.robot", "*** Test Cases ***", "lib.py", "import selenium"},
		SeleniumPython.Name:                {"tests/conftest.py", "from selenium import webdriver"},
		SeleniumJava.Name:                  {"pom.xml", "", "src/test/java/A.java", "import org.openqa.selenium.By;"},
		SeleniumJS.Name:                    {"package.json", `{"devDependencies": {"selenium-webdriver": "4"}}`},
		Cypress.Name:                       {"cypress.config.ts", ""},
		"Nightwatch, which darn does not":  {"nightwatch.config.js", ""},
		"Selenium for Jav":                 {"build.gradle", "", "src/A.java", "import org.openqa.selenium.By;"},
		PlaywrightPython.Name:              {"test_a.py", "def test_a(page):"},
		AppiumPython.Name:                  {"test_a.py", "from selenium.webdriver.common.by import By\nfrom appium import webdriver"},
		AppiumJava.Name:                    {"pom.xml", "", "src/test/java/A.java", "import io.appium.java_client.AppiumBy;"},
		RobotAppium.Name:                   {"a.robot", "*** Test Cases ***", "a.resource", "Library  AppiumLibrary  timeout=5"},
		"Selenium for Py":                  {"conftest.py", "\ufefffrom selenium import webdriver\r\n"},
		"Selenium for Ja":                  {"pom.xml", "", "A.java", "\xff\xfe" + strings.Join(strings.Split("org.openqa.selenium", ""), "\x00") + "\x00"},
		"Playwright for Py":                {"test_a.py", "async def test_a(page):"},
		RobotBrowser.Name:                  {"a.robot", "*** Settings ***\nLibrary    Browser\n*** Test Cases ***"},
		"the suite's config: shop/e2e":     {"e2e/wdio.conf.ts", ""},
		"no tests found in shop; name the": {".venv/lib/selenium/a.py", "import selenium"},
	} {
		fsys := fstest.MapFS{}
		for i := 0; i < len(files); i += 2 {
			fsys[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
		}
		got, err := Detect(fsys, "shop")
		if err != nil {
			got.Name = err.Error()
		}
		if !strings.Contains(got.Name, want) {
			t.Errorf("want %q, got %q", want, got)
		}
	}
}

func TestATestThatDoesNotLoadIsSaidToBeUTF16(t *testing.T) {
	fsys := fstest.MapFS{"wide.ts": {Data: []byte("\xff\xfea\x00")}, "plain.ts": {Data: []byte("a")}}
	for message, want := range map[string]string{"in wide.ts": "wide.ts is UTF-16; save it as UTF-8. Until then in wide.ts", "in plain.ts": "in plain.ts"} {
		if got := ExplainEncoding(fsys, errors.New(message)); got.Error() != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
