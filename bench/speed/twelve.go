package main

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair"
)

//go:embed testdata/desk.spec.ts.txt
var twelveTests string

// rename is a text that changes in the app, and that the page object has too.
type rename struct{ old, new string }

var breaks = []rename{
	{"subject-input", "ticket-subject"}, {"submit-ticket", "ticket-submit"}, {"ticket-filter", "ticket-search"},
	{"show-closed", "include-closed"},
	{"close-ticket", "ticket-close"}, {"nav-profile", "profile-link"}, {"display-name", "profile-name"},
	{"Save profile", "Save my profile"},
}

// twelve times a repair of 12 tests beside a red run, a green one, and two loops of rerun, fix one break, rerun.
func twelve(darn string) error {
	changed := app
	for _, b := range breaks {
		changed = strings.ReplaceAll(changed, b.old, b.new)
	}
	s, err := newSuite(darn, twelveTests, changed)
	if err != nil {
		return err
	}
	defer s.close()
	var w stopwatch
	red := w.time("one red run of 12 tests", func() error { return s.expectFailures(s.new, 12) })
	heal := w.time("darn heal, proof included", func() error {
		return s.heal("report.json", repair.Repaired, 12, len(breaks))
	})
	green := w.time("one green run", func() error { return s.expectFailures(s.old, 0) })
	impatient := w.time("the loop, stopping each run at its first failure", func() error {
		return s.loop("--max-failures=1")
	})
	usual := w.time("the loop, rerunning all that failed", func() error { return s.loop("--last-failed") })
	if w.err == nil {
		fmt.Printf("The repair takes %.2f of a red run and %.1f green runs. "+
			"It is %.1f and %.1f times as fast as the loops.\n", heal/red, heal/green, impatient/heal, usual/heal)
	}
	return w.err
}

// loop repairs the suite as a person would who knows each fix at once: it runs the tests, fixes the break that the
// first failure names, and runs them again with a flag, until they pass.
func (s *suite) loop(flag string) error {
	source, args := pageObject, []string{flag}
	if flag == "--last-failed" {
		args = nil
	}
	for range len(breaks) + 1 {
		if err := s.write("desk.ts", source); err != nil {
			return err
		}
		failed, err := s.run(s.new, args...)
		if err != nil || len(failed) == 0 {
			return errors.Join(err, s.write("desk.ts", pageObject))
		}
		i := slices.IndexFunc(breaks, func(b rename) bool { return strings.Contains(failed[0].Message, b.old) })
		if i < 0 {
			return fmt.Errorf("no break explains %s", failed[0].Message)
		}
		source, args = strings.ReplaceAll(source, breaks[i].old, breaks[i].new), []string{flag}
	}
	return errors.New("the tests still fail")
}
