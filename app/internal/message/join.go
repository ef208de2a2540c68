package message

import (
	"cmp"
	"path"
	"slices"

	"github.com/darn-ci/darn/repair"
)

// Join returns one report of the suites of a commit, to write messages from. There must be at least
// one. Its Subject is the first one's, and the files of its tests and changes are relative to the
// repository. It has no Patch or Edits, and cannot be stored: keep the reports that it was made of.
func Join(reports ...Report) Report {
	if len(reports) == 1 {
		return reports[0]
	}
	all := Report{
		Subject: reports[0].Subject, Workflow: reports[0].Workflow, RunURL: reports[0].RunURL, Suite: ".",
		Result: &repair.Result{}, Pictures: map[int]Pictures{}, joined: reports,
	}
	for _, r := range reports {
		addSuite(all, r)
	}
	return all
}

func addSuite(all, suite Report) {
	to, from := all.Result, suite.Result
	first := len(to.Changes)
	for i, c := range from.Changes {
		c.File, c.Edits = path.Join(suite.Suite, c.File), nil
		to.Changes = append(to.Changes, c)
		all.Pictures[first+i] = suite.Pictures[i]
	}
	for _, t := range from.Tests {
		own := t.Changes
		t.File, t.Changes = path.Join(suite.Suite, t.File), nil
		if t.Step != nil {
			t.Step = &repair.Step{Locator: t.Step.Locator, File: path.Join(suite.Suite, t.Step.File), Line: t.Step.Line}
		}
		for _, i := range own {
			if i >= 0 && i < len(from.Changes) {
				t.Changes = append(t.Changes, first+i)
			}
		}
		to.Tests = append(to.Tests, t)
	}
	for _, notice := range from.Notices {
		if !slices.Contains(to.Notices, notice) {
			to.Notices = append(to.Notices, notice)
		}
	}
	to.AlsoRan = append(to.AlsoRan, from.AlsoRan...)
	to.Runs += from.Runs
	to.Model = repair.ModelUsage{
		Name: cmp.Or(to.Model.Name, from.Model.Name), Calls: to.Model.Calls + from.Model.Calls,
		Cost:             to.Model.Cost + from.Model.Cost,
		PromptTokens:     to.Model.PromptTokens + from.Model.PromptTokens,
		CompletionTokens: to.Model.CompletionTokens + from.Model.CompletionTokens,
	}
}

// suites returns the report of each suite.
func (r Report) suites() []Report {
	if r.joined == nil {
		return []Report{r}
	}
	return r.joined
}
