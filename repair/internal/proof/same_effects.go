package proof

import (
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/reason"
)

// sameEffects holds what an action causes against what it caused on the base deployment. It looks at the actions that
// the patch changes, and at the one before each step that it adds or each check that it changes.
func sameEffects(t *traces) (all []Finding) {
	var due []int
	for i, p := range t.pairs {
		switch {
		case p.changed && p.now.acts():
			due = append(due, i)
		case (p.changed || p.was == nil) && t.lastAction(i) >= 0:
			due = append(due, t.lastAction(i))
		}
	}
	slices.Sort(due)
	for _, i := range slices.Compact(due) {
		all = append(all, t.compareEffects(i))
	}
	return all
}

func (t *traces) compareEffects(i int) Finding {
	p, c := t.pairs[i], t.changeAt(i)
	what := called(p.now.Step)
	why := t.newFault(p, c, what)
	if why == nil && c.traced {
		why = t.otherRequests(p, c, what)
	}
	if why == nil && c.pagesSeen() {
		why = t.otherPage(p, c, what)
	}
	switch shared := t.shared(c); {
	case why != nil:
		return fails(p.now.Step, why)
	case p.was.screen == nil:
		return cannotTell(p.now.Step, "no baseline shows what %s used to do", what)
	case shared != "":
		return holds(p.now.Step, "as before, %s %s", what, shared)
	case c.traced && c.pagesSeen():
		return holds(p.now.Step, "%s had no effect that it could lose", what)
	}
	return cannotTell(p.now.Step, "no later step shows the page after %s", what)
}

// newFault looks for a refused request or an exception after the action, which a test may well not notice.
func (t *traces) newFault(p pair, c change, what string) (why *reason.Reason) {
	for _, e := range observe.NewFaults(t.base, t.patched, c.now.events) {
		switch fault := reason.Clip(observe.DescribeFault(e)); {
		case observe.Tolerable(e):
		case e.Status >= 400 && p.was.Traced:
			return reason.New(reason.Refused, what, fault)
		case why == nil:
			why = reason.New(reason.NewFault, what, fault)
		}
	}
	return why
}

// otherRequests lets a request come a step early or late.
func (t *traces) otherRequests(p pair, c change, what string) *reason.Reason {
	sent := observe.Writes(c.laterEvents)
	missing := strings.Join(observe.Without(observe.Writes(c.was.events), sent), ", ")
	extra := strings.Join(observe.Without(observe.Writes(c.now.events), observe.Writes(t.base.Events)), ", ")
	switch {
	case missing != "" && extra != "":
		return reason.New(reason.SendsOther, what, extra, missing)
	case missing != "" && len(sent) == 0 && p.changed && p.seen() && !p.renamed():
		return reason.New(reason.DeadControl, what, missing)
	case missing != "":
		return reason.New(reason.SendsLess, what, missing)
	case extra != "":
		return reason.New(reason.SendsMore, what, extra)
	case c.from != "" && c.to == "":
		return reason.New(reason.StaysOnPage, what, c.from)
	case p.changed && c.from != c.to && c.from != "":
		return reason.New(reason.LeadsElsewhere, what, c.to, c.from)
	case p.renamed() && c.sameRequest() == "" && slices.ContainsFunc(c.was.events, func(e page.Event) bool {
		return e.Body != "" && len(observe.Writes([]page.Event{e})) > 0
	}):
		return reason.New(reason.SendsOtherData, what)
	}
	return nil
}

// otherPage lets a redesign change some of what an action brings up. That may be nothing if the control has another
// name as well, and less than half if the test needs another step to get there.
func (t *traces) otherPage(p pair, c change, what string) *reason.Reason {
	missing, staying := t.missing(c), c.staying()
	tooMany := len(missing) == len(c.was.appeared) || p.renamed() || c.extended && 2*len(missing) >= len(c.was.appeared)
	switch {
	case len(missing) > 0 && tooMany && len(c.later) > 0:
		return reason.New(reason.BringsOther, what, quoted(c.later), quoted(missing))
	case len(missing) > 0 && len(c.later) == 0:
		return reason.New(reason.BringsNothing, what, quoted(missing))
	case len(staying) > 0 && c.from == "":
		return reason.New(reason.LeavesText, what, quoted(staying))
	case len(c.lostRows()) > 0 && c.from == "":
		return reason.New(reason.TakesMore, what, quoted(c.lostRows()))
	case c.was.restyled && !c.now.restyled && !c.now.changesText() && len(c.now.events) == 0 && p.changed && p.seen() &&
		p.was.screen.Control(p.was.hits[0]) >= 0:
		return reason.New(reason.ChangesNothing, what)
	}
	return nil
}
