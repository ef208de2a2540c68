// Package proof judges a patch by what was observed: it holds the patched test against the old one on the base
// deployment. A check is a pure function, and one table, the policy, turns what the checks find into a verdict. Neither
// knows who wrote the patch, and neither goes by what words mean.
package proof

import (
	"fmt"
	"path"
	"slices"

	"github.com/darn-ci/darn/repair/internal/appdiff"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/result"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// The checks. A new one is a file in this package, and a line here.
var (
	traceChecks = []check[*traces]{
		{"still checking", stillChecking},
		{"no twin", noTwin},
		{"same words", sameWords},
		{"same thing", sameThing},
		{"step is new", stepIsNew},
		{"same effects", sameEffects},
	}
	runChecks = []check[Evidence]{
		{"no objection", noObjection},
		{"told apart", toldApart},
		{"still sensitive", stillSensitive},
		{"passes", passes},
	}
)

// check is one test of a patch. It finds nothing where the patch has no step that it bears on.
type check[T any] struct {
	name string
	find func(T) []Finding
}

func findAll[T any](checks []check[T], in T) (all []Finding) {
	for _, c := range checks {
		for _, f := range c.find(in) {
			f.Check = c.name
			all = append(all, f)
		}
	}
	return all
}

// Finding is how a check came out for one step, or for the whole test.
type Finding struct {
	Check  string
	Result result.CheckResult
	// Reason is set if the finding counts against the patch. Otherwise Evidence says what was seen.
	Reason   *reason.Reason
	Evidence string
	// Step is the one that it is about, if any.
	Step *runner.Step
}

func holds(step *runner.Step, format string, args ...any) Finding {
	return Finding{Result: result.Holds, Evidence: fmt.Sprintf(format, args...), Step: step}
}

func fails(step *runner.Step, why *reason.Reason) Finding {
	return Finding{Result: result.Fails, Reason: why, Step: step}
}

// unproved is a finding that lacks evidence which a repair needs.
func unproved(step *runner.Step, why *reason.Reason) Finding {
	return Finding{Result: result.CannotTell, Reason: why, Step: step}
}

// cannotTell is one that lacks evidence which a repair can do without.
func cannotTell(step *runner.Step, format string, args ...any) Finding {
	return Finding{Result: result.CannotTell, Evidence: fmt.Sprintf(format, args...), Step: step}
}

// Comparison is what two traces show of a patch.
type Comparison struct {
	findings []Finding
	actions  []action
	// Contrasts holds the steps that the patch adds or drops, and those with another name, role or wording.
	Contrasts []Contrast
	// Faulty is set if the patched run had an exception or a failed request that the base's had not.
	Faulty bool
}

// Against returns the findings that count against the patch, the gravest first.
func (c Comparison) Against() []Finding { return against(c.findings) }

// Compare holds a test's trace with the patch against its trace as it was. Where there is no baseline, the steps of
// that have no screens. The diff may be nil.
func Compare(base, patched observe.Trace, diff *appdiff.Diff) Comparison {
	t := pairUp(base, patched, diff)
	faults, _ := observe.Trouble(base, patched)
	return Comparison{
		findings: findAll(traceChecks, t), actions: changedActions(t), Contrasts: contrasts(t), Faulty: len(faults) > 0,
	}
}

// Evidence is what is known of one test and its patch.
type Evidence struct {
	Comparison
	// Objections are what the guard, or whoever proposed the patch, holds against it.
	Objections []*reason.Reason
	// Tried says how each trial went that has been run.
	Tried map[observe.Trial]Tried
	// Reruns holds the runs with the patch alone.
	Reruns []Rerun
}

// Tried is how a test went in a trial.
type Tried int

// The results of a trial.
const (
	NotTried Tried = iota
	NotMade        // the test ran, and the trial could not be made
	Failed
	Passed
	FailedElsewhere // it was not made in this test, since other tests fail without the very same action
)

// Rerun is a run of the test with no healing. NotRun says why it has no Result, if it has none.
type Rerun struct {
	runner.Result
	NotRun *reason.Reason
}

// Findings returns those of every check.
func (e Evidence) Findings() []Finding { return slices.Concat(e.findings, findAll(runChecks, e)) }

// NextTrial returns a run that could still change the verdict. It reports false if there is none.
func (e Evidence) NextTrial() (observe.Trial, bool) {
	decided := func(f Finding) bool { return f.Reason != nil && f.Reason.Cause != reason.Wording }
	if slices.ContainsFunc(slices.Concat(noObjection(e), e.findings), decided) {
		return observe.Trial{}, false
	}
	// An action whose effects were not seen has nothing else to be proved by.
	for _, seen := range []bool{false, true} {
		for _, a := range e.actions {
			for _, trial := range a.trials(e.Tried) {
				if e.Tried[trial] == NotTried && a.sameEffects == seen {
					return trial, true
				}
			}
		}
	}
	return observe.Trial{}, false
}

// SharedAs returns what a trial has in common with those that other tests may make in its place, or "" if only this
// test can. That is so of a knock-out whose action has lost none of its effects here.
func (e Evidence) SharedAs(trial observe.Trial) string {
	for _, a := range e.actions {
		if trial == a.knockOut() && a.keepsEffects && !a.renamed && len(a.now.Stack) > 0 {
			return fmt.Sprint(a.now.Stack[0], a.now.Action, a.now.Chain)
		}
	}
	return ""
}

// where names a step for a person.
func where(step *runner.Step) string {
	if len(step.Stack) == 0 {
		return step.Chain.String()
	}
	return fmt.Sprintf("%s at %s", step.Chain, step.Stack[0])
}

// called names a step briefly, for evidence that stands beside the patch.
func called(step *runner.Step) string {
	noun := "check"
	if step.Kind == runner.Act {
		noun = step.Action
	}
	if len(step.Stack) == 0 {
		return fmt.Sprintf("the %s on %s", noun, step.Chain)
	}
	return fmt.Sprintf("the %s at %s:%d", noun, path.Base(step.Stack[0].File), step.Stack[0].Line)
}

// sites returns the places in the source of the steps that findings count against.
func sites(findings []Finding) (all []locator.Site) {
	for _, f := range findings {
		if f.Reason == nil || f.Step == nil {
			continue
		}
		all = append(all, f.Step.Stack...)
		for _, l := range f.Step.Chain {
			all = append(all, l.Stack...)
		}
	}
	return all
}
