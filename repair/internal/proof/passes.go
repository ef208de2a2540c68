package proof

import "github.com/darn-ci/darn/repair/internal/reason"

// passes fails if a run with the patch alone did not pass. A test that did not run has not passed.
func passes(e Evidence) []Finding {
	for _, run := range e.Reruns {
		why := reason.FromResult(run.Result)
		switch {
		case run.NotRun != nil:
			why = run.NotRun.Within(reason.NotVerified)
		case run.Passed:
			continue
		case why.Cause != reason.Environment:
			why = reason.New(reason.FailsPatched).With(reason.FirstLine(run.Error))
		}
		return []Finding{fails(nil, why)}
	}
	if len(e.Reruns) == 0 {
		return nil
	}
	return []Finding{holds(nil, "the test passed %d of %d runs with the patch alone", len(e.Reruns), len(e.Reruns))}
}
