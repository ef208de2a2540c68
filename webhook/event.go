package webhook

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/google/go-github/v60/github"

	"github.com/darn-ci/darn/vcs"
)

// Event is a delivery that asks something of darn. Exactly one of Failure and Retry is set.
type Event struct {
	// Delivery is GitHub's id for the delivery. A redelivery keeps it.
	Delivery string   `json:"delivery"`
	Repo     vcs.Repo `json:"repo"`
	Failure  *Failure `json:"failure,omitempty"`
	Retry    *Retry   `json:"retry,omitempty"`
}

// Failure is a check run that failed or timed out.
type Failure struct {
	CheckSuite int64 `json:"check_suite"`
}

// Retry is a `/darn retry` in a new comment on a pull request. The user's access is not yet checked.
type Retry struct {
	PullRequest int    `json:"pull_request"`
	Comment     int64  `json:"comment"`
	User        string `json:"user"`
}

// parse returns the event in a payload, or nil if it asks nothing of darn.
func parse(name, delivery string, payload []byte) (*Event, error) {
	if name != "check_run" && name != "issue_comment" {
		return nil, nil
	}
	var p struct {
		Action       string               `json:"action"`
		Installation *github.Installation `json:"installation"`
		Repository   *github.Repository   `json:"repository"`
		CheckRun     *github.CheckRun     `json:"check_run"`
		Issue        *github.Issue        `json:"issue"`
		Comment      *github.IssueComment `json:"comment"`
	}
	if err := json.Unmarshal(payload, &p); err != nil {
		return nil, fmt.Errorf("read the %s payload: %w", name, err)
	}
	event := &Event{Delivery: delivery, Repo: vcs.Repo{
		Installation:  p.Installation.GetID(),
		ID:            p.Repository.GetID(),
		Owner:         p.Repository.GetOwner().GetLogin(),
		Name:          p.Repository.GetName(),
		DefaultBranch: p.Repository.GetDefaultBranch(),
		CloneURL:      p.Repository.GetCloneURL(),
		WebURL:        p.Repository.GetHTMLURL(),
	}}
	conclusion, suite, author := p.CheckRun.GetConclusion(), p.CheckRun.GetCheckSuite().GetID(), p.Comment.GetUser()
	switch {
	case p.Action == "completed" && suite != 0 && vcs.Failed(conclusion):
		event.Failure = &Failure{CheckSuite: suite}
	case p.Action == "created" && p.Issue.GetPullRequestLinks() != nil && author.GetType() != "Bot" && asksRetry(p.Comment.GetBody()):
		event.Retry = &Retry{PullRequest: p.Issue.GetNumber(), Comment: p.Comment.GetID(), User: author.GetLogin()}
	default:
		return nil, nil
	}
	if delivery == "" || event.Repo.Installation == 0 || event.Repo.ID == 0 {
		return nil, errors.New("the delivery names no id, installation or repository: it must come from a GitHub App's webhook, not a repository's")
	}
	return event, nil
}

var (
	retryLine   = regexp.MustCompile(`(?i)^ {0,3}/darn[\s\p{Zs}]+retry[.!]?([\s\p{Zs}]|$)`)
	fenceLine   = regexp.MustCompile("^ {0,3}(`{3,}|~{3,})([^`]*)$")
	htmlComment = regexp.MustCompile(`(?s)<!--.*?-->`)
)

// asksRetry reports whether a line of a comment starts with the command, outside quotes and code.
func asksRetry(comment string) bool {
	open := ""
	for line := range strings.Lines(htmlComment.ReplaceAllString(comment, "")) {
		fence := fenceLine.FindStringSubmatch(line)
		switch {
		case open != "":
			if fence != nil && strings.HasPrefix(fence[1], open) && strings.TrimSpace(fence[2]) == "" {
				open = ""
			}
		case fence != nil:
			open = fence[1]
		case retryLine.MatchString(line):
			return true
		}
	}
	return false
}
