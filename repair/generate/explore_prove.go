package generate

import (
	"context"
	"fmt"
	"slices"

	"github.com/darn-ci/darn/repair/internal/compose"
	"github.com/darn-ci/darn/repair/internal/crawl"
	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/project"
)

// passesOfNewTest is how often a generated test has to pass.
const passesOfNewTest = 3

// trial runs tests once, and says of each whether it holds: as written it has to pass, and knocked out it has to fail
// at a check.
type trial func(ctx context.Context, tests []crawl.Test, knockedOut bool) (holds []bool, err error)

func specOf(tests ...compose.Test) (string, error) {
	return compose.File{Framework: framework.Playwright, Tests: tests}.Source()
}

// tests returns the tests that cover the model and pass their proof.
func (x *exploration) tests(ctx context.Context) (tests []crawl.Test, err error) {
	if x.MaxTests == 0 {
		return nil, nil
	}
	seen := x.result.Explored
	x.Say("Choosing and rehearsing tests")
	tests, seen.Checkable = x.model.Cover(ctx, x.MaxTests, x.stageLimit())
	drafted := len(tests)
	tests = slices.DeleteFunc(tests, func(t crawl.Test) bool {
		spec, err := specOf(t.Test)
		return err != nil || x.Secrets.In(spec)
	})
	try, err := x.trial(ctx, tests)
	if err != nil {
		return nil, err
	}
	for run := 1; run <= passesOfNewTest+1 && len(tests) > 0; run++ {
		knockedOut := run > passesOfNewTest
		if knockedOut {
			x.Say("Checking that each fails without its action")
		} else {
			x.Say("Proving %s, run %d of %d", project.Count(len(tests), "test"), run, passesOfNewTest)
		}
		holds, err := try(ctx, tests, knockedOut)
		if err != nil {
			return nil, fmt.Errorf("prove the tests: %w", err)
		}
		var kept []crawl.Test
		for i, t := range tests {
			if holds[i] {
				kept = append(kept, t)
			} else {
				x.Say("  dropped: %s", t.Title)
			}
		}
		tests = kept
	}
	var covered []string
	for _, t := range tests {
		covered = append(covered, t.Covers...)
	}
	seen.Covered = len(slices.Compact(slices.Sorted(slices.Values(covered))))
	seen.Dropped = drafted - len(tests)
	return tests, nil
}

// trial returns what the tests are proved in: Playwright if it is installed, or else darn's own browser.
func (x *exploration) trial(ctx context.Context, tests []crawl.Test) (trial, error) {
	modules := playwrightModules(x.Out, x.Env)
	if modules == "" {
		x.result.Explored.ProvedBy = "replay"
		x.notice("Playwright was not found, so darn has proved the tests by running their steps itself. To run them, " +
			"and to have them proved " +
			"by Playwright, install Node.js and run in this folder: npm install --save-dev @playwright/test")
		return x.inReplay, nil
	}
	x.result.Explored.ProvedBy = "playwright"
	if len(tests) == 0 {
		return nil, nil
	}
	p, err := x.openPlaywright(ctx, modules, tests)
	if err != nil {
		return nil, fmt.Errorf("prove the tests: %w", err)
	}
	return p.run, nil
}

func (x *exploration) inReplay(ctx context.Context, tests []crawl.Test, knockedOut bool) (holds []bool, err error) {
	for _, t := range tests {
		if knockedOut {
			holds = append(holds, x.model.Run(t.Without(t.Action).Steps) >= t.Action)
		} else {
			holds = append(holds, x.model.Run(t.Steps) < 0)
		}
	}
	return holds, ctx.Err()
}
