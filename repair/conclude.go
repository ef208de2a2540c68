package repair

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/probe"
	"github.com/darn-ci/darn/repair/internal/result"
)

// result writes up the verdicts.
func (j *job) result() (*Result, error) {
	accepted := fixesOf(j.withVerdict(Repaired))
	fixes := union(accepted, fixesOf(j.withVerdict(Suggested)))
	slices.SortStableFunc(fixes, func(a, b *probe.Fix) int {
		return cmp.Or(strings.Compare(a.Site.File, b.Site.File), a.Site.Line-b.Site.Line)
	})
	diff, err := patch.Diff(j.Files, editsOf(accepted))
	if err != nil {
		return nil, fmt.Errorf("the tests changed while darn was at work; run it again: %w", err)
	}
	r := &Result{Schema: result.Schema, Patch: diff, Runs: j.runs, Tests: []Test{}, Changes: []Change{}, Model: result.UsageOf(j.session.Model, j.Model.Name)}
	for _, fix := range fixes {
		r.Changes = append(r.Changes, j.change(fix, !slices.Contains(accepted, fix)))
	}
	for _, c := range j.cases {
		// A test that was only held up has nothing to say once it runs.
		if c.blocked && c.Finding == nil && !slices.ContainsFunc(c.Needs, func(f *probe.Fix) bool { return !j.inherited(c, f) }) {
			j.alsoRan = append(j.alsoRan, c.Test)
			continue
		}
		r.Tests = append(r.Tests, j.outcome(c, fixes))
	}
	for _, t := range j.alsoRan {
		if title := result.ShownTitle(j.Secrets, j.Files, t.File, t.Title); len(fixes) > 0 && !slices.Contains(r.AlsoRan, title) {
			r.AlsoRan = append(r.AlsoRan, title)
		}
	}
	j.noteLeftovers(accepted)
	r.Notices = slices.Concat(sharedCauses(r.Tests), slices.Compact(slices.Sorted(slices.Values(j.notices))))
	if model := j.session.Model; model != nil {
		if err := model.Down(); err != nil {
			r.Notices = append(r.Notices, sentence(err.Error()))
		}
	}
	r.Redact(j.Secrets, j.Files)
	return r, nil
}

// noteLeftovers says where the tests still use a name that the app has dropped. A check for absence passes with it whatever happens.
func (j *job) noteLeftovers(fixes []*probe.Fix) {
	files, err := patch.Apply(j.Files, editsOf(fixes))
	if err != nil {
		return
	}
	for _, t := range j.tests {
		if files[t.File] == nil {
			files[t.File], _ = fs.ReadFile(j.Files, t.File) // one that has gone uses no name
		}
	}
	for _, fix := range fixes {
		for _, name := range fix.Dropped() {
			use := regexp.MustCompile(`([.#]|TestId\(['"]|=['"]?)` + regexp.QuoteMeta(name) + `['"\x60\]].*(toBeHidden|not\.toBe(Visible|Attached)|toHaveCount\(0\))`)
			for file, text := range files {
				if at := use.FindIndex(text); at != nil {
					line := 1 + bytes.Count(text[:at[0]], []byte("\n"))
					j.notices = append(j.notices, fmt.Sprintf("%s:%d checks for the absence of %q, a name that the app no longer uses, so it cannot fail.", file, line, name))
				}
			}
		}
	}
}

// inherited reports whether a test needs a fix because one that runs before it does.
func (j *job) inherited(c *testCase, fix *probe.Fix) bool {
	return slices.ContainsFunc(j.cases, func(other *testCase) bool {
		return slices.Contains(c.After, other.ID) && slices.Contains(other.Needs, fix)
	})
}

func (j *job) change(fix *probe.Fix, suggested bool) Change {
	before, after := patch.Excerpt(j.Files, fix.Edits())
	c := Change{
		File: fix.Site.File, Line: fix.Site.Line, Kind: "locator", Before: before, After: after,
		Reason: fix.Reason, By: string(fix.By), Confidence: float64(int(fix.Confidence*1000)) / 1000,
		RunnerUp: fix.RunnerUp, Suggested: suggested,
	}
	if wording, _ := fix.Wording(); wording {
		c.Kind = "wording"
	} else if fix.Step() {
		c.Kind = "step"
	}
	if fix.PictureBefore != nil || fix.PictureAfter != nil {
		c.Screenshots = &Screenshots{Before: fix.PictureBefore, After: fix.PictureAfter}
	}
	if fix.Cause != nil {
		c.Cause = &AppLine{File: fix.Cause.File, Line: fix.Cause.Line, Text: strings.TrimSpace(fix.Cause.Text)}
	}
	for _, e := range fix.Edits() {
		c.Edits = append(c.Edits, Edit(e))
	}
	return c
}

func (j *job) outcome(c *testCase, fixes []*probe.Fix) Test {
	t := Test{Title: c.Title, File: c.File, Line: c.Line, Project: c.Project, Verdict: c.verdict, Runs: j.runsOf[c.ID]}
	switch c.verdict {
	case Flaky:
		t.Reason, t.Next = "it passes unchanged", "Look for a race or for shared data in the test."
	case Repaired, Suggested:
		j.explainRepair(&t, c, fixes)
	default:
		t.Reason, t.Evidence, t.Next = c.Finding.Reason, slices.Clone(c.Finding.Evidence), c.Finding.Next
		for _, fix := range c.Needs {
			if !slices.Contains(fixes, fix) && fix.By != probe.ByModel && c.verdict != Environment {
				t.Evidence = append(t.Evidence, fmt.Sprintf("on the way, and not in the patch: %s → %s at %s", fix.Before, fix.After(), fix.Site))
			}
		}
	}
	return t
}

func (j *job) explainRepair(t *Test, c *testCase, fixes []*probe.Fix) {
	var reasons []string
	t.Proof = Strong
	onlyWording := true
	for _, fix := range c.Needs {
		reason := fix.Reason
		if fix.Step() {
			reason = "step change: " + reason
		}
		reasons, t.Changes = append(reasons, reason), append(t.Changes, slices.Index(fixes, fix))
		if why := j.reservation(fix); why != "" {
			t.Evidence = append(t.Evidence, "only suggested: "+why)
			_, unshown := fix.Wording()
			onlyWording = onlyWording && unshown && fix.Doubt == ""
		}
		failed, tried := c.knockedOut[fix]
		switch {
		case !observable(c):
			t.Proof = Weak
		case !slices.Contains(c.Acted, fix):
			if fix.Doubt != "" {
				t.Proof = Weak
			}
		case !tried:
			t.Proof, t.Evidence = Weak, append(t.Evidence, "no run was left to knock out "+knocked(fix))
		case !failed:
			t.Proof, t.Evidence = Weak, append(t.Evidence, "the test passes even when "+knocked(fix)+" is skipped")
			t.Next = "Check the element by eye, and consider asserting what the action does."
		}
	}
	t.Reason = strings.Join(slices.Compact(reasons), "; ")
	if t.Verdict == Suggested {
		flag := "--accept-all"
		if onlyWording {
			flag = "--accept-wording"
		}
		t.Next = "If the change is right, run again with " + flag + "."
	}
}

// knocked names the action that a fix's knock-out skips.
func knocked(fix *probe.Fix) string {
	if fix.Step() {
		return fmt.Sprintf("the action at %s", fix.Site)
	}
	return "the action on " + fix.After()
}

// sharedCauses says once what stops several tests from outside.
func sharedCauses(tests []Test) (notices []string) {
	counts := map[string]int{}
	for _, t := range tests {
		if t.Verdict == Environment {
			counts[t.Reason]++
		}
	}
	for _, t := range tests {
		if n := counts[t.Reason]; n > 1 {
			notices = append(notices, fmt.Sprintf("%d tests fail for one cause: %s. %s", n, t.Reason, t.Next))
			delete(counts, t.Reason)
		}
	}
	return notices
}

func sentence(s string) string { return strings.ToUpper(s[:1]) + s[1:] + "." }
