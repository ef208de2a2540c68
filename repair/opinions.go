package repair

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/opinion"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/proof"
	"github.com/darn-ci/darn/repair/internal/reason"
)

// askOpinions has the model read each repair that changes a name, a role or the steps. With no answer, the verdict is
// the proof's alone.
func askOpinions(ctx context.Context, j *job) error {
	var cleared cases
	for _, c := range keep(j.cases.open(), observable) {
		before := proof.Judge(c.evidence, proof.AcceptNothing)
		if !j.session.Model.Up() || before.Reason != nil || len(c.evidence.Contrasts) == 0 && !c.uncompared {
			continue
		}
		j.Say("Asking the model's opinion on the repair of %q", c.Title)
		subject := subjectOf(j, c)
		for _, f := range c.evidence.Against() {
			subject.Findings = append(subject.Findings, f.Reason.String())
		}
		verdict, why, err := opinion.Review(ctx, j.session.Model, subject)
		switch small := j.session.ModelPicks; {
		case err != nil:
		case verdict == opinion.Regression && !small:
			c.diagnosis = why
			c.object(reason.New(reason.ModelRefuses))
		case verdict != opinion.Same:
			c.object(reason.New(reason.ModelDoubts, why))
		case !small && clearNotices(ctx, j, c, subject):
			cleared = append(cleared, c)
		}
	}
	if len(cleared) > 0 {
		files, err := j.session.Guarded(j.cases.open().fixes())
		if err != nil {
			return err
		}
		if err := runTrials(ctx, j, cleared, files); err != nil {
			return err
		}
	}
	for _, c := range j.cases.open() {
		if twin := slices.IndexFunc(j.cases, c.twinOf); twin >= 0 {
			c.evidence = j.cases[twin].evidence
		}
	}
	return ctx.Err()
}

// clearNotices reports whether the model has read a notice that the patch puts away as harmless.
func clearNotices(ctx context.Context, j *job, c *testCase, subject opinion.Subject) (cleared bool) {
	for _, contrast := range c.evidence.Contrasts {
		if contrast.Notice < 0 || c.evidence.Faulty {
			continue
		}
		if harmless, _ := opinion.Harmless(ctx, j.session.Model, subject, contrast); harmless { // no answer clears nothing
			c.evidence.Clear(contrast)
			cleared = true
		}
	}
	return cleared
}

// explainFailures has the model say what is wrong with each test that stays red, unless it has. Tests that fail for
// one reason share its answer.
func explainFailures(ctx context.Context, j *job) error {
	said := map[string]string{}
	for _, c := range keep(j.cases, worthAsking) {
		why := c.outcome.Reason.String()
		if c.diagnosis = cmp.Or(c.diagnosis, said[why]); c.diagnosis == "" && j.session.Model.Up() {
			j.Say("Asking the model what is wrong with %q", c.Title)
			subject := subjectOf(j, c)
			subject.Patch, subject.Findings = nil, append([]string{why}, c.outcome.Evidence...)
			c.diagnosis, _ = opinion.Explain(ctx, j.session.Model, subject) // the verdict has its own reason
		}
		said[why] = c.diagnosis
	}
	return ctx.Err()
}

func subjectOf(j *job, c *testCase) opinion.Subject {
	untyped := j.session.Untyped(c.Original.Typed, c.Test)
	s := opinion.Subject{
		Test: c.Test, Source: untyped.Redact(j.Code.TestSource(c.File, c.Line)), Contrasts: c.evidence.Contrasts,
	}
	for _, fix := range c.Needs {
		before, after := patch.Excerpt(j.Files, fix.Edits())
		for i, side := range []string{before, after} {
			for line := range strings.Lines(untyped.Redact(side)) {
				s.Patch = append(s.Patch, "-+"[i:i+1]+" "+strings.TrimSpace(line))
			}
		}
	}
	return s
}
