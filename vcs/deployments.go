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

var (
	productionName = regexp.MustCompile(`(?i)(^|[^a-z])prod(uction)?([^a-z]|$)|^(live|github-pages)$`)
	previewName    = regexp.MustCompile(`(?i)^preview([^a-z]|$)|(^|[^a-z])(pre|non)[-_ ]prod`)
)

// isProduction goes by an environment's name, because hosts often leave GitHub's flag unset.
func isProduction(name string) bool {
	return productionName.MatchString(name) && !previewName.MatchString(name)
}

// deployment adds the flag that go-github's type lacks.
type deployment struct {
	github.Deployment
	Production bool `json:"production_environment"`
}

// deployed returns the newest usable deployment of each environment of a commit, newest first.
func (c *Client) deployed(ctx context.Context, sha string) (found []Preview, err error) {
	all, err := allPages(func(page github.ListOptions) ([]deployment, *github.Response, error) {
		return c.deployments(ctx, fmt.Sprintf("sha=%s&page=%d&per_page=%d", url.QueryEscape(sha), page.Page, page.PerPage))
	})
	if err != nil {
		return nil, err
	}
	for _, d := range all {
		p := Preview{Environment: d.GetEnvironment(), Production: d.Production || isProduction(d.GetEnvironment())}
		known := slices.IndexFunc(found, func(other Preview) bool { return other.Environment == p.Environment })
		if known >= 0 && found[known].URL != "" {
			continue
		}
		state, site, err := c.deploymentState(ctx, d.GetID())
		if err == nil && state == "inactive" && site != "" {
			state, err = c.inactiveState(ctx, d, site)
		}
		switch {
		case err != nil:
			return nil, err
		case state == "success" && site != "":
			p.URL = site
			found = append(slices.DeleteFunc(found, func(other Preview) bool { return other.Environment == p.Environment }), p)
		case known < 0 && (state == "pending" || state == "queued" || state == "in_progress"):
			found = append(found, p)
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
		if address := webAddress(s.GetEnvironmentURL()); state == "success" && address != "" {
			site = address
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
