package heal

import (
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// Failure is why a step or a test fails, with what a strategy needs to go on from there.
type Failure struct {
	*reason.Reason
	// AbsenceNowFails is set if an absence check failed once its locator was repaired.
	AbsenceNowFails bool
	// Step is nil if the test failed between steps. Waited is set if the step had all of its own timeout.
	Step   *runner.Step
	Waited bool

	searched     bool          // a search for the element has run out of places to look
	optional     bool          // the test may have carried on
	conversation *conversation // set if the model could be asked
	lost         *missing      // set if the element may be elsewhere
	// covered and disabled are set if the element is there, and a pointer cannot act on it.
	covered, disabled bool
}

func fail(kind *reason.Kind, particulars ...any) *Failure {
	return &Failure{Reason: reason.New(kind, particulars...)}
}

func (f *Failure) with(evidence ...string) *Failure {
	f.With(evidence...)
	return f
}

// is reports whether the failure is that of the step with a key.
func (f *Failure) is(key string) bool { return f.Step != nil && observe.Key(f.Step) == key }

// bugIf lays the failure to the app if what it says is evidence of that.
func (f *Failure) bugIf(evident bool) *Failure {
	if evident {
		f.As(reason.AsBug)
	}
	return f
}

// plausibly is the probability from which a candidate is worth naming to a person.
const plausibly = 0.15

func wrongValue(where, expected, actual string) *Failure {
	return fail(reason.WrongValue, where, reason.Clip(actual), reason.Clip(expected)).
		with("expected: "+reason.Clip(expected), "actual: "+reason.Clip(actual)).
		bugIf(reason.OtherFigure(expected, actual) || unrendered.MatchString(actual) && !unrendered.MatchString(expected))
}

// stepFailure explains a step that found its element, and failed all the same.
func stepFailure(b *Break, effect runner.Effect) *Failure {
	// What an element is, such as checked or enabled, does not depend on its markup or its wording.
	check, isState := strings.ReplaceAll(b.Step.Action, ".", " "), strings.HasPrefix(b.Step.Action, "to.be.")
	switch {
	case b.Step.Kind == runner.Absence:
		return fail(reason.Stays, b.where())
	case b.Step.Kind != runner.Act && otherColumns(b):
		return fail(reason.OtherColumns, b.where())
	case b.Step.Kind != runner.Act && len(b.Step.Expected) > 0 && !b.Step.Negated && !isState:
		f := wrongValue(b.where(), strings.Join(b.Step.Expected, ", "), strings.Join(effect.Received, ", "))
		if b.Step.Action == "to.have.count" {
			f = fail(reason.WrongCount, b.where(), strings.Join(effect.Received, ""), b.Step.Expected[0]).with(f.Evidence...)
		}
		return f
	case strings.HasPrefix(b.Step.Action, "to."):
		if b.Step.Negated {
			check = "not " + check
		}
		f := fail(reason.WrongState, b.where(), check, strings.Join(b.Step.Denied(), ", "))
		if isState {
			f = fail(reason.WrongState, b.where(), check, "")
		}
		if len(effect.Received) > 0 {
			f.Evidence = []string{"actual: " + reason.Clip(strings.Join(effect.Received, ", "))}
		}
		return f.bugIf(isState || b.Step.Negated && strings.Contains(check, "text"))
	case effect.Obstacle == page.Disabled, effect.Obstacle == page.ReadOnly:
		return fail(reason.Disabled, b.where())
	}
	f := fail(reason.StepFails, b.where(), b.Step.Action, reason.Headline(effect.Error))
	if effect.Obstacle == page.Covered || effect.Obstacle == page.NoOption {
		f.Evidence = []string{reason.Clip(effect.Detail)}
	}
	return f
}

// otherColumns reports whether the step picks a cell by its position in a table whose headings have changed.
func otherColumns(b *Break) bool {
	was := b.was(b.Step.Chain)
	if len(was) == 0 || b.Screen == nil || !strings.HasSuffix(b.Old.Elements[was[0]].Role, "cell") ||
		!b.Step.Chain[len(b.Step.Chain)-1].Positional() && !strings.Contains(b.Step.Chain.String(), "td:nth-") {
		return false
	}
	headings := func(screen *page.Screen) (all []string) {
		for _, e := range screen.Elements {
			if e.Role == "columnheader" && !e.Hidden {
				all = append(all, strings.Join(letters.FindAllString(e.Text, -1), " "))
			}
		}
		return all
	}
	return !slices.Equal(headings(b.Old), headings(b.Screen))
}
