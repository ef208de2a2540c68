package repair

import (
	"context"
	"slices"

	"github.com/darn-ci/darn/repair/internal/heal"
	"github.com/darn-ci/darn/repair/internal/proof"
)

// maxKnockOuts is how many of a test's repaired actions are knocked out, one in each run.
const maxKnockOuts = 4

// knockOut skips each repaired action in turn. A test that passes even so does not show that the
// right element was found.
func knockOut(ctx context.Context, j *job) error {
	for range maxKnockOuts {
		skip := map[string]*heal.Fix{}
		open := keep(j.cases.open(), func(c *testCase) bool {
			next := slices.IndexFunc(c.Acted, func(f *heal.Fix) bool { return c.knockOuts[f] == proof.NotTried })
			// A test cannot start while one before it is knocked out.
			if next < 0 || slices.ContainsFunc(c.After, func(id string) bool { return skip[id] != nil }) {
				return false
			}
			skip[c.ID] = c.Acted[next]
			return true
		})
		if len(open) == 0 {
			break
		}
		j.Say("Knocking out a repaired action in %s, which should then fail", open)
		reports, outcome, err := j.runHealing(ctx, open.tests(), heal.Mode{Skip: skip})
		if err != nil {
			return err
		}
		for _, c := range open {
			if result, ran := outcome.Results[c.ID]; ran && reports[c.ID].Skipped && !result.Passed {
				c.knockOuts[skip[c.ID]] = proof.Failed
			} else if ran {
				c.knockOuts[skip[c.ID]] = proof.Passed
			}
		}
	}
	return nil
}
