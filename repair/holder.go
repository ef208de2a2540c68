package repair

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/darn-ci/darn/repair/internal/agent"
	"github.com/darn-ci/darn/repair/internal/hold"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/pagetools"
	"github.com/darn-ci/darn/repair/internal/project"
	"github.com/darn-ci/darn/repair/internal/prompt"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// Package agent has the details of these.
type (
	// Tool is something that a model can have darn do.
	Tool = agent.Tool
	// Answer is what a tool tells a model.
	Answer = agent.Answer
)

// NewTool returns one whose arguments are the fields of a struct, with the tags json and description.
func NewTool[A any](name, description string, run func(context.Context, A) (Answer, error)) Tool {
	return agent.NewTool(name, description, run)
}

// ToolRules tell a model how to read what the tools of a Holder answer.
const ToolRules = pagetools.Legend + " " + prompt.Material

// Holder holds one test at a time at its failing step, for someone else's model to look into the page. The zero value
// holds none. It is safe for concurrent use.
type Holder struct {
	mu    sync.Mutex
	kit   pagetools.Kit
	scene *hold.Scene
	scrub func(string) string
	// release ends the test, and returns once its copy has gone. It may be nil.
	release func()
}

// Tools returns those for the page of the held test. Their answers are plain text, without secrets.
func (h *Holder) Tools() []Tool {
	tools := []Tool{h.kit.ReadPage(), h.kit.Locate(), h.kit.Act(), h.kit.SearchSources(), h.kit.Screenshot()}
	for i, tool := range tools {
		tools[i].Run = func(ctx context.Context, arguments string) (Answer, error) {
			h.mu.Lock()
			defer h.mu.Unlock()
			if h.scene == nil || h.scene.Alive.Err() != nil {
				return Answer{}, errors.New("no test is held; call hold first")
			}
			answer, err := tool.Run(ctx, arguments)
			if err != nil {
				return Answer{}, errors.New(h.scrub(err.Error()))
			}
			return Answer{Text: answer.Render(h.scrub), Image: answer.Image}, nil
		}
	}
	return tools
}

// Release ends the held test, if there is one.
func (h *Holder) Release() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.release != nil {
		h.release()
	}
	h.scene, h.release = nil, nil
}

// Hold runs the one test that o.OnlyTests names in a copy of o.Dir, and says how it went. If it fails at a step, it is
// held there, in place of any other.
func (h *Holder) Hold(ctx context.Context, o Options) (Answer, error) {
	h.Release()
	h.mu.Lock()
	defer h.mu.Unlock()
	// The test outlives the call.
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, cancel)()
	told, released, done := make(chan Answer), make(chan struct{}), make(chan error, 1)
	go func() {
		defer cancel()
		_, err := withProject(lasting, o, func(p *project.Project) (*struct{}, error) {
			answer, run, err := h.start(lasting, p, o)
			if err == nil {
				told <- Answer{Text: answer.Render(h.scrub)}
				<-released
			}
			_, unended := run.End()
			return nil, errors.Join(err, unended)
		})
		done <- err
	}()
	select {
	case answer := <-told:
		h.release = func() { close(released); <-done }
		return answer, nil
	case err := <-done:
		return Answer{}, err
	}
}

func (h *Holder) start(ctx context.Context, p *project.Project, o Options) (_ Answer, _ *hold.Run, err error) {
	j, err := newJob(p, o)
	if err != nil {
		return Answer{}, nil, err
	}
	test, err := chosenTest(ctx, j)
	if err != nil {
		return Answer{}, nil, err
	}
	j.fail(test, "")
	if err := errors.Join(openBaseline(ctx, j), observeBase(ctx, j)); err != nil {
		return Answer{}, nil, err
	}
	j.Say("Running %q on %s", test.Title, j.Head)
	base, trace := j.session.Baseline.Whole(test.ID), observe.NewBaseline(j.Secrets)
	run := hold.Start(hold.Options{Trace: trace, Optional: j.Code.Optional, Patience: base.Patience()},
		func(observer runner.Observer) (*runner.Outcome, error) {
			return j.run(ctx, runner.Run{On: j.Head, Tests: []runner.Test{test}, Observer: observer})
		})
	h.scrub = func(text string) string { return prompt.Scrub(j.Secrets.Redact, text) }
	if run.Held != nil {
		intent := hold.NewLimits(j.Code.TestSource(test.File, test.Line), base).Intent
		h.scene = hold.NewScene(run.Held, trace, j.session.Baseline, intent)
		h.kit = pagetools.Kit{
			Open: func(context.Context) (*pagetools.Page, error) { return h.scene.Page, nil }, Room: pagetools.LargestRoom,
		}
		return h.scene.Describe(ctx, &h.kit, agent.Say("The test is held at its failing step.")), run, nil
	}
	outcome, err := run.End()
	if err != nil {
		return Answer{}, nil, err
	}
	rerun := rerunOf(j, test, outcome)
	switch {
	case rerun.NotRun != nil:
		return agent.Answer{}.With("The test has no result", rerun.NotRun.String()), nil, nil
	case rerun.Passed:
		return agent.Say("The test passes."), nil, nil
	}
	return agent.Say("The test fails, but not at a locator, so it is not held.").
		With("Its error", reason.Shorten(h.scrub(rerun.Error), 4000)), nil, nil
}

// chosenTest returns the one that OnlyTests names, in the first of its projects that runs in Chromium.
func chosenTest(ctx context.Context, j *job) (runner.Test, error) {
	if err := j.list(ctx); err != nil {
		return runner.Test{}, err
	}
	tests := keep(j.tests, func(t runner.Test) bool { return t.Browser == "chromium" && j.chosen(t) })
	if exact := keep(tests, func(t runner.Test) bool { return t.Title == j.OnlyTests[0] }); len(exact) > 0 {
		tests = exact
	}
	if len(tests) == 0 {
		return runner.Test{}, fmt.Errorf("no test for Chromium has a title like %q; give a part of the title", j.OnlyTests)
	}
	for _, other := range tests {
		if other.Title != tests[0].Title || other.File != tests[0].File {
			return runner.Test{}, fmt.Errorf("both %q in %s and %q in %s fit; give more of the title, or its group too",
				tests[0].Title, tests[0].File, other.Title, other.File)
		}
	}
	return tests[0], nil
}
