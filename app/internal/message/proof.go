package message

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair"
)

// maxChecks is more than a proof has. A job's result may hold any number.
const maxChecks = 12

// lookAt says what a person must look at in some tests, each thing once.
func lookAt(tests []repair.Test, limit int) string {
	var things []string
	for _, t := range tests {
		if t.LookAt != "" && !slices.Contains(things, t.LookAt) {
			things = append(things, t.LookAt)
		}
	}
	if len(things) == 0 {
		return ""
	}
	return "**Look at this:** " + strings.Join(firstOf(things, min(max(limit, 1), 3), "and %d more", text), "; ")
}

// step names the locator that a test's verdict is about, with its place.
func (r Report) step(t repair.Test) string {
	if t.Step == nil {
		return ""
	}
	return "**Step:** " + code(t.Step.Locator) + " at " + r.place(path.Join(r.Suite, t.Step.File), t.Step.Line)
}

// proof says how far darn vouches for some tests that pass with a change, and lists their checks.
func proof(tests []repair.Test, limit int) string {
	var proved, accepted, suggested, weak int
	for _, t := range tests {
		switch {
		case t.Proved():
			proved++
		case t.Verdict == repair.Suggested:
			suggested++
		case t.Verdict != repair.Repaired:
		case t.Accepted:
			accepted++
		default:
			weak++
		}
	}
	var parts []string
	say := func(n int, label, rest string) {
		if n > 0 && n < len(tests) {
			label += " in " + Count(n, "test")
		}
		if n > 0 {
			parts = append(parts, fmt.Sprintf("**%s:** %s%s", label, pick(n, "it passes", "they pass"), rest))
		}
	}
	say(accepted, "Accepted, not proved", ", and a person took the suggestion")
	say(suggested, "Not proved", ", but darn cannot vouch for the change")
	say(weak, "Weak proof", ", which shows little, so read the edit with care")
	checks := repair.ChecksOf(tests...)
	if len(checks) == 0 { // as in the results of the first release
		say(proved, "Strong proof", ", and "+pick(proved, "fails", "fail")+" when a repaired action is skipped")
	} else {
		say(proved, "Proved", ", and no check fails")
	}
	if len(parts) == 0 {
		return ""
	}
	return strings.TrimSpace(strings.Join(parts, ". ") + "\n" + checkList(checks, limit))
}

// checkList gives each check a line with its result and its evidence.
func checkList(checks []repair.Check, limit int) string {
	return bullets(firstOf(checks, min(limit, maxChecks), "and %d more checks", checkLine)...)
}

func checkLine(c repair.Check) string {
	result := "❔ **Cannot tell:** "
	switch c.Result {
	case repair.Holds:
		result = "✅ Holds: "
	case repair.Fails:
		result = "❌ **Fails:** "
	}
	if c.Evidence == "" {
		return result + text(c.Name)
	}
	return result + text(c.Name) + " (" + text(c.Evidence) + ")"
}

// unheld returns the lines of a test's checks that do not hold.
func unheld(t repair.Test, limit int) []string {
	checks := slices.DeleteFunc(repair.ChecksOf(t), func(c repair.Check) bool { return c.Result == repair.Holds })
	return firstOf(checks, min(limit, maxChecks), "and %d more checks", checkLine)
}

// proofWord says in a word or two, for a table, how far darn vouches for a test.
func proofWord(t repair.Test) string {
	switch {
	case t.Accepted:
		return "accepted, not proved"
	case t.Verdict == repair.Suggested:
		return "not proved"
	}
	return text(string(t.Proof))
}
