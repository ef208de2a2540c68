package message

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair"
)

// stillRed is leftList without the tests that suggestions shows.
func (r Report) stillRed(limit int) string {
	waiting := r.changes(true)
	return r.leftList(slices.DeleteFunc(slices.Clone(r.Result.Tests), func(t repair.Test) bool {
		return t.Verdict == repair.Suggested &&
			slices.ContainsFunc(t.Changes, func(i int) bool { return slices.Contains(waiting, i) })
	}), limit)
}

// cause is the tests that were left for one reason.
type cause struct {
	label string
	tests []repair.Test
}

// causes groups tests by verdict and reason: the most pressing verdict first, and in it the largest group.
func causes(tests []repair.Test) []cause {
	var all []cause
	for _, w := range unrepaired {
		first, byReason := len(all), map[[2]string]int{}
		for _, t := range tests {
			if t.Verdict != w.verdict {
				continue
			}
			why := [2]string{t.Reason, t.LookAt}
			i, known := byReason[why]
			if !known {
				i, byReason[why] = len(all), len(all)
				all = append(all, cause{label: w.label})
			}
			all[i].tests = append(all[i].tests, t)
		}
		slices.SortStableFunc(all[first:], func(a, b cause) int { return len(b.tests) - len(a.tests) })
	}
	return all
}

// leftList lists those of some tests that were not repaired, each with its reason and next step.
func (r Report) leftList(tests []repair.Test, limit int) string {
	all := causes(tests)
	items := firstOf(all, limit, "and %d more causes, which do not fit here", func(c cause) string {
		return r.cause(c, limit)
	})
	if len(items) <= maxUnfolded+1 {
		return bullets(items...)
	}
	return paragraphs(bullets(items[:maxUnfolded]...),
		folded(Count(len(all)-maxUnfolded, "more cause"), bullets(items[maxUnfolded:]...)))
}

func (r Report) cause(c cause, limit int) string {
	t := c.tests[0]
	// A finding such as "expected: 5" adds nothing to a reason that quotes the value.
	evidence := slices.DeleteFunc(slices.Clone(t.Evidence), func(finding string) bool {
		_, value, _ := strings.Cut(finding, ": ")
		return value != "" && strings.Contains(oneLine(t.Reason, maxText), `"`+value+`"`)
	})
	details := slices.Concat([]string{lookAt(c.tests, limit), text(t.Reason), diagnosis(t), r.step(t)}, unheld(t, limit),
		firstOf(evidence, min(limit, 4), "and %d more findings", text))
	details = append(details, firstOf(t.Partial, min(limit, 4), "and %d more such edits", func(c repair.Change) string {
		return "**It gets this far with an edit that is not proved,** at " +
			r.place(path.Join(r.Suite, c.File), c.Line) + ": " +
			code(strings.TrimSpace(c.Before)) + " to " + code(strings.TrimSpace(c.After))
	})...)
	if others := c.tests[1:]; len(others) > 0 {
		details = append(details, "**The same in "+Count(len(others), "more test")+":** "+r.titles(others, limit))
	}
	if t.Next != "" {
		details = append(details, "**Next:** "+text(t.Next))
	}
	heading := fmt.Sprintf("**%s:** %s, %s", c.label, r.title(t), r.place(path.Join(r.Suite, t.File), t.Line))
	return strings.TrimSpace(heading + "\n" + bullets(details...))
}

// diagnosis returns the model's sentence on a test that stays red, or "".
func diagnosis(t repair.Test) string {
	if t.Diagnosis == "" {
		return ""
	}
	return "**The model says:** " + text(t.Diagnosis)
}
