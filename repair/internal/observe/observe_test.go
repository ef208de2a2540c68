package observe

import (
	"slices"
	"testing"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/secret"
)

func clickOn(text string) *runner.Step {
	return &runner.Step{
		Test: "a", Kind: runner.Act, Action: "click", Stack: []locator.Site{{File: "a.spec.ts", Line: 3}},
		Chain: locator.Chain{{Method: "getByText", Arg: locator.Text(text)}},
	}
}

func typing(text string) Action { return Action{Step: &runner.Step{Typed: text}} }

func hitting(step *runner.Step, element int) *Step {
	return &Step{test: step.Test, Locator: step.Chain.String(), Hits: map[string][]int{step.Chain.String(): {element}}}
}

func TestAStepInALoopFindsItsOwnRound(t *testing.T) {
	b, step, run := NewBaseline(new(secret.Set)), clickOn("Next"), new(Tracer)
	b.add(step, hitting(step, 4))
	b.add(step, hitting(step, 9))
	for round, want := range []int{4, 9, 9} {
		if got := b.Find(step, run).Hits[step.Chain.String()]; !slices.Equal(got, []int{want}) {
			t.Errorf("round %d: got %v", round, got)
		}
		run.Succeeded(step)
	}
}

func TestALocatorMayDifferOnlyByWhatWasTyped(t *testing.T) {
	b, run := NewBaseline(new(secret.Set)), new(Tracer)
	b.tracer("a").Acting(typing("item 1001"))
	b.add(clickOn("item 1001"), hitting(clickOn("item 1001"), 4))
	run.Acting(typing("item 2002"))
	if step := clickOn("item 2002"); !slices.Equal(b.Find(step, run).Hits[step.Chain.String()], []int{4}) {
		t.Error("the step with this run's data was not found")
	}
	if got := b.Find(clickOn("item 3003"), run); got != nil {
		t.Errorf("got %+v", got)
	}
}

func TestEventsBelongToTheActionBeforeThem(t *testing.T) {
	var tracer Tracer
	for _, path := range []string{"/first", "/items/12", "/last"} {
		tracer.Event(page.Event{Kind: page.Request, Method: "PUT", URL: "http://app" + path + "?q=1"})
		tracer.Acting(typing(""))
	}
	trace := tracer.Trace()
	if got := Writes(trace.During(0)); !slices.Equal(got, []string{"PUT /items/*"}) || len(trace.Lately()) > 0 {
		t.Errorf("got %v, and then %v", got, trace.Lately())
	}
}

func TestTroubleIsWhatTheBaseDidNotHave(t *testing.T) {
	usual := page.Event{Kind: page.Crash, Text: "usual"}
	failed := page.Event{Kind: page.Failure, Method: "GET", URL: "http://app/items", Status: 500}
	base := Trace{Events: []page.Event{usual}}
	if evidence, severe := Trouble(base, base); len(evidence) > 0 || severe {
		t.Errorf("got %v, %v", evidence, severe)
	}
	now := Trace{Events: []page.Event{usual, failed}}
	if evidence, severe := Trouble(base, now); !slices.Equal(evidence,
		[]string{"failed request: GET /items answered 500"}) || !severe {
		t.Errorf("got %v, %v", evidence, severe)
	}
	now.Actions = []Action{{Event: 2}}
	if _, severe := Trouble(base, now); severe {
		t.Error("a failure before the last action explains nothing")
	}
}
