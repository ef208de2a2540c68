package vcs

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/google/go-github/v60/github"
)

const apiTimeout = 2 * time.Minute

// Repo identifies a repository and the installation through which darn reaches it.
type Repo struct {
	Installation  int64  `json:"installation"`
	ID            int64  `json:"id"`
	Owner         string `json:"owner"`
	Name          string `json:"name"`
	DefaultBranch string `json:"default_branch"`
	CloneURL      string `json:"clone_url"`
	WebURL        string `json:"web_url"`
}

// RepoOf returns the repository that the API or an event describes.
func RepoOf(r *github.Repository, installation int64) Repo {
	return Repo{
		Installation: installation, ID: r.GetID(), Owner: r.GetOwner().GetLogin(), Name: r.GetName(),
		DefaultBranch: r.GetDefaultBranch(), CloneURL: r.GetCloneURL(), WebURL: r.GetHTMLURL(),
	}
}

func (r Repo) String() string { return r.Owner + "/" + r.Name }

// Client acts on one repository. It repeats a failed request a few times if that is harmless; for the rest, see
// RetryAfter and Refusal.
type Client struct {
	*connection
	Actions Actions
	Pulls   Pulls
	Git     Git
}

// Actions reads a repository's workflow runs, and their artifacts and logs.
type Actions struct{ *connection }

// Pulls reads and writes a repository's pull requests and their comments.
type Pulls struct{ *connection }

// Git reads and writes a repository's commits and references through the API.
type Git struct{ *connection }

// connection is what the parts of a Client share.
type connection struct {
	repo     Repo
	identity identity
	api      *github.Client
}

// identity is who a client acts as.
type identity interface {
	token(context.Context) (string, error)
	// forget drops a token that GitHub has refused.
	forget()
	// recognise returns a function that reports whether a user is this one.
	recognise(context.Context, *github.Client) (func(*github.User) bool, error)
}

func newClient(root *url.URL, repo Repo, who identity, m *rateLimits) *Client {
	c := &connection{repo: repo, identity: who, api: newAPI(root, retrying{signing{who}, m})}
	return &Client{connection: c, Actions: Actions{c}, Pulls: Pulls{c}, Git: Git{c}}
}

// TokenClient returns a client for the repository "owner/name" that acts with a token, such as a workflow's.
func TokenClient(ctx context.Context, apiURL, fullName, token string) (*Client, error) {
	root, err := url.Parse(strings.TrimSuffix(apiURL, "/") + "/")
	if err != nil {
		return nil, fmt.Errorf("read GitHub's URL: %w", err)
	}
	c := newClient(root, Repo{}, fixedToken(token), newRateLimits())
	owner, name, _ := strings.Cut(fullName, "/")
	found, _, err := c.api.Repositories.Get(ctx, owner, name)
	if err != nil {
		return nil, fmt.Errorf("look up %s: %w", fullName, err)
	}
	c.repo = RepoOf(found, 0)
	return c, nil
}

// Repo returns the client's repository.
func (c *Client) Repo() Repo { return c.repo }

type fixedToken string

func (t fixedToken) token(context.Context) (string, error) { return string(t), nil }

func (fixedToken) forget() {}

// recognise takes any bot for the holder of a token that is not a person's, since such a token cannot ask whose it is.
func (fixedToken) recognise(ctx context.Context, api *github.Client) (func(*github.User) bool, error) {
	self, _, err := api.Users.Get(ctx, "")
	if status(err) == http.StatusForbidden {
		return func(u *github.User) bool { return u.GetType() == "Bot" }, nil
	}
	return func(u *github.User) bool { return u.GetLogin() == self.GetLogin() }, err
}

// signing is a transport that adds an identity's token.
type signing struct{ identity }

func (t signing) RoundTrip(req *http.Request) (*http.Response, error) {
	token, err := t.token(req.Context())
	if err != nil {
		return nil, err
	}
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", "Bearer "+token)
	resp, err := http.DefaultTransport.RoundTrip(req)
	// A token can be revoked, and does not gain a permission that is granted after it was made.
	if err == nil && (resp.StatusCode == http.StatusUnauthorized || resp.StatusCode == http.StatusForbidden) {
		t.forget()
	}
	return resp, err
}

// newAPI returns a client that follows redirects only within the API's origin, since its transport
// adds credentials to every request.
func newAPI(root *url.URL, transport http.RoundTripper) *github.Client {
	api := github.NewClient(&http.Client{
		Transport: transport,
		Timeout:   apiTimeout,
		CheckRedirect: func(req *http.Request, via []*http.Request) error {
			if req.URL.Scheme != root.Scheme || req.URL.Host != root.Host || len(via) > 3 {
				return http.ErrUseLastResponse
			}
			return nil
		},
	})
	api.BaseURL = root
	return api
}

// maxListed is the number of items after which a list is read no further.
const maxListed = 3000

// allPages gathers the items of a paged list.
func allPages[T any](list func(github.ListOptions) ([]T, *github.Response, error)) ([]T, error) {
	var all []T
	for page := (github.ListOptions{Page: 1, PerPage: 100}); page.Page != 0 && len(all) < maxListed; {
		items, resp, err := list(page)
		if err != nil {
			return nil, err
		}
		all, page.Page = append(all, items...), resp.NextPage
	}
	return all, nil
}
