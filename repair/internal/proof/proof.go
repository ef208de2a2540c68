// Package proof judges a repair by what was observed. A check is a pure function of the evidence, and one table, the
// policy, turns what the checks find into a verdict. Neither knows who proposed the repair.
package proof

import (
	"slices"

	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/result"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// checks holds them all. A new check is a file in this package, and a line here.
var checks = []Check{
	passes,
	noNewError,
	sameEffects,
	sameThing,
	sameWords,
	stillSensitive,
}

// Check is one test of a repair. It finds nothing where it holds, or where the evidence has nothing for it yet.
type Check func(Evidence) []Finding

// Evidence is what is known of one test and its repairs. The checks get it twice. After a healing run it has the two
// traces, and what they find then stays with each repair as its Doubt or Tentative. For the verdict it has the rest.
type Evidence struct {
	// Base is the test's trace on the base deployment, and Healed that of the run in which its repairs were made.
	Base, Healed observe.Trace
	Repairs      []Repair
	// Reruns holds its runs with the patch alone.
	Reruns []Rerun
	// Unobserved is set for a test whose browser darn cannot look into.
	Unobserved bool
}

// Repair is one that the test needs.
type Repair struct {
	// Action names for a person what its knock-out skips.
	Action string
	// Actions holds the places among the healed run's actions of those that went through it. Acts is set if any did.
	Actions []int
	Acts    bool
	// Relabelled is set if its control's label shares no word with the old one.
	Relabelled bool
	// Reworded is set if it changes the words of an expectation, and the app's diff does not show that.
	Reworded bool
	// Doubt and Tentative are what was found against it while it was made, in any test. Either may be nil.
	Doubt, Tentative *reason.Reason
	// KnockOut is how this test went without its action. Confirmed is set if some test failed then.
	KnockOut  KnockOut
	Confirmed bool
}

// KnockOut is how a test went while a repaired action was skipped.
type KnockOut int

// The results of a knock-out.
const (
	NotTried KnockOut = iota
	Failed
	Passed
)

// Rerun is a run of the test with no healing. NotRun says why it has no Result, if it has none.
type Rerun struct {
	runner.Result
	NotRun *reason.Reason
}

// Finding is something that a check holds against the test, or against one of its repairs.
type Finding struct {
	*reason.Reason
	// Repair is a place in Evidence.Repairs, or wholeTest.
	Repair int
}

const wholeTest = -1

// Find runs every check, and returns the findings: those of the whole test, and then those of each repair.
func Find(e Evidence) (all []Finding) {
	for _, check := range checks {
		all = append(all, check(e)...)
	}
	slices.SortStableFunc(all, func(a, b Finding) int { return a.Repair - b.Repair })
	return all
}

// Fatal reports whether the finding leaves the test red.
func (f Finding) Fatal() bool {
	verdict := policy[f.Cause].verdict
	return verdict != result.Repaired && verdict != result.Suggested
}

// against returns a finding for each repair that an action of the healed run went through.
func (e Evidence) against(action int, why *reason.Reason) (all []Finding) {
	for i, r := range e.Repairs {
		if slices.Contains(r.Actions, action) {
			all = append(all, Finding{Reason: why, Repair: i})
		}
	}
	return all
}

// through returns the repairs that an action of the healed run went through.
func (e Evidence) through(action int) []Repair {
	return slices.DeleteFunc(slices.Clone(e.Repairs), func(r Repair) bool { return !slices.Contains(r.Actions, action) })
}
