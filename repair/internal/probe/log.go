package probe

import (
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/runner"
)

var (
	unreachable = regexp.MustCompile(`net::ERR_\w+|ECONN\w+|ENOTFOUND|Executable doesn't exist|Host system is missing dependencies|browserType\.launch`)
	noSession   = regexp.MustCompile(`(?i)(session not created|Unable to obtain driver|Could not start a new session).*`)
	failedCheck = regexp.MustCompile(`expect\(|Assertion(Failed)?Error|ComparisonFailure|^assert |^Error: Expect |[sS]hould (have|be|not)\b| != |does not contain`)
	comparison  = regexp.MustCompile(`(?m)^\s*(Expected|Received)[\w ]*:.*$`)
)

func firstFinding(findings []*Finding, log string) *Finding {
	for _, optional := range []bool{false, true} {
		if i := slices.IndexFunc(findings, func(f *Finding) bool { return f.optional == optional }); i >= 0 && (!optional || !unreachable.MatchString(log)) {
			return findings[i]
		}
	}
	return FromLog(log)
}

// FromLog explains a failure by its error alone.
func FromLog(log string) *Finding {
	switch cause := unreachable.FindString(log); {
	case strings.HasPrefix(cause, "net::"), strings.HasPrefix(cause, "EC"), cause == "ENOTFOUND":
		return &Finding{Cause: Environment, Reason: "a server could not be reached (" + cause + ")", Evidence: []string{headline(log)}, Next: "Check that the deployment is up, and run again."}
	case cause != "":
		return &Finding{Cause: Environment, Reason: "the test's browser does not start", Evidence: []string{headline(log)}, Next: "Install it with npx playwright install --with-deps, or set CHROME_BIN to one that runs."}
	case strings.HasPrefix(log, runner.ErrElsewhere):
		return &Finding{Cause: Environment, Reason: log, Next: nextOrigin}
	case strings.Contains(log, runner.ErrNoDevice):
		return &Finding{
			Cause: Environment, Reason: runner.ErrNoDevice, Evidence: []string{headline(strings.TrimPrefix(strings.SplitN(log, runner.ErrNoDevice, 2)[1], ": "))},
			Next: "Check that a device is connected, that the server has its driver, and that it can read the build.",
		}
	case noSession.MatchString(log):
		return &Finding{
			Cause: Environment, Reason: "the test's browser does not start", Evidence: []string{clip(noSession.FindString(log))},
			Next: "Have the suite ask for Chrome, with --command if need be, and check that CHROMEDRIVER_BIN and CHROME_BIN are of one version.",
		}
	case failedCheck.MatchString(log):
		f := &Finding{Cause: Broken, Reason: "a check fails: " + headline(log), Next: nextBug}
		for _, line := range comparison.FindAllString(log, 4) {
			f.Evidence = append(f.Evidence, clip(strings.Join(strings.Fields(line), " ")))
		}
		return f
	}
	return &Finding{Reason: "the test fails, but not on a locator: " + headline(log), Next: "Read the test's error; darn repairs only locators, steps and wording."}
}
