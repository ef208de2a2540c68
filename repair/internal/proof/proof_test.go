package proof

import (
	"slices"
	"strings"
	"testing"

	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/result"
	"github.com/darn-ci/darn/repair/internal/runner"
)

func post(path, body string) page.Event {
	return page.Event{Kind: page.Request, Method: "POST", URL: "http://app" + path, Body: body}
}

func visit(path string) page.Event {
	return page.Event{Kind: page.Navigation, Method: "GET", URL: "http://app" + path}
}

func answer(method, path string, status int) page.Event {
	return page.Event{Kind: page.Failure, Method: method, URL: "http://app" + path, Status: status}
}

// click returns the evidence of a test that opens a page, and makes one repaired click.
func click(base, now []page.Event) Evidence {
	trace := func(events []page.Event, seen *observe.Step) observe.Trace {
		return observe.Trace{
			Events:  append([]page.Event{visit("/")}, events...),
			Actions: []observe.Action{{What: "click on Save", Event: 1, Base: seen}},
		}
	}
	return Evidence{
		Base: trace(base, nil), Healed: trace(now, &observe.Step{}),
		Repairs: []Repair{{Action: "the click", Actions: []int{0}, Acts: true, KnockOut: Failed, Confirmed: true}},
	}
}

func TestChecksCompareWhatAnActionCaused(t *testing.T) {
	type events = []page.Event
	save, crash := post("/items/7", "a"), page.Event{Kind: page.Crash, Text: "x is undefined"}
	for name, c := range map[string]struct {
		base, now  events
		relabelled bool
		kind       *reason.Kind
		verdict    result.Verdict
	}{
		"another id":       {events{save}, events{post("/items/9", "a")}, false, nil, result.Repaired},
		"telemetry":        {events{save}, events{save, post("/collect", "")}, false, nil, result.Repaired},
		"a usual error":    {events{crash}, events{crash}, false, nil, result.Repaired},
		"a missing icon":   {nil, events{answer("GET", "/icon", 404)}, false, nil, result.Repaired},
		"other data":       {events{save}, events{post("/items/7", "b")}, false, nil, result.Repaired},
		"and other label":  {events{save}, events{post("/items/7", "b")}, true, reason.SendsOtherData, result.Suggested},
		"another request":  {events{save}, events{post("/drafts", "a")}, false, reason.SendsOther, result.Suggested},
		"one request more": {events{save}, events{save, post("/mail", "")}, false, reason.SendsMore, result.Suggested},
		"one request less": {events{save, post("/mail", "")}, events{save}, false, reason.SendsLess, result.Suggested},
		"no request":       {events{save}, nil, false, reason.DeadControl, result.Bug},
		"no new page":      {events{visit("/done")}, nil, false, reason.StaysOnPage, result.Suggested},
		"a refusal":        {events{save}, events{save, answer("POST", "/items/7", 422)}, false, reason.Refused, result.Bug},
		"an exception":     {nil, events{crash}, false, reason.Throws, result.Repaired},
	} {
		e := click(c.base, c.now)
		e.Repairs[0].Relabelled = c.relabelled
		var kind *reason.Kind
		if found := Find(e); len(found) > 0 {
			kind = found[0].Kind
		}
		if got := Judge(e, AcceptNothing); kind != c.kind || got.Verdict != c.verdict {
			t.Errorf("%s: got %s, for %v", name, got.Verdict, Find(e))
		}
	}
}

func TestAnActionThatNoRepairTouchedIsNotHeldAgainstOne(t *testing.T) {
	e := click([]page.Event{post("/items", "")}, []page.Event{answer("POST", "/other", 500)})
	e.Repairs[0].Actions = nil
	if found := Find(e); len(found) > 0 {
		t.Error(found)
	}
}

func TestPolicy(t *testing.T) {
	doubt, tentative := reason.New(reason.OtherWay), reason.New(reason.Guessed)
	const all, wording, repaired, suggested = "--accept-all", "--accept-wording", result.Repaired, result.Suggested
	for name, c := range map[string]struct {
		repairs  []Repair
		accepted Accept
		verdict  result.Verdict
		proof    result.Proof
		next     string
	}{
		"no repair":        {nil, AcceptNothing, result.Flaky, "", "race"},
		"sensitive":        {[]Repair{{Acts: true, KnockOut: Failed}}, AcceptNothing, repaired, result.Strong, ""},
		"only asserted":    {[]Repair{{}}, AcceptNothing, repaired, result.Strong, ""},
		"insensitive":      {[]Repair{{Acts: true, KnockOut: Passed}}, AcceptNothing, repaired, result.Weak, "by eye"},
		"not knocked out":  {[]Repair{{Acts: true}}, AcceptNothing, repaired, result.Weak, ""},
		"borne out":        {[]Repair{{Tentative: tentative, Confirmed: true}}, AcceptNothing, repaired, result.Strong, ""},
		"not borne out":    {[]Repair{{Tentative: tentative}}, AcceptWording, suggested, result.Strong, all},
		"doubt":            {[]Repair{{Doubt: doubt, Confirmed: true}}, AcceptWording, suggested, result.Weak, all},
		"accepted doubt":   {[]Repair{{Doubt: doubt}}, AcceptAll, repaired, result.Weak, ""},
		"wording":          {[]Repair{{Reworded: true}}, AcceptNothing, suggested, result.Strong, wording},
		"accepted wording": {[]Repair{{Reworded: true}}, AcceptWording, repaired, result.Strong, ""},
		"wording and more": {[]Repair{{Tentative: tentative}, {Reworded: true}}, AcceptNothing, suggested,
			result.Strong, all},
	} {
		got := Judge(Evidence{Repairs: c.repairs, Reruns: []Rerun{{Result: runner.Result{Passed: true}}}}, c.accepted)
		next := strings.Contains(string(got.Next), c.next) && (c.next == "") == (got.Next == "")
		if got.Verdict != c.verdict || got.Proof != c.proof || !next {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestNothingThatIsAcceptedMakesUpForARerun(t *testing.T) {
	passed := Rerun{Result: runner.Result{Passed: true}}
	refused := runner.Result{Error: "refused", Failure: runner.Unreachable, Details: []string{"ECONNREFUSED"}}
	for want, rerun := range map[*reason.Kind]Rerun{
		reason.FailsPatched: {Result: runner.Result{Error: "timeout"}},
		reason.Unreachable:  {Result: refused},
		reason.NotVerified:  {NotRun: reason.New(reason.Skipped)},
	} {
		got := Judge(Evidence{Repairs: []Repair{{}}, Reruns: []Rerun{passed, rerun}}, AcceptAll)
		red := slices.Contains([]result.Verdict{result.Unrepaired, result.Environment}, got.Verdict)
		if !red || got.Reason.Kind != want || got.Proof != "" {
			t.Errorf("%+v: got %+v", rerun, got)
		}
	}
}

func TestThePolicyHasEveryCause(t *testing.T) {
	for cause := reason.Undecided; cause <= reason.Weak; cause++ {
		if policy[cause].verdict == "" {
			t.Errorf("cause %d has no verdict", cause)
		}
	}
}

func TestABugThatIsHeldAgainstOneRepairLeavesTheTestRed(t *testing.T) {
	e := Evidence{Repairs: []Repair{{Reworded: true}, {Doubt: reason.New(reason.CheckFails, "the total")}}}
	if got := Judge(e, AcceptAll); got.Verdict != result.Bug {
		t.Errorf("got %+v", got)
	}
}
