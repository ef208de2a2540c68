package repair

import (
	"context"
	"slices"

	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/proof"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// examine gathers the evidence on some patched tests, all but the clean runs. Each case has its Original.
func examine(ctx context.Context, j *job, cs cases, files map[string][]byte) error {
	seen := keep(cs, observable)
	if len(seen) > 0 {
		if err := compare(ctx, j, seen, files); err != nil {
			return err
		}
		if err := runTrials(ctx, j, seen, files); err != nil {
			return err
		}
	}
	for _, c := range cs {
		if observable(c) {
			continue
		}
		if twin := slices.IndexFunc(seen, c.twinOf); twin >= 0 {
			c.evidence = seen[twin].evidence
		} else {
			c.object(reason.New(reason.NotChromium, c.Browser))
		}
	}
	return nil
}

// compare traces the patched tests, and holds each against its Original.
func compare(ctx context.Context, j *job, cs cases, files map[string][]byte) error {
	j.Say("Comparing %s with the patch to how they ran before", cs)
	patched := observe.NewBaseline(j.Secrets)
	patched.Mentions.Former = map[string][]string{}
	for _, c := range cs {
		patched.Mentions.Former[c.ID] = c.Original.CheckedNames()
	}
	outcome, err := j.run(ctx, runner.Run{On: j.Head, Tests: cs.tests(), Patched: files, Observer: patched.Recorder()})
	if err != nil {
		return err
	}
	was, now := map[string]observe.Trace{}, map[string]observe.Trace{}
	for _, c := range j.cases {
		was[c.ID], now[c.ID] = c.Original, patched.Whole(c.ID)
	}
	for _, c := range cs {
		switch {
		case c.baseError != "":
			c.object(reason.New(reason.RedOnBase, reason.Headline(c.baseError)))
		case c.uncompared:
			c.object(reason.New(reason.NoBaseRun))
		}
		if !outcome.Results[c.ID].Passed {
			c.object(reason.New(reason.NotObserved)) // the clean runs show whether that is the test's doing
		} else if !c.uncompared {
			c.evidence.Comparison = proof.Compare(observe.WithSetups(c.Test, was), observe.WithSetups(c.Test, now),
				j.session.Diff)
		}
	}
	return nil
}

// judgePatch proves a patch that darn did not write. The job's project holds the source without it, files what it
// changes, and doubts what the guard holds against each test.
func judgePatch(
	ctx context.Context, j *job, tests []runner.Test, files map[string][]byte, doubts map[string][]*reason.Reason,
) (map[string]proof.Outcome, error) {
	j.cases = nil
	for _, t := range tests {
		c := newCase(t, false)
		j.cases, c.evidence.Objections = append(j.cases, c), doubts[t.ID]
	}
	if err := observeBase(ctx, j); err != nil {
		return nil, err
	}
	for _, c := range j.cases {
		c.Original, c.uncompared = j.session.Baseline.Whole(c.ID), !c.passedOnBase
	}
	if err := examine(ctx, j, j.cases, files); err != nil {
		return nil, err
	}
	outcomes := map[string]proof.Outcome{}
	for run := 1; run <= cleanRuns && len(j.cases.open()) > 0; run++ {
		j.Say("Running %s with the patch alone, run %d of %d", j.cases.open(), run, cleanRuns)
		outcome, err := j.run(ctx, runner.Run{On: j.Head, Tests: j.cases.open().tests(), Patched: files})
		if err != nil {
			return nil, err
		}
		for _, c := range j.cases.open() {
			rerun := rerunOf(j, c.Test, outcome)
			c.evidence.Reruns = append(c.evidence.Reruns, rerun)
			o := proof.Judge(c.evidence, proof.AcceptNothing)
			if o.Reason != nil && o.Verdict != Environment && o.Reason.Kind != reason.Blocked {
				o.Verdict = Rejected
			}
			if outcomes[c.ID] = o; o.Reason != nil {
				c.outcome = o
			}
		}
	}
	return outcomes, nil
}
