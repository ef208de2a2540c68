package message

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair"
)

// Title returns the title of the repair pull request. It holds no untrusted text.
func (r Report) Title() string {
	return "Repair " + count(len(r.tests(repair.Repaired)), "UI test") + " after an interface change"
}

// CommitMessage returns the message of the repair commit. It holds no untrusted text, since nothing
// can be escaped there: "Fixes #1" would close an issue, and "[skip ci]" skip the repair's own check.
func (r Report) CommitMessage() string {
	return fmt.Sprintf("%s\n\nAt %s the tests still looked for elements as they used to be.\nWith %s they pass on that commit's preview.\n",
		r.Title(), r.SHA[:min(7, len(r.SHA))], count(len(r.changes(false)), "edit"))
}

// Key returns the hidden line by which darn knows a pull request with this digest of its edits.
func Key(digest string) string {
	return "<!-- darn:repair " + digest + " -->"
}

// Body returns the body of the repair pull request, which ends with Key(digest).
func (r Report) Body(digest string) string {
	return fit(func(limit int) string {
		return paragraphs(
			r.summary(),
			fmt.Sprintf("%s failed on %s at %s. This changes test code only.", link(text(r.Workflow), r.RunURL), code(r.Branch), r.commit(r.SHA)),
			r.notices(limit),
			section("Changes", r.changeList(false, limit)),
			section("Not repaired", r.left(limit)),
			r.suggestions(limit),
			section("What was rerun", r.reruns(limit)),
			folded("Runs, runners-up, and how to reproduce this", r.details(limit)),
			"---",
			fmt.Sprintf("Merging adds one commit to %s. If you close this, the same edits are not offered again unless someone comments `/darn retry`. If you push to this branch, darn leaves it alone.", code(r.Branch)),
			Key(digest),
		)
	})
}

func (r Report) reruns(limit int) string {
	repaired := r.tests(repair.Repaired)
	weak := slices.DeleteFunc(slices.Clone(repaired), func(t repair.Test) bool { return t.Proof == repair.Strong })
	items := []string{fmt.Sprintf("%s on %s with these edits and no healing.",
		pick(len(repaired), "The repaired test passes", fmt.Sprintf("The %d repaired tests pass", len(repaired))), link("this commit's preview", r.Preview.URL))}
	if n := len(repaired) - len(weak); n > 0 {
		items = append(items, fmt.Sprintf("**Strong proof** for %d: %s when the repaired action is skipped.", n, pick(n, "it fails", "each fails")))
	}
	if len(weak) > 0 {
		items = append(items, fmt.Sprintf("**Weak proof** for %d (%s): no failure was seen with the repaired step skipped, so read %s edits with care.",
			len(weak), strings.Join(firstOf(weak, min(limit, 5), "and %d more", r.title), "; "), pick(len(weak), "its", "their")))
	}
	if n := len(r.Result.AlsoRan); n > 0 {
		items = append(items, fmt.Sprintf("%s the edited code and %s rerun too.", count(n, "other test")+pick(n, " uses", " use"), pick(n, "was", "were")))
	}
	if r.Baseline.URL != "" {
		items = append(items, fmt.Sprintf("darn looked up the old elements on %s of %s, where the tests passed.", link("the preview", r.Baseline.URL), r.commit(r.Green)))
	} else if r.Recorded != "" {
		items = append(items, fmt.Sprintf("darn looked up the old elements in the baseline that was recorded at %s.", r.commit(r.Recorded)))
	} else {
		items = append(items, "No earlier passing commit has a live preview, so the old elements were inferred from the tests and the app's diff.")
	}
	return bullets(items...)
}

func (r Report) details(limit int) string {
	tests := firstOf(r.Result.Tests, limit, "| and %d more | | | |", func(t repair.Test) string {
		return fmt.Sprintf("| %s | %s | %s | %d |", r.title(t), text(string(t.Verdict)), text(string(t.Proof)), t.Runs)
	})
	contested := slices.DeleteFunc(slices.Clone(r.Result.Changes), func(c repair.Change) bool { return c.RunnerUp == "" })
	facts := firstOf(contested, limit, "and %d more runners-up", func(c repair.Change) string {
		return "Runner-up at " + code(fmt.Sprintf("%s:%d", c.File, c.Line)) + ": " + text(c.RunnerUp)
	})
	if len(r.Result.AlsoRan) > 0 {
		facts = append(facts, "Also rerun: "+strings.Join(firstOf(r.Result.AlsoRan, limit, "and %d more", text), "; "))
	}
	model := "No model was asked."
	if usage := r.Result.Model; usage.Calls > 0 {
		model = fmt.Sprintf("The model %s took %s: %s.", code(usage.Name), count(usage.Calls, "call"), usage.Summary())
	}
	facts = append(facts, fmt.Sprintf("This took %s of the test runner. %s", count(r.Result.Runs, "run"), model))
	return paragraphs(
		strings.Join(append([]string{"| Test | Verdict | Proof | Runs |", "| --- | --- | --- | --- |"}, tests...), "\n"),
		bullets(facts...),
		"At "+r.commit(r.SHA)+", with the suite's dependencies installed:",
		r.command(""),
	)
}
