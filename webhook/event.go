package webhook

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/go-github/v60/github"

	"github.com/darn-ci/darn/vcs"
)

// Event is a delivery that may ask something of darn. Exactly one of its pointers is set.
type Event struct {
	// Delivery is GitHub's id for the delivery. A redelivery keeps it.
	Delivery string `json:"delivery"`
	// Repo has only its Installation in a Removal.
	Repo    vcs.Repo `json:"repo"`
	Failure *Check   `json:"failure,omitempty"`
	Success *Check   `json:"success,omitempty"`
	Command *Command `json:"command,omitempty"`
	Closed  *Closed  `json:"closed,omitempty"`
	Removal *Removal `json:"removal,omitempty"`
}

// Check is a check run that has ended.
type Check struct {
	CheckSuite int64  `json:"check_suite"`
	ID         int64  `json:"id,omitempty"`
	Name       string `json:"name,omitempty"`
	SHA        string `json:"sha,omitempty"`
	// Branch is empty for a fork's commit, and for some triggers.
	Branch string `json:"branch,omitempty"`
}

// Command is in a new comment on a pull request, or is a button of darn's check. The user's access is not yet checked.
type Command struct {
	Verb     Verb   `json:"verb"`
	Argument string `json:"argument,omitempty"`
	User     string `json:"user"`
	// PullRequest, Comment and Written are set for a comment, and Check, the check's key, for a button.
	PullRequest int       `json:"pull_request,omitempty"`
	Comment     int64     `json:"comment,omitempty"`
	Written     time.Time `json:"written,omitzero"`
	Check       string    `json:"check,omitempty"`
}

// Closed is a pull request that was closed or merged.
type Closed struct {
	PullRequest int `json:"pull_request"`
	// Branch is its head, as "owner:branch" for a fork's.
	Branch string `json:"branch"`
}

// Removal says that the App was taken off some repositories, or with none, off all of the installation's.
type Removal struct {
	Repos []int64 `json:"repos,omitempty"`
}

// payload is what darn reads of any event.
type payload struct {
	Action       string                  `json:"action"`
	Installation *github.Installation    `json:"installation"`
	Repository   *github.Repository      `json:"repository"`
	Sender       *github.User            `json:"sender"`
	CheckRun     *github.CheckRun        `json:"check_run"`
	Button       *github.RequestedAction `json:"requested_action"`
	Issue        *github.Issue           `json:"issue"`
	Comment      *github.IssueComment    `json:"comment"`
	PullRequest  *github.PullRequest     `json:"pull_request"`
	Removed      []*github.Repository    `json:"repositories_removed"`
}

// actions lists those of each event that can ask something of darn.
var actions = map[string][]string{
	"check_run": {"completed", "rerequested", "requested_action"}, "issue_comment": {"created"},
	"pull_request": {"closed"},
	"installation": {"deleted"}, "installation_repositories": {"removed"},
}

// Matters reports whether an event with this name and action can ask anything of darn.
func Matters(name, action string) bool { return slices.Contains(actions[name], action) }

// Parse returns the event in a delivery's JSON, or nil if it asks nothing of darn.
func Parse(name, delivery string, data []byte) (*Event, error) {
	if actions[name] == nil {
		return nil, nil
	}
	var p payload
	if err := json.Unmarshal(data, &p); err != nil {
		return nil, fmt.Errorf("read the %s payload: %w", name, err)
	}
	event := p.event(name)
	if event == (Event{}) {
		return nil, nil
	}
	event.Delivery = delivery
	event.Repo = vcs.RepoOf(p.Repository, p.Installation.GetID())
	if delivery == "" || event.Repo.Installation == 0 || (event.Repo.ID == 0 && event.Removal == nil) {
		return nil,
			errors.New("the delivery names no id, installation or repository: it must come from a GitHub App's webhook, " +
				"not a repository's")
	}
	return &event, nil
}

func (p payload) event(name string) (e Event) {
	run := p.CheckRun
	check := &Check{
		CheckSuite: run.GetCheckSuite().GetID(), ID: run.GetID(), Name: run.GetName(), SHA: run.GetHeadSHA(),
		Branch: run.GetCheckSuite().GetHeadBranch(),
	}
	if check.Branch == check.SHA { // as for a run that a deployment starts
		check.Branch = ""
	}
	switch name + " " + p.Action {
	case "check_run completed":
		if check.CheckSuite != 0 && vcs.Failed(run.GetConclusion()) {
			e.Failure = check
		} else if run.GetConclusion() == "success" {
			e.Success = check
		}
	case "check_run rerequested", "check_run requested_action":
		if check.Name == vcs.CheckName {
			e.Command = &Command{Verb: Retry, User: p.Sender.GetLogin(), Check: run.GetExternalID()}
			if p.Button != nil && p.Button.Identifier == string(Accept) {
				e.Command.Verb = Accept
			}
		}
	case "issue_comment created":
		if author := p.Comment.GetUser(); p.Issue.GetPullRequestLinks() != nil && author.GetType() != "Bot" {
			if verb, argument, found := readCommand(p.Comment.GetBody()); found {
				e.Command = &Command{
					Verb: verb, Argument: argument, User: author.GetLogin(),
					PullRequest: p.Issue.GetNumber(), Comment: p.Comment.GetID(), Written: p.Comment.GetCreatedAt().Time,
				}
			}
		}
	case "pull_request closed":
		head := p.PullRequest.GetHead()
		e.Closed = &Closed{PullRequest: p.PullRequest.GetNumber(), Branch: head.GetRef()}
		if head.GetRepo().GetID() != p.Repository.GetID() {
			e.Closed.Branch = head.GetLabel()
		}
	case "installation deleted":
		e.Removal = &Removal{}
	case "installation_repositories removed":
		var ids []int64
		for _, repo := range p.Removed {
			ids = append(ids, repo.GetID())
		}
		if ids != nil {
			e.Removal = &Removal{Repos: ids}
		}
	}
	return e
}
