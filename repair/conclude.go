package repair

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/heal"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/result"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// conclude writes up the verdicts.
func conclude(j *job) (*Result, error) {
	accepted := j.cases.with(Repaired).fixes()
	fixes := union(accepted, j.cases.with(Suggested).fixes())
	slices.SortStableFunc(fixes, func(a, b *heal.Fix) int {
		return cmp.Or(strings.Compare(a.Site.File, b.Site.File), a.Site.Line-b.Site.Line)
	})
	diff, err := patch.Diff(j.Files, heal.Edits(accepted))
	if err != nil {
		return nil, fmt.Errorf("the tests changed while darn was at work; run it again: %w", err)
	}
	r := &Result{
		Schema: result.Schema, Patch: diff, Runs: j.runs, Base: j.baseCommit, Tests: []Test{}, Changes: []Change{},
		Model: result.UsageOf(j.session.Model, j.Model.Name),
	}
	for _, fix := range fixes {
		r.Changes = append(r.Changes, describeFix(j.Files, fix, !slices.Contains(accepted, fix)))
	}
	for _, c := range j.cases {
		// A test that was only held up has nothing to say once it runs.
		if c.blocked && !c.declined() &&
			!slices.ContainsFunc(c.Needs, func(f *heal.Fix) bool { return !j.cases.inherited(c, f) }) {
			j.alsoRan = append(j.alsoRan, c.Test)
			continue
		}
		t := describeTest(j, c, fixes)
		t.Model = result.UsageFor(j.session.Model, c.ID)
		r.Tests = append(r.Tests, t)
	}
	for _, t := range j.alsoRan {
		title := result.ShownTitle(j.Secrets, j.Files, t.File, t.Title)
		if len(fixes) > 0 && !slices.Contains(r.AlsoRan, title) {
			r.AlsoRan = append(r.AlsoRan, title)
		}
	}
	noteLeftovers(j, accepted)
	r.Notices = slices.Concat(sharedCauses(j.cases), slices.Compact(slices.Sorted(slices.Values(j.notices))))
	if model := j.session.Model; model != nil {
		if err := model.Down(); err != nil {
			r.Notices = append(r.Notices, sentence(err.Error()))
		}
	}
	r.Redact(j.Secrets, j.Files)
	return r, nil
}

// noteLeftovers says where the tests still use a name that the app has dropped. A check for absence passes with it
// whatever happens.
func noteLeftovers(j *job, fixes []*heal.Fix) {
	files, err := patch.Apply(j.Files, heal.Edits(fixes))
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
			use := regexp.MustCompile(`([.#]|TestId\(['"]|=['"]?)` + regexp.QuoteMeta(name) +
				`['"\x60\]].*(toBeHidden|not\.toBe(Visible|Attached)|toHaveCount\(0\))`)
			for file, text := range files {
				if at := use.FindIndex(text); at != nil {
					line := 1 + bytes.Count(text[:at[0]], []byte("\n"))
					j.notice("%s:%d checks for the absence of %q, a name that the app no longer uses, so it cannot fail.",
						file, line, name)
				}
			}
		}
	}
}

// inherited reports whether a test needs a fix because one that runs before it does.
func (cs cases) inherited(c *testCase, fix *heal.Fix) bool {
	return slices.ContainsFunc(cs, func(other *testCase) bool {
		return slices.Contains(c.After, other.ID) && slices.Contains(other.Needs, fix)
	})
}

func describeFix(files fs.FS, fix *heal.Fix, suggested bool) Change {
	before, after := patch.Excerpt(files, fix.Edits())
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

// describeTest words an outcome. fixes holds those of the result's changes.
func describeTest(j *job, c *testCase, fixes []*heal.Fix) Test {
	o := c.outcome
	t := Test{
		Title: c.Title, File: c.File, Line: c.Line, Project: c.Project, Runs: j.runsOf[c.ID],
		Verdict: o.Verdict, Proof: o.Proof, Accepted: o.Accepted, Step: describeStep(c.failingStep()), LookAt: o.LookAt,
		Checks: o.Checks, Evidence: slices.Clone(o.Evidence), Next: string(o.Next),
	}
	if c.declined() {
		t.Diagnosis = c.diagnosis
	}
	var reasons []string
	for _, fix := range c.Needs {
		_, reworded := fix.Wording()
		switch {
		case j.cases.inherited(c, fix): // the test before it says why
			if !c.declined() {
				t.Changes = append(t.Changes, slices.Index(fixes, fix))
			}
		case !c.declined() && fix.Step():
			reasons, t.Changes = append(reasons, "step change: "+fix.Reason), append(t.Changes, slices.Index(fixes, fix))
		case !c.declined():
			reasons, t.Changes = append(reasons, fix.Reason), append(t.Changes, slices.Index(fixes, fix))
		case slices.Contains(fixes, fix), fix.By == heal.ByModel, o.Verdict == Environment:
		case c.Failure != nil && fix.Doubt == nil && !fix.Step() && !reworded:
			change := describeFix(j.Files, fix, true)
			change.Screenshots, change.Edits = nil, []Edit{}
			t.Partial = append(t.Partial, change)
		default:
			const format = "on the way, and not in the patch: %s → %s at %s"
			t.Evidence = append(t.Evidence, fmt.Sprintf(format, fix.Before, fix.After(), fix.Site))
		}
	}
	if t.Reason = strings.Join(slices.Compact(reasons), "; "); o.Reason != nil {
		t.Reason = o.Reason.String()
	} else if t.Reason == "" {
		t.Reason = "it needs the edits of a test that runs before it"
	}
	return t
}

// failingStep returns the step that a verdict is about: where the test stays red, or else the first that it failed at.
func (c *testCase) failingStep() *runner.Step {
	if c.Failure != nil && c.Failure.Step != nil {
		return c.Failure.Step
	}
	if c.Failure == nil {
		return c.firstBreak()
	}
	return nil
}

// firstBreak returns the first step that has needed a fix, or nil.
func (c *testCase) firstBreak() *runner.Step {
	if at := slices.IndexFunc(c.Original.Uses, func(u observe.Use) bool { return u.Edited }); at >= 0 {
		return c.Original.Uses[at].Step
	}
	return c.brokeAt
}

func describeStep(step *runner.Step) *Step {
	if step == nil || len(step.Stack) == 0 {
		return nil
	}
	return &Step{Locator: step.Chain.String(), File: step.Stack[0].File, Line: step.Stack[0].Line}
}

// sharedCauses says once what stops several tests from outside, or before they start.
func sharedCauses(cs cases) (notices []string) {
	counts := map[string]int{}
	cs = keep(cs, func(c *testCase) bool {
		return c.declined() && (c.outcome.Verdict == Environment || c.outcome.Reason.Kind == reason.Blocked)
	})
	for _, c := range cs {
		counts[c.outcome.Reason.String()]++
	}
	for _, c := range cs {
		if why := c.outcome.Reason.String(); counts[why] > 1 {
			notices = append(notices, fmt.Sprintf("%d tests fail for one cause: %s. %s", counts[why], why, c.outcome.Next))
			delete(counts, why)
		}
	}
	return notices
}

func sentence(s string) string { return strings.ToUpper(s[:1]) + s[1:] + "." }
