package repair

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/darn-ci/darn/repair/internal/compose"
	"github.com/darn-ci/darn/repair/internal/crawl"
	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// passesOfNewTest is how often a generated test has to pass.
const passesOfNewTest = 3

// trial runs tests once, and says of each whether it holds: as written it has to pass, and knocked out it has to fail at a check.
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
	x.say("Choosing and rehearsing tests")
	tests, seen.Checkable = x.model.Cover(ctx, x.MaxTests, x.stageLimit())
	drafted := len(tests)
	tests = slices.DeleteFunc(tests, func(t crawl.Test) bool {
		spec, err := specOf(t.Test)
		return err != nil || x.secrets.In(spec)
	})
	try, err := x.trial()
	if err != nil {
		return nil, err
	}
	for run := 1; run <= passesOfNewTest+1 && len(tests) > 0; run++ {
		knockedOut := run > passesOfNewTest
		if knockedOut {
			x.say("Checking that each fails without its action")
		} else {
			x.say("Proving %s, run %d of %d", plural(len(tests), "test"), run, passesOfNewTest)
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
				x.say("  dropped: %s", t.Title)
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
func (x *exploration) trial() (trial, error) {
	modules := playwrightModules(x.Out, x.Env)
	if modules == "" {
		x.result.Explored.ProvedBy = "replay"
		x.notice("Playwright was not found, so darn has proved the tests by running their steps itself. To run them, and to have them proved " +
			"by Playwright, install Node.js and run in this folder: npm install --save-dev @playwright/test")
		return x.inReplay, nil
	}
	x.result.Explored.ProvedBy = "playwright"
	return x.inPlaywright, errors.Join(os.MkdirAll(x.setup.Dir, 0o700), os.Symlink(modules, filepath.Join(x.setup.Dir, "node_modules")))
}

// playwrightModules returns the node_modules with @playwright/test that is nearest to out, or to the working directory, or is on
// NODE_PATH. It returns "" if there is none, or no Node.
func playwrightModules(out string, env []string) string {
	if _, err := exec.LookPath("node"); err != nil {
		return ""
	}
	var places []string
	for _, from := range []string{out, "."} {
		dir, _ := filepath.Abs(from) // with no working directory, the other places are left
		for last := ""; dir != last; last, dir = dir, filepath.Dir(dir) {
			places = append(places, filepath.Join(dir, "node_modules"))
		}
	}
	for _, variable := range env {
		if list, found := strings.CutPrefix(variable, "NODE_PATH="); found {
			places = append(places, filepath.SplitList(list)...)
		}
	}
	for _, place := range places {
		if _, err := os.Stat(filepath.Join(place, "@playwright/test/package.json")); err == nil && filepath.IsAbs(place) {
			return place
		}
	}
	return ""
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

// inPlaywright runs each test from a file of its own, two at a time.
func (x *exploration) inPlaywright(ctx context.Context, tests []crawl.Test, knockedOut bool) ([]bool, error) {
	round := strconv.Itoa(x.result.Runs)
	if err := x.writeRound(round, tests, knockedOut); err != nil {
		return nil, err
	}
	setup := x.setup
	setup.Scratch = filepath.Join(setup.Scratch, "run-"+round)
	suite, err := runner.Open(ctx, framework.Playwright, setup)
	if err != nil {
		return nil, err
	}
	listed, err := suite.List(ctx)
	if err != nil {
		return nil, err
	}
	outcome, err := suite.Run(ctx, runner.Run{URL: x.URL, Tests: listed})
	if err != nil {
		return nil, err
	}
	x.result.Runs++
	if len(outcome.Errors) > 0 {
		return nil, errors.New(outcome.Errors[0])
	}
	holds := make([]bool, len(tests))
	for _, t := range listed {
		i, _ := strconv.Atoi(strings.TrimSuffix(filepath.Base(t.File), ".spec.ts")) // writeRound names the files
		switch result := outcome.Results[t.ID]; {
		case result.Passed:
			holds[i] = !knockedOut
		case strings.Contains(result.Error, "browserType.launch"):
			return nil, fmt.Errorf("the browser does not start in Playwright; set CHROME_BIN to one that does: %s", firstLine(result.Error))
		case knockedOut && failsAfterAction(tests[i], result.Error):
			holds[i] = true
		default:
			x.say("  %s: %.300s", t.Title, strings.Join(strings.Fields(result.Error), " "))
		}
	}
	return holds, nil
}

// writeRound writes the tests into a folder, each in a file that is named by its index, and a config that runs just those.
func (x *exploration) writeRound(folder string, tests []crawl.Test, knockedOut bool) error {
	use := map[string]any{"actionTimeout": 20_000}
	if x.StorageState != "" {
		use["storageState"], _ = filepath.Abs(x.StorageState) // it has been read
	}
	expect := map[string]int{"timeout": 5000}
	if knockedOut {
		expect["timeout"] = 3000 // a knock-out waits it out
	}
	config, _ := json.Marshal(map[string]any{"testDir": folder, "workers": 2, "expect": expect, "use": use}) // it has only texts and numbers
	err := errors.Join(
		os.MkdirAll(filepath.Join(x.setup.Dir, folder), 0o700),
		os.WriteFile(filepath.Join(x.setup.Dir, "playwright.config.cjs"), []byte("module.exports = "+string(config)), 0o600))
	for i, t := range tests {
		if knockedOut {
			t.Test = t.Without(t.Action)
		}
		spec, failed := specOf(t.Test)
		err = errors.Join(err, failed, os.WriteFile(filepath.Join(x.setup.Dir, folder, fmt.Sprint(i, ".spec.ts")), []byte(spec), 0o600))
	}
	return err
}

var failedAt = regexp.MustCompile(`(?m)^\s+at .*\.spec\.ts:(\d+)$`)

// failsAfterAction reports whether a test's error is from a line past the steps that lead up to its last action.
func failsAfterAction(t crawl.Test, message string) bool {
	at := failedAt.FindStringSubmatch(message)
	if at == nil {
		return false
	}
	line, _ := strconv.Atoi(at[1])                             // it is digits
	head, _ := specOf(compose.Test{Steps: t.Steps[:t.Action]}) // the whole test has been written before
	return line >= strings.Count(head, "\n")
}
