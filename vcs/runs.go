package vcs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/go-github/v60/github"
)

// Run is a workflow run, as of its latest attempt.
type Run struct {
	ID       int64
	Attempt  int
	Workflow int64
	Name     string
	URL      string
	SHA      string
	// Branch is empty or the SHA for some triggers, such as deployment_status.
	Branch string
	// Fork is set when the commit comes from another repository.
	Fork bool
	// Conclusion is empty until the run has ended.
	Conclusion       string
	Created, Updated time.Time
}

// Failed reports whether the conclusion of a check, job or step can mean failing tests.
func Failed(conclusion string) bool {
	return conclusion == "failure" || conclusion == "timed_out"
}

func (c Actions) run(r *github.WorkflowRun) Run {
	run := Run{
		ID: r.GetID(), Attempt: r.GetRunAttempt(), Workflow: r.GetWorkflowID(), Name: r.GetName(), URL: r.GetHTMLURL(),
		SHA: r.GetHeadSHA(), Branch: r.GetHeadBranch(), Fork: r.GetHeadRepository().GetID() != c.repo.ID,
		Created: r.GetCreatedAt().Time, Updated: r.GetUpdatedAt().Time,
	}
	if r.GetStatus() == "completed" {
		run.Conclusion = cmp.Or(r.GetConclusion(), "neutral")
	}
	return run
}

// commitEvents are the triggers whose runs test the commit that they name. Any other, such as a comment or a dispatch,
// names the default branch's, whatever it checks out. That may be a fork's code.
var commitEvents = []string{
	"push", "pull_request", "pull_request_target", "pull_request_review", "merge_group", "deployment", "deployment_status",
	"workflow_dispatch", "schedule",
}

// NamesItsCommit reports whether a workflow with this trigger runs for the commit that it names.
func NamesItsCommit(event string) bool { return slices.Contains(commitEvents, event) }

// RunsOfSuite returns the workflow run behind a check suite. There is none for another App's checks, and see
// NamesItsCommit.
func (c Actions) RunsOfSuite(ctx context.Context, checkSuite int64) ([]Run, error) {
	return c.runs(ctx, github.ListWorkflowRunsOptions{CheckSuiteID: checkSuite})
}

// RunsOfCommit returns the workflow runs of a commit, newest first.
func (c Actions) RunsOfCommit(ctx context.Context, sha string) ([]Run, error) {
	return c.runs(ctx, github.ListWorkflowRunsOptions{HeadSHA: sha})
}

func (c Actions) runs(ctx context.Context, filter github.ListWorkflowRunsOptions) ([]Run, error) {
	runs, err := allPages(func(page github.ListOptions) (runs []Run, _ *github.Response, _ error) {
		filter.ListOptions = page
		list, resp, err := c.api.Actions.ListRepositoryWorkflowRuns(ctx, c.repo.Owner, c.repo.Name, &filter)
		if err != nil {
			return nil, nil, fmt.Errorf("list workflow runs: %w", err)
		}
		for _, r := range list.WorkflowRuns {
			if slices.Contains(commitEvents, r.GetEvent()) {
				runs = append(runs, c.run(r))
			}
		}
		return runs, resp, nil
	})
	slices.SortFunc(runs, func(a, b Run) int { return cmp.Compare(b.ID, a.ID) })
	return runs, err
}

// Job is a job of a workflow run.
type Job struct {
	ID      int64
	Name    string
	Started time.Time
	// FailedSteps holds names.
	FailedSteps []string
}

// FailedJobs returns the jobs that failed in a run's latest attempt.
func (c Actions) FailedJobs(ctx context.Context, run int64) ([]Job, error) {
	return allPages(func(page github.ListOptions) (jobs []Job, _ *github.Response, _ error) {
		list, resp, err := c.api.Actions.ListWorkflowJobs(ctx, c.repo.Owner, c.repo.Name, run,
			&github.ListWorkflowJobsOptions{ListOptions: page})
		if err != nil {
			return nil, nil, fmt.Errorf("list the jobs of run %d: %w", run, err)
		}
		for _, j := range list.Jobs {
			job := Job{ID: j.GetID(), Name: j.GetName(), Started: j.GetStartedAt().Time}
			for _, step := range j.Steps {
				if Failed(step.GetConclusion()) {
					job.FailedSteps = append(job.FailedSteps, step.GetName())
				}
			}
			if Failed(j.GetConclusion()) {
				jobs = append(jobs, job)
			}
		}
		return jobs, resp, nil
	})
}
