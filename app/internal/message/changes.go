package message

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair"
)

const (
	// maxUnfolded is the most entries of a list that are shown before the rest are folded.
	maxUnfolded = 5
	// maxPictured is the most changes of a suite whose screenshots are shown.
	maxPictured = 10
)

// changes returns the indexes of the changes that are only suggested, or of those that are made. Those
// that need a careful reader come first, so that no cut hides them, and then those behind the most tests.
func (r Report) changes(suggested bool) []int {
	tests, careful := map[int]int{}, map[int]int{}
	for _, t := range r.Result.Tests {
		for _, i := range t.Changes {
			tests[i]++
			if t.Accepted {
				careful[i] = 2
			} else if t.Proved() && careful[i] == 0 {
				careful[i] = -1
			}
		}
	}
	var indexes []int
	for i, c := range r.Result.Changes {
		if c.Kind == "step" || c.By == "model" {
			careful[i] = max(careful[i], 1)
		}
		if c.Suggested == suggested {
			indexes = append(indexes, i)
		}
	}
	slices.SortStableFunc(indexes, func(a, b int) int { return cmp.Or(careful[b]-careful[a], tests[b]-tests[a]) })
	return indexes
}

// Pictured returns the indexes of the changes whose screenshots are worth publishing.
func (r Report) Pictured() []int {
	indexes := slices.DeleteFunc(append(r.changes(false), r.changes(true)...), func(i int) bool {
		shots := r.Result.Changes[i].Screenshots
		return shots == nil || len(shots.Before)+len(shots.After) == 0
	})
	return indexes[:min(len(indexes), maxPictured)]
}

// changeList shows the changes that are only suggested, or those that are made.
func (r Report) changeList(suggested bool, limit int) string {
	indexes := r.changes(suggested)
	shown := firstOf(indexes, limit, "And %d more, which do not fit here.", func(i int) string {
		return fmt.Sprintf("#### %d. %s", slices.Index(indexes, i)+1, r.change(i, limit))
	})
	if len(shown) <= maxUnfolded+1 {
		return paragraphs(shown...)
	}
	return paragraphs(paragraphs(shown[:maxUnfolded]...),
		folded(Count(len(indexes)-maxUnfolded, "more edit"), paragraphs(shown[maxUnfolded:]...)))
}

// change shows one change. Its first line is for a heading.
func (r Report) change(index, limit int) string {
	c := r.Result.Changes[index]
	var tests []repair.Test
	for _, t := range r.Result.Tests {
		// A test that waits for another change says nothing of one that is made.
		if slices.Contains(t.Changes, index) && (c.Suggested || t.Verdict != repair.Suggested) {
			tests = append(tests, t)
		}
	}
	var why, cause, affected, waits string
	if c.Reason != "" {
		why = "**Why:** " + text(c.Reason)
	}
	if c.Cause != nil {
		cause = "**App change:** " + r.place(c.Cause.File, c.Cause.Line) + " " + code(c.Cause.Text)
	}
	if len(tests) > 0 {
		affected = "**" + pick(len(tests), "Test", Count(len(tests), "test")) + ":** " + r.titles(tests, limit)
	}
	i := slices.IndexFunc(tests, func(t repair.Test) bool { return t.Verdict == repair.Suggested })
	if c.Suggested && i >= 0 && tests[i].LookAt == "" && tests[i].Reason != c.Reason {
		waits = "**Not applied:** " + text(tests[i].Reason)
	}
	mark := map[string]string{
		"step":    "**Step change:** the test now takes other steps, so check that the new flow is intended.",
		"wording": "**Wording:** the test now expects other words.",
	}[c.Kind]
	before, after := dedent(c.Before, c.After)
	return paragraphs(
		r.place(path.Join(r.Suite, c.File), c.Line),
		lookAt(tests, limit),
		mark,
		block("diff", append(blockLines("- ", before, limit), blockLines("+ ", after, limit)...)),
		bullets(why, cause, affected, "**Confidence:** "+confidence(c), waits, proof(tests, limit)),
		r.Pictures[index].table(),
	)
}

// dedent drops the indentation that all lines of two texts share.
func dedent(before, after string) (string, string) {
	shared := -1
	for line := range strings.Lines(before + "\n" + after) {
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		if strings.TrimSpace(line) != "" && (shared < 0 || indent < shared) {
			shared = indent
		}
	}
	cut := func(s string) string {
		var out strings.Builder
		for line := range strings.Lines(s) {
			if strings.TrimSpace(line) != "" {
				line = line[shared:]
			}
			out.WriteString(line)
		}
		return out.String()
	}
	return cut(before), cut(after)
}

func confidence(c repair.Change) string {
	// Rounded down, and never to 100: a probability is not a certainty.
	percent := fmt.Sprintf("%d%%", int(min(max(c.Confidence, 0), 0.99)*100))
	switch {
	case c.By == "model" && c.Kind == "step":
		return "a model chose this, since matching and search found no way"
	case c.By == "model":
		return "a model chose this, since the matcher was unsure (" + percent + ")"
	case c.By == "search":
		return "found and tried in a search of the live page"
	case c.By == "diff":
		return "the app's diff shows the same change"
	case c.Kind == "step":
		return "tried on the live page"
	}
	return percent + " that it is the same element"
}

// table shows the pictures side by side.
func (p Pictures) table() string {
	var head, row []string
	if before := image("The element as it was, outlined", p.Before); before != "" {
		head, row = append(head, "Before"), append(row, before)
	}
	if after := image("The element as it is, outlined", p.After); after != "" {
		head, row = append(head, "After"), append(row, after)
	}
	if head == nil {
		return ""
	}
	return table(head, row)
}

// suggestions shows the changes that wait for a person, and how to accept them.
func (r Report) suggestions(limit int) string {
	waiting := r.changes(true)
	if len(waiting) == 0 {
		return ""
	}
	how := "If these are right, comment `/darn accept` to take them all. To do that in a clone, run:"
	if r.NoCommands {
		how = "If these are right, make them by hand or run:"
	}
	suites := slices.DeleteFunc(slices.Clone(r.suites()), func(s Report) bool { return len(s.changes(true)) == 0 })
	return section("Suggested, not applied", r.changeList(true, limit), how,
		commands(suites, " --accept-all --write", limit))
}
