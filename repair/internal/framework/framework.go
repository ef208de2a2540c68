// Package framework tells which test framework a folder is written for.
package framework

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
)

// Framework is a test framework in one language.
type Framework string

// The frameworks that darn repairs.
const (
	Playwright       Framework = "Playwright Test"
	Robot            Framework = "Robot Framework"
	PlaywrightPython Framework = "Playwright for Python"
	RobotBrowser     Framework = "Robot Framework with the Browser library"
	SeleniumPython   Framework = "Selenium for Python"
	SeleniumJava     Framework = "Selenium for Java"
	SeleniumJS       Framework = "Selenium for JavaScript"
	WebdriverIO      Framework = "WebdriverIO"
	AppiumPython     Framework = "Appium for Python"
	AppiumJava       Framework = "Appium for Java"
	RobotAppium      Framework = "Robot Framework with AppiumLibrary"
)

// Dialect returns how the framework writes locators.
func (f Framework) Dialect() locator.Dialect {
	switch f {
	case Playwright, PlaywrightPython:
		return ""
	case RobotBrowser:
		return locator.Browser
	case Robot:
		return locator.Robot
	case WebdriverIO:
		return locator.WebdriverIO
	case AppiumPython, AppiumJava:
		return locator.Appium
	case RobotAppium:
		return locator.AppiumLibrary
	}
	return locator.Selenium
}

// IsRobot reports whether the tests are written in Robot Framework's language.
func (f Framework) IsRobot() bool { return f == Robot || f == RobotBrowser || f == RobotAppium }

// InPython reports whether the framework runs in Python.
func (f Framework) InPython() bool {
	return f.IsRobot() || f == SeleniumPython || f == PlaywrightPython || f == AppiumPython
}

// InJava reports whether the framework runs in Java.
func (f Framework) InJava() bool { return f == SeleniumJava || f == AppiumJava }

// Mobile reports whether the tests drive an app on a phone.
func (f Framework) Mobile() bool { return f.Dialect().Native() }

// MaxFiles is the most files that a project may have, besides its dependencies.
const MaxFiles = 200_000

var passedOver = []string{"node_modules", "site-packages", "__pycache__", "target", "dist", "build", "venv"}

// Files lists a project, without dependencies, build output and hidden folders.
func Files(fsys fs.FS) ([]string, error) {
	var files []string
	err := fs.WalkDir(fsys, ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil // what cannot be listed, the tests cannot use
		case d.IsDir() && name != "." && (strings.HasPrefix(d.Name(), ".") || slices.Contains(passedOver, d.Name()) && !strings.Contains(name, "src/")):
			return fs.SkipDir
		case d.Type().IsRegular():
			if files = append(files, name); len(files) > MaxFiles {
				return fmt.Errorf("it holds more than %d files; name the suite's own folder", MaxFiles)
			}
		}
		return nil
	})
	return files, err
}

// Config returns the project's file at its top that has a name like wdio.conf.ts, or "".
func Config(fsys fs.FS, stem string) string {
	for _, ext := range []string{".ts", ".js", ".mts", ".mjs", ".cts", ".cjs"} {
		if _, err := fs.Stat(fsys, stem+ext); err == nil {
			return stem + ext
		}
	}
	return ""
}

var (
	browserLibrary  = regexp.MustCompile(`(?im)^\|?\s*library[\s|]+browser\b`)
	appiumLibrary   = regexp.MustCompile(`(?im)^\|?\s*library[\s|]+appiumlibrary\b`)
	seleniumLibrary = regexp.MustCompile(`(?im)^\|?\s*library[\s|]+selenium2?library\b`)
	pythonAppium    = regexp.MustCompile(`(?m)^\s*(from|import) appium\b`)
	javaAppium      = regexp.MustCompile(`io\.appium\.java_client`)
	robotTests      = regexp.MustCompile(`(?im)^\W*\*+ ?(test cases?|tasks?)`)
	pythonSelenium  = regexp.MustCompile(`(?m)^\s*(from|import) selenium\b`)
	asyncPW         = regexp.MustCompile(`(?m)^\s*async def test\w*\(.*\bpage\b`)
	pythonPW        = regexp.MustCompile(`(?m)^\s*(from|import) playwright\b|^def test\w*\(page\b`)
)

// ErrNone is wrapped by Detect's error if the folder holds no suite that darn knows of.
var ErrNone = errors.New("no tests found")

// Detect returns the framework of the suite at the top of fsys. name is what to call that in an error.
func Detect(fsys fs.FS, name string) (Framework, error) {
	manifest, _ := fs.ReadFile(fsys, "package.json") // most frameworks have none
	needs := func(pkg string) bool { return strings.Contains(string(manifest), `"`+pkg+`"`) }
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
			if !slices.Contains(extensions, path.Ext(file)) {
				return false
			}
			text, _ := fs.ReadFile(fsys, file) // one that cannot be read mentions nothing
			return pattern.Match(text)
		})
	}
	unsupported := func(what string) error {
		return fmt.Errorf("%s holds a suite for %s, which darn does not support; docs/frameworks.md lists what it does", name, what)
	}
	inner := slices.IndexFunc(files, func(file string) bool {
		base := path.Base(file)
		return strings.Count(file, "/") <= 2 && (strings.HasPrefix(base, "playwright.config.") || strings.HasPrefix(base, "wdio.conf."))
	})
	switch java := mentions(regexp.MustCompile(`org\.openqa\.selenium|io\.appium`), ".java"); {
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
	case mentions(regexp.MustCompile(`@playwright/test`), ".ts", ".js", ".mjs", ".cjs"):
		return Playwright, nil
	}
	for _, other := range []string{"Cypress", "TestCafe", "Nightwatch", "Puppeteer", "CodeceptJS", "Protractor"} {
		if pkg := strings.ToLower(other); needs(pkg) || Config(fsys, pkg+".config") != "" {
			return "", unsupported(other)
		}
	}
	return "", fmt.Errorf("%w in %s; name the folder of a Playwright, Robot Framework, Selenium, WebdriverIO or Appium suite", ErrNone, name)
}
