package runner

import (
	"slices"
	"testing"

	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/webdriver"
)

func TestAFailedTestGetsItsKind(t *testing.T) {
	for _, c := range []struct {
		message string
		kind    Failure
		details []string
	}{
		{"page.goto: net::ERR_CONNECTION_REFUSED at http://a/", Unreachable, []string{"net::ERR_CONNECTION_REFUSED"}},
		{"browserType.launch: Target closed\nECONNRESET", NoBrowser, nil},
		{"Message: session not created: wrong version\nat x", NoSession, []string{"session not created: wrong version"}},
		{"Error: " + webdriver.NoDevice + ": no phone", NoDevice, []string{"no phone"}},
		{"expect(received).toBe(expected)\n\nExpected:   3\nReceived: 4", CheckFailed, []string{"Expected: 3", "Received: 4"}},
		{"assert 'a' == 'b'", CheckFailed, nil},
		{"TypeError: cart is undefined", "", nil},
	} {
		if got := (Result{Error: c.message}).classified(); got.Failure != c.kind || !slices.Equal(got.Details, c.details) {
			t.Errorf("%q: got %q with %q", c.message, got.Failure, got.Details)
		}
	}
}

func TestAFailedStepGetsItsObstacle(t *testing.T) {
	const start = "locator.click: Timeout 700ms exceeded.\nCall log:\n  - waiting for element to be visible, enabled and stable\n"
	for log, want := range map[string]page.Obstacle{
		"  - \x1b[2m<div id=veil> intercepts pointer events\x1b[22m\n":    page.Covered,
		"  - <p> intercepts pointer events\n  - element is not enabled\n": page.Disabled,
		"  - element is outside of the viewport\n":                        page.OutOfView,
		"  - element is not editable\n":                                   page.ReadOnly,
		"  - did not find some options\n":                                 page.NoOption,
		"  - element is not stable\n":                                     "",
	} {
		got := Effect{Error: start + log}.classified()
		if got.Obstacle != want || want == page.Covered && got.Detail != "<div id=veil> intercepts pointer events" {
			t.Errorf("%q: got %q, %q", log, got.Obstacle, got.Detail)
		}
	}
}

func TestAPassAfterAFailureIsNoPass(t *testing.T) {
	log := &runLog{results: map[string]Result{}, tidy: Setup{Dir: "/copy/suite", Prefix: "/copy"}.tidy}
	log.add(logEntry{ID: "a", Result: &Result{Error: "assert at /copy/suite/a.py and /copy/lib/b.py"}})
	log.add(logEntry{ID: "a", Result: &Result{Passed: true}})
	if got := log.results["a"]; got.Passed || got.Failure != CheckFailed || got.Error != "assert at a.py and /lib/b.py" {
		t.Errorf("got %+v", got)
	}
}
