package proof

import "github.com/darn-ci/darn/repair/internal/reason"

// stillSensitive finds the repairs without whose action the test passes all the same, or of which that is not known.
// An asserted element has no action to skip, so there a sure match has to do.
func stillSensitive(e Evidence) (all []Finding) {
	for i, r := range e.Repairs {
		switch {
		case e.Unobserved, !r.Acts && r.Doubt != nil:
			all = append(all, Finding{Reason: reason.New(reason.Unchecked), Repair: i})
		case r.Acts && r.KnockOut == NotTried:
			all = append(all, Finding{Reason: reason.New(reason.NoKnockOut, r.Action), Repair: i})
		case r.Acts && r.KnockOut == Passed:
			all = append(all, Finding{Reason: reason.New(reason.Insensitive, r.Action), Repair: i})
		}
	}
	return all
}
