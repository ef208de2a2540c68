package heal

import (
	"context"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/live"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// byDiff follows a rename in the app's diff, where the matcher is not sure but does not object.
func byDiff(ctx context.Context, s *pausedStep, q linkQuery, r match.Ranking) (*Proposal, *Failure) {
	for _, token := range (locator.Chain{q.link()}).Tokens() {
		for _, rename := range s.Diff.Renames(token) {
			renamed := q.link().Renamed(token, rename.New)
			hits := live.Indexes(s.hits(ctx, q.chain[:q.through+1].Replace(q.at, locator.Chain{renamed})))
			given := []locator.Chain{{renamed}}
			if len(hits) > 1 && !q.list && !slices.Contains(hits, -1) {
				// Others have the new name too, but the changed line may also hold the control's own label.
				given, hits = nil, slices.DeleteFunc(hits, func(i int) bool {
					label := s.Screen.Elements[i].Label
					return label == "" || !strings.Contains(rename.At.Text, ">"+label+"<") && !strings.Contains(rename.At.Text,
						`"`+label+`"`)
				})
			}
			if len(hits) == 0 || slices.Contains(hits, -1) || (len(hits) > 1 && !q.list) {
				continue
			}
			pick := match.Candidate{Index: hits[0], Group: hits}
			if len(r.Candidates) > 0 && slices.Contains(nodes(r.Candidates[0]), hits[0]) {
				pick.Probability = r.Candidates[0].Probability
			} else if len(q.was) > 0 {
				continue
			}
			p, failure := propose(ctx, s, q, match.Ranking{Candidates: []match.Candidate{pick}}, 0, ByDiff, given...)
			if p != nil && r.Objection && len(q.was) > 0 && s.Step.Kind != runner.Act && len(q.chain[q.at:q.at+1].Words()) == 0 {
				p.fix.Doubt = reason.New(reason.RenameDisputed, r.Doubt)
			}
			return p, failure
		}
	}
	return nil, nil
}
