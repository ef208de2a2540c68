package proof

import (
	"slices"

	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/result"
)

// policy says what each cause of a finding makes of a test. With no finding, a test is repaired with a strong proof,
// or flaky if it needed no repair.
var policy = map[reason.Cause]struct {
	verdict result.Verdict
	weak    bool
	// acceptedBy is the least that a person must accept for the finding not to count.
	acceptedBy Accept
}{
	reason.Environment: {verdict: result.Environment},
	reason.Broken:      {verdict: result.Bug},
	reason.Gone:        {verdict: result.Removed},
	reason.Undecided:   {verdict: result.Unrepaired},
	reason.Doubt:       {verdict: result.Suggested, acceptedBy: AcceptAll},
	reason.Wording:     {verdict: result.Suggested, acceptedBy: AcceptWording},
	reason.Tentative:   {verdict: result.Repaired}, // sameThing makes a doubt of one that no knock-out bears out
	reason.Weak:        {verdict: result.Repaired, weak: true},
}

// Accept is how much of what is only suggested a person has accepted beforehand.
type Accept int

// The levels, each of which takes in those before it.
const (
	AcceptNothing Accept = iota
	AcceptWording
	AcceptAll
)

var acceptFlags = map[Accept]string{AcceptWording: "--accept-wording", AcceptAll: "--accept-all"}

// Outcome is the judgement of one test, as a plain value.
type Outcome struct {
	Verdict result.Verdict
	// Proof is empty unless the test passes with a repair.
	Proof result.Proof
	// Reason is nil in that case, where the repairs have their own.
	Reason   *reason.Reason
	Evidence []string
	Next     reason.Advice
}

// Decline returns the outcome for a test that stays red.
func Decline(why *reason.Reason) Outcome {
	return Outcome{Verdict: policy[why.Cause].verdict, Reason: why, Evidence: why.Evidence, Next: why.Next}
}

// Judge returns the outcome for a test by the evidence so far. It is final once that has the reruns.
func Judge(e Evidence, accepted Accept) Outcome {
	findings := Find(e)
	if i := slices.IndexFunc(findings, Finding.Fatal); i >= 0 {
		return Decline(findings[i].Reason)
	}
	if len(e.Repairs) == 0 {
		flaky := reason.New(reason.Flaky)
		return Outcome{Verdict: result.Flaky, Reason: flaky, Next: flaky.Next}
	}
	o, needed, reserved := Outcome{Verdict: result.Repaired, Proof: result.Strong}, accepted, map[int]bool{}
	for _, f := range findings {
		switch rule := policy[f.Cause]; {
		case rule.weak:
			if o.Proof = result.Weak; f.Kind != reason.Unchecked {
				o.Evidence = append(o.Evidence, f.String())
			}
			if f.Next != "" {
				o.Next = f.Next
			}
		case rule.acceptedBy > accepted:
			// A person is given one thing to look at for each repair.
			if o.Verdict, needed = rule.verdict, max(needed, rule.acceptedBy); !reserved[f.Repair] {
				o.Evidence, reserved[f.Repair] = append(o.Evidence, "only suggested: "+f.String()), true
			}
		}
	}
	if needed > accepted {
		o.Next = reason.Advice("If the change is right, run again with " + acceptFlags[needed] + ".")
	}
	return o
}
