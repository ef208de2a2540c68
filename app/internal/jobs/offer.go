package jobs

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/darn-ci/darn/app/internal/deliver"
	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/app/internal/store"
	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs"
)

// offer is what is stored of a branch on which darn has something to withdraw.
type offer struct {
	// checkSet holds those that have failed.
	checkSet
	// Accepted holds the edits that a person has accepted there: see digestsOf.
	Accepted []string `json:"accepted,omitempty"`
}

// checkSet names workflows, by id, and the checks of other Apps. It is stored as JSON.
type checkSet struct {
	Workflows []int64  `json:"workflows,omitempty"`
	Checks    []string `json:"checks,omitempty"`
}

// passOn reports whether each has passed, and none fails, on a commit, whose runs are given.
func (s checkSet) passOn(ctx context.Context, github *vcs.Client, sha string, runs []vcs.Run) (bool, error) {
	for _, workflow := range s.Workflows {
		// A workflow can run several times for a commit, as once for each of its previews.
		own := slices.DeleteFunc(slices.Clone(runs), func(r vcs.Run) bool { return r.Workflow != workflow || r.Fork })
		failed := slices.ContainsFunc(own, func(r vcs.Run) bool { return vcs.Failed(r.Conclusion) })
		passed := slices.ContainsFunc(own, func(r vcs.Run) bool { return r.Conclusion == "success" })
		if failed || !passed {
			return false, nil
		}
	}
	if len(s.Checks) == 0 {
		return len(s.Workflows) > 0, nil
	}
	checks, err := github.Checks(ctx, sha)
	for _, name := range s.Checks {
		if !slices.ContainsFunc(checks, func(c vcs.Check) bool { return c.Name == name && c.Conclusion == "success" }) {
			return false, err
		}
	}
	return true, err
}

// with returns the set with some more failures.
func (s checkSet) with(failures []*failure) checkSet {
	for _, f := range failures {
		if f.check != 0 && !slices.Contains(s.Checks, f.name) {
			s.Checks = append(s.Checks, f.name)
		} else if f.check == 0 && !slices.Contains(s.Workflows, f.run.Workflow) {
			s.Workflows = append(s.Workflows, f.run.Workflow)
		}
	}
	return s
}

func (s checkSet) empty() bool { return len(s.Workflows)+len(s.Checks) == 0 }

// offerRecord reads and writes a branch's offer for one job.
type offerRecord struct {
	branches store.Branches
	branch   store.Branch
	// earlier is what earlier jobs have left on the branch.
	earlier offer
	// failed holds the checks that this job is for, once they are known, and commanded what its command accepts.
	failed    checkSet
	commanded []string
}

func (o *offerRecord) load(ctx context.Context) error {
	data, err := o.branches.Offer(ctx, o.branch)
	if data != nil {
		err = json.Unmarshal(data, &o.earlier)
	}
	return err
}

// accepted returns the edits that this job's command accepts, or else an earlier one.
func (o *offerRecord) accepted() []string {
	if len(o.commanded) > 0 {
		return o.commanded
	}
	return o.earlier.Accepted
}

// keep records, before darn says anything on the branch, which checks must pass for that to be withdrawn.
func (o *offerRecord) keep(ctx context.Context) error {
	if o.failed.empty() {
		return nil
	}
	data, _ := json.Marshal(offer{o.failed, o.accepted()}) // such a value always encodes
	return o.branches.KeepOffer(ctx, o.branch, data)
}

// shownEdits returns a digest of each edit in a commit's last result, if one of them is only suggested.
func (r router) shownEdits(ctx context.Context, branch store.Branch, sha string) (digests []string, err error) {
	run, err := lastResult(ctx, r.store.Runs, branch)
	suggested := false
	for _, suite := range keptSuites(run) {
		for _, change := range suite.Result.Changes {
			digests = append(digests, digestsOf(suite.Folder, change)...)
		}
		suggested = suggested || message.Report{Result: suite.Result}.Suggests()
	}
	if !suggested || run.SHA != sha {
		return nil, err
	}
	return digests, nil
}

// unprovedEdits returns a digest of each edit in a result that may rest on a person's word: those of the tests that
// are not proved, and all changes of wording.
func unprovedEdits(suite string, result *repair.Result) (digests []string) {
	unproved := map[int]bool{}
	for _, test := range result.Tests {
		for _, i := range test.Changes {
			unproved[i] = unproved[i] || !test.Proved()
		}
	}
	for i, change := range result.Changes {
		if unproved[i] || change.Kind == "wording" {
			digests = append(digests, digestsOf(suite, change)...)
		}
	}
	return digests
}

// digestsOf returns one for each edit of a change, by what it replaces and not by where.
func digestsOf(suite string, change repair.Change) (digests []string) {
	for _, edit := range change.Edits {
		digests = append(digests, deliver.Digest(suite, edit.Path, edit.Old, edit.New))
	}
	return digests
}
