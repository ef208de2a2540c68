package repair

import (
	"context"
	"fmt"
	"slices"

	"github.com/darn-ci/darn/repair/internal/probe"
	"github.com/darn-ci/darn/repair/internal/project"
)

const (
	// maxProbes allows a first look, a second at a slow page, a few changes of steps, and the model's attempts.
	maxProbes   = 10
	maxRetraces = 2
)

// observable reports whether darn can look into the test's browser.
func observable(c *testCase) bool { return c.Browser == "chromium" }

// recordBaseline runs the failing tests where they pass, and notes what each locator hits.
func (j *job) recordBaseline(ctx context.Context) error {
	cases := j.open(observable)
	if len(cases) == 0 {
		return nil
	}
	if j.BaseDown != nil {
		lack := "There is no baseline: "
		if j.recorded != nil || j.traced {
			lack = "The recorded baseline is used: "
		}
		j.notices = append(j.notices, lack+j.BaseDown.Error()+".")
	}
	if !j.Base.Exists() {
		return j.recall(ctx, cases)
	}
	j.Say("Recording %s on %s", project.Count(len(cases), "test"), j.Base)
	outcome, err := j.runBase(ctx, testsOf(cases), j.session.Recorder())
	if err != nil {
		return err
	}
	if red := len(slices.DeleteFunc(cases, func(c *testCase) bool { return outcome.Results[c.ID].Passed })); red > 0 {
		j.notices = append(j.notices, fmt.Sprintf("%s did not pass on the base deployment either, so the baseline has gaps.", project.Count(red, "test")))
	}
	return nil
}

// probe reruns the failing tests with healing. The model is asked only in a later run, about what
// is still broken then: a test that was merely flaky costs no call.
func (j *job) probe(ctx context.Context) error {
	var mode probe.Mode
	cases := j.open(observable)
	for round := 1; len(cases) > 0 && round <= maxProbes; round++ {
		switch {
		case round == 1:
			j.Say("Looking for what broke in %s", project.Count(len(cases), "test"))
		case mode.Ask:
			j.Say("Asking the model about %s", project.Count(len(cases), "test"))
		default:
			j.Say("Looking again at %s", project.Count(len(cases), "test"))
		}
		mode.Heal = map[string]bool{}
		for _, c := range cases {
			mode.Heal[c.ID] = true
		}
		observer := j.session.Probe(mode)
		outcome, err := j.run(ctx, testsOf(cases), observer)
		if err != nil {
			return err
		}
		accounts := observer.Accounts(testsOf(cases), outcome)
		again := map[string]bool{}
		for _, c := range cases {
			c.Account = accounts[c.ID]
			again[c.ID] = c.Ask || c.Rerun || (c.Again && round == 1)
			mode.Ask = mode.Ask || c.Ask
		}
		mode.Impatient = true
		cases = j.open(func(c *testCase) bool {
			stale := j.session.Withdrawn(c.Needs) || j.session.Overtaken(c.ID, c.Account)
			return observable(c) && (again[c.ID] || stale || slices.ContainsFunc(c.After, func(id string) bool { return again[id] }))
		})
	}
	for _, c := range j.open(observable) {
		switch {
		case j.session.Withdrawn(c.Needs) || (c.Rerun && c.Finding != nil):
			c.Needs = nil
			c.settle(&probe.Finding{Reason: fmt.Sprintf("darn found no repair within %d runs", maxProbes), Next: "Update the test by hand, or run again with a --hint."})
		case c.Finding != nil:
			c.settle(c.Finding)
		}
	}
	if err := j.retrace(ctx); err != nil {
		return err
	}
	return j.shareFixes(ctx)
}

// retrace takes the new ways to a control on the base deployment, where they may have led to one already.
func (j *job) retrace(ctx context.Context) error {
	unretraced := func(c *testCase) bool { return slices.ContainsFunc(c.Needs, (*probe.Fix).Unretraced) }
	// A test is stopped at the first such way, so one with several is run for each.
	for range maxRetraces {
		cases := j.open(unretraced)
		if len(cases) == 0 || !j.Base.Exists() {
			break
		}
		j.Say("Checking on %s that the controls of %s have moved", j.Base, project.Count(len(cases), "test"))
		if _, err := j.runBase(ctx, testsOf(cases), j.session.Retracer()); err != nil {
			return err
		}
	}
	for _, c := range j.open(observable) {
		for _, fix := range c.Needs {
			if fix.Unretraced() {
				fix.Doubt = "darn could not check on the base deployment that the control has moved"
			}
			if f := fix.Spare(); f != nil {
				c.settle(f)
			}
		}
	}
	return nil
}

// shareFixes gives a test the fixes of those that must pass before it, and those of its twin in
// Chromium if it runs in a browser that darn cannot look into.
func (j *job) shareFixes(ctx context.Context) error {
	for _, c := range j.open(func(*testCase) bool { return true }) {
		for _, other := range j.cases {
			twin := !observable(c) && observable(other) && other.File == c.File && other.Title == c.Title && slices.Equal(other.Groups, c.Groups)
			if twin && other.Finding != nil && c.verdict == "" {
				c.settle(other.Finding)
			}
			if twin || (c.blocked && slices.Contains(c.After, other.ID)) || j.waitsForTeardown(c, other) {
				c.Needs = union(c.Needs, other.Needs)
			}
		}
	}
	return j.confirmFlakes(ctx)
}

// confirmFlakes reruns the tests that need no fix. The probe is more patient than a test, so only a
// clean run shows that one passes unchanged.
func (j *job) confirmFlakes(ctx context.Context) error {
	for run := 1; run <= cleanRuns; run++ {
		cases := j.open(func(c *testCase) bool { return len(c.Needs) == 0 })
		if len(cases) == 0 {
			break
		}
		j.Say("Rerunning %s unchanged", project.Count(len(cases), "test"))
		outcome, err := j.run(ctx, testsOf(cases), nil)
		if err != nil {
			return err
		}
		for _, c := range cases {
			switch result, ran := outcome.Results[c.ID]; {
			case result.Passed:
				c.verdict = Flaky
			case !ran:
				c.settle(j.session.NotRun(c.Test, outcome))
			case probe.FromResult(result).Cause == probe.Environment:
				c.settle(probe.FromResult(result))
			case !observable(c):
				c.settle(&probe.Finding{Reason: "it fails only in " + c.Browser + ", and darn looks into Chromium alone", Next: "Repair it by hand."})
			case run == cleanRuns:
				c.settle(&probe.Finding{
					Reason: "it passes only when darn waits longer than the test does", Evidence: []string{firstLine(result.Error)},
					Next: "The app has become slower, or the test reads the page too early. Check the app first.",
				})
			}
		}
	}
	return nil
}
