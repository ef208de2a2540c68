package framework

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	browserLibrary  = regexp.MustCompile(`(?im)^\|?\s*library[\s|]+browser\b`)
	appiumLibrary   = regexp.MustCompile(`(?im)^\|?\s*library[\s|]+appiumlibrary\b`)
	seleniumLibrary = regexp.MustCompile(`(?im)^\|?\s*library[\s|]+selenium2?library\b`)
	pythonAppium    = regexp.MustCompile(`(?m)^\s*(from|import) appium\b`)
	javaAppium      = regexp.MustCompile(`io\.appium\.java_client`)
	javaWebDriver   = regexp.MustCompile(`org\.openqa\.selenium|io\.appium`)
	scriptPW        = regexp.MustCompile(`@playwright/test`)
	robotTests      = regexp.MustCompile(`(?im)^\W*\*+ ?(test cases?|tasks?)`)
	pythonSelenium  = regexp.MustCompile(`(?m)^\s*(from|import) selenium\b`)
	asyncPW         = regexp.MustCompile(`(?m)^\s*async def test\w*\(.*\bpage\b`)
	pythonPW        = regexp.MustCompile(`(?m)^\s*(from|import) playwright\b|^def test\w*\(page\b`)
)

// ErrNone is wrapped by Detect's error if the folder holds no suite that darn knows of.
var ErrNone = errors.New("no tests found")

// Detect returns the framework of the suite at the top of fsys. name is what to call that in an error.
func Detect(fsys fs.FS, name string) (Framework, error) {
	manifest := textOf(fsys, "package.json")
	needs := func(pkg string) bool { return strings.Contains(manifest, `"`+pkg+`"`) }
	switch {
	case Config(fsys, "playwright.config") != "":
		return Playwright, nil
	case Config(fsys, "wdio.conf") != "":
		return WebdriverIO, nil
	}
	files, err := Files(fsys)
	if err != nil {
		return "", fmt.Errorf("read %s: %w", name, err)
	}
	mentions := func(pattern *regexp.Regexp, extensions ...string) bool {
		return slices.ContainsFunc(files, func(file string) bool {
			return slices.Contains(extensions, strings.ToLower(path.Ext(file))) && pattern.MatchString(textOf(fsys, file))
		})
	}
	unsupported := func(what string) error {
		return fmt.Errorf("%s holds a suite for %s, which darn does not support; docs/frameworks.md lists what it does", name, what)
	}
	inner := slices.IndexFunc(files, func(file string) bool {
		base := path.Base(file)
		return strings.Count(file, "/") <= 2 && (strings.HasPrefix(base, "playwright.config.") || strings.HasPrefix(base, "wdio.conf."))
	})
	switch java := mentions(javaWebDriver, ".java"); {
	case inner >= 0:
		return "", fmt.Errorf("%w in %s itself; name the folder that holds the suite's config: %s", ErrNone, name, path.Join(name, path.Dir(files[inner])))
	case needs("@playwright/test"):
		return Playwright, nil
	case mentions(browserLibrary, ".robot", ".resource"):
		return RobotBrowser, nil
	case mentions(appiumLibrary, ".robot", ".resource") && !mentions(seleniumLibrary, ".robot", ".resource"):
		return RobotAppium, nil
	case mentions(robotTests, ".robot"):
		return Robot, nil
	case java && slices.Contains(files, "pom.xml") && mentions(javaAppium, ".java"):
		return AppiumJava, nil
	case java && slices.Contains(files, "pom.xml"):
		return SeleniumJava, nil
	case java && (slices.Contains(files, "build.gradle") || slices.Contains(files, "build.gradle.kts")):
		return "", unsupported("Gradle")
	case needs("selenium-webdriver"):
		return SeleniumJS, nil
	case mentions(asyncPW, ".py"):
		return "", unsupported("the async API of Playwright for Python")
	case mentions(pythonAppium, ".py"):
		return AppiumPython, nil
	case mentions(pythonSelenium, ".py"):
		return SeleniumPython, nil
	case mentions(pythonPW, ".py"):
		return PlaywrightPython, nil
	case mentions(scriptPW, ".ts", ".js", ".mjs", ".cjs"):
		return Playwright, nil
	}
	for _, other := range []string{"Cypress", "TestCafe", "Nightwatch", "Puppeteer", "CodeceptJS", "Protractor"} {
		if pkg := strings.ToLower(other); needs(pkg) || Config(fsys, pkg+".config") != "" {
			return "", unsupported(other)
		}
	}
	return "", fmt.Errorf("%w in %s; name the folder of a Playwright, Robot Framework, Selenium, WebdriverIO or Appium suite", ErrNone, name)
}

// textOf returns a file's text as UTF-8 with no byte order mark, or "" if it cannot be read.
func textOf(fsys fs.FS, name string) string {
	data, _ := fs.ReadFile(fsys, name)
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(text)
}
