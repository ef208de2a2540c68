package message

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs"
)

// Progress returns the summary of a check that is under way, from the plain sentences of its timeline.
func Progress(steps []string) string {
	return bullets(firstOf(steps, 30, "and %d more", text)...)
}

// Annotations returns a note for each test that is left red, the most pressing first, and then for each edit.
func (r Report) Annotations() []vcs.Annotation {
	var notes []vcs.Annotation
	note := func(file string, line int, level, title string, sentences ...string) {
		for i, s := range sentences {
			sentences[i] = oneLine(s, 2*maxText)
		}
		body := strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), "\n")
		file = path.Join(r.Suite, file)
		if body != "" && file != "." && file == printable(file, 250) && !strings.HasPrefix(file, "../") {
			notes = append(notes, vcs.Annotation{Path: file, Line: line, Level: level, Title: oneLine(title, 200), Text: body})
		}
	}
	for _, c := range causes(r.Result.Tests) {
		t, level, others := c.tests[0], "warning", ""
		if t.Verdict == repair.Bug {
			level = "failure"
		}
		if len(c.tests) > 1 {
			others = fmt.Sprintf("The same in %s.", Count(len(c.tests)-1, "more test"))
		}
		step := ""
		if t.Step != nil {
			step = fmt.Sprintf("Step: %s at %s:%d", t.Step.Locator, t.Step.File, t.Step.Line)
		}
		note(t.File, t.Line, level, c.label+": "+t.Title, t.LookAt, t.Reason, step, t.Next, others)
	}
	for _, i := range r.changes(false) {
		c := r.Result.Changes[i]
		title, look := "Repaired", ""
		for _, t := range r.Result.Tests {
			if t.Accepted && slices.Contains(t.Changes, i) {
				title, look = "Accepted, not proved", t.LookAt
			}
		}
		note(c.File, c.Line, "notice", title, look, c.Reason, "Now: "+c.After)
	}
	return notes
}

// MistakeNotes returns an annotation for each mistake in a repository's settings.
func MistakeNotes(mistakes config.Mistakes) (notes []vcs.Annotation) {
	for _, m := range mistakes {
		notes = append(notes, vcs.Annotation{
			Path: config.RepositoryFile, Line: m.Line, Level: "failure", Title: "A mistake on the default branch",
			Text: oneLine(m.Cause+": "+m.Remedy, 2*maxText),
		})
	}
	return notes
}

// Suggests reports whether there is anything for `/darn accept` to accept.
func (r Report) Suggests() bool {
	return slices.ContainsFunc(r.Result.Changes, func(c repair.Change) bool { return c.Suggested })
}
