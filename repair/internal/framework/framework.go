// Package framework describes each test framework, and tells which one a folder is written for.
package framework

import "github.com/darn-ci/darn/repair/internal/locator"

// Framework describes a test framework in one language. Other packages ask for its properties, never for its name.
type Framework struct {
	Name     string
	Language Language
	Dialect  locator.Dialect
	Runner   Runner
	Driver   Driver
	// Config is the name of its config file, without the extension, if it has one at the top of a suite.
	Config string
	// Shim is the module in runner's shims that reports a Python library's steps. Modules are those that have to
	// load, as an import statement lists them, and Packages what to install for that.
	Shim, Modules, Packages string
	// Download is the command that fetches what its package does not hold. Some package managers do not run it.
	Download []string
	// Scripted is set if package script reads its tests, and not package source.
	Scripted bool
	// Titles is how much of a test's title its reports keep.
	Titles Titles
	// ExactReports is set if its reports always have a test's file and groups as the framework lists them.
	ExactReports bool
	// Writable is set if package compose writes new tests for it.
	Writable bool

	// found reports whether a folder with no config is a suite. likely is asked only if no framework is found.
	found, likely func(folder) bool
	unsupported   bool
}

// Language is what tests are written in.
type Language int

// The languages. JavaScript includes TypeScript.
const (
	JavaScript Language = iota
	Python
	Java
	RobotLanguage
)

// Runner is the program that lists and runs the tests. Package runner has an adapter for each.
type Runner int

// The runners.
const (
	PlaywrightRunner Runner = iota
	CypressRunner
	Mocha
	WDIO
	Pytest
	RobotRunner
	JavaBuild // Maven or Gradle
)

// Driver is the server that stands between the tests and the browser or the phone.
type Driver int

// The drivers.
const (
	NoDriver Driver = iota // the framework controls the browser itself
	ChromeDriver
	AppiumServer
)

// Titles is what is left of a test's title in a report.
type Titles int

// The forms of a title.
const (
	WholeTitles  Titles = iota
	MethodTitles        // a method's name, with parameters or not
	LetterTitles        // the letters and digits
)

func (f Framework) String() string { return f.Name }

// Mobile reports whether the tests drive an app on a phone.
func (f Framework) Mobile() bool { return f.Driver == AppiumServer }

// Installer returns what installs a suite's dependencies: "npm", "pip" or "maven".
func (f Framework) Installer() string {
	return [...]string{JavaScript: "npm", Python: "pip", Java: "maven", RobotLanguage: "pip"}[f.Language]
}
