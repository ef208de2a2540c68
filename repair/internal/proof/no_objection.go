package proof

import "github.com/darn-ci/darn/repair/internal/reason"

// noObjection passes on what was held against the patch before it ran.
func noObjection(e Evidence) (all []Finding) {
	for _, why := range e.Objections {
		if why.Cause == reason.Unproved || why.Cause == reason.Wording {
			all = append(all, unproved(nil, why))
		} else {
			all = append(all, fails(nil, why))
		}
	}
	return all
}
