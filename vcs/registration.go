package vcs

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/go-github/v60/github"
)

// ErrNotInstalled means that the App cannot reach a repository, or that there is no such repository.
var ErrNotInstalled = errors.New("the App is not installed on the repository")

// Grant is what an App asks for, or what an installation has accepted.
type Grant struct {
	Permissions map[string]string `json:"permissions"`
	Events      []string          `json:"events"`
	// Page is the App's public page, or the installation's settings.
	Page string `json:"html_url"`
}

// Missing names the permissions and events that darn needs and the grant lacks.
func (g Grant) Missing() (missing []string) {
	for _, p := range Permissions() {
		if has := g.Permissions[p.Name]; has != p.Level && has != "write" {
			missing = append(missing, fmt.Sprintf("%s (%s)", p.Label, p.Level))
		}
	}
	for _, event := range Events() {
		if !slices.Contains(g.Events, event) {
			missing = append(missing, "the event "+event)
		}
	}
	return missing
}

// Installation is the App's on one account.
type Installation struct {
	Grant
	ID      int64 `json:"id"`
	Account struct {
		Login string `json:"login"`
	} `json:"account"`
	Suspended *time.Time `json:"suspended_at"`
}

// getAsApp reads a resource into a type of our own, since go-github's cannot list their permissions.
func (a *App) getAsApp(ctx context.Context, path string, into any) (*github.Response, error) {
	req, err := a.api.NewRequest(http.MethodGet, path, nil)
	if err != nil {
		return nil, err
	}
	return a.api.Do(ctx, req, into)
}

// Grant returns what the App asks of its installations.
func (a *App) Grant(ctx context.Context) (grant Grant, err error) {
	_, err = a.getAsApp(ctx, "app", &grant)
	return grant, err
}

// Installations returns the App's installations.
func (a *App) Installations(ctx context.Context) ([]Installation, error) {
	return allPages(func(page github.ListOptions) (list []Installation, resp *github.Response, err error) {
		resp, err = a.getAsApp(ctx, fmt.Sprintf("app/installations?page=%d&per_page=%d", page.Page, page.PerPage), &list)
		return list, resp, err
	})
}

// Webhook is where GitHub sends the App's events, and what came of the last one.
type Webhook struct {
	URL string
	// Delivered is zero if nothing was sent lately. Status is the answer's, or 0 for none, and Outcome is GitHub's word
	// for it.
	Delivered time.Time
	Status    int
	Outcome   string
	Event     string
}

// Webhook returns the App's webhook.
func (a *App) Webhook(ctx context.Context) (Webhook, error) {
	config, _, err := a.api.Apps.GetHookConfig(ctx)
	if status(err) == http.StatusNotFound {
		return Webhook{}, nil
	} else if err != nil {
		return Webhook{}, err
	}
	hook := Webhook{URL: config.GetURL()}
	deliveries, _, err := a.api.Apps.ListHookDeliveries(ctx, &github.ListCursorOptions{PerPage: 1})
	if len(deliveries) > 0 {
		last := deliveries[0]
		hook.Delivered = last.GetDeliveredAt().Time
		hook.Status = last.GetStatusCode()
		hook.Outcome = last.GetStatus()
		hook.Event = last.GetEvent()
	}
	return hook, err
}

// FindRepo returns the repository "owner/name", or ErrNotInstalled.
func (a *App) FindRepo(ctx context.Context, fullName string) (Repo, error) {
	owner, name, _ := strings.Cut(fullName, "/")
	installation, _, err := a.api.Apps.FindRepositoryInstallation(ctx, owner, name)
	if status(err) == http.StatusNotFound {
		err = ErrNotInstalled
	}
	if err != nil {
		return Repo{}, err
	}
	// The repository's id, by which tokens are narrowed, is not known yet.
	token, _, err := a.api.Apps.CreateInstallationToken(ctx, installation.GetID(), &github.InstallationTokenOptions{
		Repositories: []string{name}, Permissions: &github.InstallationPermissions{Metadata: new("read")},
	})
	if err != nil {
		return Repo{}, fmt.Errorf("get a token for %s: %w", fullName, err)
	}
	found, _, err := newAPI(a.api.BaseURL, http.DefaultTransport).
		WithAuthToken(token.GetToken()).Repositories.Get(ctx, owner, name)
	return RepoOf(found, installation.GetID()), err
}

// RecentRuns returns the repository's last 100 workflow runs, newest first.
func (c Actions) RecentRuns(ctx context.Context) (runs []Run, err error) {
	list, _, err := c.api.Actions.ListRepositoryWorkflowRuns(ctx, c.repo.Owner, c.repo.Name,
		&github.ListWorkflowRunsOptions{ListOptions: github.ListOptions{PerPage: 100}})
	if err != nil {
		return nil, fmt.Errorf("list workflow runs: %w", err)
	}
	for _, r := range list.WorkflowRuns {
		runs = append(runs, c.run(r))
	}
	return runs, nil
}
