package repair

import (
	"slices"

	"github.com/darn-ci/darn/repair/internal/heal"
	"github.com/darn-ci/darn/repair/internal/proof"
	"github.com/darn-ci/darn/repair/internal/reason"
)

// withholdShared keeps a test from turning green by the edits of others, where its own proof does not allow that. Of
// the edits that it needs, the one that serves the fewest tests is held against those.
func withholdShared(j *job, accepted proof.Accept, kind *reason.Kind) {
	for {
		written := keep(j.cases.open(), func(c *testCase) bool {
			return proof.Judge(c.evidence, accepted).Verdict == Repaired
		})
		fixes := written.fixes()
		at := slices.IndexFunc(j.cases, func(c *testCase) bool {
			passes := c.Failure == nil && len(c.Needs) > 0
			return passes && !slices.Contains(written, c) && len(union(fixes, c.Needs)) == len(fixes)
		})
		if at < 0 {
			return
		}
		users := func(fix *heal.Fix) cases {
			return keep(written, func(c *testCase) bool { return slices.Contains(c.Needs, fix) })
		}
		fix := slices.MinFunc(j.cases[at].Needs, func(a, b *heal.Fix) int { return len(users(a)) - len(users(b)) })
		for _, c := range users(fix) {
			c.object(reason.New(kind, fix.Site, j.cases[at].Title))
		}
	}
}
