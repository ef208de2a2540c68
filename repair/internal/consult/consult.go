// Package consult has a capable model repair what the cheap strategies have left. The model looks into the page of the
// held test and writes any patch it likes. The guard and the checks of the proof answer it.
package consult

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/agent"
	"github.com/darn-ci/darn/repair/internal/heal"
	"github.com/darn-ci/darn/repair/internal/hold"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/pagetools"
	"github.com/darn-ci/darn/repair/internal/prompt"
	"github.com/darn-ci/darn/repair/internal/runner"
)

const rules = `You repair a UI test that fails on a new deployment of an app, and passed on the base deployment. It is held at the failing step.
A wrong repair is worse than none. If the app is broken or the feature is gone, call finish: never work around a fault.
A patch may change locators, also in page objects, constants and helpers' arguments; add plain steps with literal arguments and no options; drop a needless click; turn a select into two clicks, or a check of a value into one of text; and follow reworded text or the address of an awaited request.
It may not change expected numbers or data or what is typed, weaken a check, or add first(), nth(), waits, timeouts, force or other code.
Keep all that the old locator asked for: role, name, state and container. Leave out what the page has lost by design, and darn asks a person. Follow the style of the file. Mend this test's later steps in the same patch if you can see what they need.
patch reruns the test and shows the result, so call it as soon as you know. Turns cost money, and one reply may make several calls.
` + pagetools.Legend + "\n" + prompt.Material

// Consultant holds what the conversations of one job share, so that one cause costs one of them.
type Consultant struct {
	*heal.Session
	// Run makes one run of the suite.
	Run func(context.Context, runner.Run) (*runner.Outcome, error)
	Say func(format string, args ...any)

	// mended holds, by cause, the changes that got a test past it. abandoned holds why the model stopped there.
	mended    map[string][]change
	abandoned map[string]string
}

// Case is a test to consult the model about.
type Case struct {
	runner.Test
	// Finding is why darn has no repair for it, or doubts the one that it has.
	Finding string
	// Earlier holds its steps as far as a healing run came.
	Earlier observe.Trace
	// Compared is set if the baseline has its whole trace.
	Compared bool
	// Patch holds the fixes so far, for all tests. Passing holds the others that pass with those.
	Patch   []*heal.Fix
	Passing []runner.Test
}

// Result is what came of a Case.
type Result struct {
	// Passes is set if the test does with Patch, which takes the place of the case's.
	Passes bool
	Patch  []*heal.Fix
	// Sentence is the model's on what is wrong, if it has one, and Tried says for a person what else came of it.
	Sentence string
	Tried    []string
}

// conversation is the work on one Case.
type conversation struct {
	*Consultant
	Case
	limits *hold.Limits
	kit    pagetools.Kit
	shown  map[string]bool // the files that the model has seen

	// now is the attempt with the latest patch, and best the one that has passed with the least against it, or nil.
	now, best *attempt
	attempts  int
	// withdrawn is set once the model takes the app to be at fault.
	withdrawn bool
	sentence  string
}

// Repair works on a case. An error means that the tests could not be run.
func (c *Consultant) Repair(ctx context.Context, about Case) (r Result, err error) {
	if c.mended == nil {
		c.mended, c.abandoned = map[string][]change{}, map[string]string{}
	}
	v := &conversation{Consultant: c, Case: about, shown: map[string]bool{}}
	v.limits = hold.NewLimits(c.Code.TestSource(about.File, about.Line),
		slices.Concat(v.baseTraces(), []observe.Trace{about.Earlier})...)
	v.kit = pagetools.Kit{Open: v.page, Room: pagetools.RoomFor(c.Model.Window(ctx))}
	defer func() { err = errors.Join(err, v.now.end()) }()
	if err := v.begin(ctx); err != nil {
		return r, err
	}
	if sentence, known := c.abandoned[v.now.cause()]; known {
		v.sentence = sentence
	} else if !v.now.final() && c.Model.Up() {
		if r.Tried, err = v.converse(ctx); err != nil {
			return r, err
		}
	}
	if r.Sentence = v.sentence; v.best != nil && !v.withdrawn {
		r.Passes, r.Patch = true, v.best.patch
	}
	return r, nil
}

// begin runs the test with the patch so far, and gets it past the causes that other tests have had mended.
func (v *conversation) begin(ctx context.Context) error {
	if err := v.attempt(ctx, v.Patch); err != nil {
		return err
	}
	for tried := map[string]bool{}; !tried[v.now.cause()] && len(v.mended[v.now.cause()]) > 0; {
		cause, before := v.now.cause(), v.now.patch
		tried[cause] = true
		patch, err := v.repeat(v.mended[cause])
		if err != nil {
			return nil // this test is written in another way, so the model is asked
		}
		if err := v.attempt(ctx, patch); err != nil {
			return err
		}
		if v.now.stuckAt(cause) {
			return v.attempt(ctx, before)
		}
	}
	return nil
}

// converse returns what was tried in vain.
func (v *conversation) converse(ctx context.Context) (tried []string, err error) {
	tools := []agent.Tool{v.kit.ReadPage(), v.kit.Locate(), v.kit.Act(), v.kit.SearchSources()}
	if v.Model.TakesImages() {
		tools = append(tools, v.kit.Screenshot())
	}
	loop := agent.Conversation{
		Model: v.Model, Test: v.ID, Topic: v.Title, Rules: rules,
		Tools: append(tools, v.readTool(), v.patchTool(), v.finishTool()),
	}
	v.Say("Asking the model about %q", v.Title)
	err = loop.Run(ctx, v.opening(ctx))
	if _, broken := errors.AsType[runError](err); broken || ctx.Err() != nil {
		return nil, err
	}
	if err != nil && v.Model.Up() {
		tried = append(tried, err.Error())
	}
	if !v.now.passes && v.now.cause() != "" && v.Model.Up() {
		v.abandoned[v.now.cause()] = v.sentence
	}
	if !slices.Equal(v.now.patch, v.Patch) && (v.best == nil || v.withdrawn) {
		tried = append(tried, "the model's patch was tried: "+v.now.summary())
	}
	return tried, nil
}

func (v *conversation) opening(ctx context.Context) agent.Answer {
	const findingRoom, diffRoom, hintRoom = 100, 400, 200
	a := agent.Say("Repair this test.").With("Its title", v.Title).
		With("Advice from the team", prompt.Cut(v.Model.Scrub(v.Hint), hintRoom)).
		Showing("What darn found by itself", prompt.Cut(v.Model.Scrub(v.Finding), findingRoom))
	if step := v.now.step; step != nil {
		a = a.With("From the app's diff", prompt.Diff(v.Model.Scrub(v.Diff.Text()), step.Chain.String(), diffRoom))
	}
	var edits []string
	for _, fix := range Reaching(v.now.patch, v.Test, v.Tests) {
		edits = append(edits, fmt.Sprintf("%s: %s → %s", fix.Site, fix.Before, fix.After()))
	}
	edits = prompt.Fit(strings.Split(v.Model.Scrub(v.untyped(v.File).Redact(strings.Join(edits, "\n"))), "\n"), diffRoom)
	return v.describe(ctx, a.With("Edits that are in the source already", strings.Join(edits, "\n")))
}

func (v *conversation) finishTool() agent.Tool {
	type arguments struct {
		Outcome  string `json:"outcome" enum:"bug,gone,stuck,done" description:"bug: the app misbehaves; gone: the feature was removed; stuck: the app is fine, and no allowed patch passes; done: keep the patch that passes"`
		Sentence string `json:"sentence" description:"one sentence for a person on what is wrong, from what you saw"`
	}
	return agent.NewTool("finish", "Ends your work on the test.",
		func(_ context.Context, a arguments) (agent.Answer, error) {
			v.withdrawn, v.sentence = a.Outcome == "bug" || a.Outcome == "gone", v.Model.Sentence(a.Sentence)
			return agent.Answer{Ends: true}, nil
		})
}

// Reaching returns the fixes that may bear on a test, or on one of the suite's that has to pass before it.
func Reaching(fixes []*heal.Fix, t runner.Test, suite map[string]runner.Test) []*heal.Fix {
	tests := []runner.Test{t}
	for _, id := range t.After {
		tests = append(tests, suite[id])
	}
	return slices.DeleteFunc(slices.Clone(fixes), func(fix *heal.Fix) bool {
		return !slices.ContainsFunc(tests, func(t runner.Test) bool { return t.Line == 0 || fix.Reaches(t.File, t.Line) })
	})
}
