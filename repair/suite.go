package repair

import (
	"io/fs"
	"slices"

	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/report"
	"github.com/darn-ci/darn/repair/internal/script"
)

// CountDriven returns how many of some reported tests use a browser in the suite at the top of a folder, unless that is
// for Playwright Test. It runs nothing. Reports of those frameworks often name no file, and may be of unit tests beside the suite.
func CountDriven(folder fs.FS, reported []ReportedTest) (n int) {
	f, err := framework.Detect(folder, "")
	if err != nil || f == framework.Playwright {
		return 0
	}
	trace, err := script.Open(folder, f).Trace()
	if err != nil {
		return 0
	}
	driven := map[string]bool{}
	for _, e := range trace.Events {
		if e.Kind == script.Finds && e.Test != nil {
			driven[titleKey(f, e.Test.Title)] = true
		}
	}
	return len(slices.DeleteFunc(slices.Clone(reported), func(t ReportedTest) bool {
		return !driven[titleKey(f, t.Title)] && !driven[report.MethodName(t.Title)]
	}))
}

// IsMobile reports whether the suite at the top of a folder is for Appium.
func IsMobile(folder fs.FS) bool {
	f, _ := framework.Detect(folder, "") // darn heal says what is wrong with the folder
	return f.Mobile()
}

// Installer returns what installs the dependencies of the suite at the top of a folder: "npm", "pip" or "maven".
func Installer(folder fs.FS) string {
	switch f, _ := framework.Detect(folder, ""); { // darn heal says what is wrong with the folder
	case f.InPython():
		return "pip"
	case f.InJava():
		return "maven"
	}
	return "npm"
}
