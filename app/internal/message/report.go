// Package message writes what darn posts on GitHub: the repair pull request, its commit message and
// the comment on the original pull request.
//
// Whatever comes from a repository, a page, a log or a model is shown as text. It cannot mention
// anyone, refer to an issue, or change the layout around it.
package message

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs"
)

// Subject is the failure that a message is about.
type Subject struct {
	RepoURL string `json:"repo_url"`
	Branch  string `json:"branch"`
	SHA     string `json:"sha"`
	// AskedBy is the user whose command started the repair, if one did.
	AskedBy string `json:"asked_by,omitempty"`
}

// Report is what came of running `darn heal`, and what it was given.
type Report struct {
	Subject `json:"subject"`
	// Workflow and RunURL name the run that failed.
	Workflow string `json:"workflow"`
	RunURL   string `json:"run_url"`
	// Suite is the suite's folder in the repository; "." for its root.
	Suite    string       `json:"suite"`
	Settings config.Suite `json:"settings,omitzero"`
	// Preview is empty if there were only traces to go by.
	Preview vcs.Preview `json:"preview"`
	// Baseline is the preview of Green, the newest ancestor that passed. Either may be empty.
	Baseline vcs.Preview `json:"baseline"`
	// Recorded is the commit whose recorded baseline stood in for that, if any.
	Recorded string `json:"recorded,omitempty"`
	Green    string `json:"green,omitempty"`
	// Base is the commit that the app's diff was taken against, if any.
	Base   string         `json:"base,omitempty"`
	Result *repair.Result `json:"result"`
}

func (s Subject) commit(sha string) string {
	return link(code(sha[:min(7, len(sha))]), s.RepoURL+"/commit/"+sha)
}

// place links to a line of a file of the repository, at the failing commit.
func (s Subject) place(file string, line int) string {
	label, target := file, s.RepoURL+"/blob/"+s.SHA+(&url.URL{Path: path.Clean("/" + file)}).EscapedPath()
	if line > 0 {
		label, target = fmt.Sprintf("%s:%d", file, line), fmt.Sprintf("%s#L%d", target, line)
	}
	return link(code(label), target)
}

func (r Report) tests(verdict repair.Verdict) []repair.Test {
	return slices.DeleteFunc(slices.Clone(r.Result.Tests), func(t repair.Test) bool { return t.Verdict != verdict })
}

// changes returns the indexes of the changes that are only suggested, or of those that are made.
func (r Report) changes(suggested bool) []int {
	var indexes []int
	for i, change := range r.Result.Changes {
		if change.Suggested == suggested {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// wording is how to speak of the tests with one verdict.
type wording struct {
	verdict          repair.Verdict
	label, one, many string
}

// unrepaired lists the verdicts other than repaired, the most pressing first.
var unrepaired = []wording{
	{repair.Bug, "Looks like a bug", "looks like a bug", "look like bugs"},
	{repair.Removed, "Removed from the app", "uses something that is gone", "use something that is gone"},
	{repair.Environment, "Environment", "fails because of its environment", "fail because of their environment"},
	{repair.Suggested, "Needs your decision", "has a suggested change", "have suggested changes"},
	{repair.Unrepaired, "Not repaired", "could not be repaired", "could not be repaired"},
	{repair.Flaky, "Flaky", "is flaky", "are flaky"},
}

// summary returns the whole result in a line: "5 tests repaired by 2 edits, 1 looks like a bug."
func (r Report) summary() string {
	parts := []string{"No test was repaired"}
	if n := len(r.tests(repair.Repaired)); n > 0 {
		parts[0] = count(n, "test") + " repaired by " + count(len(r.changes(false)), "edit")
	}
	for _, w := range unrepaired {
		if n := len(r.tests(w.verdict)); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, pick(n, w.one, w.many)))
		}
	}
	return "**" + strings.Join(parts, ", ") + ".**"
}

// title returns a test's name, with its browser project if the result has several.
func (r Report) title(t repair.Test) string {
	if slices.ContainsFunc(r.Result.Tests, func(other repair.Test) bool { return other.Project != t.Project }) {
		return text(t.Title + " (" + t.Project + ")")
	}
	return text(t.Title)
}

// left lists the tests that were not repaired, each with its reason and next step.
func (r Report) left(limit int) string {
	var tests []repair.Test
	labels := map[repair.Verdict]string{}
	for _, w := range unrepaired {
		tests, labels[w.verdict] = append(tests, r.tests(w.verdict)...), w.label
	}
	return bullets(firstOf(tests, limit, "and %d more", func(t repair.Test) string {
		details := append([]string{text(t.Reason)}, firstOf(t.Evidence, min(limit, 4), "and %d more findings", text)...)
		if t.Next != "" {
			details = append(details, "**Next:** "+text(t.Next))
		}
		heading := fmt.Sprintf("**%s:** %s, %s", labels[t.Verdict], r.title(t), r.place(path.Join(r.Suite, t.File), t.Line))
		return strings.TrimSpace(heading + "\n" + bullets(details...))
	})...)
}

// changeList shows the changes that are only suggested, or those that are made.
func (r Report) changeList(suggested bool, limit int) string {
	return paragraphs(firstOf(r.changes(suggested), limit, "And %d more.", func(i int) string { return r.change(i, limit) })...)
}

func (r Report) change(index, limit int) string {
	c := r.Result.Changes[index]
	tests := slices.DeleteFunc(slices.Clone(r.Result.Tests), func(t repair.Test) bool { return !slices.Contains(t.Changes, index) })
	var mark, why, cause, affected string
	if c.Kind == "step" {
		mark = " · **Step change:** the test now takes other steps, so check that the new flow is intended."
	}
	if c.Reason != "" {
		why = "**Why:** " + text(c.Reason)
	}
	if c.Cause != nil {
		cause = "**App change:** " + r.place(c.Cause.File, c.Cause.Line) + " " + code(c.Cause.Text)
	}
	if len(tests) > 0 {
		affected = "**" + pick(len(tests), "Test", "Tests") + ":** " + strings.Join(firstOf(tests, min(limit, 5), "and %d more", r.title), "; ")
	}
	return paragraphs(
		"**"+r.place(path.Join(r.Suite, c.File), c.Line)+"**"+mark,
		block("diff", append(blockLines("- ", c.Before, limit), blockLines("+ ", c.After, limit)...)),
		bullets(why, cause, affected, "**Chosen by:** "+chosenBy(c)),
	)
}

func chosenBy(c repair.Change) string {
	// Rounded down, and never to 100: a probability is not a certainty.
	confidence := fmt.Sprintf("%d%% confidence", int(min(max(c.Confidence, 0), 0.99)*100))
	switch c.By {
	case "search":
		return "a search of the live page"
	case "model":
		if c.Kind == "step" {
			return "the model, since matching and search found no way"
		}
		return "the model, since the matcher was unsure (" + confidence + ")"
	case "diff":
		return "the app's diff, which shows the same change"
	}
	return "the matcher, with " + confidence
}

func (r Report) notices(limit int) string {
	if len(r.Result.Notices) == 0 {
		return ""
	}
	return "> " + strings.Join(firstOf(r.Result.Notices, min(limit, 5), "And %d more notices.", text), "\n>\n> ")
}

// suggestions shows the changes that wait for a person, and how to accept them.
func (r Report) suggestions(limit int) string {
	if len(r.changes(true)) == 0 {
		return ""
	}
	return section("Suggested, not applied", r.changeList(true, limit),
		"If these are what you meant, make them by hand or run:", r.command(" --accept-all --write"))
}

// command returns the command that does the same work in a clone.
func (r Report) command(flags string) string {
	line := "darn heal " + shellWord(r.Suite) + flags + " --url " + shellWord(r.Preview.URL)
	if r.Baseline.URL != "" {
		line += " --base-url " + shellWord(r.Baseline.URL)
	}
	for _, origin := range r.Settings.Origins {
		line += " --origin " + shellWord(origin)
	}
	if r.Settings.Command != "" {
		line += " --command " + shellWord(r.Settings.Command)
	}
	if r.Base != "" {
		line += " --base " + r.Base[:min(12, len(r.Base))]
	}
	return block("sh", []string{printable(line, 2000)})
}
