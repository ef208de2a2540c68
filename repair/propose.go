package repair

import (
	"context"
	"slices"

	"github.com/darn-ci/darn/repair/internal/heal"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
)

const (
	// maxHealingRuns allows a first look, a second at a slow page, a few changes of steps, and the model's attempts.
	maxHealingRuns = 10
	maxRetraces    = 2
)

// propose reruns the failing tests with healing. A small model is asked only in a later run, about what
// is still broken then: a test that was merely flaky costs no call.
func propose(ctx context.Context, j *job) error {
	var mode heal.Mode
	next := keep(j.cases.open(), observable)
	j.session.ModelPicks = len(next) > 0 && j.session.Model.Up() && j.session.Model.Small(ctx)
	for round := 1; len(next) > 0 && round <= maxHealingRuns; round++ {
		switch {
		case round == 1:
			j.Say("Looking for what broke in %s", next)
		case mode.Ask:
			j.Say("Asking the model about %s", next)
		default:
			j.Say("Looking again at %s", next)
		}
		mode.Heal = map[string]bool{}
		for _, c := range next {
			mode.Heal[c.ID] = true
		}
		reports, _, err := j.runHealing(ctx, next.tests(), mode)
		if err != nil {
			return err
		}
		again := map[string]bool{}
		for _, c := range next {
			c.Report = reports[c.ID]
			again[c.ID] = c.Ask || c.Rerun || (c.RetryPatiently && round == 1)
			mode.Ask = mode.Ask || c.Ask
		}
		mode.Impatient = true
		next = keep(j.cases.open(), func(c *testCase) bool {
			stale := j.session.Withdrawn(c.Needs) || j.session.FixedByAnotherTest(c.ID, c.Report)
			follows := slices.ContainsFunc(c.After, func(id string) bool { return again[id] })
			return observable(c) && (again[c.ID] || stale || follows)
		})
	}
	for _, c := range keep(j.cases.open(), observable) {
		switch {
		case j.session.Withdrawn(c.Needs) || (c.Rerun && c.Failure != nil):
			c.Needs = nil
			c.decline(reason.New(reason.OutOfRuns, maxHealingRuns))
		case c.Failure != nil:
			c.decline(c.Failure.Reason)
		}
	}
	return nil
}

// retrace takes the new ways to a control on the base deployment, where they may have led to one already.
func retrace(ctx context.Context, j *job) error {
	// A test is stopped at the first such way, so one with several is run for each.
	for range maxRetraces {
		open := keep(j.cases.open(), func(c *testCase) bool { return slices.ContainsFunc(c.Needs, (*heal.Fix).Unretraced) })
		if len(open) == 0 || !j.Base.Exists() {
			break
		}
		j.Say("Checking on %s that the controls of %s have moved", j.Base, open)
		if _, err := j.run(ctx, runner.Run{On: j.Base, Tests: open.tests(), Observer: j.session.Retracer()}); err != nil {
			return err
		}
	}
	for _, c := range keep(j.cases.open(), observable) {
		for _, fix := range c.Needs {
			if fix.Unretraced() {
				fix.Doubt = reason.New(reason.NotRetraced)
			}
			if why := fix.ExistedBefore(); why != nil {
				c.decline(why)
			}
		}
	}
	return nil
}

// shareFixes gives a test the fixes of those that must pass before it, and those of its twin in
// Chromium if it runs in a browser that darn cannot look into.
func shareFixes(_ context.Context, j *job) error {
	for _, c := range j.cases.open() {
		for _, other := range j.cases {
			twin := c.twinOf(other)
			if twin && other.declined() && !c.declined() {
				c.outcome, c.passedOnBase, c.baseError = other.outcome, other.passedOnBase, other.baseError
			}
			follows := c.blocked && slices.Contains(c.After, other.ID)
			tornDown := len(c.Needs) == 0 && runner.SameTeardown(j.session.Errors[c.ID], j.session.Errors[other.ID])
			if twin || follows || tornDown {
				c.Needs = union(c.Needs, other.Needs)
			}
		}
	}
	return nil
}
