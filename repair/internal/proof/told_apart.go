package proof

import (
	"slices"

	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/reason"
)

// toldApart asks, where a control has another name, that the test does not pass with the one beside it too.
func toldApart(e Evidence) (all []Finding) {
	_, pending := e.NextTrial()
	for _, a := range e.actions {
		switch tried := e.Tried[a.swap()]; {
		case !a.renamed:
		case a.neighbour == nil:
			all = append(all, cannotTell(a.now, "the control of %s has no neighbour that is safe to try", a))
		case tried == Failed:
			all = append(all, holds(a.now, "the test fails with the neighbour %s for %s", page.Describe(*a.neighbour), a))
		case tried == Passed:
			all = append(all, fails(a.now, reason.New(reason.NotToldApart, where(a.now), page.Describe(*a.neighbour))))
		case tried == NotTried && pending && slices.Contains(a.trials(e.Tried), a.swap()):
			all = append(all, unproved(a.now, reason.New(reason.NoSwap, where(a.now))))
		default:
			all = append(all, cannotTell(a.now, "the test was not run with the neighbour %s for %s",
				page.Describe(*a.neighbour), a))
		}
	}
	return all
}
