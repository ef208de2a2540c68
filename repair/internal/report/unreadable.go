package report

import (
	"bytes"
	"errors"
	"path"
	"regexp"
)

var (
	errEmpty  = errors.New("the file is empty, as when a run is stopped before its end; run the tests again")
	errDotNet = errors.New("it is a report of .NET tests, and .NET suites are not supported; " +
		"darn repairs tests in JavaScript, TypeScript, Python, Java and Robot Framework")

	// dotNetRoot matches the reports of MSTest and VSTest (.trx), NUnit and xUnit.net.
	dotNetRoot = rootNamed(`TestRun|test-run|assemblies[^>]*>\s*<assembly`)
	// reportName matches the names that frameworks give their reports.
	reportName = regexp.MustCompile(
		`(?i)^(?:(?:output|testng-results|TEST-.*|[jx]unit.*)\.xml|mochawesome.*\.json|[0-9a-f-]{36}-result\.json)$`)
)

// whyUnreadable returns an error for a file that is meant as a report, and from which darn can read no tests.
func whyUnreadable(name string, start []byte) error {
	switch {
	case dotNetRoot.Match(start):
		return errDotNet
	case len(bytes.TrimSpace(start)) == 0 && reportName.MatchString(path.Base(slashes(name))):
		return errEmpty
	}
	return nil
}
