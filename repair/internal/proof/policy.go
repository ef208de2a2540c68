package proof

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/result"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// policy says what each cause of a finding makes of a test. With none against it, a test is repaired.
var policy = map[reason.Cause]struct {
	verdict result.Verdict
	// acceptedBy is the least that a person must accept for the finding not to count.
	acceptedBy Accept
}{
	reason.Environment: {verdict: result.Environment},
	reason.Broken:      {verdict: result.Bug},
	reason.Gone:        {verdict: result.Removed},
	reason.Undecided:   {verdict: result.Unrepaired},
	reason.Doubt:       {verdict: result.Suggested, acceptedBy: AcceptAll},
	reason.Wording:     {verdict: result.Suggested, acceptedBy: AcceptWording},
	reason.Unproved:    {verdict: result.Suggested, acceptedBy: AcceptAll},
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
	// Proof is empty unless the test passes with its patch.
	Proof result.Proof
	// Accepted is set if the verdict would be Suggested, but for what a person has accepted beforehand.
	Accepted bool
	// Reason is why the test stays red, and LookAt the one thing that a person must look at if it is suggested.
	Reason   *reason.Reason
	LookAt   string
	Checks   []result.Check
	Evidence []string
	Next     reason.Advice
	// Step is the one that Reason or LookAt is about, if that is known. Sites holds the places in the patched source of
	// all steps that a check counts against.
	Step  *runner.Step
	Sites []locator.Site
}

// Decline returns the outcome for a test that stays red.
func Decline(why *reason.Reason) Outcome {
	return Outcome{Verdict: policy[why.Cause].verdict, Reason: why, Evidence: why.Evidence, Next: why.Next}
}

// Judge returns the outcome for a patched test by the evidence so far. It is final once that has the reruns.
func Judge(e Evidence, accepted Accept) Outcome {
	findings := e.Findings()
	against := against(findings)
	o, needed := Outcome{Verdict: result.Repaired, Proof: result.Strong}, AcceptNothing
	for _, f := range against {
		needed = max(needed, policy[f.Reason.Cause].acceptedBy)
	}
	switch {
	case len(against) == 0:
	case against[0].Fatal():
		o = Decline(against[0].Reason)
	case needed > accepted:
		o.Verdict, o.Proof, o.LookAt = result.Suggested, result.Weak, against[0].Reason.String()
		o.Next = reason.Advice("If the change is right, run again with " + acceptFlags[needed] + ".")
	default:
		o.Proof, o.Accepted, o.LookAt = result.Weak, true, against[0].Reason.String()
	}
	if o.Checks, o.Sites = summarize(findings), sites(against); len(against) > 0 {
		o.Step = against[0].Step
	}
	return o
}

func against(findings []Finding) []Finding {
	findings = slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Reason == nil })
	slices.SortStableFunc(findings, func(a, b Finding) int { return gravity(b) - gravity(a) })
	return findings
}

// Weight says how much counts against a patch. One grave finding outweighs any number of lesser ones.
func (c Comparison) Weight() (weight int) {
	for _, f := range c.Against() {
		weight += 1 << (8 * gravity(f))
	}
	return weight
}

// Fatal reports whether the finding leaves the test red.
func (f Finding) Fatal() bool {
	return f.Reason != nil && policy[f.Reason.Cause].verdict != result.Suggested
}

// gravity orders findings by how much a person needs to know of them.
func gravity(f Finding) int {
	switch {
	case f.Fatal() && f.Reason.Cause == reason.Environment:
		return 7
	case f.Fatal():
		return 6
	case f.Reason != nil && f.Result == result.Fails:
		return 5
	case f.Reason != nil && f.Reason.Cause != reason.Wording:
		return 4
	case f.Reason != nil:
		return 3
	case f.Result == result.CannotTell:
		return 2
	}
	return 1
}

// summarize returns one entry for each check that has findings, with the gravest of them.
func summarize(findings []Finding) (checks []result.Check) {
	const most = 3
	for len(findings) > 0 {
		name := findings[0].Check
		end := cmp.Or(max(slices.IndexFunc(findings, func(f Finding) bool { return f.Check != name }), 0), len(findings))
		gravest := slices.MaxFunc(findings[:end], func(a, b Finding) int { return gravity(a) - gravity(b) })
		var said []string
		for _, f := range findings[:end] {
			if f.Reason != nil {
				f.Evidence = f.Reason.String()
			}
			if gravity(f) == gravity(gravest) && !slices.Contains(said, f.Evidence) && len(said) < most {
				said = append(said, f.Evidence)
			}
		}
		checks = append(checks, result.Check{Name: name, Result: gravest.Result, Evidence: strings.Join(said, "; ")})
		findings = findings[end:]
	}
	return checks
}
