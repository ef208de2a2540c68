package repair

import (
	"cmp"
	"context"
	"slices"

	"github.com/darn-ci/darn/repair/internal/consult"
	"github.com/darn-ci/darn/repair/internal/heal"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/proof"
	"github.com/darn-ci/darn/repair/internal/reason"
)

// consultModel gives a capable model the tests that have no repair, or a suggestion that may be improved.
func consultModel(ctx context.Context, j *job) error {
	if !j.session.Model.Up() || j.session.ModelPicks {
		return nil
	}
	consultant := &consult.Consultant{Session: j.session, Run: j.run, Say: j.Say}
	// A test comes after those that it waits for.
	for _, c := range slices.SortedStableFunc(slices.Values(j.cases), func(a, b *testCase) int {
		return len(a.After) - len(b.After)
	}) {
		about, due := caseFor(j, c)
		if !due {
			continue
		}
		r, err := consultant.Repair(ctx, about)
		if err != nil {
			return err
		}
		if c.diagnosis = r.Sentence; r.Passes {
			adopt(j, c, about.Patch, r.Patch)
		} else if c.declined() {
			c.redecline(c.outcome.Reason.With(r.Tried...))
		}
	}
	return nil
}

// caseFor says what the model is to know of a test, and whether it is due at all.
func caseFor(j *job, c *testCase) (about consult.Case, due bool) {
	passing := keep(j.cases.open(), observable)
	about = consult.Case{
		Test: c.Test, Earlier: c.Original, Compared: j.session.Followed[c.ID], Patch: passing.fixes(),
		Passing: keep(passing, func(other *testCase) bool { return other != c }).tests(),
	}
	if _, err := j.session.Guarded(union(about.Patch, c.Needs)); err == nil {
		about.Patch = union(about.Patch, c.Needs)
	}
	why := c.outcome.Reason
	switch {
	case !observable(c) || c.baseError != "" || c.outcome.Verdict == Flaky || why != nil && why.Kind == reason.OwnFault:
	case why == nil:
		o := proof.Judge(c.evidence, proof.AcceptNothing)
		due = about.Compared && consult.Improvable(c.evidence.Comparison) &&
			(o.Reason != nil || len(c.evidence.Objections) == 0)
	case why.Kind == reason.Blocked:
		due = !slices.ContainsFunc(j.cases, func(other *testCase) bool {
			return slices.Contains(c.After, other.ID) && other.declined()
		})
	default:
		about.Finding, due = why.String(), worthAsking(c)
	}
	// With no model left, a test may still pass by what that has written for another.
	reaching := consult.Reaching(about.Patch, c.Test, j.session.Tests)
	return about, due && (j.session.Model.Up() || slices.ContainsFunc(reaching, (*heal.Fix).Written))
}

// worthAsking reports whether a test is red for something that a model could look into.
func worthAsking(c *testCase) bool {
	return c.declined() && observable(c) && c.outcome.Verdict != Environment && c.baseError == "" &&
		!slices.Contains([]*reason.Kind{reason.OptedOut, reason.NotInSuite, reason.Skipped, reason.Slow, reason.Hasty},
			c.outcome.Reason.Kind)
}

// adopt puts a patch in the place of the one before, for a test that passes with it and the others that it bears on.
func adopt(j *job, c *testCase, before, after []*heal.Fix) {
	added := observe.Without(after, before)
	for _, other := range j.cases {
		reopens := other.declined() && (other == c || other.twinOf(c))
		fixes := added
		if reopens {
			fixes = after
		}
		needs := union(keep(other.Needs, func(f *heal.Fix) bool { return slices.Contains(after, f) }),
			consult.Reaching(fixes, other.Test, j.session.Tests))
		if len(needs) == 0 || !reopens && (other.outcome.Verdict != "" || slices.Equal(needs, other.Needs)) {
			continue
		}
		if againstTheApp(other) && other.passedOnBase {
			other.sawFault = reason.New(reason.SawFault, other.outcome.Reason)
		}
		other.brokeAt, other.rewritten = cmp.Or(other.firstBreak(), other.failingStep()), true
		other.Report = heal.Report{Needs: needs, Original: j.session.Baseline.Whole(other.ID)}
		other.uncompared, other.examined = !j.session.Followed[other.ID], false
		other.outcome, other.evidence = proof.Outcome{}, proof.Evidence{Tried: map[observe.Trial]proof.Tried{}}
	}
}
