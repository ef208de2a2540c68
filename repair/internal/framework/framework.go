// Package framework tells which test framework a folder is written for.
package framework

import "github.com/darn-ci/darn/repair/internal/locator"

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
