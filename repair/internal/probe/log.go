package probe

import (
	"fmt"
	"slices"

	"github.com/darn-ci/darn/repair/internal/runner"
)

func firstFinding(findings []*Finding, result runner.Result) *Finding {
	cutOff := result.Failure == runner.Unreachable || result.Failure == runner.NoBrowser
	for _, optional := range []bool{false, true} {
		if i := slices.IndexFunc(findings, func(f *Finding) bool { return f.optional == optional }); i >= 0 && (!optional || !cutOff) {
			return findings[i]
		}
	}
	return FromResult(result)
}

// FromResult explains a failure by its error alone.
func FromResult(r runner.Result) *Finding {
	switch r.Failure {
	case runner.Unreachable:
		return &Finding{Cause: Environment, Reason: fmt.Sprintf("a server could not be reached (%s)", r.Details[0]), Evidence: []string{headline(r.Error)}, Next: "Check that the deployment is up, and run again."}
	case runner.NoBrowser:
		return &Finding{Cause: Environment, Reason: "the test's browser does not start", Evidence: []string{headline(r.Error)}, Next: "Install it with npx playwright install --with-deps, or set CHROME_BIN to one that runs."}
	case runner.Elsewhere:
		return &Finding{Cause: Environment, Reason: fmt.Sprintf("the test does not open the deployment under test, but %s", r.Details[0]), Next: nextOrigin}
	case runner.NoDevice:
		return &Finding{
			Cause: Environment, Reason: "the Appium server starts no session", Evidence: []string{headline(r.Details[0])},
			Next: "Check that a device is connected, that the server has its driver, and that it can read the build.",
		}
	case runner.NoSession:
		return &Finding{
			Cause: Environment, Reason: "the test's browser does not start", Evidence: []string{clip(r.Details[0])},
			Next: "Have the suite ask for Chrome, with --command if need be, and check that CHROMEDRIVER_BIN and CHROME_BIN are of one version.",
		}
	case runner.CheckFailed:
		f := &Finding{Cause: Broken, Reason: fmt.Sprintf("a check fails: %s", headline(r.Error)), Next: nextBug}
		for _, line := range r.Details {
			f.Evidence = append(f.Evidence, clip(line))
		}
		return f
	}
	return &Finding{Reason: fmt.Sprintf("the test fails, but not on a locator: %s", headline(r.Error)), Next: "Read the test's error; darn repairs only locators, steps and wording."}
}
