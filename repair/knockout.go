package repair

import (
	"context"
	"slices"

	"github.com/darn-ci/darn/repair/internal/probe"
	"github.com/darn-ci/darn/repair/internal/project"
)

// maxKnockOuts is how many of a test's repaired actions are knocked out, one in each run.
const maxKnockOuts = 4

// knockOut skips each repaired action in turn. A test that passes even so does not show that the
// right element was found.
func (j *job) knockOut(ctx context.Context) error {
	for range maxKnockOuts {
		skip := map[string]*probe.Fix{}
		cases := j.open(func(c *testCase) bool {
			next := slices.IndexFunc(c.Acted, func(f *probe.Fix) bool { _, tried := c.knockedOut[f]; return !tried })
			// A test cannot start while one before it is knocked out.
			if next < 0 || slices.ContainsFunc(c.After, func(id string) bool { return skip[id] != nil }) {
				return false
			}
			skip[c.ID] = c.Acted[next]
			return true
		})
		if len(cases) == 0 {
			break
		}
		j.Say("Knocking out a repaired action in %s, which should then fail", project.Count(len(cases), "test"))
		observer := j.session.Probe(probe.Mode{Skip: skip})
		outcome, err := j.run(ctx, testsOf(cases), observer)
		if err != nil {
			return err
		}
		accounts := observer.Accounts(testsOf(cases), outcome)
		for _, c := range cases {
			if result, ran := outcome.Results[c.ID]; ran {
				if c.knockedOut == nil {
					c.knockedOut = map[*probe.Fix]bool{}
				}
				c.knockedOut[skip[c.ID]] = accounts[c.ID].Skipped && !result.Passed
			}
		}
	}
	return nil
}
