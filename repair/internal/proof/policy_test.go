package proof

import (
	"slices"
	"strings"
	"testing"

	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/result"
	"github.com/darn-ci/darn/repair/internal/runner"
)

func TestOnlyAProvedRepairIsStrong(t *testing.T) {
	doubt, wording := reason.New(reason.RowMoved), reason.New(reason.Reworded, "here", "b", "a")
	type reasons = []*reason.Reason
	for name, c := range map[string]struct {
		against  reasons
		accepted Accept
		verdict  result.Verdict
		next     string
	}{
		"nothing":          {nil, AcceptAll, repaired, ""},
		"doubt":            {reasons{doubt}, AcceptWording, suggested, "--accept-all"},
		"accepted doubt":   {reasons{doubt}, AcceptAll, repaired, ""},
		"wording":          {reasons{wording}, AcceptNothing, suggested, "--accept-wording"},
		"accepted wording": {reasons{wording}, AcceptWording, repaired, ""},
		"wording and more": {reasons{wording, doubt}, AcceptWording, suggested, "--accept-all"},
	} {
		got, proved := Judge(Evidence{Objections: c.against}, c.accepted), c.against == nil
		if got.Verdict != c.verdict || (got.Proof == result.Strong) != proved || (got.LookAt == "") != proved ||
			got.Accepted != (!proved && c.verdict == repaired) || !strings.Contains(string(got.Next), c.next) {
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
		got := Judge(Evidence{Reruns: []Rerun{passed, rerun}}, AcceptAll)
		red := slices.Contains([]result.Verdict{result.Unrepaired, result.Environment}, got.Verdict)
		if !red || got.Reason.Kind != want || got.Proof != "" {
			t.Errorf("%+v: got %+v", rerun, got)
		}
	}
}

func TestNothingThatIsAcceptedMakesUpForABlindCheck(t *testing.T) {
	e := Evidence{Objections: []*reason.Reason{reason.New(reason.RowMoved), reason.New(reason.NoLongerChecked, "it")}}
	if got := Judge(e, AcceptAll); got.Verdict != unrepaired || got.Accepted {
		t.Errorf("got %+v", got)
	}
}

func TestThePolicyHasEveryCause(t *testing.T) {
	for cause := reason.Undecided; cause <= reason.Unproved; cause++ {
		if policy[cause].verdict == "" {
			t.Errorf("cause %d has no verdict", cause)
		}
	}
}
