package proof

import "github.com/darn-ci/darn/repair/internal/reason"

// stillSensitive asks that the test notices when a changed action is left out, if the old test did.
func stillSensitive(e Evidence) (all []Finding) {
	_, pending := e.NextTrial()
	for _, a := range e.actions {
		switch now, was := e.Tried[a.knockOut()], e.Tried[a.baseKnockOut()]; {
		case a.neededBy != nil:
			all = append(all, holds(a.now, "%s does not go through before %s", called(a.neededBy), a))
		case now == Failed:
			all = append(all, holds(a.now, "the test fails when %s is skipped", a))
		case now == FailedElsewhere:
			all = append(all, holds(a.now, "other tests fail when %s is skipped, and it has lost no effect here", a))
		case now == Passed && was == Failed:
			all = append(all, fails(a.now, reason.New(reason.NoLongerNeeded, a)))
		case now == Passed && was == Passed && (a.sameEffects || !a.renamed):
			all = append(all, holds(a.now, "the test passes without %s, and so did the old one", a))
		case a.sameEffects:
			all = append(all, cannotTell(a.now, "no pair of runs without %s was made; its effects are the same", a))
		case now == Passed:
			all = append(all, unproved(a.now, reason.New(reason.Insensitive, a)))
		case now == NotTried && !pending:
			all = append(all, cannotTell(a.now, "the test was not run without %s, since a person has to look anyway", a))
		default:
			all = append(all, unproved(a.now, reason.New(reason.NoKnockOut, a)))
		}
	}
	return all
}
