package proof

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/reason"
)

// noNewError looks for a refused request or an exception after a repaired action, which a test may well not notice.
func noNewError(e Evidence) (all []Finding) {
	for i, act := range e.Healed.Actions {
		if len(e.through(i)) == 0 {
			continue
		}
		for _, event := range e.Healed.During(i) {
			usual := slices.ContainsFunc(e.Base.Events, func(u page.Event) bool {
				return u.Kind == event.Kind && u.Status == event.Status && u.Text == event.Text &&
					observe.Route(u.URL) == observe.Route(event.URL)
			})
			refused := event.Status >= 500 || event.Status >= 400 && event.Method != http.MethodGet && act.Base != nil
			answer := fmt.Sprintf("%s %s answers %d", event.Method, observe.Path(event.URL), event.Status)
			switch {
			case usual, observe.Telemetry(event.URL):
			case refused && act.Base != nil:
				return append(all, Finding{Reason: reason.New(reason.Refused, act.What, answer), Repair: wholeTest})
			case refused:
				all = append(all, e.against(i, reason.New(reason.RequestFails, answer))...)
			case event.Kind == page.Crash:
				all = append(all, e.against(i, reason.New(reason.Throws, reason.Clip(event.Text)))...)
			}
		}
	}
	return all
}
