package proof

import "github.com/darn-ci/darn/repair/internal/reason"

// sameThing finds the repairs that may be of another element, or may go another way, than the test means. One that is
// only tentative is borne out if some test fails without its action.
func sameThing(e Evidence) (all []Finding) {
	for i, r := range e.Repairs {
		if r.Doubt != nil {
			all = append(all, Finding{Reason: r.Doubt, Repair: i})
		} else if r.Tentative != nil && !r.Confirmed {
			all = append(all, Finding{Reason: reason.New(reason.NotConfirmed, r.Tentative), Repair: i})
		}
	}
	return all
}
