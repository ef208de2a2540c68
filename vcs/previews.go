package vcs

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"

	"github.com/google/go-github/v60/github"
)

// Preview is a site that a deployment put up for one commit, other than production.
type Preview struct {
	Environment string `json:"environment"`
	URL         string `json:"url"`
}

// Deployments is what the Deployments API says of one commit.
type Deployments struct {
	// Previews holds the newest usable deployment of each environment, newest first.
	Previews []Preview
	// Pending is set while a preview is still being built.
	Pending bool
	// Production is set when a deployment was left out for being production.
	Production bool
}

var (
	productionName = regexp.MustCompile(`(?i)(^|[^a-z])prod(uction)?([^a-z]|$)|^(live|github-pages)$`)
	previewName    = regexp.MustCompile(`(?i)^preview([^a-z]|$)|(^|[^a-z])(pre|non)[-_ ]prod`)
)

// isProduction goes by the name too, because hosts often leave the flag unset.
func (d deployment) isProduction() bool {
	return d.Production || (productionName.MatchString(d.GetEnvironment()) && !previewName.MatchString(d.GetEnvironment()))
}

// deployment adds the flag that go-github's type lacks.
type deployment struct {
	github.Deployment
	Production bool `json:"production_environment"`
}

// Deployments returns the previews of a commit.
func (c *Client) Deployments(ctx context.Context, sha string) (Deployments, error) {
	var found Deployments
	all, err := allPages(func(page github.ListOptions) ([]deployment, *github.Response, error) {
		return c.deployments(ctx, fmt.Sprintf("sha=%s&page=%d&per_page=%d", url.QueryEscape(sha), page.Page, page.PerPage))
	})
	if err != nil {
		return found, err
	}
	for _, d := range all {
		if d.isProduction() {
			found.Production = true
			continue
		}
		if slices.ContainsFunc(found.Previews, func(p Preview) bool { return p.Environment == d.GetEnvironment() }) {
			continue
		}
		state, site, err := c.deploymentState(ctx, d.GetID())
		if err == nil && state == "inactive" && site != "" {
			state, err = c.inactiveState(ctx, d, site)
		}
		switch {
		case err != nil:
			return found, err
		case state == "success" && site != "":
			found.Previews = append(found.Previews, Preview{Environment: d.GetEnvironment(), URL: site})
		case state == "pending" || state == "queued" || state == "in_progress":
			found.Pending = true
		}
	}
	return found, nil
}

// deployments returns one page of deployments, newest first.
func (c *Client) deployments(ctx context.Context, query string) ([]deployment, *github.Response, error) {
	req, err := c.api.NewRequest("GET", fmt.Sprintf("repos/%s/deployments?%s", c.repo, query), nil)
	if err != nil {
		return nil, nil, err
	}
	var list []deployment
	resp, err := c.api.Do(ctx, req, &list)
	if err != nil {
		return nil, nil, fmt.Errorf("list deployments: %w", err)
	}
	return list, resp, nil
}

// deploymentState returns a deployment's latest state, and the site that its latest success named.
func (c *Client) deploymentState(ctx context.Context, id int64) (state, site string, err error) {
	statuses, err := allPages(func(page github.ListOptions) ([]*github.DeploymentStatus, *github.Response, error) {
		return c.api.Repositories.ListDeploymentStatuses(ctx, c.repo.Owner, c.repo.Name, id, &page)
	})
	if err != nil {
		return "", "", fmt.Errorf("list the statuses of deployment %d: %w", id, err)
	}
	slices.SortFunc(statuses, func(a, b *github.DeploymentStatus) int { return cmp.Compare(a.GetID(), b.GetID()) })
	state = "pending"
	for _, s := range statuses {
		state = s.GetState()
		if u, err := url.Parse(s.GetEnvironmentURL()); state == "success" && err == nil && u.Host != "" && u.User == nil && (u.Scheme == "http" || u.Scheme == "https") {
			site = u.String()
		}
	}
	return state, site, nil
}

// inactiveState returns "success" for an inactive deployment whose site still shows its commit. GitHub
// marks a deployment inactive as soon as a later one of its environment succeeds, but most hosts give
// each deployment an address of its own and keep it up.
func (c *Client) inactiveState(ctx context.Context, d deployment, site string) (string, error) {
	later, _, err := c.deployments(ctx, "per_page=5&environment="+url.QueryEscape(d.GetEnvironment()))
	if err != nil {
		return "", err
	}
	state := "inactive"
	for _, other := range later {
		if other.GetID() <= d.GetID() {
			continue
		}
		_, otherSite, err := c.deploymentState(ctx, other.GetID())
		if err != nil || otherSite == site {
			return "inactive", err
		}
		if otherSite != "" {
			state = "success"
		}
	}
	return state, nil
}
