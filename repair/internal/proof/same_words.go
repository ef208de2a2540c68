package proof

import "github.com/darn-ci/darn/repair/internal/reason"

// sameWords finds the repairs that give an expectation words which the app's diff does not show.
func sameWords(e Evidence) (all []Finding) {
	for i, r := range e.Repairs {
		if r.Reworded {
			all = append(all, Finding{Reason: reason.New(reason.Reworded), Repair: i})
		}
	}
	return all
}
