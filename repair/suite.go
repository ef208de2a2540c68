package repair

import (
	"cmp"
	"io/fs"
	"regexp"

	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/project"
	"github.com/darn-ci/darn/repair/internal/report"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/script"
)

// Driven returns a function that reports whether a reported test uses a browser or a phone in the suite at the top of a
// folder. It is nil for Playwright Test, and where there is no suite. It runs nothing. Reports of those frameworks
// often name no file, and may be of unit tests beside the suite.
func Driven(folder fs.FS) func(ReportedTest) bool {
	f, err := framework.Detect(folder, "")
	if err != nil || !f.Scripted {
		return nil
	}
	trace, err := script.Open(folder, f).Trace()
	if err != nil {
		return nil
	}
	driven := map[string]bool{}
	for _, e := range trace.Events {
		if e.Kind == script.Finds && e.Test != nil {
			driven[titleKey(f, e.Test.Title)] = true
		}
	}
	return func(t ReportedTest) bool {
		title := cmp.Or(t.Method, t.Title)
		return driven[titleKey(f, title)] || driven[report.MethodName(title)]
	}
}

// TitleHolds reports whether a title holds a text as Options.OnlyTests means it: by letters and digits alone, in any
// case.
func TitleHolds(title, text string) bool {
	return runner.TitleHolds(title, text)
}

// IsMobile reports whether the suite at the top of a folder is for Appium.
func IsMobile(folder fs.FS) bool {
	f, _ := framework.Detect(folder, "") // darn heal says what is wrong with the folder
	return f.Mobile()
}

// Installer returns what installs the dependencies of the suite at the top of a folder: "npm", "pip" or "maven".
func Installer(folder fs.FS) string {
	f, _ := framework.Detect(folder, "") // darn heal says what is wrong with the folder
	return f.Installer()
}

// Download returns the command that the suite at the top of a folder needs after its installer, or nil.
func Download(folder fs.FS) []string {
	f, _ := framework.Detect(folder, "") // darn heal says what is wrong with the folder
	return f.Download
}

// HasWebServer reports whether the config of the suite at the top of a folder seems to say how its app starts. config
// may be empty. It runs nothing.
func HasWebServer(folder fs.FS, config string) bool {
	suite, err := project.Read(folder, "")
	if err != nil || suite.Framework.Runner != framework.PlaywrightRunner {
		return false
	}
	config, _ = suite.Framework.FindConfig(folder, "", config) // then there is none to read
	text, _ := fs.ReadFile(folder, config)
	return webServer.Match(text)
}

// webServer matches its mention outside a comment. A new project's config has one within.
var webServer = regexp.MustCompile(`(?m)^\s*(?:[^\s/*](?:[^/\n]|/[^/\n]|://)*)?\bwebServer\b`)

// IsPlaywrightConfig reports whether a file is named as teams name one.
func IsPlaywrightConfig(file string) bool { return framework.IsPlaywrightConfig(file) }
