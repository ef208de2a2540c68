package repair

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/deploy"
	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/recording"
	"github.com/darn-ci/darn/repair/internal/webdriver"
)

// FoundSuite is a suite of UI tests in a repository.
type FoundSuite struct {
	Folder string
	// Framework is empty, and Problem says why, for a suite that darn cannot repair.
	Framework string
	Problem   error
	// Mobile suites need an Appium server, and Driven ones a chromedriver beside the browser.
	Mobile, Driven bool
	// Playwright is set for Playwright Test, and Robot for Robot Framework in a browser.
	Playwright, Robot bool
}

// maxSurveyed is the most folders that are read in search of suites.
const maxSurveyed = 200

var suiteTop = regexp.MustCompile(
	`^(package\.json|pom\.xml|build\.gradle(\.kts)?|requirements.*\.txt|pyproject\.toml|pytest\.ini)$`)

// Survey returns the suites of a repository, by folder. It runs nothing. Each of the named folders
// is listed, even if it holds none.
func Survey(repository fs.FS, named []string) ([]FoundSuite, error) {
	files, err := framework.Files(repository)
	if err != nil {
		return nil, err
	}
	// Folders with a framework's own config come first, so that the limit passes over others.
	var configured, others []string
	for _, file := range files {
		if framework.IsConfig(file) {
			configured = append(configured, path.Dir(file))
		} else if suiteTop.MatchString(path.Base(file)) {
			others = append(others, path.Dir(file))
		}
	}
	folders := slices.Concat(named, configured, []string{"."}, slices.Compact(others))
	folders = slices.Compact(slices.Sorted(slices.Values(folders[:min(len(folders), maxSurveyed)])))
	var found []FoundSuite
	for _, folder := range folders {
		suite := surveyFolder(repository, folder)
		if !errors.Is(suite.Problem, framework.ErrNone) || slices.Contains(named, folder) {
			found = append(found, suite)
		}
	}
	// A folder also seems to be a suite when it only holds one.
	all := slices.Clone(found)
	return slices.DeleteFunc(found, func(outer FoundSuite) bool {
		return !slices.Contains(named, outer.Folder) && !slices.Contains(configured, outer.Folder) &&
			slices.ContainsFunc(all, func(inner FoundSuite) bool {
				return inner.Folder != outer.Folder && !errors.Is(inner.Problem, framework.ErrNone) &&
					(outer.Folder == "." || strings.HasPrefix(inner.Folder, outer.Folder+"/"))
			})
	}), nil
}

func surveyFolder(repository fs.FS, folder string) FoundSuite {
	top, err := fs.Sub(repository, folder)
	if err != nil {
		return FoundSuite{Folder: folder, Problem: err}
	}
	f, err := framework.Detect(top, folder)
	if err != nil {
		return FoundSuite{Folder: folder, Problem: err}
	}
	return FoundSuite{
		Folder: folder, Framework: f.Name, Mobile: f.Mobile(), Driven: f.Driver == framework.ChromeDriver,
		Playwright: f.Runner == framework.PlaywrightRunner, Robot: f.Runner == framework.RobotRunner && !f.Mobile(),
	}
}

// CountRecorded returns the number of tests in the BaselineFile of the suite in a folder.
func CountRecorded(repository fs.FS, folder string) (int, error) {
	file, err := repository.Open(path.Join(folder, BaselineFile))
	if err != nil {
		return 0, err
	}
	defer file.Close()
	tests, err := recording.Read(file)
	return len(tests), err
}

// FindDriver returns the chromedriver that Heal would use with a browser, given CHROMEDRIVER_BIN.
func FindDriver(named, browser string) (string, error) { return webdriver.FindDriver(named, browser) }

// CheckAppium returns an error unless an Appium server answers at an address.
func CheckAppium(ctx context.Context, address string) error {
	return deploy.Head(address).ReachAppium(ctx)
}
