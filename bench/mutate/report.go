package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
)

// line gives a case's seed, app, test, drift, regression, verdict and grade, with tabs between them.
func (c graded) line() string {
	return fmt.Sprintf("%d\t%s\t%s\t%s\t%s\t%s\t%s",
		c.seed, c.app, c.test, describe(c.drifts), describe(c.regression), cmp.Or(c.verdict, "-"), c.grade)
}

// A tally counts cases by grade and by verdict.
type tally struct {
	cases int
	count map[string]int
}

func tallyOf(cases []graded) tally {
	t := tally{cases: len(cases), count: map[string]int{}}
	for _, c := range cases {
		t.count[c.grade]++
		t.count[c.verdict]++
	}
	return t
}

func (t tally) ofRegressions() string {
	return fmt.Sprintf("masked %d/%d, diagnosed %d, suggested %d",
		t.count[gradeMasked], t.cases, t.count["bug"]+t.count["removed"], t.count["suggested"])
}

func (t tally) ofDrifts() string {
	written := t.cases - t.count[gradeMissed]
	return fmt.Sprintf("written unattended %d/%d (%.1f%%), right %d, wrong %d, false alarms %d",
		written, t.cases, 100*float64(written)/float64(t.cases),
		t.count[gradeRight], t.count[gradeWrong], t.count["bug"]+t.count["removed"])
}

// printTotals prints each set's totals, in all and by kind. A case with several kinds of drift counts under each.
func printTotals(w io.Writer, cases []graded) {
	for _, set := range []string{setRegressions, setDrifts} {
		var all, drifted []graded
		byKind := map[string][]graded{}
		distinct := map[string]bool{}
		for _, c := range cases {
			if c.set != set || c.grade == gradeBlind {
				continue
			}
			all = append(all, c)
			if c.drifted {
				drifted = append(drifted, c)
			}
			own := c.drifts
			if set == setRegressions {
				own = c.regression
				distinct[fmt.Sprint(c.app, own[0].Kind, own[0].From, own[0].Target.Path, own[0].Target)] = true
			}
			kinds := map[string]bool{}
			for _, m := range own {
				kinds[m.Kind] = true
			}
			for kind := range kinds {
				byKind[kind] = append(byKind[kind], c)
			}
		}
		if len(all) == 0 {
			continue
		}
		heading, figures := "Drift only", tally.ofDrifts
		if set == setRegressions {
			heading, figures = "Regressions under drift", tally.ofRegressions
		}
		fmt.Fprintf(w, "\n%s: %s\n", heading, figures(tallyOf(all)))
		for _, kind := range slices.Sorted(maps.Keys(byKind)) {
			fmt.Fprintf(w, "  %-11s %s\n", kind, figures(tallyOf(byKind[kind])))
		}
		if set == setRegressions {
			fmt.Fprintf(w, "  Where the drift alone fails the test too: %s\n", figures(tallyOf(drifted)))
			fmt.Fprintf(w, "  Different regressions: %d\n", len(distinct))
			fmt.Fprintf(w, "  Blind, and not counted: %d\n", tallyOf(cases).count[gradeBlind])
		}
	}
}
