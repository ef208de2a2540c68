package framework

import (
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
)

// known is in the order of detection: a framework comes before those whose signs its suites also have.
var known = []Framework{
	Playwright, Cypress, WebdriverIO, RobotBrowser, RobotAppium, Robot, AppiumJava, SeleniumJava,
	SeleniumJS,
	AppiumPython, SeleniumPython, PlaywrightPython,
	unsupportedPackage("TestCafe"), unsupportedPackage("Nightwatch"),
	unsupportedPackage("Puppeteer"), unsupportedPackage("CodeceptJS"), unsupportedPackage("Protractor"),
}

// The frameworks that darn repairs.
var (
	Playwright = Framework{
		Name: "Playwright Test", Language: JavaScript, Runner: PlaywrightRunner, Config: "playwright.config",
		ExactReports: true, Writable: true,
		found: needs("@playwright/test"), likely: mentions(`@playwright/test`, ".ts", ".js", ".mjs", ".cjs"),
	}
	Cypress = Framework{
		Name: "Cypress", Language: JavaScript, Dialect: locator.Cypress, Runner: CypressRunner, Config: "cypress.config",
		Scripted: true, Download: []string{"npx", "--no-install", "cypress", "install"},
		likely: needs("cypress"),
	}
	PlaywrightPython = Framework{
		Name: "Playwright for Python", Language: Python, Runner: Pytest, Scripted: true,
		Shim: "darn_playwright", Modules: "pytest, playwright", Packages: "pytest-playwright",
		found: mentions(`(?m)^\s*(from|import) playwright\b|^(async )?def test\w*\(page\b`, ".py"),
	}
	WebdriverIO = Framework{
		Name: "WebdriverIO", Language: JavaScript, Dialect: locator.WebdriverIO, Runner: WDIO, Driver: ChromeDriver,
		Config: "wdio.conf", Scripted: true, Titles: LetterTitles,
	}
	SeleniumJS = Framework{
		Name: "Selenium for JavaScript", Language: JavaScript, Dialect: locator.Selenium, Runner: Mocha,
		Driver: ChromeDriver, Scripted: true,
		found: needs("selenium-webdriver"),
	}
	SeleniumPython = Framework{
		Name: "Selenium for Python", Language: Python, Dialect: locator.Selenium, Runner: Pytest,
		Driver: ChromeDriver, Scripted: true,
		Shim: "darn_selenium", Modules: "pytest, selenium", Packages: "pytest selenium",
		found: mentions(`(?m)^\s*(from|import) selenium\b`, ".py"),
	}
	SeleniumJava = Framework{
		Name: "Selenium for Java", Language: Java, Dialect: locator.Selenium, Runner: JavaBuild,
		Driver: ChromeDriver, Scripted: true, Titles: MethodTitles,
		found: both(javaBuild, javaWebDriver),
	}
	AppiumPython = Framework{
		Name: "Appium for Python", Language: Python, Dialect: locator.Appium, Runner: Pytest,
		Driver: AppiumServer, Scripted: true,
		Shim: "darn_appium", Modules: "pytest, appium", Packages: "pytest Appium-Python-Client",
		found: mentions(`(?m)^\s*(from|import) appium\b`, ".py"),
	}
	AppiumJava = Framework{
		Name: "Appium for Java", Language: Java, Dialect: locator.Appium, Runner: JavaBuild,
		Driver: AppiumServer, Scripted: true, Titles: MethodTitles,
		found: both(javaBuild, mentions(`io\.appium\.java_client`, ".java")),
	}
	Robot = Framework{
		Name: "Robot Framework", Language: RobotLanguage, Dialect: locator.Robot, Runner: RobotRunner,
		Driver: ChromeDriver, Scripted: true, Writable: true,
		Shim: "darn_seleniumlibrary", Modules: "robot, SeleniumLibrary",
		Packages: "robotframework robotframework-seleniumlibrary",
		found:    mentions(`(?im)^\W*\*+ ?(test cases?|tasks?)`, ".robot"),
	}
	RobotBrowser = Framework{
		Name: "Robot Framework with the Browser library", Language: RobotLanguage, Dialect: locator.Browser,
		Runner: RobotRunner, Scripted: true, Writable: true,
		Shim: "darn_browser", Modules: "robot, Browser",
		Packages: "robotframework-browser robotframework-browser-batteries",
		found:    robotLibrary("browser"),
	}
	RobotAppium = Framework{
		Name: "Robot Framework with AppiumLibrary", Language: RobotLanguage, Dialect: locator.AppiumLibrary,
		Runner: RobotRunner, Driver: AppiumServer, Scripted: true,
		Shim: "darn_appiumlibrary", Modules: "robot, AppiumLibrary",
		Packages: "robotframework robotframework-appiumlibrary",
		found:    both(robotLibrary("appiumlibrary"), not(robotLibrary("selenium2?library"))),
	}
)

var (
	javaBuild     = holds("pom.xml", "build.gradle", "build.gradle.kts")
	javaWebDriver = mentions(`org\.openqa\.selenium|io\.appium`, ".java")
)

func robotLibrary(name string) func(folder) bool {
	return mentions(`(?im)^\|?\s*library[\s|]+`+name+`\b`, ".robot", ".resource")
}

// unsupportedPackage describes a framework whose npm package and config are named after it.
func unsupportedPackage(name string) Framework {
	pkg := strings.ToLower(name)
	likely := func(d folder) bool { return needs(pkg)(d) || Config(d.fsys, pkg+".config") != "" }
	return Framework{Name: name, unsupported: true, likely: likely}
}
