package proof

import (
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/reason"
)

// sameEffects holds what each repaired action caused against what it caused on the base deployment. A request may
// come a step early or late, so the rest of the test counts too.
func sameEffects(e Evidence) (all []Finding) {
	base, now := e.Base, e.Healed
	for i, act := range now.Actions {
		repairs := e.through(i)
		if len(repairs) == 0 || act.Base == nil || act.Base.Action < 0 {
			continue
		}
		was, since := base.During(act.Base.Action), now.Events[act.Event:]
		missing := strings.Join(observe.Without(observe.Writes(was), observe.Writes(since)), ", ")
		extra := strings.Join(observe.Without(observe.Writes(now.During(i)), observe.Writes(base.Events)), ", ")
		left := observe.Leaves(base.Events[:base.Actions[act.Base.Action].Event], was)
		relabelled := slices.ContainsFunc(repairs, func(r Repair) bool { return r.Relabelled })
		switch {
		case missing != "" && extra != "":
			all = append(all, e.against(i, reason.New(reason.SendsOther, extra, missing))...)
		case missing != "":
			all = append(all, e.against(i, reason.New(reason.SendsLess, missing))...)
			if len(observe.Writes(since)) == 0 {
				return append(all, Finding{Reason: reason.New(reason.DeadControl, act.What, missing), Repair: wholeTest})
			}
		case extra != "":
			all = append(all, e.against(i, reason.New(reason.SendsMore, extra))...)
		case left && !observe.Leaves(now.Events[:act.Event], since):
			all = append(all, e.against(i, reason.New(reason.StaysOnPage))...)
		case relabelled && len(observe.Without(bodies(was), append(bodies(since), ""))) > 0:
			all = append(all, e.against(i, reason.New(reason.SendsOtherData))...)
		}
	}
	return all
}

// bodies returns the digests of what the writes among events sent.
func bodies(events []page.Event) (all []string) {
	for _, e := range events {
		if len(observe.Writes([]page.Event{e})) > 0 {
			all = append(all, e.Body)
		}
	}
	return all
}
