package main

import (
	"context"
	"fmt"
	"slices"
)

// A step is one action or assertion of a test on the base.
type step struct {
	Selector string `json:"selector"`
	// Method is Playwright's name for the call, such as click, fill or expect.
	Method   string   `json:"method"`
	Expected []string `json:"expected"`
	Elements struct {
		// Lineage is the step's element and its ancestors. It is empty if the step has none in the main frame.
		Lineage []target `json:"lineage"`
		// Neighbour is the nearest other control.
		Neighbour      target `json:"neighbour,omitzero"`
		HasLikeSibling bool   `json:"hasLikeSibling"`
		Text           string `json:"text"`
	} `json:"elements"`
}

func (s step) element() (target, bool) {
	if len(s.Elements.Lineage) == 0 {
		return target{}, false
	}
	return s.Elements.Lineage[0], true
}

func (s step) acts() bool {
	return s.Method != "expect" && s.Method != "waitForSelector"
}

// A usage is what one test uses of the base.
type usage struct {
	Test  string `json:"test"`
	Steps []step `json:"steps"`
	// Requests holds the method and path of each request that the page's scripts made.
	Requests []string `json:"requests"`
	// Look describes the page as the test leaves it. It is empty if that differs from run to run.
	Look string `json:"look"`
}

// A profile is what all the seeds of an app have in common.
type profile struct {
	Tests []usage `json:"tests"`
	// Drifts are those that were harmless when tried alone.
	Drifts []aimed `json:"drifts"`
}

// takeProfile watches the tests on the base, and tries each drift that bears on them.
func takeProfile(ctx context.Context, h harness) (profile, error) {
	tests, err := observe(ctx, h)
	if err != nil {
		return profile{}, err
	}
	p := profile{Tests: tests}
	first := possibleDrifts(tests)
	harmless, harmful, err := tryDrifts(ctx, h, tests, first)
	if err != nil {
		return p, err
	}
	var second []aimed
	for _, d := range harmful {
		if m, ok := wider(d.mutation); ok {
			second = aim(second, m, d.Tests...)
		}
	}
	more, _, err := tryDrifts(ctx, h, tests, second)
	p.Drifts = append(harmless, more...)
	return p, err
}

// observe runs every test twice on the base, where it must pass.
func observe(ctx context.Context, h harness) ([]usage, error) {
	titles, err := h.titles(ctx)
	if err != nil {
		return nil, err
	}
	trials := map[string]trial{}
	for _, title := range titles {
		trials[title] = trial{Look: true}
	}
	watched, err := h.runIn(ctx, h.corpus.project(h.app), trials, true)
	if err != nil {
		return nil, err
	}
	again, err := h.run(ctx, trials)
	if err != nil {
		return nil, err
	}
	var tests []usage
	for _, title := range titles {
		o := watched[title]
		if !o.Passed || !again[title].Passed {
			return nil, fmt.Errorf("%q fails on the base: %s%s", title, o.Error, again[title].Error)
		}
		if o.Look != again[title].Look {
			o.Look = ""
		}
		tests = append(tests, o.usage)
	}
	return tests, nil
}

// tryDrifts runs each drift alone, under a test that it bears on. It is harmless if that test passes with the
// reference selectors, and leaves a page that looks as it does on the base.
func tryDrifts(ctx context.Context, h harness, tests []usage, drifts []aimed) (harmless, harmful []aimed, err error) {
	for len(drifts) > 0 {
		trials := map[string]trial{}
		tried := map[string]aimed{}
		var later []aimed
		for _, d := range drifts {
			i := slices.IndexFunc(tests, func(u usage) bool {
				_, busy := trials[u.Test]
				return !busy && slices.Contains(d.Tests, u.Test)
			})
			if i < 0 {
				later = append(later, d)
				continue
			}
			m := d.mutation
			if m.isRename() {
				m.To = "x-" + m.From
			}
			alone := []mutation{m}
			trials[tests[i].Test] = trial{Mutations: alone, Selectors: reference(tests[i].Steps, alone), Look: true}
			tried[tests[i].Test] = d
		}
		outcomes, err := h.run(ctx, trials)
		if err != nil {
			return nil, nil, err
		}
		for _, u := range tests {
			if o, ran := outcomes[u.Test]; o.Passed && (u.Look == "" || u.Look == o.Look) {
				harmless = append(harmless, tried[u.Test])
			} else if ran {
				harmful = append(harmful, tried[u.Test])
			}
		}
		drifts = later
	}
	return harmless, harmful, nil
}
