package runner

import (
	"regexp"
	"strings"

	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/webdriver"
)

// The frameworks tell why something has failed only in their errors. This file is the one place that reads those.

// Failure is the kind of a test's failure.
type Failure string

// The kinds of Failure, and what Result.Details holds for each. The zero Failure is any other.
const (
	Unreachable Failure = "unreachable" // a server does not answer; the error's code
	NoBrowser   Failure = "no browser"  // Playwright cannot start one
	NoSession   Failure = "no session"  // a WebDriver client cannot; the driver's words
	NoDevice    Failure = "no device"   // the Appium server starts no session; its words
	Elsewhere   Failure = "elsewhere"   // the test never opens the deployment; the origin that it does open
	CheckFailed Failure = "check"       // an assertion does not hold; the lines that compare the values
)

var (
	unreachable = regexp.MustCompile(`net::ERR_\w+|ECONN\w+|ENOTFOUND`)
	noBrowser   = regexp.MustCompile(`Executable doesn't exist|Host system is missing dependencies|browserType\.launch`)
	noSession   = regexp.MustCompile(`(?i)(session not created|Unable to obtain driver|Could not start a new session).*`)
	failedCheck = regexp.MustCompile(`expect\(|Assertion(Failed)?Error|ComparisonFailure|^assert |^Error: Expect |` +
		`[sS]hould (have|be|not)\b| != |does not contain`)
	notFound   = regexp.MustCompile(`Expected to find (element|content)|Unable to find an? `)
	comparison = regexp.MustCompile(`(?m)^\s*(Expected|Received)[\w ]*:.*$`)
)

// classified returns a result with the kind of its failure, unless it has one.
func (r Result) classified() Result {
	_, refusal, refused := strings.Cut(r.Error, webdriver.NoDevice)
	server, browser := unreachable.FindStringIndex(r.Error), noBrowser.FindStringIndex(r.Error)
	switch {
	case r.Failure != "":
	case server != nil && (browser == nil || server[0] < browser[0]):
		r.Failure, r.Details = Unreachable, []string{r.Error[server[0]:server[1]]}
	case browser != nil:
		r.Failure = NoBrowser
	case refused:
		r.Failure, r.Details = NoDevice, []string{strings.TrimPrefix(refusal, ": ")}
	case noSession.MatchString(r.Error):
		r.Failure, r.Details = NoSession, []string{noSession.FindString(r.Error)}
	case failedCheck.MatchString(r.Error) && !notFound.MatchString(r.Error):
		r.Failure = CheckFailed
		for _, line := range comparison.FindAllString(r.Error, 4) {
			r.Details = append(r.Details, strings.Join(strings.Fields(line), " "))
		}
	}
	return r
}

// obstacles holds what Playwright's call log and Cypress's errors say of each, the most telling first.
var obstacles = []struct {
	kind  page.Obstacle
	words *regexp.Regexp
}{
	{page.Disabled, regexp.MustCompile(".*(element is not enabled|is `disabled`|a disabled element).*")},
	{page.ReadOnly, regexp.MustCompile(`.*(element is not editable|element is readonly).*`)},
	{page.Covered, regexp.MustCompile(`.*intercepts pointer events.*|is being covered by another element:\s*.*`)},
	{page.OutOfView, regexp.MustCompile(`.*(outside of the viewport|is hidden from view).*`)},
	{page.NoOption, regexp.MustCompile(`.*(did not find|could not find a single).*`)},
}

// classified returns what a shim has told of a step with its error as plain text, and with its obstacle.
func (e Effect) classified() Effect {
	e.Error = plain(e.Error)
	for _, o := range obstacles {
		if said := o.words.FindAllString(e.Error, -1); said != nil {
			e.Obstacle, e.Detail = o.kind, strings.Join(strings.Fields(strings.Trim(said[len(said)-1], "- ")), " ")
			break
		}
	}
	return e
}

// SameTeardown reports whether two errors of Robot Framework are from one suite teardown. That runs once, as a part of
// the last test, and fails all tests in its suite.
func SameTeardown(a, b string) bool {
	const mark = "uite teardown failed:" // "Suite" in a run of darn's, and "Parent suite" in a report
	_, own, failed := strings.Cut(a, mark)
	return failed && strings.HasSuffix(b, mark+own)
}
